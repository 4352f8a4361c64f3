"""The documents that the user has picked. Streamlit forgets a chart's selection whenever its figure changes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import streamlit as st

from textlab.core import Corpus, Ints
from textlab.reduce.geometry import inside
from textlab.reduce.mapping import Map

STATE_KEY = "map.selection"


@dataclass(frozen=True, eq=False)
class Selection:
    text_digest: str
    positions: Ints
    clicked: bool = False
    slot: str = ""
    """The map that it was made on, which shows it already."""


def current(corpus: Corpus) -> Selection | None:
    selection: Selection | None = st.session_state.get(STATE_KEY)
    return selection if selection and selection.text_digest == corpus.text_digest else None


def choose(selection: Selection | None) -> None:
    st.session_state[STATE_KEY] = selection


def from_event(event: Mapping[str, Any], found: Map, drawn: Ints, slot: str) -> Selection | None:
    """An outline is tested against every document, drawn or not. `drawn` is in the chart's order."""
    outlines = [np.column_stack([lasso["x"], lasso["y"]]) for lasso in event["lasso"]]
    outlines += [np.column_stack([np.repeat(box["x"], 2), np.take(box["y"], [0, 1, 1, 0])]) for box in event["box"]]
    if outlines:
        held = np.any([inside(found.points, outline.astype(float)) for outline in outlines], axis=0)
        return Selection(found.text_digest, np.flatnonzero(held & found.on_map), slot=slot)
    if event["points"]:
        return Selection(found.text_digest, drawn[[event["points"][0]["point_number"]]], True, slot)
    return None
