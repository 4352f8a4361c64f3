"""Documents as points, in two or three dimensions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from textlab.core import Floats, Ints, Mask
from textlab.core.literal import counted, for_chart, shortened
from textlab.figures.colouring import Colouring
from textlab.figures.map_names import Name, name_tags, name_tags_in_3d
from textlab.figures.theme import ACCENT, MUTED, themed
from textlab.reduce.geometry import without_outliers

MOST_IN_LEGEND = 12
HEIGHT = 540
_HOVER_CHARACTERS = 130
_INK, _PIN, _RING = "#1f2433", "#ffd43b", "#f08c00"
_WALL_LINES = {False: "#dfe2eb", True: "#323747"}
_GREY = {False: "#cfd3dd", True: "#454a5a"}
_UNSCALED = {"showticklabels": False, "zeroline": False, "showspikes": False}
_LEGEND = {"orientation": "h", "y": 1, "yanchor": "bottom", "x": 0, "itemclick": False, "itemdoubleclick": False}
_HOVER_LABEL = {"bgcolor": _INK, "bordercolor": MUTED, "font": {"color": "white", "size": 13}}
_TOOLS = {"orientation": "v", "bgcolor": "rgba(0,0,0,0)", "color": MUTED, "activecolor": ACCENT}


@dataclass(frozen=True, eq=False)
class Drawing:
    """What a scatter shows. Plotly's point numbers count along `positions`."""

    positions: Ints
    points: Floats
    colouring: Colouring

    @classmethod
    def of(cls, points: Floats, drawn: Ints, colouring: Colouring) -> "Drawing":
        """Shuffled, or the last class in the file would paint over the rest. Grey goes underneath."""
        shuffled = np.random.default_rng(0).permutation(drawn)
        codes = colouring.codes[shuffled]
        depth = np.where(codes < 0, len(colouring.names), codes * colouring.layered)
        positions = shuffled[np.argsort(-depth, kind="stable")]
        return cls(positions, points[positions], colouring)


def scatter_map(
    drawing: Drawing,
    texts: pl.Series | None = None,
    names: Sequence[Name] = (),
    *,
    axis_titles: Sequence[str] = (),
    height: int = HEIGHT,
    width: int = 660,
    most_in_legend: int = MOST_IN_LEGEND,
    dark: bool = False,
    whole: bool = False,
) -> go.Figure:
    """One trace holds every point. `texts` has one entry for each document of the corpus; `width` spaces the names.

    Unless `whole`, the view leaves out points that would squash the rest. They stay in the trace, where they belong.
    """
    colouring, solid = drawing.colouring, drawing.points.shape[1] == 3
    codes = colouring.codes[drawing.positions]
    size = float(np.clip(45 / len(codes) ** 0.25, 3, 11)) * (0.5 if solid else 1)
    marker = {"size": size, "opacity": 0.85 if len(codes) < 5000 else 0.75, **_colours(codes, colouring, dark)}
    if (codes < 0).mean() > 0.5 and not solid:  # The few coloured ones must stand out.
        marker["size"] = np.where(codes < 0, 0.8 * size, max(size, 6)).astype(np.float32)
    hover = {"hoverinfo": "skip"} if texts is None else {"hoverinfo": "text", "text": _hovers(drawing, texts)}
    figure = go.Figure(_trace(drawing.points, marker=marker | {"line": {"width": 0}}, showlegend=False, **hover))
    present = np.flatnonzero(colouring.sizes(drawing.positions))
    if any(colouring.names) and len(present) <= most_in_legend:
        for code in present:
            name, colour = (*colouring.names, colouring.rest)[code], (*colouring.colours, MUTED)[code]
            entry = {"name": for_chart(shortened(name, 30)), "marker": {"color": colour, "size": 9}, "showlegend": True}
            figure.add_trace(_trace(np.full((1, 2 + solid), np.nan), **entry))
    margin = {"l": 0, "r": 28, "t": 30 if len(figure.data) > 1 else 4, "b": 0}
    themed(figure, height, legend=_LEGEND, hoverlabel=_HOVER_LABEL, modebar=_TOOLS, margin=margin)
    titles = [{"text": for_chart(title), "font": {"size": 12}, "standoff": 4} for title in axis_titles] or [{}] * 3
    ranges = _ranges(drawing.points if whole else without_outliers(drawing.points))
    ranges = _showing(ranges, drawing.points[codes >= 0])
    if solid:
        walls = _UNSCALED | {"showbackground": False, "showgrid": True, "gridcolor": _WALL_LINES[dark], "nticks": 6}
        ends = zip("xyz", ranges.tolist(), strict=True)
        axes = {f"{axis}axis": walls | {"title": {"text": ""}, "range": both} for axis, both in ends}
        view = {"aspectmode": "cube", "camera": {"eye": {"x": 1.2, "y": 0.95, "z": 0.5}}}
        scene = axes | view | {"annotations": name_tags_in_3d(names, dark)}
        return figure.update_layout(scene=scene, dragmode="turntable")
    x, y = (_UNSCALED | {"showgrid": False, "range": ranges[axis].tolist(), "title": titles[axis]} for axis in (0, 1))
    figure.update_traces(unselected={"marker": {"color": _GREY[dark], "opacity": 0.45}}, selector=0)
    tags = name_tags(names, ranges, (width - 28, height - 50), dark)
    # For a clicked document. Not a ring: a shape that is sized in pixels upsets the coordinates of Plotly's lasso.
    pointer = {"name": "pointer", "text": "", "visible": False, **_arrow(dark)}
    lasso = {"dragmode": "lasso", "newselection": {"line": {"color": ACCENT, "width": 2, "dash": "solid"}}}
    return figure.update_layout(xaxis=x, yaxis=y, annotations=[*tags, pointer], hovermode="closest", **lasso)


