"""The parts that pages share: the heading, columns, charts, the steps in use, downloads and empty states."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import plotly.graph_objects as go
import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab import catalog
from textlab.core import Corpus, InputError, Message, Method, Recipe, Stage, Step
from textlab.core.escaping import for_html
from textlab.core.messages import tr, tr_plural, translated_formula
from textlab.evaluate.splits import usable_rows
from textlab.storage.tables import TOO_MUCH_FOR_EXCEL, to_csv, to_parquet, to_xlsx
from textlab.ui.components import controls, messages, navigation, session
from textlab.ui.components.imports import open_sample
from textlab.ui.components.take_away import Methods, figure_menu, forget_recipes, note_recipe, table_menu

Tool = Literal["points", "box", "lasso"]

FORMAT_NAMES = {".xlsx": Message("Excel"), ".csv": Message("CSV"), ".parquet": Message("Parquet")}

_CHART_CONFIG = {"displaylogo": False, "modeBarButtonsToRemove": ["toImage"]}


def header(purpose: str) -> None:
    forget_recipes()
    st.title(str(navigation.TITLES[session.page_name()]), anchor=False)
    st.caption(purpose)


def require_corpus() -> Corpus:
    """Returns the loaded corpus. Without one, offers the sample and ends the page."""
    workspace = session.workspace()
    if workspace.corpus is None:
        with st.container(border=True, key="empty-state"):
            st.subheader(tr("No corpus yet"), anchor=False)
            st.write(tr("Upload your texts, or try this page on a sample of 600 model-written support messages."))
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button(tr("Use the sample"), type="primary", on_click=open_sample, args=("support",))
                navigation.link("corpus", tr("Upload a file"))
        st.stop()
    return workspace.corpus


def settings_and_result() -> tuple[DeltaGenerator, DeltaGenerator]:
    """A narrow card for controls, and the rest of the width for what they produce."""
    left, right = st.container(key="settings-and-result").columns([1, 2.6], gap="medium")
    return left.container(border=True), right


def chart(
    figure: go.Figure,
    key: str,
    alt: str,
    select: Sequence[Tool] = (),
    *,
    title: str = "",
    data: Callable[[], pl.DataFrame] | None = None,
    methods: Methods = (),
    **config: Any,
) -> Any:
    """Draws a figure and its menu. With tools in `select`, returns Plotly's selection as a dict.

    `title` is for print, and `data` gives the figure's numbers if its traces do not. `data` runs only on a click,
    outside the page. A `staticPlot`, such as one of work in progress, has no menu.
    """
    options: dict[str, Any] = {"key": key, "alt": alt, "config": _CHART_CONFIG | config}
    if select:
        options |= {"on_select": "rerun", "selection_mode": select}
    with st.container(gap=None):
        drawn = st.plotly_chart(figure, **options)
        if not config.get("staticPlot"):
            figure_menu(lambda: figure, key, title or alt, data=data, methods=methods)
    return drawn["selection"] if select else drawn


def table(
    frame: pl.DataFrame, key: str, title: str, *, methods: Methods = (), download: bool = True, **options: Any
) -> Any:
    """Draws a table of results and its menu. `options` and the result are those of `st.dataframe`.

    Without `download` the menu only adds to the report, for a table that has a fuller download beside it.
    """
    with st.container(gap=None):
        options.setdefault("hide_index", True)
        drawn = st.dataframe(frame, key=key, **options)
        table_menu(frame, key, title, methods, download, options)
    return drawn


take_away = figure_menu
"""For a figure that the page has painted itself."""


def add_table(
    frame: pl.DataFrame, key: str, title: str, headings: Sequence[object] = (), download: bool = True
) -> None:
    """Draws the menu of a table that the page has drawn itself."""
    named = {name: str(heading) for name, heading in zip(frame.columns, headings, strict=False)}
    table_menu(frame, key, title, (), download, {"column_config": named})


def number_of_bars(key: str, default: int = 20) -> int:
    options = {"min_value": 3, "max_value": 100, "step": 5}
    return int(controls.remembered(st.number_input, tr("Number of bars"), key, default, **options))


def recipe_line(recipe: Recipe) -> None:
    """Draws one line that names the last step, and opens to show them all."""
    note_recipe(recipe)
    chips = "".join(f"<span>{for_html(step.describe())}</span>" for step in recipe.steps)
    last = recipe.steps[-1].describe()
    line = tr_plural("{count} step: {last}", "{count} steps, ending with {last}", len(recipe.steps), last=last)
    st.html(f'<details class="tl-recipe"><summary>{for_html(line)}</summary><div>{chips}</div></details>')
    first = recipe.steps[0]
    prepared = isinstance(first, Step) and first.method.stage is Stage.PREPROCESS
    if not prepared and catalog.reads_raw_text(recipe.steps):
        messages.caption(tr("This method reads the raw text, so the Preprocess settings do not apply."))


def other_settings_warning() -> None:
    messages.warning(tr("This result was made with other settings. Run it again to use the current settings."))


def table_download(
    table: Callable[[], pl.DataFrame],
    name: str,
    label: str | None = None,
    excel: bool = True,
    metadata: Sequence[str] = (),
) -> None:
    """A button for each format. `table` runs only on a click, outside the page, so it must not use `session`.

    `metadata` names the corpus's own columns whose numbers and dates Excel is to get as such.
    """
    with st.popover(label or tr("Download"), icon=":material/download:", key=f"download-{name}"):
        format_buttons(table, name, None if excel else TOO_MUCH_FOR_EXCEL, metadata)


def format_buttons(
    table: Callable[[], pl.DataFrame],
    name: str,
    excel_problem: Message | None,
    metadata: Sequence[str],
    without: str = "",
) -> None:
    """Draws a button for each format but the one whose suffix is `without`."""
    writers = {
        ".xlsx": lambda: to_xlsx(table(), metadata),
        ".csv": lambda: to_csv(table()),
        ".parquet": lambda: to_parquet(table()),
    }
    for suffix in (suffix for suffix in writers if suffix != without):
        title, key = str(FORMAT_NAMES[suffix]), f"{suffix[1:]}-{name}"
        if suffix == ".xlsx" and excel_problem:
            st.button(title, key=key, disabled=True, width="stretch")
            messages.caption(excel_problem)
        else:
            st.download_button(title, writers[suffix], f"{name}{suffix}", key=key, on_click="ignore", width="stretch")


def formula_and_merits(method: Method) -> None:
    strengths, limits = st.columns(2, gap="medium")
    strengths.html(f"<b>{for_html(tr('Strengths'))}</b><br>{for_html(method.strengths)}")
    limits.html(f"<b>{for_html(tr('Limits'))}</b><br>{for_html(method.limits)}")
    if method.formula:  # Last, since the words are what most people choose by.
        st.latex(translated_formula(method.formula))


def require_labels(corpus: Corpus) -> None:
    """Without labels of two classes, offer the ways to get them and end the page."""
    try:
        usable_rows(corpus)
    except InputError as error:
        messages.problem(error)
        with st.container(horizontal=True):
            navigation.link("label", tr("Label some rows"))
            navigation.link("clusters", tr("Find clusters to use as labels"))
            if len(corpus.table.columns) > len(corpus.text_columns):
                navigation.link("corpus", tr("Choose the label column"))
        st.stop()
