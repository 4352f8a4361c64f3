"""A corpus at a glance: its classes, and the lengths of its documents."""

import numpy as np
import plotly.graph_objects as go

from textlab.core import UNLABELLED, Ints, Labels
from textlab.core.literal import for_chart, shortened
from textlab.figures.theme import ACCENT, class_colour, themed

HEIGHT = 290
_ROW_HEIGHT = 23
BARS_IN_VIEW = HEIGHT // _ROW_HEIGHT
_BINS = 40


def class_sizes(labels: Labels) -> go.Figure:
    """Largest first. A bar's custom data starts with its class code."""
    sizes = labels.sizes()
    bars = [(int(code), labels.classes[code], int(sizes[code])) for code in np.argsort(-sizes, kind="stable")]
    bars = [bar for bar in [*bars, (UNLABELLED, "(no label)", len(labels) - int(sizes.sum()))] if bar[2]]
    codes, names, counts = zip(*bars, strict=True)
    places = list(range(len(bars)))
    trace = go.Bar(
        x=counts,
        y=places,
        orientation="h",
        marker_color=[class_colour(code) for code in codes],
        text=[f"{count:,}" for count in counts],
        textposition="outside",
        cliponaxis=False,
        customdata=[(code, for_chart(name), count / len(labels)) for code, name, count in bars],
        hovertemplate="%{customdata[1]}<br>%{x:,} documents (%{customdata[2]:.1%})<extra></extra>",
    )
    figure = themed(go.Figure(trace), max(HEIGHT, _ROW_HEIGHT * len(bars)), bargap=0.3, dragmode=False)
    ticks = [for_chart(shortened(name, 32)) for name in names]
    figure.update_yaxes(tickvals=places, ticktext=ticks, range=[max(len(bars), 3) - 0.5, -0.5], showgrid=False)
    return figure.update_xaxes(visible=False, range=[0, 1.18 * max(counts)])


def length_histogram(lengths: Ints) -> go.Figure:
    """The longest 1% share the last bar, so that they don't flatten the rest. Custom data is a bar's range."""
    top = int(np.quantile(lengths, 0.99, method="higher"))
    width = _round_up(max(top, 1) / _BINS)
    counts = np.bincount(np.minimum(lengths // width, top // width + 1))
    starts = np.arange(len(counts)) * width
    ends = np.append(starts[1:] - 1, max(lengths.max(), starts[-1] + width - 1))
    trace = go.Bar(
        x=starts + (width - 1) / 2,
        y=counts,
        marker_color=ACCENT,
        customdata=np.column_stack([starts, ends]).tolist(),
        hovertemplate="%{customdata[0]:,} to %{customdata[1]:,} characters<br>%{y:,} documents<extra></extra>",
    )
    figure = themed(go.Figure(trace), HEIGHT, bargap=0.12, dragmode=False)
    longer = f" (the last bar runs to {lengths.max():,})" if ends[-1] >= starts[-1] + width else ""
    figure.update_yaxes(title="Documents", dtick=1 if counts.max() < 8 else None)
    return figure.update_xaxes(title=f"Characters{longer}", showgrid=False)


def _round_up(width: float) -> int:
    power = 10 ** max(int(np.floor(np.log10(width))), 0)
    return next(step * power for step in (1, 2, 5, 10) if step * power >= width)