def with_pin(figure: go.Figure, point: Floats, text: str, dark: bool = False) -> go.Figure:
    """Marks where a new text lands."""
    tag = {"text": f"<b>{for_chart(shortened(text, 40))}</b>", "font": {"color": _INK, "size": 13}, "bgcolor": _PIN}
    pin = tag | _arrow(dark) | {"name": "pin", "borderpad": 3} | dict(zip("xyz", point.tolist(), strict=False))
    _bring_into_view(figure, point[None])
    if len(point) == 3:
        figure.layout.scene.annotations = (*figure.layout.scene.annotations, pin)
        return figure
    return figure.add_annotation(**pin)


def with_selection(figure: go.Figure, drawing: Drawing, positions: Ints) -> go.Figure:
    """Points at one document, or fades all but several."""
    chosen = np.isin(drawing.positions, positions)
    if not chosen.any():
        return figure
    _bring_into_view(figure, drawing.points[chosen])
    if drawing.points.shape[1] == 3:
        if len(positions) == 1:
            ring = {"size": 12, "color": _RING, "symbol": "circle-open"}
            return figure.add_trace(_trace(drawing.points[chosen], marker=ring, showlegend=False, hoverinfo="skip"))
        # A 3-D trace has no notion of a selection, and colour 0 is grey.
        return figure.update_traces(marker={"color": figure.data[0].marker.color * chosen}, selector=0)
    if len(positions) > 1:
        return figure.update_traces(selectedpoints=np.flatnonzero(chosen).tolist(), selector=0)
    x, y = drawing.points[chosen][0].tolist()
    return figure.update_annotations(x=x, y=y, visible=True, selector={"name": "pointer"})


def count_out_of_view(figure: go.Figure) -> int:
    ranges = np.array([axis.range for axis in _axes(figure)])
    return int(_outside(ranges, np.column_stack([figure.data[0][axis] for axis in "xyz"[: len(ranges)]])).sum())


