"""The figure of “Does this help?”."""

import plotly.graph_objects as go

from textlab.figures.theme import MUTED, class_colour, themed
from textlab.preprocess.ablation import Ablation

_COLOURS = {"Helps": class_colour(0), "Hurts": class_colour(4)}


def gains(ablation: Ablation) -> go.Figure:
    """Each step's gain in points of accuracy, with its 95% interval."""
    figure = go.Figure()
    for row in ablation.table.iter_rows(named=True):
        colour = _COLOURS.get(row["verdict"], MUTED)
        figure.add_scatter(
            x=[100 * row["gain"]],
            y=[row["step"] + ("" if row["on"] else " (now off)")],
            error_x={"array": [100 * row["margin"]], "color": colour, "thickness": 2, "width": 0},
            mode="markers",
            marker={"color": colour, "size": 10},
            hovertemplate=f"{row['verdict']}: %{{x:+.1f}} ± {100 * row['margin']:.1f} points<extra></extra>",
        )
    figure.add_vline(0, line={"color": MUTED, "width": 1})
    themed(figure, height=80 + 30 * len(ablation.table), showlegend=False)
    figure.update_xaxes(title="Points of accuracy gained by having the step on", showgrid=True, fixedrange=True)
    return figure.update_yaxes(autorange="reversed", showgrid=False, fixedrange=True)
