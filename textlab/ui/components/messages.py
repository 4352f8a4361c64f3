"""Messages that may quote users' text. They are escaped HTML, never Markdown."""

from collections.abc import Iterable

import streamlit as st

from textlab.core.escaping import for_html
from textlab.core.messages import closed_up

_WARNING_KEY = "page-warning"


def problem(message: object) -> None:
    """Shows what went wrong, and the next step."""
    _box("problem", [message], "alert")


def warning(message: object) -> None:
    """Only a page's first warning stands out, so draw the one that matters most first. Later ones look like notices."""
    is_first = st.session_state.setdefault(_WARNING_KEY, str(message)) == str(message)
    _box("warning" if is_first else "notice", [message], "status")


def forget_warning() -> None:
    st.session_state.pop(_WARNING_KEY, None)


def notices(lines: Iterable[object]) -> None:
    """Shows notes on samples, limits and automatic adjustments."""
    if distinct := list(dict.fromkeys(map(str, lines))):
        _box("notice", distinct, "note")


def caption(text: object) -> None:
    st.html(f'<p class="tl-caption">{for_html(closed_up(text))}</p>')


def heading(text: object) -> None:
    st.html(f'<h4 class="tl-heading">{for_html(text)}</h4>')


def _box(style: str, lines: Iterable[object], role: str) -> None:
    body = "".join(f"<p>{for_html(line)}</p>" for line in lines)
    st.html(f'<div class="tl-box tl-{style}" role="{role}">{body}</div>')
