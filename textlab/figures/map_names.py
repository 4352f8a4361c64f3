"""Names written on a map, none over another."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textlab.core import Floats, Ints
from textlab.core.literal import for_chart, shortened
from textlab.reduce.geometry import thickest_spot

_MOST_IN_3D = 12
_FEW = 24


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


def name_tags_in_3d(names: Sequence[Name]) -> list[dict[str, Any]]:
    """Only a few: the view can turn, so overlaps cannot be foreseen."""
    return [_tag(name, 12) for name in names[:_MOST_IN_3D]]


def name_tags(names: Sequence[Name], ranges: Floats, pixels: tuple[int, int]) -> list[dict[str, Any]]:
    """Plotly annotations, nudged apart. A name with no room is left out."""
    size = 12 if len(names) <= _FEW else 10
    tags, boxes = [], np.empty((0, 4))
    for name in names:
        x, y = (name.spot - ranges[:, 0]) / np.ptp(ranges, axis=1) * pixels
        width, height = size * 0.53 * _width(_shown(name)) + 8, size + 8
        inward = float(np.clip(x, width / 2, pixels[0] - width / 2) - x)
        for up in (0, 0.5 * height, -0.5 * height, height, -height):
            box = np.array([x + inward, y + up, width, height])
            if not (2 * np.abs(boxes[:, :2] - box[:2]) < boxes[:, 2:] + box[2:]).all(axis=1).any():
                boxes = np.vstack([boxes, box])
                tags.append(_tag(name, size) | {"xshift": inward, "yshift": up})
                break
    return tags


def _tag(name: Name, size: int) -> dict[str, Any]:
    """Dark on a pale ground of its own, which reads on any page and in a downloaded image."""
    return {
        **dict(zip("xyz", name.spot.tolist(), strict=False)),
        "text": for_chart(_shown(name)),
        "showarrow": False,
        "font": {"size": size, "color": "#1f2433", "weight": 600},
        "bgcolor": "rgba(255, 255, 255, 0.8)",
        "bordercolor": name.colour or "rgba(128, 134, 150, 0.35)",
        "borderpad": 2 if size > 10 else 0,
    }


def _shown(name: Name) -> str:
    return shortened(name.text, 24)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
