"""The file to label: keeping it, reading it, and overriding what was guessed about it."""

from typing import Any

import streamlit as st

from textlab.core import Corpus, InputError
from textlab.corpus.decoding import ENCODINGS
from textlab.corpus.importing import Attempt, Upload
from textlab.corpus.inputs import LAYOUTS, SEPARATORS, InputFile
from textlab.jobs.predictions import FILE_ANSWERS_SHELF, READINGS_SHELF, reading_task
from textlab.ui import controls, jobs, messages, session

_SHELF, _KEY = "file-to-label", "current"
_SETTINGS = "predict.file."
_PROBLEM_KEY = "file-to-label-problem"
_GUESS = ""
_FORMAT: dict[str, tuple[str, dict[Any, str]]] = {
    "encoding": ("Encoding", ENCODINGS),
    "layout": ("Layout", LAYOUTS),
    "separator": ("Separator", SEPARATORS),
    "header": ("Header row", {True: "Yes", False: "No"}),
}


def file_to_label(trained_on: tuple[str, ...]) -> Corpus | None:
    if (upload := session.workspace().saved(_SHELF).get(_KEY)) is None:
        help_text = "Any format that Corpus reads: CSV, Excel, JSON, text, documents, or a zip of them."
        options: dict[str, Any] = {"help": help_text, "max_upload_size": session.upload_megabytes()}
        st.file_uploader("File to label", key=_SHELF, on_change=_keep, accept_multiple_files=True, **options)
        if problem := st.session_state.pop(_PROBLEM_KEY, None):
            messages.problem(problem)
        return None
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    attempt: Attempt | None = jobs.obtain(reading_task(upload, trained_on, _overrides()))
    with toolbar:
        if attempt and attempt.origin.columns:
            chosen = attempt.corpus.text_columns if attempt.corpus else ()
            controls.choices("Text columns", f"{_SETTINGS}text_columns", attempt.origin.columns, chosen)
        if attempt:
            _format_form(attempt)
        st.button("Another file", icon=":material/close:", on_click=_remove, help="Removes this one and its labels.")
    if attempt and attempt.problem:
        messages.problem(attempt.problem)
    return attempt.corpus if attempt else None


def _overrides() -> dict[str, Any]:
    settings = session.workspace().settings
    stored = {name: settings.get(_SETTINGS + name, _GUESS) for name in (*_FORMAT, "sheet")}
    columns = tuple(settings.get(f"{_SETTINGS}text_columns", []))
    return {name: value for name, value in stored.items() if value != _GUESS} | {"text_columns": columns}


def _format_form(attempt: Attempt) -> None:
    found, boxes = attempt.origin.found, dict(_FORMAT)
    sheets = found.sheets if found else tuple(filter(None, [_overrides().get("sheet")]))
    if sheets:
        boxes = {"sheet": ("Sheet", {sheet: sheet for sheet in sheets}), "header": boxes["header"]}
    with st.popover("File format", icon=":material/tune:"):
        if found:
            messages.caption(f"Read as: {' · '.join(found.in_words())}")
        for name, (title, choices) in boxes.items():
            titles = {_GUESS: "Guess"} | choices
            controls.choice(title, _SETTINGS + name, list(titles), format_func=titles.get)


def _keep() -> None:
    if uploads := st.session_state[_SHELF]:
        try:
            upload = Upload.of([InputFile(upload.name, upload.getvalue()) for upload in uploads])
            session.workspace().saved(_SHELF).put(_KEY, upload)
        except InputError as error:
            st.session_state[_PROBLEM_KEY] = str(error)


def _remove() -> None:
    workspace, board = session.workspace(), session.board()
    workspace.settings.forget(_SETTINGS)
    workspace.saved(_SHELF).clear()
    for shelf in (READINGS_SHELF, FILE_ANSWERS_SHELF):
        for job in board.jobs_of(workspace, shelf):
            board.dismiss(job)
        workspace.cached(shelf).clear()
