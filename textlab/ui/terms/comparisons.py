"""The Classes view: the terms that set two classes apart."""

import numpy as np
import polars as pl
from streamlit.delta_generator import DeltaGenerator

from textlab.core import Corpus, InputError, Message
from textlab.core.linalg import highest
from textlab.core.messages import tr, tr_plural
from textlab.figures.classes import label_colour
from textlab.figures.terms import contrast_plot
from textlab.terms.association import contrast
from textlab.ui.components import layout, messages
from textlab.ui.components.concordance import ChosenTerm
from textlab.ui.terms.state import EVERYTHING, class_menu, classes_of, clicked_row, explained_choice, terms_form

CONTRAST_MEASURES = {
    "chi2": (
        Message("Chi-squared"),
        Message(
            "The bars show chi-squared. Scores above 3.8 are significant at p < 0.05, and above 10.8 at p < 0.001."
        ),
    ),
    "log_odds": (
        Message("Log-odds with a prior"),
        Message(
            "The bars show the z-score of the log-odds ratio. The counts of both classes together are used as a "
            "prior, which lowers the scores of rare terms."
        ),
    ),
}
MOST_POINTS = 1500
_REST_COLOUR = "#6b7285"


def classes_view(corpus: Corpus, card: DeltaGenerator) -> ChosenTerm | None:
    codes = classes_of(corpus)
    if len(codes) < 2:
        raise InputError(
            Message("This view needs labels of at least two classes. Choose a label column on the Corpus page.")
        )
    with card:
        first = class_menu(corpus, tr("Compare"), "terms.first", codes, {})
        rest = {EVERYTHING: Message("All other classes")} if len(codes) > 2 else {}
        if corpus.labels.several:
            rest = {EVERYTHING: Message("The documents without it")}
        second = class_menu(
            corpus, tr("Compared with"), "terms.second", [code for code in codes if code != first], rest
        )
        measure, explanation = explained_choice(tr("Rank by"), "terms.contrast", CONTRAST_MEASURES)
    if (shown := terms_form(corpus, card)) is None:
        return None
    labels = shown.corpus.labels
    ours = labels.has(first)
    theirs = labels.has(second) if second >= 0 else labels.labelled & ~ours
    both = ours & theirs
    ours, theirs = ours & ~both, theirs & ~both
    if not (ours.any() and theirs.any()):
        if labels.several:
            raise InputError(Message("No document has one of these labels without the other. Choose other classes."))
        raise InputError(Message("One of these classes has no document in the sample. Choose shorter terms."))
    table = shown.remembered(lambda: contrast(shown.terms, ours, theirs), "contrast", first, second)
    with card:
        bars = layout.number_of_bars("terms.contrast-bars")
    drawn, listed = _drawn(table, measure, bars)
    if not listed:
        raise InputError(
            Message("No term separates these classes. Choose other classes, or widen the frequency limits.")
        )
    others = tr("Other documents") if labels.several else tr("Other classes")
    names = labels.classes[first], labels.classes[second] if second >= 0 else others
    colours = label_colour(labels, first), label_colour(labels, second) if second >= 0 else _REST_COLOUR
    figure = contrast_plot(drawn, measure, listed, names, colours, (int(ours.sum()), int(theirs.sum())))
    terms = drawn["term"].to_list()
    row = clicked_row(
        figure,
        "contrast",
        tr("The most distinctive terms, and each term's share of the documents in both classes"),
        terms,
        title=tr("The terms that separate “{first}” from “{second}”", first=names[0], second=names[1]),
        data=lambda: drawn,
    )
    caption = [
        explanation,
        tr(
            "In the scatter plot, a term far from the dotted line is typical of one class. A term that one class "
            "never uses lies along the edge."
        ),
    ]
    if both.any():
        caption.append(
            tr_plural(
                "{count:,} document has both labels, and is left out.",
                "{count:,} documents have both labels, and are left out.",
                both.sum(),
            )
        )
    if len(drawn) < len(table):
        caption.append(
            tr(
                "The plot shows {drawn:,} of the {total:,} terms, mostly the commonest.",
                drawn=len(drawn),
                total=len(table),
            )
        )
    messages.caption(" ".join(caption))
    shown.describe()
    with card:
        layout.table_download(
            lambda: table.sort(measure, descending=True, maintain_order=True),
            "class-terms",
            tr("All scores"),
            len(table) < 200_000,
        )
    if second < 0 or not rest:
        return shown.chosen(terms[row])
    return shown.chosen(terms[row], ours | theirs, Message("{first} and {second}", first=names[0], second=names[1]))


def _drawn(table: pl.DataFrame, measure: str, bars: int) -> tuple[pl.DataFrame, int]:
    """Returns each side's most distinctive terms followed by the commonest others, and the number of the former."""
    scores = table[measure].to_numpy()
    ours, theirs = highest(scores, bars - bars // 2), highest(-scores, bars // 2)
    listed = np.concatenate([ours[scores[ours] > 0], theirs[scores[theirs] < 0]])
    common = highest((table["first_share"] + table["second_share"]).to_numpy(), MOST_POINTS)
    return table[np.concatenate([listed, common[~np.isin(common, listed)]])], len(listed)
