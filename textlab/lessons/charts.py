"""The few kinds of figure that several experiments draw."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from textlab.core import Corpus, Floats, Ints
from textlab.core.literal import for_chart, shortened
from textlab.figures.colouring import Colouring
from textlab.figures.map import Drawing, scatter_map
from textlab.figures.theme import ACCENT, class_colour, themed

HEIGHT = 400
WARM = "#e66e00"
LEGEND = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "x": 0}


def bars(names: Sequence[str], values: ArrayLike, pattern: str, colours: Sequence[str] | str = ACCENT) -> go.Figure:
    """Each with its number, in place of an axis."""
    amounts, places = np.asarray(values, float), list(range(len(names)))
    trace = go.Bar(
        x=amounts.tolist(),
        y=places,
        orientation="h",
        marker_color=colours,
        text=[format(amount, pattern).replace("-", "−") for amount in amounts],
        textposition="outside",
        constraintext="none",
        cliponaxis=False,
        hoverinfo="skip",
    )
    low, high = min(amounts.min(), 0), max(amounts.max(), 0)
    room = 0.4 * (high - low) or 1
    ticks = {"tickvals": places, "ticktext": [for_chart(shortened(name, 30)) for name in names]}
    return themed(
        go.Figure(trace),
        min(30 + 42 * len(names), HEIGHT),
        xaxis={"visible": False, "range": [low - room * (low < 0), high + room]},
        yaxis=ticks | {"autorange": "reversed", "showgrid": False},
    )


def lines(
    across: ArrayLike, curves: Mapping[str, ArrayLike], xaxis: dict[str, Any], yaxis: dict[str, Any], dots: bool = True
) -> go.Figure:
    """The first two curves are in the accent colour and its contrast."""
    figure = go.Figure()
    for place, (name, values) in enumerate(curves.items()):
        colour = (ACCENT, WARM)[place] if place < 2 else class_colour(place)
        style = {"line": {"color": colour, "width": 3}, "marker": {"size": 9}, "mode": "lines" + "+markers" * dots}
        figure.add_scatter(x=np.asarray(across), y=np.asarray(values), name=for_chart(name), **style)
    return themed(figure, HEIGHT, xaxis=xaxis, yaxis=yaxis, legend=LEGEND, showlegend=True, hovermode="x unified")


def document_map(
    corpus: Corpus, points: Floats, drawn: Ints | None = None, colouring: Colouring | None = None
) -> go.Figure:
    """`points` has a row for each document. They are coloured by class, and a hover shows the text."""
    labels = corpus.labels
    by_class = Colouring.of_groups(labels.codes, labels.classes, "") if labels.classes else Colouring.plain(len(corpus))
    drawing = Drawing.of(points, np.arange(len(corpus)) if drawn is None else drawn, colouring or by_class)
    figure = scatter_map(drawing, corpus.texts, height=HEIGHT, whole=True)
    return figure.update_traces(marker_size=9, selector=0).update_layout(margin_r=0)
