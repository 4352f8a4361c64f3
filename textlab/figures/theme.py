"""One look for every figure: its colours, its layout, and where the labels of points go.

Colours are mid-toned and backgrounds are clear, so light and dark pages both work.
"""

import colorsys
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import plotly.graph_objects as go

from textlab.core import Floats
from textlab.core.escaping import display_width

ACCENT = "#4263eb"
MUTED = "#9aa1b1"
GRID = "rgba(128, 134, 150, 0.18)"

# The first nine follow Okabe and Ito, and Paul Tol. Each later one is far from all before it, also under the common
# kinds of colour blindness.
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
    "#785a00",
    "#a53ca5",
    "#1e6987",
    "#ff6987",
    "#9687ff",
    "#5ad296",
    "#f087e1",
    "#96784b",
    "#c3c369",
    "#7878a5",
    "#4b4bc3",
)
_GOLDEN_RATIO = 0.618033988749895
# From amber to violet. Each is darker than the one before, so the order can be read without seeing the hues.
_SCALE = ("#f0b829", "#84b651", "#249f8f", "#2f7bbb", "#604cba")

_GAP = 6.5
_MARKER_RADIUS = 4.0
_SIDES = {
    **{"top center": (0, 1), "bottom center": (0, -1), "middle right": (1, 0), "middle left": (-1, 0)},
    **{"top right": (1, 1), "top left": (-1, 1), "bottom right": (1, -1), "bottom left": (-1, -1)},
}


def class_colour(code: int) -> str:
    """The colour of class or cluster number `code`, the same on every page. Grey for none."""
    if code < 0:
        return MUTED
    if code < len(_PALETTE):
        return _PALETTE[code]
    channels = colorsys.hls_to_rgb(code * _GOLDEN_RATIO % 1, (0.40, 0.54, 0.66)[code % 3], (0.72, 0.5)[code % 2])
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def ordered_colour(place: float) -> str:
    """Returns the colour at this place, from 0 to 1, on the scale for everything that has an order."""
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in _SCALE])
    return "#" + bytes(round(np.interp(place, np.linspace(0, 1, len(stops)), channel)) for channel in stops.T).hex()


@cache
def ordered_colours(count: int) -> tuple[str, ...]:
    """Returns evenly spaced colours of that scale, from the lowest to the highest."""
    return tuple(map(ordered_colour, np.linspace(0, 1, count)))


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


def label_sides(pixels: Floats, labels: Sequence[str], font_size: int, left_edge: float = -np.inf) -> list[str | None]:
    """Plotly's `textposition` for each label, or None if it has no room. Earlier labels choose first.

    A label keeps clear of the other labels' points too, if it can, and then of any further points in `pixels`.
    """
    directions = np.array(list(_SIDES.values()))
    centres, halves = np.zeros((0, 2)), np.zeros((0, 2))
    weights = np.where(np.arange(len(pixels)) < len(labels), len(pixels), 1)
    sides: list[str | None] = []
    for point, label in zip(pixels, labels, strict=False):
        half = np.array([0.52 * display_width(label) + 0.3, 1.05]) * font_size / 2
        options = point + directions * (half + _GAP)
        blocked = (np.abs(options[:, None] - centres) < half + halves).all(axis=2).any(axis=1)
        blocked |= options[:, 0] - half[0] < left_edge
        covered = (np.abs(options[:, None] - pixels) < half + _MARKER_RADIUS).all(axis=2) @ weights
        best = int(np.where(blocked, np.inf, covered).argmin())
        sides.append(None if blocked[best] else list(_SIDES)[best])
        if not blocked[best]:
            centres, halves = np.vstack([centres, options[best]]), np.vstack([halves, half])
    return sides
