"""A word cloud that the browser measures and draws, so that any script works with the reader's own fonts."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from textlab.core.digest import digest
from textlab.core.literal import shortened

_SCRIPT, _STYLE = (Path(__file__).with_name(f"cloud.{kind}").read_text(encoding="utf-8") for kind in ("js", "css"))
_component = st.components.v2.component("textlab_cloud", js=_SCRIPT, css=_STYLE)


def word_cloud(terms: Sequence[str], values: Sequence[float], details: Sequence[str], colour: str) -> str:
    """`terms` come largest first. Gives the clicked one: the first, until there is a click."""
    words = [
        {"text": shortened(term, 30), "value": value, "detail": detail}
        for term, value, detail in zip(terms, values, details, strict=True)
    ]
    key = f"terms-cloud-{digest(list(terms))}"
    data = {"words": words, "colour": colour}
    row = _component(key=key, data=data, default={"row": 0}, on_row_change=lambda: None).row
    return terms[row if row in range(len(terms)) else 0]
