"""The commonest or weightiest terms, as bars and as a cloud."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab.core import Corpus, InputError
from textlab.core.literal import counted
from textlab.figures.terms import term_bars
from textlab.figures.theme import ACCENT, class_colour
from textlab.terms.frequencies import term_table, top_rows, top_terms_by_class
from textlab.terms.methods import NGRAMS
from textlab.ui import controls, layout, messages, session
from textlab.ui.terms.cloud import word_cloud
from textlab.ui.terms.common import EVERYTHING, Chosen, class_menu, classes_of, clicked_row
from textlab.ui.terms.subject import Subject, subject_form

MEASURES = {
    "count": ("Count", "Times the term occurs"),
    "documents": ("Documents", "Documents that have the term"),
    "tfidf": ("TF-IDF", "Mean TF-IDF: high for a term that is frequent here, yet not in every document"),
}
EACH_CLASS = -2
BARS, CLOUD_TERMS, TERMS_A_CLASS = 20, 120, 6


@dataclass(frozen=True, eq=False)
class _Ranking:
    subject: Subject
    measure: str
    code: int

    @property
    def colour(self) -> str:
        return ACCENT if self.code < 0 else class_colour(self.code)

    def table(self) -> pl.DataFrame:
        subject = self.subject
        positions = None if self.code < 0 else np.flatnonzero(subject.corpus.labels.codes == self.code)
        table = subject.remembered(lambda: term_table(subject.terms, positions), "table", self.code)
        if table.is_empty():
            raise InputError("This class has no terms; choose another, or widen the frequency limits.")
        return table

    def chosen(self, term: str) -> Chosen | None:
        if self.code < 0:
            return self.subject.chosen(term)
        labels = self.subject.corpus.labels
        return self.subject.chosen(term, labels.codes == self.code, labels.classes[self.code])


def top_view(corpus: Corpus, card: DeltaGenerator) -> Chosen | None:
    if (ranking := _ranking_form(corpus, card, {EACH_CLASS: "Each class, in a table"})) is None:
        return None
    if ranking.code == EACH_CLASS:
        return _each_class(ranking)
    table, measure = ranking.table(), ranking.measure
    top = top_rows(table, measure, BARS)
    terms = top["term"].to_list()
    style = ".3f" if measure == "tfidf" else ","
    figure = term_bars(terms, top[measure].to_list(), _details(top), MEASURES[measure][1], style, ranking.colour)
    row = clicked_row(figure, "top", "The top terms, as bars", terms)
    _footer(ranking.subject)
    with card:
        layout.table_download(lambda: top_rows(table, measure, len(table)), "terms", "All terms", len(table) < 200_000)
    return ranking.chosen(terms[row])


def cloud_view(corpus: Corpus, card: DeltaGenerator) -> Chosen | None:
    if (ranking := _ranking_form(corpus, card, {})) is None:
        return None
    top = top_rows(ranking.table(), ranking.measure, CLOUD_TERMS)
    terms = top["term"].to_list()
    term = word_cloud(terms, top[ranking.measure].to_list(), _details(top), ranking.colour)
    messages.caption(f"The top {counted(len(terms), 'term')}, sized by “{MEASURES[ranking.measure][0]}”.")
    _footer(ranking.subject)
    return ranking.chosen(term)


def _ranking_form(corpus: Corpus, card: DeltaGenerator, extra: dict[int, str]) -> _Ranking | None:
    with card:
        measure = controls.choice("Rank by", "terms.measure", list(MEASURES), format_func=lambda m: MEASURES[m][0])
        codes, others = classes_of(corpus), {EVERYTHING: "All documents", **extra}
        code = class_menu(corpus, "Class", "terms.class", codes, others) if codes else EVERYTHING
    subject = subject_form(corpus, card)
    return _Ranking(subject, measure, code) if subject else None


def _each_class(ranking: _Ranking) -> Chosen | None:
    subject, measure, labels = ranking.subject, ranking.measure, ranking.subject.corpus.labels
    tops = subject.remembered(
        lambda: top_terms_by_class(subject.terms, labels.codes, measure, TERMS_A_CLASS), "by class", measure
    )
    ranks = [str(rank) for rank in range(1, TERMS_A_CLASS + 1)]
    rows = [[labels.classes[code], *terms, *[""] * (len(ranks) - len(terms))] for code, terms in tops.items()]
    table = pl.DataFrame(rows, ["Class", *ranks], orient="row")
    options: dict[str, Any] = {
        "hide_index": True,
        "height": min(38 + 35 * len(rows), 420),
        "column_config": {"Class": st.column_config.TextColumn(width=170, pinned=True)},
        "key": f"terms-each-{subject.key}-{measure}",
    }
    cells = st.dataframe(table, on_select="rerun", selection_mode="single-cell", **options)["selection"]["cells"]
    messages.caption(f"{MEASURES[measure][1]}. The Classes view ranks terms by how well they tell classes apart.")
    _footer(subject)
    row, column = cells[0] if cells else (0, "Class")
    term = table[ranks[0] if column == "Class" else column][row]
    return _Ranking(subject, measure, list(tops)[row]).chosen(term) if term else None


def _details(top: pl.DataFrame) -> list[str]:
    return [
        f"{counted(count, 'time')} in {counted(documents, 'document')}\nmean TF-IDF {weight:.4f}"
        for count, documents, weight in top.select("count", "documents", "tfidf").iter_rows()
    ]


def _footer(subject: Subject) -> None:
    counter = subject.counter
    if counter.method == NGRAMS and counter.settings["longest"] > 1 and subject.preparation != session.preparation():
        messages.caption("Here a phrase may skip words that are left out. Collocations are true neighbours.")
    subject.describe()
