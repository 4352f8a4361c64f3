"""Buttons that change labels: a refusal shows beside the button, and an edit can be undone there."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from textlab.core import InputError
from textlab.review.edits import Edit
from textlab.ui import messages, session
from textlab.workspace.labelled_tables import described
from textlab.workspace.loaded import Loaded

OTHER_CORPUS = "Another corpus has been loaded since this page was drawn, so nothing was changed."


def check_still_loaded(loaded: Loaded) -> None:
    """A control can outlive its corpus, in another tab."""
    if (now := session.workspace().loaded) is None or now.log is not loaded.log:
        raise InputError(OTHER_CORPUS)


def attempt(loaded: Loaded, place: str, change: Callable[..., Any], *arguments: Any) -> None:
    """A callback. `refusal(place)` shows why it failed."""
    try:
        check_still_loaded(loaded)
        change(*arguments)
    except InputError as error:
        refuse(place, error)


def refuse(place: str, reason: object) -> None:
    st.session_state[f"review-refused-{place}"] = str(reason)


def refusal(place: str) -> None:
    if reason := st.session_state.pop(f"review-refused-{place}", None):
        messages.problem(reason)


def undo_line(loaded: Loaded, edit: Edit, place: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        messages.caption(f"{described(loaded.log, edit)}.")
        arguments = (loaded, place, loaded.log.undo, edit.id)
        st.button("Undo", f"undo-{place}-{edit.id}", icon=":material/undo:", on_click=attempt, args=arguments)
