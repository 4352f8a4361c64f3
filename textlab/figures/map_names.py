"""Names written on a map, none over another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from plotly.colors import hex_to_rgb

from textlab.core import Floats, Ints
from textlab.core.literal import display_width, for_chart, shortened
from textlab.reduce.geometry import thickest_spot

_MOST_IN_3D = 12
_FEW = 24
_LINE_WIDTH, _MOST_LINES = 22, 3
_NUDGES = (0, 0.5, -0.5, 1, -1)
"""Up or down, in the name's own heights."""


@dataclass(frozen=True, eq=False)
class Name:
    text: str
    spot: Floats
    colour: str | None = None


def names_of_groups(points: Floats, codes: Ints, texts: Sequence[str], colours: Sequence[str] = ()) -> list[Name]:
    """Each at its group's thickest spot. Larger groups come first, and so win where there is no room for all."""
    sizes = np.bincount(codes[codes >= 0], minlength=len(texts))
    return [
        Name(texts[code], thickest_spot(points[codes == code]), colours[code] if colours else None)
        for code in np.argsort(-sizes, kind="stable")
        if sizes[code] and texts[code]
    ]


def name_tags_in_3d(names: Sequence[Name], dark: bool = False) -> list[dict[str, Any]]:
    """Only a few: the view can turn, so overlaps cannot be foreseen."""
    return [_tag(name, 13, dark) for name in names[:_MOST_IN_3D]]


def name_tags(
    names: Sequence[Name], ranges: Floats, pixels: tuple[int, int], dark: bool = False
) -> list[dict[str, Any]]:
    """Plotly annotations, nudged apart. A name out of view or with no room is hidden, until the Map page is zoomed."""
    size = 13 if len(names) <= _FEW else 11
    tags, boxes = [], np.empty((0, 4))
    for name in names:
        x, y = (name.spot - ranges[:, 0]) / np.ptp(ranges, axis=1) * pixels
        if not (0 <= x <= pixels[0] and 0 <= y <= pixels[1]):
            tags.append(_tag(name, size, dark) | {"visible": False})
            continue
        lines = _lines(name.text)
        width, height = 0.52 * size * max(map(display_width, lines)) + 6, 1.3 * size * len(lines) + 1
        inward = float(np.clip(x, width / 2, pixels[0] - width / 2) - x)
        placed: dict[str, Any] = {"visible": False}
        for up in np.multiply(_NUDGES, height).tolist():
            box = np.array([x + inward, y + up, width, height])
            if not (2 * np.abs(boxes[:, :2] - box[:2]) < boxes[:, 2:] + box[2:]).all(axis=1).any():
                boxes, placed = np.vstack([boxes, box]), {"xshift": inward, "yshift": up}
                break
        tags.append(_tag(name, size, dark) | placed)
    return tags


def _tag(name: Name, size: int, dark: bool) -> dict[str, Any]:
    """Outlined in the page's colour, as on a road map: a box would hide the points that it names."""
    ink, paper = ("#f1f3f9", "#13151c") if dark else ("#1f2433", "#ffffff")
    outline = ", ".join(f"{x}px {y}px 1.5px {paper}" for x, y in product((-1.8, -0.6, 0.6, 1.8), repeat=2))
    colour = _mixed(name.colour, ink) if name.colour else ink
    return {
        **dict(zip("xyz", name.spot.tolist(), strict=False)),
        "text": "<br>".join(map(for_chart, _lines(name.text))),
        "showarrow": False,
        "font": {"size": size, "color": colour, "weight": 600, "shadow": outline},
        "borderpad": 0,
    }


def _mixed(colour: str, ink: str) -> str:
    """Enough of a group's colour to match it with its points, and enough ink to read."""
    channels = np.average([hex_to_rgb(colour), hex_to_rgb(ink)], axis=0, weights=(2, 3))
    return "#" + bytes(channels.astype(np.uint8)).hex()


def _lines(text: str) -> list[str]:
    """Broken after spaces, underscores and the like. Long labels often differ only in their last words."""
    lines = [""]
    for piece in re.findall(rf"[^ _./-]{{1,{_LINE_WIDTH}}}[ _./-]?|.", shortened(text, _LINE_WIDTH * _MOST_LINES)):
        if lines[-1] and display_width(lines[-1] + piece.rstrip()) > _LINE_WIDTH:
            lines.append("")
        lines[-1] += piece
    return [line.strip() for line in lines]
