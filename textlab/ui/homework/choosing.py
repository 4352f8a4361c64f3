"""Choices that the Homework page keeps in the address bar, and the times at which assignments close."""

from collections.abc import Callable, Mapping
from datetime import datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

import streamlit as st

from textlab.classroom.assignments import Assignment
from textlab.core import Message
from textlab.core.messages import tr
from textlab.lessons.course import lessons


def in_address(
    widget: Callable[..., Any],
    label: str,
    name: str,
    titles: Mapping[str, str],
    default: str | None = None,
    **options: Any,
) -> str:
    """Draws a choice that a link can hold and a refresh keeps. Without a `default`, it starts on the first option."""
    key = f"homework-{name}"

    def store() -> None:
        st.query_params[name] = st.session_state[key]

    if (chosen := st.query_params.get(name)) not in titles:
        chosen = st.query_params[name] = default or next(iter(titles))
    st.session_state[key] = chosen
    widget(label, list(titles), format_func=titles.__getitem__, key=key, on_change=store, **options)
    return str(chosen)


def assignment_among(every: Mapping[str, Assignment], default: str | None = None) -> Assignment:
    """Draws the choice of an assignment, with the newest first."""
    titles = {key: every[key].title for key in reversed(list(every))}
    return every[in_address(st.selectbox, tr("Assignment"), "assignment", titles, default, width=360)]


def lesson_titles() -> dict[str, str]:
    return {key: f"{lesson.number}. {lesson.text.title}" for key, lesson in lessons().items()}


def closing_of(assignment: Assignment) -> str:
    if assignment.due is None:
        return tr("It is open until the host closes it.")
    due = datetime.fromtimestamp(assignment.due).astimezone(_zone())
    time = f"{Message.of_date(due.replace(tzinfo=None), 'minute')} {due:%Z}"
    return tr("It closes at {time}.", time=time) if assignment.is_open else tr("It closed at {time}.", time=time)


def due_input(key: str) -> float | None:
    """Draws a field for a time on the reader's own clock, and returns it in seconds since 1970."""
    about = tr("The time is on your own clock. Leave it empty to close the assignment yourself.")
    due = st.datetime_input(tr("Closes at"), None, key=key, format="YYYY-MM-DD", help=about)
    return None if due is None else due.replace(tzinfo=_zone()).timestamp()


def _zone() -> tzinfo | None:
    """Returns the browser's time zone, or None for the server's."""
    try:
        return ZoneInfo(st.context.timezone or "")
    except (KeyError, ValueError, OSError):
        return None
