"""The boxes that show how a file is read and change it at once, for every page that reads one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from textlab.core import Message
from textlab.core.digest import digest
from textlab.core.messages import tr
from textlab.corpus.formats.encoding import ENCODINGS, UTF_8
from textlab.corpus.imports import ImportSource
from textlab.corpus.table import LAYOUTS, SEPARATORS, DetectedFormat
from textlab.ui.components import messages

NO_LABEL = ""
_NO_HEADER, _FIRST_ROW = 0, -1
"""The other choices of a header are the numbers of rows."""
_FORMAT_OPTIONS = ("sheet", "header", "header_row", "separator", "quotes", "encoding", "layout")


@dataclass(frozen=True)
class _Box:
    title: str
    choices: Mapping[Any, object]
    value: Any
    """What is in use, or None if that is not known."""
    width: int = 170


def format_boxes(
    source: ImportSource, name: str, read_again: Callable[[dict[str, Any]], None], with_columns: bool = False
) -> None:
    """Draws a box for each guess. `read_again` gets the fields of ReadOptions that the user has chosen so far."""
    boxes = _boxes(source) | (_column_boxes(source) if with_columns and source.columns else {})
    if source.found and not boxes:
        messages.caption(tr("The format is {format}, so there is nothing to choose.", format=source.found.format_title))
        return
    prefix = f"{name}-{digest(source.upload_key, source.overrides)}"
    chosen = {key: value for key, value in source.overrides.items() if with_columns or key in _FORMAT_OPTIONS}

    def change(option: str) -> None:
        key = f"{prefix}-{option}"
        if (value := st.session_state.get(key)) not in (None, boxes[option].value):
            st.session_state[key] = boxes[option].value  # Shown again if the change was refused.
            read_again(_with_choice(chosen, option, value))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        for option, box in boxes.items():
            titles = {value: str(title) for value, title in box.choices.items()}
            if box.value is not None:
                titles.setdefault(box.value, str(box.value))
            st.selectbox(
                box.title,
                list(titles),
                None if box.value is None else list(titles).index(box.value),
                lambda value, titles=titles: titles.get(value, value),
                key=f"{prefix}-{option}",
                on_change=change,
                args=(option,),
                placeholder=tr("Guess"),
                accept_new_options=option in ("encoding", "separator"),
                width=box.width,
            )
        if chosen:
            st.button(
                tr("Guess again"),
                key=f"{prefix}-guess",
                icon=":material/undo:",
                type="tertiary",
                on_click=read_again,
                args=({},),
            )


def _with_choice(chosen: dict[str, Any], option: str, value: Any) -> dict[str, Any]:
    """Returns the options after one choice, without the earlier ones that it makes meaningless."""
    columns = ("text_columns", "label_column")
    outdated = {
        "sheet": ("header", "header_row", *columns),
        "header": ("header", "header_row", *columns),
        "separator": ("layout", *columns),
        "layout": ("separator", "quotes", "header", "header_row", *columns),
    }
    kept = {key: each for key, each in chosen.items() if key not in outdated.get(option, ())}
    if option == "header":
        return kept | ({"header_row": value} if value > 0 else {"header": value == _FIRST_ROW})
    if option == "text_columns":
        return kept | {option: (value,)}
    return kept | {option: None if value == NO_LABEL else value}


def _boxes(source: ImportSource) -> dict[str, _Box]:
    """Returns the boxes that apply to the format, by the field of ReadOptions that each sets."""
    found, boxes = source.found or DetectedFormat("", layout="table"), {}
    in_use = source.overrides | (vars(found) if source.found else {})
    if found.sheets:
        boxes["sheet"] = _Box(tr("Sheet"), {sheet: sheet for sheet in found.sheets}, found.sheet)
    if found.header is not None or not source.found:
        boxes["header"] = _header_box(found, in_use.get("header"), in_use.get("header_row"))
    if found.layout in ("table", "lines"):
        separators = (
            SEPARATORS | {" ": tr("Space")} | ({"": tr("None")} if source.found and not found.separator else {})
        )
        boxes["separator"] = _Box(
            tr("Separator"), separators, in_use.get("separator") or ("" if source.found else None), 120
        )
    if found.encoding or found.layout:
        encoding = in_use.get("encoding")
        boxes["encoding"] = _Box(tr("Encoding"), ENCODINGS, "utf-8" if encoding in UTF_8 else encoding, 220)
    if found.format == "Delimited text" or not source.found:
        meanings = {True: tr("Around cells"), False: tr("Ordinary text")}
        # The guess may treat some marks in each way, so it is neither of the two choices.
        boxes["quotes"] = _Box(tr("Quotation marks"), meanings, source.overrides.get("quotes"), 135)
    if found.encoding or found.layout:
        boxes["layout"] = _Box(
            str(Message.in_context("of a file", "Layout")),
            LAYOUTS,
            in_use.get("layout"),
            135 if source.found and found.layout == "table" else 220,
        )
    return boxes


def _header_box(found: DetectedFormat, header: bool | None, row: int | None) -> _Box:
    rows = {number: tr("Row {row:,}: {cells}", row=number, cells=cells) for number, cells in found.top_rows}
    if row not in rows and (header or not rows):
        rows[_FIRST_ROW] = tr("The table's first row")
    value = row or (None if header is None else _FIRST_ROW if header else _NO_HEADER)
    return _Box(
        tr("Header row"),
        {_NO_HEADER: tr("No header row")} | rows,
        value,
        460 if found.sheets else 240 if found.format else 165,
    )


def _column_boxes(source: ImportSource) -> dict[str, _Box]:
    names, chosen = {column: column for column in source.columns}, source.overrides
    label = chosen["label_column"] or NO_LABEL if "label_column" in chosen else None
    return {
        "text_columns": _Box(tr("Text column"), names, next(iter(chosen.get("text_columns", ())), None)),
        "label_column": _Box(tr("Label column"), {NO_LABEL: tr("(no labels)")} | names, label),
    }
