"""A layout in the making. A chart would be made anew at each glimpse, and flash; this canvas glides between them."""

from pathlib import Path

import numpy as np
import streamlit as st

from textlab.core import Floats, Ints
from textlab.figures.colouring import Colouring
from textlab.figures.theme import MUTED

_SCRIPT = Path(__file__).with_name("forming.js").read_text("utf-8")
_SIDE = 1_000


def forming_layout(points: Floats, positions: Ints, colouring: Colouring, key: str) -> None:
    """`points` are those of the documents at `positions`. A third axis is left out."""
    flat = points[:, :2] - points[:, :2].min(axis=0)
    x, y = (_SIDE * flat / np.maximum(flat.max(axis=0), 1e-12)).round().astype(int).T.tolist()
    codes = (colouring.codes[positions] + 1).tolist()
    canvas = st.components.v2.component("textlab_forming", js=_SCRIPT)
    canvas(key=key, data={"x": x, "y": y, "side": _SIDE, "codes": codes, "colours": [MUTED, *colouring.colours]})
