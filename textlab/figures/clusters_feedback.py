"""LCK-NFC round by round, and its experiments."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from textlab.cluster import experiments
from textlab.cluster.agreement import SCORES
from textlab.cluster.result import Rounds
from textlab.core import Floats, Ints
from textlab.figures.clusters import HOVER
from textlab.figures.theme import ACCENT, GRID, MUTED, class_colour, themed

_ABOVE = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0}
_COLOURS = dict(zip(experiments.METHODS, (ACCENT, "#56b4e9", "#7b5cc4", MUTED, "#e69f00"), strict=True))
_AXES: dict[str, dict[str, Any]] = {
    experiments.NOISE: {"title": "Words replaced at random", "tickformat": ".0%"},
    experiments.SIZE: {"title": "Documents", "type": "log", "tickformat": ",d"},
    experiments.CLASSES: {"title": "Classes", "type": "log"},
}


def round_map(points: Floats, clusters: Ints, height: int, hovers: Sequence[str] | None = None) -> go.Figure:
    hover = {"hoverinfo": "skip"} if hovers is None else {"hoverinfo": "text", "hovertext": hovers}
    figure = go.Figure(_dots(points, clusters).update(**hover))
    return themed(figure, height, xaxis={"visible": False}, yaxis={"visible": False}, hoverlabel=HOVER)


def rounds_film(rounds: Rounds, hovers: Sequence[str], height: int) -> go.Figure:
    """The last round, with a slider and a button that move the points through the others in the browser."""
    clusters = rounds.clusters[rounds.drawn]
    figure = round_map(rounds.maps[-1], clusters[:, -1], height, hovers)
    figure.frames = [go.Frame(data=[_dots(at, clusters[:, n])], name=str(n)) for n, at in enumerate(rounds.maps)]
    glide = {"mode": "immediate", "frame": {"duration": 900, "redraw": False}, "transition": {"duration": 700}}
    steps = [{"label": frame.name, "method": "animate", "args": [[frame.name], glide]} for frame in figure.frames]
    slider = {"steps": steps, "active": len(steps) - 1, "x": 0.14, "len": 0.86, "y": 0, "bgcolor": GRID}
    slider |= {"currentvalue": {"prefix": "Round ", "xanchor": "right"}, "borderwidth": 0, "minorticklen": 0}
    button = {"label": "Play", "method": "animate", "args": [None, glide]}
    play = {"type": "buttons", "buttons": [button], "x": 0, "xanchor": "left", "y": -0.05, "showactive": False}
    low, high = rounds.maps.min(axis=(0, 1)) - 0.03, rounds.maps.max(axis=(0, 1)) + 0.03
    return figure.update_layout(
        sliders=[slider],
        updatemenus=[play | {"bordercolor": ACCENT, "font": {"color": ACCENT, "weight": 600}}],
        xaxis={"range": [low[0], high[0]], "fixedrange": True},
        yaxis={"range": [low[1], high[1]], "fixedrange": True},
    )


def round_curves(curves: Mapping[str, Floats], last: int, height: int, number_format: str = ".2f") -> go.Figure:
    """Each curve ends at round `last`."""
    figure = go.Figure()
    for name, values in curves.items():
        figure.add_scatter(x=np.arange(last + 1 - len(values), last + 1), y=values, name=name, mode="lines+markers")
    rounds = {"title": "Round", "dtick": 1 + last // 12, "range": [-0.2, max(last, 1) + 0.2], "fixedrange": True}
    amounts = {"tickformat": number_format, "fixedrange": True}
    return themed(figure, height, showlegend=True, legend=_ABOVE, hovermode="x unified", xaxis=rounds, yaxis=amounts)


def comparison_bars(table: pl.DataFrame, score: str) -> go.Figure:
    rows = table.filter(pl.col("experiment") == experiments.COMPARISON)
    bars = go.Bar(
        x=rows[score].to_list(),
        y=rows["method"].to_list(),
        orientation="h",
        marker_color=[_COLOURS[method] for method in rows["method"]],
        texttemplate="%{x:.1%}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    axis = {"title": SCORES[score], "tickformat": ".0%", "range": [min(*rows[score], 0), 1.08], "fixedrange": True}
    return themed(go.Figure(bars), 230, xaxis=axis, yaxis={"autorange": "reversed", "fixedrange": True})


def sweep_lines(table: pl.DataFrame, experiment: str, score: str) -> go.Figure:
    rows, figure = experiments.sweep(table, experiment), go.Figure()
    for (method,), part in rows.group_by("method", maintain_order=True):
        line = {"color": _COLOURS[method], "width": 3 if method == experiments.FULL else 2}
        line["dash"] = "dot" if method == experiments.NO_FEEDBACK else "solid"  # It often lies on the full run.
        points = {"x": part["level"].to_list(), "y": part[score].to_list()}
        figure.add_scatter(**points, name=method, mode="lines+markers", line=line)
    levels = _AXES[experiment] | {"tickvals": rows["level"].unique().to_list(), "fixedrange": True}
    scores = {"tickformat": ".0%", "hoverformat": ".1%", "range": [min(*table[score], 0), 1.02], "fixedrange": True}
    return themed(
        figure, 310, legend=_ABOVE | {"itemsizing": "trace"}, hovermode="x unified", xaxis=levels, yaxis=scores
    )


def _dots(points: Floats, clusters: Ints) -> go.Scatter:
    marker = {"color": list(map(class_colour, clusters)), "size": 6, "opacity": 0.8}
    return go.Scatter(x=points[:, 0].tolist(), y=points[:, 1].tolist(), mode="markers", marker=marker)
