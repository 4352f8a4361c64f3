"""The figure of shares over time or between groups."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from textlab.core.escaping import display_width, for_chart
from textlab.core.messages import tr
from textlab.figures.clusters import HOVER, chart_label, named_axis, with_opacity
from textlab.figures.theme import themed
from textlab.predict.changes import wording
from textlab.predict.changes.verdicts import Changes, Measure

_AXIS_LETTERS = 95
"""How many letters fit side by side under the chart."""
_BAND = "rgba(128, 134, 150, 0.08)"
"""Behind every other group, so that a dot far to the right can be matched to its name."""
_SYMBOLS = ("circle", "square", "triangle-up", "diamond", "cross", "star")
_LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False}


def shares_figure(changes: Changes, items: Sequence[int], colours: Sequence[str]) -> go.Figure:
    """Draws each item's shares with their intervals. Periods run across, and other groups down.

    A point's custom data is its item and its group. An incomplete period is hollow, and is not joined to the line.
    It is left out if it has only a handful of rows.
    """
    groups, scale, figure = changes.groups, changes.measure.scale, go.Figure()
    along, up = "xy" if groups.over_time else "yx"
    places, titles = np.arange(len(groups.names)), list(map(str, groups.titles))
    shares, lows, highs = (scale * values for values in vars(changes.tested.shares).values())
    partial = np.isin(places, groups.partial)
    # A period or group with a handful of rows has a huge interval, which would flatten all the others.
    solid = changes.totals >= np.median(changes.totals[changes.totals > 0]) / 10
    for number, (item, colour) in enumerate(zip(items, colours, strict=True)):
        offset = (number - (len(items) - 1) / 2) * (0.35 if groups.over_time else 0.7) / len(items)
        for shown, hollow in ((places[~partial], False), (places[partial & solid], True))[: 1 + bool(groups.partial)]:
            share = shares[shown, item]
            whiskers = {"array": highs[shown, item] - share, "arrayminus": share - lows[shown, item], "width": 0}
            whiskers |= {"type": "data", "thickness": 2, "color": with_opacity(colour, 0.25 if hollow else 0.55)}
            symbol = _SYMBOLS[number % len(_SYMBOLS)] + "-open" * hollow
            figure.add_scatter(
                **{along: (shown + offset).tolist(), up: share.tolist(), f"error_{up}": whiskers},
                mode="lines+markers" if groups.over_time and not hollow else "markers",
                name=chart_label(str(wording.name(changes, item)), 40),
                showlegend=not hollow,
                marker={"symbol": symbol, "color": colour, "size": 9 if len(places) <= 40 else 5},
                unselected={"marker": {"opacity": 0.6}},
                line={"color": colour, "width": 1.8},
                customdata=[(item, group) for group in shown.tolist()],
                hoverinfo="text",
                hovertext=[_hover(changes, item, group, titles[group]) for group in shown],
            )
    in_view = np.vstack([np.fmax(highs, shares)[solid], shares[~partial]])[:, items]
    reach = np.fmax.reduce([*in_view.ravel(), 0]) or scale
    amounts = {"title": str(wording.MEASURE_TITLES[changes.measure]), "fixedrange": True}
    amounts |= {"range": [-0.025 * reach, 1.05 * reach], "tickformat": "~%" if changes.measure is Measure.SHARE else ""}
    if groups.over_time:
        ticks = [chart_label(title) for title in titles]
        every = -(-len(ticks) * (max(map(display_width, titles)) + 3) // _AXIS_LETTERS)
        names = named_axis(ticks[::every], places[::every]) | {"range": [-0.5, len(places) - 0.5]}
        names |= {} if groups.column else {"title": tr("Row")}
    else:
        names = named_axis([chart_label(title, 28) for title in titles]) | {"range": [len(places) - 0.5, -0.5]}
        amounts |= {"showgrid": True}
        band = {"type": "rect", "xref": "x domain", "x0": 0, "x1": 1, "fillcolor": _BAND, "line": {"width": 0}}
        figure.update_layout(
            shapes=[band | {"y0": y - 0.5, "y1": y + 0.5, "layer": "below"} for y in places[::2].tolist()]
        )
    height = 340 if groups.over_time else 100 + (18 + 10 * len(items)) * max(len(places), 2)
    axes = {f"{along}axis": names, f"{up}axis": amounts}
    return themed(figure, height, showlegend=True, legend=_LEGEND, hoverlabel=HOVER, dragmode=False, **axes)


def _hover(changes: Changes, item: int, group: int, title: str) -> str:
    share = for_chart(wording.with_interval(changes, changes.tested.shares, group, item))
    counts = {"count": changes.counts[group, item], "total": changes.totals[group]}
    lines = [
        chart_label(title),
        f"<b>{chart_label(str(wording.name(changes, item)))}</b>: {share}",
        tr("Counted: {count:,} of {total:,} tokens", **counts)
        if changes.measure is Measure.RATE
        else tr("Counted: {count:,} of {total:,} texts", **counts),
    ]
    return "<br>".join([*lines, *([tr("This period is not complete.")] if group in changes.groups.partial else [])])
