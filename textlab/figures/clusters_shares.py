"""Each cluster's share of each group or period, as stacked bars."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from textlab.core import Ints
from textlab.figures.clusters import HOVER, named_axis, titled
from textlab.figures.theme import themed

_MOST_TICKS = 12


def stacked_bars(
    counts: Ints,
    groups: Sequence[str],
    parts: Sequence[tuple[str, str]],
    *,
    totals: Ints,
    as_shares: bool,
    over_time: bool,
) -> go.Figure:
    """One trace for each part (a name and a colour), and in it one point a group. Time runs across, groups down."""
    shares = counts / np.maximum(totals, 1)[:, None]
    along, up = "xy" if over_time else "yx"
    figure = go.Figure()
    for place, (name, colour) in enumerate(parts):
        hovers = [
            f"<b>{titled(name)}</b><br>{titled(group)}: {count:,} of {total:,} documents, {share:.0%}"
            for group, count, total, share in zip(groups, counts[:, place], totals, shares[:, place], strict=True)
        ]
        figure.add_bar(
            **{along: np.arange(len(groups)), up: (shares if as_shares else counts)[:, place]},
            orientation="v" if over_time else "h",
            name=titled(name, 30),
            marker={"color": colour, "line": {"width": 0}},
            text=[
                f"{share:.0%}" if as_shares and len(groups) <= 20 and share >= 0.05 else ""
                for share in shares[:, place]
            ],
            textposition="inside",
            insidetextanchor="middle",
            textangle=0,
            hoverinfo="text",
            hovertext=hovers,
        )
    if over_time:
        every = -(-len(groups) // _MOST_TICKS)
        names = named_axis([titled(group) for group in groups[::every]], np.arange(len(groups))[::every])
    else:
        ticks = [f"{titled(group, 28)} · {total:,}" for group, total in zip(groups, totals, strict=True)]
        names = named_axis(ticks) | {"autorange": "reversed"}
    amounts = {"title": "Share of documents", "tickformat": ".0%"} if as_shares else {"title": "Documents"}
    return themed(
        figure,
        420 if over_time else max(80 + 34 * len(groups), 90 + 23 * len(parts), 280),
        barmode="stack",
        bargap=0.12 if over_time else 0.25,
        barcornerradius=0,
        showlegend=True,
        legend={"traceorder": "reversed" if over_time else "normal", "itemclick": False, "itemdoubleclick": False},
        hoverlabel=HOVER,
        **{f"{along}axis": names, f"{up}axis": amounts | {"fixedrange": True}},
    )
