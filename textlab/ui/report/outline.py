"""The report's items as a list, in which each can be read, captioned, moved or removed."""

from functools import partial
from typing import Any

import polars as pl
import streamlit as st

from textlab.core.escaping import for_html, shortened
from textlab.core.messages import Message, tr, tr_plural
from textlab.export.findings.items import Item, Placed, Report
from textlab.export.findings.saved import SavedReport
from textlab.export.web_page import Grid
from textlab.ui.components import messages, take_away

_OPEN, _REMOVED = "report.open", "report.removed"

_UP, _DOWN = Message.in_context("move", "Up"), Message.in_context("move", "Down")


def outline(saved: SavedReport, keys: list[str], report: Report) -> None:
    """`keys` are those of the report's items."""
    sections = [placed.item.section for placed in report.placed]
    for place, (key, placed) in enumerate(zip(keys, report.placed, strict=True)):
        if placed.heading:
            end = next((later for later in range(place, len(keys)) if sections[later] != placed.heading), len(keys))
            with st.container(horizontal=True, vertical_alignment="bottom", key=f"report-section-{key}"):
                messages.heading(placed.heading)
                _button(tr("Remove section"), f"remove-section-{key}", partial(remove, saved, keys[place:end]))
        is_open = st.session_state.get(_OPEN) == key
        with st.container(key=f"report-{key}", border=is_open):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.html(_line(placed))
                toggle = partial(st.session_state.__setitem__, _OPEN, None if is_open else key)
                _button(tr("Close") if is_open else tr("Open"), f"open-{key}", toggle)
                _button(str(_UP), f"up-{key}", partial(_move, saved, key, place - 1), disabled=place == 0)
                _button(str(_DOWN), f"down-{key}", partial(_move, saved, key, place + 1), disabled=key == keys[-1])
                _button(tr("Remove"), f"remove-{key}", partial(remove, saved, [key]))
            if is_open:
                _editor(saved, key, placed.item, place, len(keys))


def remove(saved: SavedReport, keys: list[str]) -> None:
    st.session_state[_REMOVED] = saved.remove(keys)


def offer_undo(saved: SavedReport) -> None:
    if removed := st.session_state.get(_REMOVED):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            messages.notices([tr_plural("{count:,} item was removed.", "{count:,} items were removed.", len(removed))])
            st.button(tr("Undo"), on_click=lambda: saved.restore(st.session_state.pop(_REMOVED, [])))


def _move(saved: SavedReport, key: str, place: int) -> None:
    """An item that is moved in between two items of one section joins it, or it would split that section in two."""
    saved.move(key, place)
    items = saved.items()
    sections = [item.section for other, item in items.items() if other != key]
    if 0 < place < len(sections) and sections[place - 1] == sections[place]:
        saved.edit(key, section=sections[place])


def _line(placed: Placed) -> str:
    item = placed.item
    label = f"{placed.label} {placed.number}" if placed.label else tr("Quotes") if item.quotes else tr("Text")
    return (
        f'<p class="tl-item"><small>{for_html(label)}</small>{for_html(shortened(item.title or item.caption, 140))}</p>'
    )


def _button(label: str, key: str, action: Any, disabled: bool = False) -> None:
    st.button(label, key=f"report-{key}", type="tertiary", on_click=action, disabled=disabled)


def _editor(saved: SavedReport, key: str, item: Item, place: int, count: int) -> None:
    def text(widget: Any, label: str, name: str, **options: Any) -> None:
        own = f"report-edit-{name}-{key}"
        st.session_state[own] = getattr(item, name)
        widget(label, key=own, on_change=lambda: saved.edit(key, **{name: st.session_state[own]}), **options)

    words, content = st.columns([1, 1.5], gap="medium")
    with words:
        text(st.text_input, tr("Title"), "title", max_chars=500)
        text(st.text_area, tr("Caption") if item.figure or item.grid else tr("Text"), "caption", height="content")
        text(st.text_area, tr("Line for the summary"), "finding", height="content")
        with st.container(horizontal=True):
            text(st.text_input, tr("Section"), "section", max_chars=200)
            st.session_state[position := f"report-position-{key}"] = place + 1
            st.number_input(
                tr("Position"),
                1,
                count,
                key=position,
                width=120,
                on_change=lambda: _move(saved, key, st.session_state[position] - 1),
            )
    with content:
        if item.figure:
            take_away.picture_downloads(item.drawing, item.title, f"report-picture-{key}")
        elif item.grid:
            _table(item.grid)
        for quote, source in item.quotes:
            st.html(f'<div class="tl-document"><small>{for_html(source)}</small>{for_html(quote)}</div>')


def _table(grid: Grid) -> None:
    names = [str(place) for place in range(len(grid.headings))]
    headings = {name: str(heading) or " " for name, heading in zip(names, grid.headings, strict=True)}
    st.dataframe(pl.DataFrame(grid.rows, names, orient="row"), hide_index=True, column_config=headings)
