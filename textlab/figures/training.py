"""A network's progress, epoch by epoch."""

import plotly.graph_objects as go

from textlab.figures.theme import themed


def loss_curves(curves: dict[str, list[float]]) -> go.Figure:
    figure = go.Figure()
    for name, values in curves.items():
        accuracy = name.endswith("accuracy")
        figure.add_scatter(
            x=list(range(1, len(values) + 1)),
            y=values,
            name=name.capitalize(),
            mode="lines+markers",
            yaxis="y2" if accuracy else "y",
            line={"dash": "dot" if accuracy else "solid"},
        )
    epochs = max(map(len, curves.values()), default=1)
    return themed(
        figure,
        280,
        xaxis={"title": "Epoch", "dtick": 1 + epochs // 20, "range": [0.7, max(epochs, 3) + 0.3]},
        yaxis={"title": "Loss", "rangemode": "tozero"},
        yaxis2={
            "title": "Accuracy",
            "overlaying": "y",
            "side": "right",
            "tickformat": ".0%",
            "range": [0, 1.02],
            "showgrid": False,
            "tickmode": "auto",
        },
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
        showlegend=True,
    )
