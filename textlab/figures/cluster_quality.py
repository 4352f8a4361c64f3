"""Figures for judging a clustering: silhouettes, other values of k, labels, and LCK-NFC's rounds and experiments."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import polars as pl

from textlab.cluster.lck_nfc_experiments import (
    CLASSES,
    COMPARISON,
    FULL,
    METHOD_TITLES,
    METHODS,
    NO_FEEDBACK,
    NOISE,
    SIZE,
    sweep,
)
from textlab.cluster.result import NO_CLUSTER_TITLE, SCORES, Agreement, Clustering, Rounds, Scan
from textlab.core import Floats, Ints, Labels, Message
from textlab.core.messages import tr, tr_plural
from textlab.figures.clusters import HOVER, chart_label, named_axis, with_opacity
from textlab.figures.confusion import cell_numbers
from textlab.figures.theme import ACCENT, GRID, MUTED, class_colour, themed

_OUTLINE_POINTS = 60
_MOST_WITH_NUMBERS = 26
_TICKS = (2, 3, 5, 10, 20, 40, 80)
_MOST_CLASSES = 100
_LONGEST_TICK = 26
_UNMATCHED = "#e66e00"

_ABOVE = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0}
_COLOURS = dict(zip(METHODS, (ACCENT, "#56b4e9", "#7b5cc4", MUTED, "#e69f00"), strict=True))
_AXIS_TITLES = {
    NOISE: Message("Words replaced at random"),
    SIZE: Message("Documents"),
    CLASSES: Message("Number of classes"),
}
_AXES: dict[str, dict[str, Any]] = {
    NOISE: {"tickformat": ".0%"},
    SIZE: {"type": "log", "tickformat": ",d"},
    CLASSES: {"type": "log"},
}


def silhouette_plot(clustering: Clustering) -> go.Figure:
    """Returns each cluster's silhouettes from high to low. The first trace has one point for each cluster's mean."""
    sizes = clustering.sizes()
    # Part of each band is fixed, so that a small cluster keeps room for its name.
    bands = 15 + max(380 - 15 * len(sizes), 3 * len(sizes)) * sizes / sizes.sum()
    starts = np.cumsum(bands) - bands
    groups = [clustering.silhouettes[clustering.assignments == cluster] for cluster in range(len(sizes))]
    # Rows that were placed in a cluster later have no silhouette.
    groups = [values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1) for values in groups]
    colours = [class_colour(cluster) for cluster in range(len(sizes))]
    hovers = [
        "<br>".join(
            [
                f"<b>{chart_label(name)}</b>",
                tr("Mean silhouette: {mean:.2f}", mean=values.mean()),
                tr("Documents below 0: {share:.0%}", share=(values < 0).mean()),
            ]
        )
        for name, values in zip(clustering.names, groups, strict=True)
    ]
    means = {"x": [values.mean() for values in groups], "y": starts + bands / 2, "hovertext": hovers}
    marker = {"color": colours, "size": 10, "line": {"color": "white", "width": 1.5}}
    figure = go.Figure(go.Scatter(**means, mode="markers", marker=marker, hoverinfo="text", zorder=1))
    steps = np.linspace(0, 1, _OUTLINE_POINTS)
    for values, start, band, colour in zip(groups, starts, bands, colours, strict=True):
        x, y = np.pad(np.quantile(values, 1 - steps), 1), np.pad(start + 1.5 + (band - 3) * steps, 1, "edge")
        fill = {"fill": "toself", "fillcolor": with_opacity(colour, 0.6), "line": {"width": 0}, "hoverinfo": "skip"}
        figure.add_scatter(x=x.astype(np.float32), y=y.astype(np.float32), mode="lines", **fill)
    figure.add_vline(clustering.silhouette, line={"color": MUTED, "width": 1.5, "dash": "dash"})
    return themed(
        figure,
        int(bands.sum()) + 70,
        showlegend=False,
        hoverlabel=HOVER,
        hovermode="y",
        xaxis={"title": tr("Silhouette"), "side": "top", "zeroline": True, "zerolinecolor": MUTED, "fixedrange": True},
        yaxis=named_axis([chart_label(name, 34) for name in clustering.names], means["y"])
        | {"range": [bands.sum(), 0]},
    )


def scan_curve(scan: Scan, values: Floats, title: str, current: int, number_format: str) -> go.Figure:
    """Returns one point for each number that was tried, with a star on the suggested one."""
    suggested = scan.ks == scan.suggested
    marker = {"size": np.where(suggested, 17, 9), "symbol": np.where(suggested, "star", "circle"), "opacity": 1}
    hovers = [
        tr_plural("{count} cluster: {value}", "{count} clusters: {value}", k, value=format(value, number_format))
        for k, value in zip(scan.ks, values, strict=True)
    ]
    trace = go.Scatter(
        x=scan.ks,
        y=values,
        mode="lines+markers",
        marker=marker,
        line={"color": ACCENT},
        hoverinfo="text",
        hovertext=hovers,
    )
    figure = go.Figure(trace).add_vline(current, line={"color": MUTED, "width": 1.5, "dash": "dash"})
    # On a logarithmic axis, more ticks would run into each other.
    roomy = (k for k in scan.ks.tolist() if k in _TICKS and abs(np.log(k / current)) > 0.35)
    ticks = sorted({*roomy, current})
    return themed(
        figure,
        340,
        hoverlabel=HOVER,
        hovermode="x",
        xaxis={"title": tr("Number of clusters"), "type": "log", "tickvals": ticks, "tickangle": 0, "fixedrange": True},
        yaxis={"title": title, "tickformat": number_format, "fixedrange": True},
    )


def label_cells(scored: Agreement, ordered: bool) -> tuple[Ints, list[tuple[int, int]]]:
    """Returns the classes that `label_table` draws, in order, and the cluster and class of each of its points."""
    sizes = scored.table.sum(axis=0)
    others = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    classes = np.array(list(dict.fromkeys([*scored.matches[scored.matches >= 0], *others]))[:_MOST_CLASSES])
    classes = np.sort(classes) if ordered else classes
    return classes, [(int(row), int(classes[column])) for row, column in np.argwhere(scored.table[:, classes])]


def label_table(scored: Agreement, clusters: Sequence[str], labels: Labels) -> go.Figure:
    """Returns a table of clusters by labels. Plotly cannot select the cells of a heatmap, so each cell is a bar."""
    class_names = labels.classes
    classes, names = (
        label_cells(scored, labels.ordered)[0],
        [*clusters, str(NO_CLUSTER_TITLE)][: len(clusters) + scored.table[-1].any()],
    )
    rows, columns = np.nonzero(scored.table[:, classes])
    counts, totals = scored.table[rows, classes[columns]], scored.sizes[rows]
    matched = np.append(scored.matches, -1)[rows] == classes[columns]
    # A few stray documents would fill the row of those in no cluster, so it is shaded by its share of each class.
    wholes = np.where(rows < len(clusters), totals, scored.table.sum(axis=0)[classes[columns]])
    shades = 0.06 + 0.62 * (counts / wholes) ** 0.7
    numbered = max(len(names), len(classes)) <= _MOST_WITH_NUMBERS
    cells = go.Bar(
        x=columns,
        y=np.full(len(rows), 0.94),
        base=rows - 0.47,
        width=0.94,
        meta={"cells": counts.tolist()},
        marker_color=[
            with_opacity(ACCENT if hit else _UNMATCHED, shade) for hit, shade in zip(matched, shades, strict=True)
        ],
        hoverinfo="text",
        hovertext=[
            f"<b>{chart_label(names[row])}</b><br>"
            + tr_plural(
                "{count:,} of {total:,} is labelled {label}",
                "{count:,} of {total:,} are labelled {label}",
                count,
                total=total,
                label=f"<b>{chart_label(class_names[code])}</b>",
            )
            for row, code, count, total in zip(rows, classes[columns], counts, totals, strict=True)
        ],
    )
    numbers = [cell_numbers(rows, columns, [f"{count:,}" for count in counts], 12)] if numbered else []
    ticks = [chart_label(_both_ends(class_names[code])) for code in classes]
    longest = min(max(len(class_names[code]) for code in classes), _LONGEST_TICK)
    upright = len(classes) * longest > 105

    def axis(labels: Sequence[str]) -> dict[str, object]:
        borders = {"tickvals": np.arange(len(labels) + 1) - 0.5, "showgrid": True, "gridcolor": GRID}
        return named_axis(labels) | {"minor": borders} | ({"tickfont": {"size": 9}} if len(labels) > 60 else {})

    return themed(
        go.Figure([cells, *numbers]),
        60 + 5 * longest * upright + max(min(55 * len(names), 340), (23 if numbered else 12) * len(names)),
        barmode="overlay",
        showlegend=False,
        barcornerradius=2,
        hovermode="closest",
        hoverlabel=HOVER,
        xaxis=axis(ticks) | {"side": "top", "range": [-0.5, len(classes) - 0.5], "tickangle": -90 * upright},
        yaxis=axis([chart_label(name, 30) for name in names]) | {"range": [len(names) - 0.5, -0.5]},
    )


def _both_ends(name: str) -> str:
    """Shortens a name in the middle, since long class names often begin alike."""
    half = _LONGEST_TICK // 2
    return name if len(name) <= _LONGEST_TICK else f"{name[: half - 1]}…{name[-half:]}"


def round_map(points: Floats, clusters: Ints, height: int, hovers: Sequence[str] | None = None) -> go.Figure:
    hover = {"hoverinfo": "skip"} if hovers is None else {"hoverinfo": "text", "hovertext": hovers}
    figure = go.Figure(_dots(points, clusters).update(**hover))
    return themed(figure, height, xaxis={"visible": False}, yaxis={"visible": False}, hoverlabel=HOVER)


def rounds_animation(rounds: Rounds, hovers: Sequence[str], height: int) -> go.Figure:
    """Returns the map of the last round, with a slider and a button that play the other rounds in the browser."""
    clusters = rounds.clusters[rounds.drawn]
    figure = round_map(rounds.maps[-1], clusters[:, -1], height, hovers)
    figure.frames = [go.Frame(data=[_dots(at, clusters[:, n])], name=str(n)) for n, at in enumerate(rounds.maps)]
    glide = {"mode": "immediate", "frame": {"duration": 900, "redraw": False}, "transition": {"duration": 700}}
    steps = [{"label": frame.name, "method": "animate", "args": [[frame.name], glide]} for frame in figure.frames]
    slider = {"steps": steps, "active": len(steps) - 1, "x": 0.14, "len": 0.86, "y": 0, "bgcolor": GRID}
    slider |= {"currentvalue": {"prefix": tr("Round") + " ", "xanchor": "right"}, "borderwidth": 0, "minorticklen": 0}
    button = {"label": tr("Play"), "method": "animate", "args": [None, glide]}
    play = {"type": "buttons", "buttons": [button], "x": 0, "xanchor": "left", "y": -0.05, "showactive": False}
    low, high = rounds.maps.min(axis=(0, 1)) - 0.03, rounds.maps.max(axis=(0, 1)) + 0.03
    return figure.update_layout(
        sliders=[slider],
        updatemenus=[play | {"bordercolor": ACCENT, "font": {"color": ACCENT, "weight": 600}}],
        xaxis={"range": [low[0], high[0]], "fixedrange": True},
        yaxis={"range": [low[1], high[1]], "fixedrange": True},
    )


def round_curves(curves: Mapping[str, Floats], last: int, height: int, number_format: str = ".2f") -> go.Figure:
    """Returns a line for each curve. They all end at round `last`."""
    figure = go.Figure()
    for name, values in curves.items():
        figure.add_scatter(x=np.arange(last + 1 - len(values), last + 1), y=values, name=name, mode="lines+markers")
    rounds = {"title": tr("Round"), "dtick": 1 + last // 12, "range": [-0.2, max(last, 1) + 0.2], "fixedrange": True}
    amounts = {"tickformat": number_format, "fixedrange": True}
    return themed(figure, height, showlegend=True, legend=_ABOVE, hovermode="x unified", xaxis=rounds, yaxis=amounts)


def comparison_bars(table: pl.DataFrame, score: str) -> go.Figure:
    rows = table.filter(pl.col("experiment") == COMPARISON)
    bars = go.Bar(
        x=rows[score].to_list(),
        y=[str(METHOD_TITLES[method]) for method in rows["method"]],
        orientation="h",
        marker_color=[_COLOURS[method] for method in rows["method"]],
        texttemplate="%{x:.1%}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    axis = {"title": str(SCORES[score]), "tickformat": ".0%", "range": [min(*rows[score], 0), 1.08], "fixedrange": True}
    return themed(go.Figure(bars), 230, xaxis=axis, yaxis={"autorange": "reversed", "fixedrange": True})


def sweep_lines(table: pl.DataFrame, experiment: str, score: str) -> go.Figure:
    rows, figure = sweep(table, experiment), go.Figure()
    for (method,), part in rows.group_by("method", maintain_order=True):
        line = {"color": _COLOURS[method], "width": 3 if method == FULL else 2}
        line["dash"] = "dot" if method == NO_FEEDBACK else "solid"  # It often lies on the full run.
        points = {"x": part["level"].to_list(), "y": part[score].to_list()}
        figure.add_scatter(**points, name=str(METHOD_TITLES[method]), mode="lines+markers", line=line)
    levels = _AXES[experiment] | {"tickvals": rows["level"].unique().to_list(), "fixedrange": True}
    levels["title"] = str(_AXIS_TITLES[experiment])
    scores = {"tickformat": ".0%", "hoverformat": ".1%", "range": [min(*table[score], 0), 1.02], "fixedrange": True}
    return themed(
        figure, 310, legend=_ABOVE | {"itemsizing": "trace"}, hovermode="x unified", xaxis=levels, yaxis=scores
    )


def _dots(points: Floats, clusters: Ints) -> go.Scatter:
    marker = {"color": list(map(class_colour, clusters)), "size": 6, "opacity": 0.8}
    return go.Scatter(x=points[:, 0].tolist(), y=points[:, 1].tolist(), mode="markers", marker=marker)
