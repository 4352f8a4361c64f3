"""Getting a map, and what shows meanwhile."""

from typing import Any

import streamlit as st

from textlab.core import Corpus, Stage
from textlab.figures.colouring import Colouring
from textlab.figures.training import loss_curves
from textlab.reduce.layout_methods import MOST_UNCOMPILED_ROWS, UMAP
from textlab.reduce.mapping import Map
from textlab.ui import jobs, layout, messages
from textlab.ui.map.forming import forming_layout
from textlab.ui.map.method_form import Request

_UNASKED_SECONDS = 120
_COMPILING = (
    f"Beyond {MOST_UNCOMPILED_ROWS:,} documents, UMAP first compiles itself for this computer. That takes a minute or"
    " two the very first time, and a few seconds after each start of TextLab. t-SNE needs no such wait, and you can"
    " use other pages meanwhile."
)


def obtain_map(corpus: Corpus, request: Request, colouring: Colouring | None) -> Map | None:
    """Starts by itself, unless it would take minutes."""
    if reason := request.recipe.unsuitable_for(corpus):
        messages.problem(reason)
        return None

    def live(reported: dict[str, Any]) -> None:
        if "forming_layout" in reported:
            rows, points = reported["forming_layout"]
            colours = colouring or Colouring.plain(len(corpus))
            forming_layout(points, reported["fitted"][rows], colours, f"{request.slot}.forming")
        elif "curves" in reported:
            layout.chart(loss_curves(reported["curves"]), f"{request.slot}.curves", "Reconstruction error so far")

    # Preprocessing is done once for every page, so it is no reason to ask.
    steps = (step for step in request.recipe.all_steps() if step.method.stage is not Stage.PREPROCESS)
    seconds = sum(step.method.seconds(corpus, step.settings) for step in steps if step.method.seconds)
    slow = seconds > _UNASKED_SECONDS
    explanation = st.empty()
    found: Map | None = jobs.obtain(request.task, button="Draw the map" if slow else None, live=live)
    if found is None and slow:
        messages.caption(f"Takes {jobs.duration(seconds)}. You can use other pages meanwhile.")
    compiles = any(step.method == UMAP for step in request.recipe.all_steps()) and request.rows > MOST_UNCOMPILED_ROWS
    if found is None and compiles:
        with explanation:
            messages.notices([_COMPILING])
    return found
