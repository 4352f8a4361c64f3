"""Models loaded from files."""

import io

import streamlit as st

from textlab.core import InputError
from textlab.core.digest import digest
from textlab.ui import messages, session
from textlab.ui.predict.in_use import CHOICE_KEY, ModelInUse
from textlab.workspace.model_file import read_model_file

_FILES_KEY = "predict.files"
_FILES_SHELF = "model-files"
_PROBLEM_KEY = "model-file-problem"


def listed() -> dict[str, str]:
    """Each file's name by its key."""
    workspace = session.workspace()
    names = workspace.settings.get(_FILES_KEY, {})
    return {key: str(names.get(key, "a saved model")) for key in workspace.saved(_FILES_SHELF).keys()}  # noqa: SIM118


def opened(key: str) -> ModelInUse | None:
    st.button("Remove this file", icon=":material/delete:", type="tertiary", on_click=_remove, args=(key,))
    return ModelInUse.kept(_FILES_SHELF, key)


def uploader() -> None:
    help_text, most = "A .textlab file from “Save the model” or `textlab train`.", session.upload_megabytes()
    st.file_uploader("Load a model file", key="model-file", on_change=_load, help=help_text, max_upload_size=most)
    if problem := st.session_state.pop(_PROBLEM_KEY, None):
        messages.problem(problem)


def _load() -> None:
    if (upload := st.session_state["model-file"]) is None:
        return
    workspace, content = session.workspace(), upload.getvalue()
    key = digest(content)
    try:
        workspace.saved(_FILES_SHELF).put(key, read_model_file(io.BytesIO(content), upload.name))
    except InputError as error:
        st.session_state[_PROBLEM_KEY] = str(error)
        return
    workspace.settings.set(_FILES_KEY, listed() | {key: upload.name})
    workspace.settings.set(CHOICE_KEY, key)


def _remove(key: str) -> None:
    session.workspace().saved(_FILES_SHELF).remove(key)
    session.workspace().settings.set(_FILES_KEY, listed())
