"""One document after each step."""

import random

import numpy as np
import streamlit as st

from textlab.core import Corpus, Recipe, Steps
from textlab.core.digest import digest
from textlab.core.literal import counted
from textlab.preprocess.methods import TOKENISE
from textlab.preprocess.tracing import TRACED_CHARACTERS, Change, needs_model, trace
from textlab.ui import controls, session
from textlab.ui.preprocess import marking, working

_ROW, _TYPED = "preprocess.row", "preprocess.typed"


def document_view(corpus: Corpus, preparation: Steps) -> None:
    bounds = {"min_value": int(corpus.rows.min()), "max_value": int(corpus.rows.max())}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        row = controls.remembered(st.number_input, "Row", _ROW, bounds["min_value"], width=150, **bounds)
        st.button("Random", icon=":material/shuffle:", on_click=_choose_at_random, args=(corpus,))
        typed = controls.remembered(st.text_input, "Or try your own text", _TYPED, "")
    if typed.strip():
        traced_text(typed, "Your text", "", preparation)
    else:
        traced_document(corpus, _nearest(corpus, row), preparation)


def chosen_text(corpus: Corpus) -> str:
    settings = session.workspace().settings
    return str(settings.get(_TYPED, "").strip() or corpus.texts[_nearest(corpus, settings.get(_ROW, 1))])


def traced_document(corpus: Corpus, position: int, preparation: Steps) -> None:
    label = corpus.labels.take(np.array([position])).names()[0]
    traced_text(corpus.texts[position], f"Row {corpus.rows[position]:,}", label or "", preparation)


def traced_text(text: str, title: str, aside: str, preparation: Steps) -> None:
    if len(text) > TRACED_CHARACTERS:
        aside = " · ".join(filter(None, [aside, f"the first {TRACED_CHARACTERS:,} of {len(text):,} characters"]))
        text = text[:TRACED_CHARACTERS]
    key = digest("trace", Recipe(preparation).digest, text)
    changes: list[Change] = working.on_text(key, trace, preparation, text, needs_model=needs_model(preparation, text))
    result = changes[-1].result
    stages = [
        marking.stage(title, aside, marking.text_box([(text, "kept")])),
        *(marking.change_stage(change, change.step.method == TOKENISE) for change in changes),
        marking.stage("Result", counted(len(result), "token"), marking.token_box(result), "tl-result"),
    ]
    st.html(f"<div class='tl-stages'>{''.join(stages)}</div>")


def _nearest(corpus: Corpus, row: int) -> int:
    """A subset lacks some row numbers."""
    return min(int(np.searchsorted(corpus.rows, row)), len(corpus) - 1)


def _choose_at_random(corpus: Corpus) -> None:
    settings = session.workspace().settings
    settings.set(_ROW, int(corpus.rows[random.randrange(len(corpus))]))
    settings.set(_TYPED, "")
