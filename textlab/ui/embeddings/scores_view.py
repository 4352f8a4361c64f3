"""Agreement with people's ratings of word pairs, and how training went."""

import polars as pl
import streamlit as st

from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.embeddings.methods import ENCODER
from textlab.embeddings.vectors import WordVectors
from textlab.embeddings.word_similarity import FEWEST_PAIRS, SETS, agreement, rated_pairs
from textlab.figures.embeddings import ratings_against_cosines
from textlab.figures.training import loss_curves
from textlab.ui import layout, messages
from textlab.ui.embeddings import words
from textlab.ui.embeddings.models import Subject

_SPEARMAN = "Spearman's rank correlation: 1 if the vectors order the pairs as people did, and 0 by chance."
_PERPLEXITY = "As unsure of a word as if choosing among this many; lower is better. On documents not trained on."


def scores_view(subject: Subject) -> None:
    _training(subject)
    if subject.corpus.language != "en":
        messages.caption("The sets of word pairs that people have rated are English, so they cannot score this corpus.")
        return
    pair: tuple[str, ...] = ()
    for column, name in zip(st.columns(2, border=True), SETS, strict=True):
        with column:
            pair = _rated_set(subject, name) or pair
    messages.caption(
        f"{_SPEARMAN} Only pairs whose words the model knows count. Click a point for its words' documents."
    )
    if pair:
        words.documents_with(subject, pair)


def _rated_set(subject: Subject, name: str) -> tuple[str, ...]:
    """Gives the pair that was clicked."""
    vectors = subject.embedding.words
    if subject.embedding.recipe.method == ENCODER:
        rated = pl.concat(rated_pairs(name).select("first", "second").get_columns()).unique().sort()
        vectors = WordVectors(rated, words.vectors_of(subject, rated.to_list()))
    found = memo(digest("agreement", subject.key, name), lambda: agreement(vectors, name))
    st.metric(name, "–" if found.spearman is None else f"{found.spearman:.2f}", help=_SPEARMAN)
    messages.caption(f"{SETS[name].meaning} The model knows {len(found.pairs):,} of the {found.total:,} pairs.")
    if found.interval is None:
        messages.notices([f"A score needs at least {FEWEST_PAIRS} pairs. Try a larger corpus or a pretrained model."])
        return ()
    low, high = found.interval
    chance = ", so it may be mere chance" if low <= 0 <= high else ""
    messages.caption(f"The 95% interval is {low:.2f} to {high:.2f}{chance}.")
    figure, key = ratings_against_cosines(found.pairs), f"rated-{SETS[name].file}-{subject.key}"
    points = layout.chart(figure, key, "Ratings against similarities", ["points"], displayModeBar=False)["points"]
    return found.pairs.row(points[0]["point_index"])[:2] if points else ()


def _training(subject: Subject) -> None:
    if not (curves := subject.embedding.learned("curves")):
        return
    with st.container(border=True):
        if perplexity := subject.embedding.learned("perplexity"):
            model, unigram, _ = st.columns(3)
            model.metric("Held-out perplexity", f"{perplexity['biLM']:,.0f}", help=_PERPLEXITY)
            help_text = "The same for a model that knows only how common each word is, over the same vocabulary."
            unigram.metric("Unigram model's", f"{perplexity['unigram']:,.0f}", help=help_text)
        layout.chart(loss_curves(curves), "embeddings-curves", "Loss by epoch")
