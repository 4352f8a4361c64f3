"""Choosing the rows to test on."""

import streamlit as st

from textlab.core import Corpus
from textlab.evaluate.splits import Split, split_column_of
from textlab.ui import controls, session

_KINDS = {"holdout": "A held-out share", "folds": "Every row, in k folds", "column": "The file's own split column"}


def split_form(corpus: Corpus) -> Split:
    key = f"train.split.{corpus.text_digest[:8]}"  # What suits one corpus may not suit the next.
    own_column = split_column_of(corpus)
    default = Split.default_for(corpus)
    kinds = [kind for kind in _KINDS if kind != "column" or corpus.metadata_columns]
    help_text = "The model never sees the rows that it is tested on."
    first = "column" if own_column else default.kind
    kind = controls.choice("Test on", f"{key}.kind", kinds, first, format_func=_KINDS.get, help=help_text)
    if kind == "column":
        help_text = "Rows marked train are learned from and rows marked test are scored; dev rows may stop training."
        column = controls.choice("Split column", f"{key}.column", corpus.metadata_columns, own_column, help=help_text)
        return Split(kind, column=column)
    if kind == "folds":
        folds = controls.remembered(st.slider, "Folds", f"{key}.folds", default.folds, min_value=2, max_value=10)
        return Split(kind, folds=folds, seed=session.seed())
    limits = {"min_value": 5, "max_value": 50, "step": 5, "format": "%d%%"}
    percent = controls.remembered(
        st.slider, "Share held out", f"{key}.share", round(100 * default.test_share), **limits
    )
    return Split(kind, test_share=percent / 100, seed=session.seed())