def standalone_html(figure: go.Figure, title: str) -> str:
    """One file that needs no network."""
    page = go.Figure(figure).update_layout(
        template="plotly_white", title=for_chart(title), height=None, margin={"l": 30, "r": 30, "t": 60, "b": 30}
    )
    page.update_layout(legend={"orientation": "v", "x": 1.01, "y": 1, "yanchor": "top"}, modebar={"orientation": "h"})
    if page.data[0].type == "scattergl":
        page.update_layout(dragmode="pan")
    if outside := count_out_of_view(figure):
        page.update_layout(title_subtitle_text=f"The opening view leaves out {counted(outside, 'outlying point')}.")
    config = {"showSendToCloud": False, "displaylogo": False, "scrollZoom": True}
    return str(page.to_html(include_plotlyjs=True, config=config, default_height="96vh"))


def _ranges(points: Floats) -> Floats:
    """The two ends of each axis, a little beyond the points."""
    low, high = points.min(axis=0).astype(float), points.max(axis=0).astype(float)
    border = 0.04 * (high - low) + 1e-6
    return np.column_stack([low - border, high + border])


def _outside(ranges: Floats, points: Floats) -> Mask:
    return np.asarray(((points < ranges[:, 0]) | (points > ranges[:, 1])).any(axis=1))


def _showing(ranges: Floats, sought: Floats) -> Floats:
    """Widened to hold the points that the user is looking for, if most of them would be out of view."""
    return _ranges(np.vstack([ranges.T, sought])) if 2 * _outside(ranges, sought).sum() > len(sought) else ranges


def _axes(figure: go.Figure) -> list[Any]:
    if figure.data[0].type == "scatter3d":
        return [figure.layout.scene[f"{axis}axis"] for axis in "xyz"]
    return [figure.layout.xaxis, figure.layout.yaxis]


def _bring_into_view(figure: go.Figure, sought: Floats) -> None:
    axes = _axes(figure)
    for axis, ends in zip(axes, _showing(np.array([axis.range for axis in axes]), sought).tolist(), strict=True):
        axis.range = ends


def _arrow(dark: bool) -> dict[str, Any]:
    return {"arrowcolor": "white" if dark else _INK, "arrowwidth": 2.5, "arrowhead": 2, "ax": 0, "ay": -46}


def _trace(points: Floats, **options: Any) -> go.Scatter3d | go.Scattergl:
    kind = go.Scatter3d if points.shape[1] == 3 else go.Scattergl
    return kind(mode="markers", **dict(zip("xyz", points.T, strict=False)), **options)


def _colours(codes: Ints, colouring: Colouring, dark: bool) -> dict[str, Any]:
    """Numbers on a scale with one stop a group: far smaller to send than a colour for each point."""
    stops = (_GREY[dark], *colouring.colours, MUTED)
    scale = [(place / (len(stops) - 1), colour) for place, colour in enumerate(stops)]
    return {"color": (codes + 1).astype(np.int32), "colorscale": scale, "cmin": 0, "cmax": len(stops) - 1}


def _hovers(drawing: Drawing, texts: pl.Series) -> np.ndarray:
    """Wrapped by one regular expression: textwrap takes seconds over 20,000 documents."""
    starts = texts.gather(drawing.positions).str.head(4 * _HOVER_CHARACTERS).str.replace_all(r"\s+", " ")
    starts = starts.str.strip_chars().str.replace(rf"^(.{{{_HOVER_CHARACTERS}}}).+", "${1}…")
    wrapped = starts.str.replace_all(r"(.{1,46})(?: |$)|(.{30})", "${1}${2}\n").str.strip_chars()
    titles = [f"<b>{for_chart(shortened(name, 46))}</b><br>" if name else "" for name in (*drawing.colouring.names, "")]
    codes = drawing.colouring.codes[drawing.positions].tolist()
    lines = [titles[code] + for_chart(text).replace("\n", "<br>") for code, text in zip(codes, wrapped, strict=True)]
    return np.array(lines, object)
