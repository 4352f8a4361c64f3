"""The map's opening view as a figure, for print."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from textlab.core import Floats
from textlab.core.escaping import display_width, for_chart, shortened
from textlab.core.messages import tr
from textlab.figures.clusters import with_opacity
from textlab.figures.map_viewer.scene import Scene
from textlab.figures.printing.plain import from_the_side
from textlab.figures.theme import MUTED, themed

_WIDTH, _HEIGHT = 760, 560
_NUDGES = (0, -0.5, 0.5, -1, 1, -1.5, 1.5)
"""Up or down, in a name's own heights."""
_MOST_COVERED = 0.3
"""A name moves aside if it would lie on more points than this share of its group."""


def map_figure(scene: Scene, look: dict[str, Any]) -> go.Figure:
    """`look` is what the viewer is sent."""
    ranges, codes = np.array(look["ranges"]), np.array(look["codes"])

    def on_page(points: Floats) -> Floats:
        """Returns places from 0 to 1."""
        shares = (points - ranges[:, 0]) / np.ptp(ranges, axis=1)
        return np.asarray(shares if len(ranges) == 2 else 0.5 + from_the_side(shares - 0.5) / 1.4)

    # Documents in no group lie beneath the others.
    order = np.argsort(np.where(codes < 0, -len(look["groups"]), -codes * look["layered"]), kind="stable")
    colours = np.array([*(with_opacity(group["colour"], 0.8) for group in look["groups"]), with_opacity(MUTED, 0.35)])
    x, y = on_page(scene.points[order]).astype(float).round(4).T
    marker: dict[str, Any] = {"size": float(np.clip(40 / len(codes) ** 0.25, 2.5, 9))}
    marker["color"] = colours[codes[order]].tolist()
    figure = go.Figure().add_scatter(x=x, y=y, mode="markers", marker=marker, showlegend=False)
    for group in look["legend"]:
        name = for_chart(shortened(group["name"], 40))
        figure.add_scatter(x=[None], y=[None], mode="markers", name=name, marker={"color": group["colour"]})
    names = [(name["lines"], on_page(np.array([name["spot"]]))[0], name["size"]) for name in look["names"]]
    notes = _names(names, np.column_stack([x, y]))
    if look["outside"]:
        text = tr(
            "Points outside this view: {outside} of {total}", outside=f"{look['outside']:,}", total=f"{len(codes):,}"
        )
        notes.append({"text": text, "x": 1, "y": 0, "xanchor": "right", "yanchor": "bottom", "showarrow": False})
    titles = [*(look["titles"] if len(ranges) == 2 else []), "", ""]
    bare = {"range": [0, 1], "showticklabels": False, "showgrid": False}
    axes = {f"{letter}axis": bare | {"title": for_chart(title)} for letter, title in zip("xy", titles, strict=False)}
    return themed(figure, _HEIGHT, width=_WIDTH, showlegend=True, annotations=notes, **axes)


def _names(names: list[tuple[list[str], Floats, int]], points: Floats) -> list[dict[str, Any]]:
    """Returns an annotation for each name that finds room at its spot. Earlier names choose first."""
    size, frame = 14 if len(names) <= 24 else 11, np.array([_WIDTH, _HEIGHT]) - 50
    centres, halves, notes = np.zeros((0, 2)), np.zeros((0, 2)), []
    for lines, spot, members in names:
        half = np.array([0.54 * max(map(display_width, lines)) + 0.5, 1.3 * len(lines) + 0.3]) * size / 2 / frame
        places = (np.clip(spot + np.array([0, 2 * nudge * half[1]]), half, 1 - half) for nudge in _NUDGES)
        clear = [at for at in places if not (np.abs(at - centres) < half + halves).all(axis=1).any()]
        if clear and (np.abs(spot - 0.5) <= 0.5).all():
            covered = [max((np.abs(points - at) < half).all(axis=1).sum(), _MOST_COVERED * members) for at in clear]
            free = clear[int(np.argmin(covered))]
            centres, halves = np.vstack([centres, free]), np.vstack([halves, half])
            look = {"font": {"size": size}, "bgcolor": "rgba(255, 255, 255, 0.8)", "showarrow": False}
            notes.append({"text": "<br>".join(map(for_chart, lines)), "x": free[0], "y": free[1], **look})
    return notes
