"""What a model makes of new texts."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from textlab.core import Floats
from textlab.core.literal import for_chart, shortened
from textlab.figures.theme import class_colour, themed


def class_shares(classes: Sequence[str], shares: Floats, palette: Sequence[str], most: int) -> go.Figure:
    """The largest shares, as bars. A class takes the colour of its place in `palette`."""
    order = np.argsort(-shares, kind="stable")[:most]
    bars = go.Bar(
        x=shares[order],
        y=np.arange(len(order)),
        orientation="h",
        marker_color=[class_colour(palette.index(classes[code])) for code in order],
        text=[f"{share:.1%}" for share in shares[order]],
        textposition="outside",
        hoverinfo="skip",
        cliponaxis=False,
    )
    names = [for_chart(shortened(classes[code], 40)) for code in order]
    return themed(
        go.Figure(bars),
        30 + 30 * len(order),
        xaxis={"visible": False, "range": [0, 1.15 * float(shares.max())]},
        yaxis={"tickvals": np.arange(len(order)), "ticktext": names, "autorange": "reversed", "showgrid": False},
    )
