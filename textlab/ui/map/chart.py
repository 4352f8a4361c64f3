"""One map on the page: its chart, and what can be taken away."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from textlab.core import Corpus, Floats
from textlab.core.digest import digest
from textlab.figures.colouring import MOST_GROUPS
from textlab.figures.map import Drawing, count_out_of_view, scatter_map, standalone_html, with_pin, with_selection
from textlab.figures.map_names import Name, names_of_groups
from textlab.reduce.mapping import Map
from textlab.reduce.region_names import distinct_names
from textlab.ui.map import selection as selecting
from textlab.ui.map.colour_form import Look
from textlab.ui.map.method_form import Request
from textlab.ui.map.selection import Selection
from textlab.workspace.tables import to_csv, with_new_columns

_FEWEST_NAMED = 3
_CONFIG = {
    "displaylogo": False,
    "displayModeBar": True,
    "showTips": False,
    "modeBarButtonsToRemove": ["toImage", "autoScale2d", "zoomIn2d", "zoomOut2d", "resetCameraLastSave3d"],
}


@dataclass(frozen=True, eq=False)
class Shown:
    """A finished map, and how it is to look."""

    corpus: Corpus
    request: Request
    map: Map
    look: Look
    whole: bool
    """Whether the view takes in outlying points too."""

    @property
    def name(self) -> str:
        return self.request.slot.replace(".", "-")

    @property
    def digest(self) -> str:
        look = self.look
        return digest(self.request.task.key, look.groups_on(self.map).digest, look.highlighted, look.names, self.whole)

    def drawing(self) -> Drawing:
        return Drawing.of(self.map.points, self.map.drawn, self.look.groups_on(self.map).only(self.look.highlighted))

    def names(self, drawing: Drawing) -> list[Name]:
        colouring = drawing.colouring
        if self.look.names == "terms":
            regions = self.map.regions[drawing.positions]
            terms = distinct_names(self.map.region_terms)
            # A stray point or two is not a region.
            named = np.bincount(regions)[regions] >= _FEWEST_NAMED
            return names_of_groups(drawing.points, np.where(named, regions, -1), terms)
        if self.look.names == "groups":
            codes = colouring.codes[drawing.positions]
            return names_of_groups(drawing.points, codes, colouring.names, colouring.colours)
        return []

    def figure(self, drawing: Drawing, **options: Any) -> go.Figure:
        ends = self.map.diagnostic.axis_terms
        titles = ["  ↔  ".join(", ".join(terms[:3]) for terms in axis if terms) for axis in ends]
        options |= {"axis_titles": [*titles, "", ""], "whole": self.whole}
        return scatter_map(drawing, self.corpus.texts, self.names(drawing), **options)


def map_chart(shown: Shown, pin: tuple[Floats, str] | None, height: int, width: int) -> int:
    """Gives the number of points that its opening view leaves out."""
    key, slot = f"{shown.name}-chart", shown.request.slot
    drawing, dark = shown.drawing(), st.context.theme.type == "dark"
    appearance = digest(shown.digest, pin and pin[1], height, width, dark)
    marked = _selection_to_mark(shown, key, appearance)

    def draw() -> go.Figure:
        figure = shown.figure(drawing, height=height, width=width, dark=dark)
        if marked.selection:
            with_selection(figure, drawing, marked.selection.positions)
        # A figure that differs in any way starts with nothing selected.
        figure.update_layout(meta=marked.resets)
        return with_pin(figure, *pin, dark) if pin else figure

    def keep_selection() -> None:
        selecting.choose(selecting.from_event(st.session_state[key]["selection"], shown.map, drawing.positions, slot))

    # Kept with the visitor rather than in the shared cache, which cannot tell a figure's size.
    identity = (appearance, marked.resets)
    if st.session_state.get(f"{key}.figure", (None,))[0] != identity:
        st.session_state[f"{key}.figure"] = (identity, draw())
    figure = st.session_state[f"{key}.figure"][1]
    st.plotly_chart(
        figure,
        key=key,
        alt=f"{len(drawing.positions):,} documents placed by {shown.map.recipe.method.title}",
        height="stretch",  # style.css fits it to the window.
        config=_CONFIG,
        on_select=keep_selection,
        selection_mode=("points", "box", "lasso"),
    )
    return count_out_of_view(figure)


@dataclass(frozen=True)
class _Marked:
    appearance: str
    selection: Selection | None
    resets: int


def _selection_to_mark(shown: Shown, key: str, appearance: str) -> _Marked:
    """A selection made on this chart must not change its figure, which would lose the outline and the zoom."""
    selection = selecting.current(shown.corpus)
    marked: _Marked = st.session_state.get(f"{key}.marked", _Marked("", None, 0))
    elsewhere = selection is not st.session_state.get(f"{key}.seen") and not (
        selection and selection.slot == shown.request.slot
    )
    if elsewhere or marked.appearance != appearance or key not in st.session_state:
        marked = _Marked(appearance, selection, marked.resets + 1)
    st.session_state[f"{key}.marked"], st.session_state[f"{key}.seen"] = marked, selection
    return marked


def downloads(shown: Shown) -> None:
    title = f"{shown.corpus.name}: {shown.map.recipe.method.title}"

    def page() -> str:
        return standalone_html(shown.figure(shown.drawing(), height=800, width=1100, most_in_legend=MOST_GROUPS), title)

    def table() -> bytes:
        return to_csv(with_new_columns(shown.corpus.table, *shown.map.table(shown.corpus)))

    def offer(label: str, content: Callable[[], str | bytes], file_name: str, kind: str) -> None:
        options: dict[str, Any] = {"key": f"{shown.name}-{file_name}", "on_click": "ignore", "width": "stretch"}
        st.download_button(label, content, file_name, kind, **options)

    with st.popover("Download", icon=":material/download:", key=f"{shown.name}-downloads"):
        # The browser makes the image, as it is on screen: see chart.js.
        st.button("Image (PNG)", key=f"{shown.name}-image", width="stretch")
        offer("Interactive page (HTML)", page, "map.html", "text/html")
        offer("Coordinates (CSV)", table, "map.csv", "text/csv")
