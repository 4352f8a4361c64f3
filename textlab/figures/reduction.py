"""A random reduction's error, as the dimensions grow."""

import plotly.graph_objects as go
import polars as pl

from textlab.figures.theme import MUTED, themed


def distortion_curves(distortion: pl.DataFrame, title: str) -> go.Figure:
    figure = go.Figure()
    for column, name in (("typical", "Typical pair"), ("worst", "Worst pair")):
        figure.add_scatter(x=distortion["dimensions"], y=distortion[column], name=name, mode="lines+markers")
    if distortion["bound"].count():
        line = {"color": MUTED, "dash": "dash"}
        figure.add_scatter(x=distortion["dimensions"], y=distortion["bound"], name="Johnson-Lindenstrauss", line=line)
    return themed(
        figure,
        280,
        xaxis={"title": "Dimensions", "type": "log", "tickvals": distortion["dimensions"].to_list()},
        yaxis={"title": title, "type": "log", "tickformat": "~%", "dtick": 1, "hoverformat": ".1%"},
        legend={"orientation": "h", "y": 1.02, "yanchor": "bottom"},
    )
