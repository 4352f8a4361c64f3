"""Word vectors: rankings, maps, similarities and agreement with people."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
import polars as pl

from textlab.core import Floats, Ints
from textlab.core.literal import for_chart, shortened
from textlab.figures.theme import ACCENT, GRID, class_colour, themed

DIVERGING = [(0.0, "#d55e00"), (0.5, "rgba(128, 134, 150, 0.06)"), (1.0, "#5c7cfa")]
MOST_IN_LEGEND = 20
_LABEL_LENGTH = 22
_STAY_BRIGHT = {"marker": {"opacity": 0.55}}


def ranking(words: Sequence[str], cosines: Floats, colours: Sequence[str] | str = ACCENT) -> go.Figure:
    """Bar i is word i."""
    places = list(range(len(words)))
    bars = go.Bar(
        x=cosines,
        y=places,
        orientation="h",
        marker={"color": colours},
        unselected=_STAY_BRIGHT,
        texttemplate="%{x:.2f}",
        textposition="outside",
        cliponaxis=False,
        hoverinfo="none",
    )
    return themed(
        go.Figure(bars),
        70 + 27 * len(words),
        xaxis={
            "title": "Cosine similarity",
            "range": [min(0, 1.2 * np.min(cosines, initial=0)), 1.12],
            "fixedrange": True,
        },
        yaxis={
            "tickvals": places,
            "ticktext": _labels(words),
            "autorange": "reversed",
            "showgrid": False,
            "fixedrange": True,
        },
    )


def word_map(words: pl.Series, points: Floats, codes: Ints, classes: Sequence[str]) -> go.Figure:
    """Two or three axes. A point's customdata is its word's place."""
    figure, labels = go.Figure(), np.array(_labels(words.to_list()), object)
    solid = points.shape[1] == 3
    for code in np.unique(codes).tolist():
        chosen, colour = np.flatnonzero(codes == code), class_colour(code)
        figure.add_trace(
            (go.Scatter3d if solid else go.Scatter)(
                **dict(zip("xyz", points[chosen].T, strict=False)),
                mode="markers+text",
                text=labels[chosen].tolist(),
                textposition="top center",
                textfont={"size": 11},
                marker={"color": colour, "size": 4 if solid else 8},
                customdata=chosen.tolist(),
                name=for_chart(shortened(classes[code], 30)) if code >= 0 else "No one class",
                hoverinfo="text+name" if classes else "text",
            )
        )
    bare = {"title": "", "showticklabels": False, "showbackground": False, "gridcolor": GRID, "showspikes": False}
    return themed(
        figure,
        600,
        xaxis={"visible": False},
        yaxis={"visible": False},
        scene={
            "xaxis": bare,
            "yaxis": bare,
            "zaxis": bare,
            "aspectmode": "cube",
            "camera": {"eye": {"x": 1.0, "y": 1.0, "z": 0.6}},
        },
        showlegend=bool(classes) and len(figure.data) <= MOST_IN_LEGEND + 1,
        legend={"orientation": "h", "y": 0, "yanchor": "top"},
        dragmode="orbit" if solid else "lasso",
    )


def similarity_grid(names: Sequence[str], cosines: Floats, height: int | None = None) -> go.Figure:
    """A heat map sends no clicks, so clear markers lie over it: point i is row i // n, column i % n."""
    places = list(range(len(names)))
    rows, columns = np.divmod(np.arange(cosines.size), len(names))
    labels, height = _labels(names), height or min(140 + 36 * len(names), 760)
    cells = go.Heatmap(
        z=cosines, zmin=-1, zmax=1, colorscale=DIVERGING, showscale=False, xgap=2, ygap=2, hoverinfo="skip"
    )
    targets = go.Scatter(
        x=columns,
        y=rows,
        mode="markers+text" if len(names) <= 20 else "markers",
        text=[f"{cosine:.2f}" for cosine in cosines.flat],
        textfont={"size": 11},
        marker={"symbol": "square", "size": 0.7 * height / len(names), "color": "rgba(0,0,0,0)"},
        hovertext=[
            f"{labels[row]} · {labels[column]}: {cosines[row, column]:.2f}"
            for row, column in zip(rows, columns, strict=True)
        ],
        hoverinfo="text",
    )
    axis = {"tickvals": places, "ticktext": labels, "showgrid": False, "fixedrange": True}
    ends = [-0.5, len(names) - 0.5]
    return themed(
        go.Figure([cells, targets]),
        height,
        xaxis=axis | {"range": ends, "side": "top"},
        yaxis=axis | {"range": ends[::-1]},
    )


def vector_strips(vectors: Floats, most: int = 24) -> go.Figure:
    """The first numbers of each vector, one numbered row each."""
    shown, rows = vectors[:, :most], list(range(1, len(vectors) + 1))
    reach = float(np.abs(shown).max()) or 1.0
    strips = go.Heatmap(
        z=shown,
        y=rows,
        zmin=-reach,
        zmax=reach,
        colorscale=DIVERGING,
        showscale=False,
        ygap=3,
        hovertemplate="%{z:.3f}<extra></extra>",
    )
    yaxis = {"tickvals": rows, "autorange": "reversed", "showgrid": False, "fixedrange": True}
    return themed(go.Figure(strips), 30 + 20 * len(rows), xaxis={"visible": False, "fixedrange": True}, yaxis=yaxis)


def ratings_against_cosines(pairs: pl.DataFrame) -> go.Figure:
    """Point i is pair i."""
    names = [for_chart(f"{first} · {second}") for first, second in pairs.select("first", "second").rows()]
    marker = {"color": ACCENT, "size": 7, "opacity": 0.6}
    points = go.Scatter(
        x=pairs["rating"].to_numpy(),
        y=pairs["cosine"].to_numpy(),
        mode="markers",
        marker=marker,
        hovertext=names,
        hoverinfo="text",
    )
    return themed(go.Figure(points), 320, xaxis={"title": "People's rating"}, yaxis={"title": "Cosine similarity"})


def _labels(words: Sequence[str]) -> list[str]:
    return [for_chart(shortened(word, _LABEL_LENGTH)) for word in words]
