"""Draws each document as a strip from its start to its end, with marks where a term or a class falls."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from textlab.core import Floats, Ints
from textlab.core.escaping import for_chart, shortened
from textlab.core.messages import Message
from textlab.figures.theme import GRID, themed

_ROW_HEIGHT = 22
_CELLS = 200
"""Of a strip. Marks are drawn cell by cell, so that a novel of 10,000 sentences draws as quickly as a speech."""
_START, _END = Message.in_context("of a text", "Start"), Message.in_context("of a text", "End")


@dataclass(frozen=True, eq=False)
class Marks:
    """Stretches of documents, in the order of the text. Each has a place among the strips, and a layer."""

    strips: Ints
    starts: Floats
    ends: Floats
    """These two are shares of the document, from 0 to 1."""
    layers: Ints


def strips_figure(
    titles: Sequence[str], notes: Sequence[str], marks: Marks, layers: Sequence[tuple[str, str]]
) -> go.Figure:
    """`layers` are names with colours. A bar's custom data starts with the place in `marks` of its first mark."""
    places, names = list(range(len(titles))), [for_chart(shortened(title, 80)) for title in titles]
    track = go.Bar(x=[1] * len(titles), y=places, orientation="h", marker_color=GRID, showlegend=False)
    track.update(hoverinfo="skip", base=0, unselected_marker_opacity=1)
    cells, traces = _cells(marks, len(titles)), [track]
    shown = np.where(cells >= 0, np.append(marks.layers, -1)[cells], -1)
    # Neighbouring cells of one mark become one bar.
    strips, firsts = np.nonzero(np.diff(cells, axis=1, prepend=-2) != 0)
    widths = np.diff(strips * _CELLS + firsts, append=cells.size)
    for layer, (name, colour) in enumerate(layers):
        if len(own := np.flatnonzero(shown[strips, firsts] == layer)):
            bars = go.Bar(x=widths[own] / _CELLS, base=firsts[own] / _CELLS, y=strips[own], orientation="h")
            bars.update(
                name=for_chart(shortened(name, 36)),
                marker={"color": colour, "line_width": 0},
                unselected_marker_opacity=0.55,
                customdata=[(int(cells[strips[bar], firsts[bar]]), names[strips[bar]]) for bar in own],
                hovertemplate="%{customdata[1]}<br>%{fullData.name} · %{base:.0%}<extra></extra>",
            )
            traces.append(bars)
    legend_rows = 0 if len(layers) < 2 else 1 + sum(min(len(name), 36) + 8 for name, _ in layers) // 110
    figure = themed(go.Figure(traces), 70 + _ROW_HEIGHT * (max(len(titles), 2) + legend_rows), barmode="overlay")
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    figure.update_layout(bargap=0.28, dragmode=False, barcornerradius=0, showlegend=len(layers) > 1, legend=legend)
    ticks = [for_chart(f"{shortened(title, 34)}  {note}".rstrip()) for title, note in zip(titles, notes, strict=True)]
    figure.update_yaxes(tickvals=places, ticktext=ticks, range=[len(titles) - 0.5, -0.5], showgrid=False)
    return figure.update_xaxes(
        range=[0, 1.015], tickvals=[0, 0.25, 0.5, 0.75, 1], ticktext=[str(_START), "25%", "50%", "75%", str(_END)]
    )


def _cells(marks: Marks, count: int) -> Ints:
    """Returns the mark that each cell of each strip shows, or -1. That is the one at its middle, or else any in it."""
    cells = np.full((count, _CELLS), -1)
    inside = np.minimum((marks.starts * _CELLS).astype(int), _CELLS - 1)
    cells[marks.strips[::-1], inside[::-1]] = np.arange(len(inside))[::-1]
    firsts, ends = (np.ceil(each * _CELLS - 0.5).astype(int) for each in (marks.starts, marks.ends))
    for mark in np.flatnonzero(ends > firsts):
        cells[marks.strips[mark], firsts[mark] : ends[mark]] = mark
    return cells
