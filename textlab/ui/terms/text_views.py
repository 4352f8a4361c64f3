"""Two views of the running text: collocations and Zipf's law."""

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab.core import Corpus, InputError, Recipe
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.literal import counted
from textlab.figures.terms import term_bars, zipf_plot
from textlab.preprocess.methods import PUNCTUATION, STOP_WORDS
from textlab.preprocess.preparation import is_on, without
from textlab.terms.collocations import collocations
from textlab.terms.frequencies import top_rows, zipf
from textlab.ui import controls, forms, layout, matrices, messages, session
from textlab.ui.terms.common import Chosen, clicked_row, word_term
from textlab.ui.terms.ranking_views import BARS
from textlab.ui.terms.subject import subject_form

MEASURES = {
    "likelihood": ("Log-likelihood", "G²: the evidence that the pair is no accident; 10.8 is the 0.1% level"),
    "pmi": ("Mutual information", "PMI: each bit doubles how much commoner the pair is than by chance"),
    "t": ("t-score", "t-score: favours pairs that are frequent as well as linked"),
    "count": ("Count", "Times the pair occurs, for pairs commoner than by chance"),
}


def collocations_view(corpus: Corpus, card: DeltaGenerator) -> Chosen | None:
    with card:
        messages.caption("Pairs of words that stand side by side more often than chance would have them.")
        measure = controls.choice(
            "Rank by", "terms.pairs.measure", list(MEASURES), format_func=lambda m: MEASURES[m][0]
        )
        options = {"min_value": 1, "max_value": 10_000, "help": "Mutual information overrates very rare pairs."}
        usual = 2 if corpus.characters < 100_000 else 5
        least = controls.remembered(st.number_input, "Least count", "terms.pairs.least", usual, **options)
        shown = forms.exploring_preparation()
    # Words on either side of one that is left out are no neighbours.
    preparation = without(without(session.preparation(), STOP_WORDS), PUNCTUATION)
    if (tokens := matrices.tokens(corpus, preparation)) is None or (kept := matrices.tokens(corpus, shown)) is None:
        return None

    def find() -> pl.DataFrame:
        return collocations(tokens, least, tokens.vocabulary.is_in(kept.vocabulary.implode()).to_numpy())

    with st.spinner("Counting pairs…"):
        key = digest("collocations", Recipe(preparation).key_on(corpus), Recipe(shown).digest, least)
        table = memo(key, find)
    if table.is_empty():
        raise InputError(f"No pair of words occurs at least {counted(least, 'time')}; lower the least count.")
    top = top_rows(table, measure, BARS)
    terms = top["term"].to_list()
    details = [
        f"{counted(count, 'time')}; {expected:.3g} by chance" for count, expected in top["count", "expected"].rows()
    ]
    figure = term_bars(
        terms, top[measure].to_list(), details, MEASURES[measure][1], "," if measure == "count" else ",.1f"
    )
    row = clicked_row(figure, "pairs", "The strongest collocations, as bars", terms)
    layout.recipe_line(Recipe(shown))
    with card:
        messages.caption(f"{counted(len(table), 'pair')}.")
        layout.table_download(
            lambda: top_rows(table, measure, len(table)), "collocations", "All pairs", len(table) < 200_000
        )
    return word_term(corpus, preparation, terms[row])


def zipf_view(corpus: Corpus, card: DeltaGenerator) -> Chosen | None:
    with card:
        messages.caption(
            "Zipf's law: the second commonest word occurs half as often as the first, the tenth a tenth as often."
        )
    if (subject := subject_form(corpus, card, hiding=False)) is None:
        return None
    law = subject.remembered(lambda: zipf(subject.terms), "zipf")
    slope, once, half = st.columns(3)
    slope.metric("Slope", f"−{law.exponent:.2f}", help="Of the best straight line. Zipf's law says −1.")
    once.metric("Terms seen once", f"{law.seen_once:.0%}", help="Hapax legomena: a model learns little from them.")
    half_help = "So many of the commonest terms make up half of all occurrences."
    half.metric("Terms in half the text", f"{law.half_of_text:,}", help=half_help)
    terms = law.points["term"].to_list()
    row = clicked_row(zipf_plot(law), "zipf", "Each term's count against its rank, on logarithmic axes", terms)
    spread = f" {len(terms):,} terms are drawn, spread along the axis." * (len(terms) < len(subject.terms.names))
    scope = "The law is about all words, so the Explore pages' stop-word switch does not apply here."
    if is_on(subject.steps, STOP_WORDS):
        scope = (
            "Stop words are left out, as set on the Preprocess page. The law is about all words, so it fits less well."
        )
    messages.caption(scope + spread)
    subject.describe()
    return subject.chosen(terms[row])
