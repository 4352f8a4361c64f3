"""One look for every figure. Colours are mid-toned and backgrounds clear, so light and dark pages both work."""

import colorsys
from typing import Any

import plotly.graph_objects as go

ACCENT = "#4263eb"
MUTED = "#9aa1b1"
GRID = "rgba(128, 134, 150, 0.18)"

# After Okabe and Ito, and Paul Tol: these stay apart under the common kinds of colour blindness.
_PALETTE = (
    "#2f7ed8",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#7b5cc4",
    "#999933",
    "#a8405f",
    "#44aa99",
)
_GOLDEN_RATIO = 0.618033988749895


def class_colour(code: int) -> str:
    """The colour of class or cluster number `code`, the same on every page. Grey for none."""
    if code < 0:
        return MUTED
    if code < len(_PALETTE):
        return _PALETTE[code]
    channels = colorsys.hls_to_rgb(code * _GOLDEN_RATIO % 1, (0.40, 0.54, 0.66)[code % 3], (0.72, 0.5)[code % 2])
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def themed(figure: go.Figure, height: int = 360, **layout: Any) -> go.Figure:
    figure.update_layout(
        height=height,
        margin={"l": 8, "r": 8, "t": 16, "b": 8},
        paper_bgcolor="rgba(0,0,0,0)",
        plot_bgcolor="rgba(0,0,0,0)",
        colorway=_PALETTE,
        hoverlabel={"align": "left", "namelength": -1},
        legend={"title": None, "itemsizing": "constant"},
        barcornerradius=3,
    )
    figure.update_xaxes(gridcolor=GRID, zeroline=False, automargin=True)
    figure.update_yaxes(gridcolor=GRID, zeroline=False, automargin=True)
    return figure.update_layout(**layout)
