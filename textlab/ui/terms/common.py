"""What the views share: the chosen term, the class menu, and work on a few texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import plotly.graph_objects as go
import polars as pl
import streamlit as st

from textlab.core import Corpus, Ints, Mask, Steps
from textlab.core.cache import memo
from textlab.core.digest import digest, digest_texts
from textlab.preprocess.methods import SPELLING
from textlab.preprocess.preparation import is_on
from textlab.preprocess.scripts import HANGUL
from textlab.terms.concordance import occurrences, words_in
from textlab.ui import controls, layout, matrices, session

T = TypeVar("T")

EVERYTHING = -1
MARK_COLOUR = "rgba(66, 99, 235, 0.22)"


@dataclass(frozen=True, eq=False)
class Chosen:
    """The term to show in context."""

    corpus: Corpus
    preparation: Steps
    term: str
    words: tuple[str, ...] | None
    """None for a run of characters."""
    documents: Ints
    """One entry an occurrence, in order."""
    place: str = ""
    """Names the documents that it is limited to."""

    def only(self, within: Mask, place: str) -> "Chosen":
        return replace(self, documents=self.documents[within[self.documents]], place=place)


def word_term(corpus: Corpus, preparation: Steps, term: str) -> Chosen | None:
    if (tokens := matrices.tokens(corpus, preparation)) is None:
        return None
    words = words_in(term, tokens.vocabulary) or ()
    return Chosen(corpus, preparation, term, words, occurrences(tokens, words)[1])


def clicked_row(figure: go.Figure, name: str, alt: str, terms: Sequence[str]) -> int:
    """Draws a figure of terms, and gives the row of the clicked one: the first, until there is a click."""
    key = f"terms-{name}-{digest(list(terms))}"  # Other terms start with nothing chosen.
    points = layout.chart(figure, key, alt, ("points",))["points"]
    return next((int(point["customdata"][0]) for point in points if "customdata" in point), 0)


def classes_of(corpus: Corpus) -> list[int]:
    return np.flatnonzero(corpus.labels.sizes()).tolist()


def class_menu(corpus: Corpus, label: str, key: str, codes: Sequence[int], others: dict[int, str]) -> int:
    """A class's code, or the negative key of one of `others`, which come first."""
    names = others | {code: corpus.labels.classes[code] for code in codes}
    return controls.choice(label, key, list(names), format_func=names.get)


def on_texts(work: Callable[..., T], texts: pl.Series, steps: Steps, *arguments: Any) -> T:
    """`work(texts, steps, *arguments)`. The Korean and spelling models load on a worker, never in the server."""
    key = digest(work.__name__, digest_texts(texts), [step.to_json() for step in steps], repr(arguments))
    if not (is_on(steps, SPELLING) or texts.str.contains(HANGUL).any()):
        return memo(key, lambda: work(texts, steps, *arguments))
    with st.spinner("Reading the text…"):
        return memo(key, lambda: session.board().call(work, texts, steps, *arguments))
