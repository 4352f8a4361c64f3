"""Widgets whose values live in the workspace, so that they outlast a page switch, a refresh and a restart."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab.core import Corpus, Message
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.messages import tr
from textlab.corpus.dates import ORDER_TITLES, AmbiguousDates, parse_dates
from textlab.storage.migrations import choice_id
from textlab.storage.settings import is_like, merged
from textlab.ui.components import messages, session

T = TypeVar("T")

MOST_VIEWS = 5


def remembered(widget: Callable[..., Any], label: str, key: str, default: Any, **options: Any) -> Any:
    """Any input widget with a JSON value, such as `remembered(st.toggle, "Stem", "stem", False)`.

    Name keys "page.thing". A stored number outside `min_value` and `max_value` is brought within them.
    """
    value = session.workspace().settings.get(key, default)
    example = options.get("min_value") if default is None else default
    emptied = value is None and widget is st.number_input
    if example is not None and not emptied and not is_like(value, example):
        value = default
    if isinstance(value, int | float) and not isinstance(value, bool):
        value = min(max(value, options.get("min_value", value)), options.get("max_value", value))
    return _draw(widget, label, key, tuple(value) if isinstance(default, tuple) else value, options)


def choice(
    label: str,
    key: str,
    choices: Mapping[T, object] | Sequence[T],
    default: T | None = None,
    widget: Any = st.selectbox,
    **options: Any,
) -> T:
    """Returns one of `choices`: `default`, or the first, if the stored one is not among them.

    Give our own choices as a mapping from an id to its label. The id is stored, so it holds in every language.
    Only a selectbox shows its choices literally; use no other widget for users' labels or columns.
    """
    ids: list[Any] = list(choices)
    fallback = default if default in ids else ids[0]
    value = session.workspace().settings.get(key, fallback)
    if isinstance(choices, Mapping):
        options["format_func"] = {each: str(title) for each, title in choices.items()}.__getitem__
        value = value if value in ids else choice_id(value)
    if widget in (st.segmented_control, st.pills):
        options["required"] = True
    return _draw(widget, label, key, value if value in ids else fallback, {"options": ids, **options})


def choices(label: str, key: str, among: Sequence[T], default: Sequence[T] = (), **options: Any) -> list[T]:
    """Some of `among`. What another tab has chosen meanwhile stays chosen."""

    def stored() -> list[T]:
        return [item for item in session.workspace().settings.get(key, default) if item in among]

    def joined(shown: list[T], entered: list[T]) -> list[T]:
        return merged(stored(), shown, entered)[-options.get("max_selections", 0) :]

    return _draw(st.multiselect, label, key, stored(), {"options": among, **options}, joined)


def view(key: str, titles: Mapping[str, object], more: Mapping[str, object] | None = None) -> str:
    """Tabs of which only the open one is computed, and which stay as they were left.

    The views in `more`, and any after the fifth, are in a menu. Such a view has a tab only while it is open.
    """
    more = {**dict(list(titles.items())[MOST_VIEWS:]), **(more or {})}
    titles = dict(list(titles.items())[:MOST_VIEWS])
    options: dict[str, Any] = {"widget": st.segmented_control, "label_visibility": "collapsed", "wrap": True}
    if not more:
        return choice(tr("View"), key, titles, **options)
    settings, menu = session.workspace().settings, f"{key}.more"
    stored = choice_id(settings.get(key, ""))
    tabs = [*titles, *(name for name in more if name == stored)]
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = choice(tr("View"), key, {**titles, **more}, options=tabs, **options)
        st.menu_button(
            tr("More"),
            list(more),
            key=menu,
            format_func={name: str(title) for name, title in more.items()}.__getitem__,
            on_click=lambda: settings.set(key, st.session_state[menu]),
            type="tertiary",
        )
    return chosen


def show(key: str, value: Any) -> None:
    """Notes what the widget with this key is about to show, for `change_of`."""
    st.session_state[f"{key}.shown"] = value


def change_of(key: str) -> tuple[Any, Any]:
    """Returns what a widget showed in this tab and what was then entered. Call it once, from the widget's callback."""
    entered = st.session_state[key]
    shown = st.session_state.get(f"{key}.shown", entered)
    show(key, entered)  # The next change may come before the widget is drawn again.
    return shown, entered


def _draw(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    options: dict[str, Any],
    to_store: Callable[[Any, Any], Any] = lambda shown, entered: entered,
) -> Any:
    in_browser = f"{key}.in-browser"

    def store() -> None:
        if key not in st.session_state:  # The tab has moved to another project since the widget was drawn.
            return
        with (settings := session.workspace().settings).lock:
            settings.set(key, to_store(*change_of(key)))
        if not st.session_state.get(in_browser):
            # Sent back once, as a run that was under way may just have put the old value in the browser.
            st.session_state[key] = st.session_state[key]
        st.session_state[in_browser] = True

    # A widget in a closed popover misses what is sent to it, and would open on its minimum and store that.
    # So the value goes along on every run, until the browser has shown that it holds it.
    if key not in st.session_state or st.session_state[key] != value or not st.session_state.get(in_browser):
        st.session_state[key], st.session_state[in_browser] = value, False
    show(key, value)
    return widget(label, key=key, on_change=store, **options)


def date_order(corpus: Corpus, column: str, problems: DeltaGenerator | None = None, **options: Any) -> str | None:
    """Asks whether the day or the month comes first. The answer holds for this column on every page.

    Returns one of ORDERS, "" if the column leaves no doubt, or None until the user has answered.
    The reason for asking goes into `problems`, or under the question. `options` are the selectbox's.
    """
    if not (doubt := memo(digest("date-doubt", corpus.digest, column), lambda: _doubt(corpus, column))):
        return ""
    possible = {order: title for order, title in ORDER_TITLES.items() if _read(corpus, column, order).count()}
    key = f"dates.order.{digest(corpus.first_text_digest, column)}"
    if order := choice(tr("Order of dates"), key, {"": Message("Choose…"), **possible}, **options):
        return order
    with problems or st.container():
        messages.warning(doubt)
    return None


def dates_in(corpus: Corpus, column: str, problems: DeltaGenerator | None = None, **options: Any) -> pl.Series | None:
    """The column as dates, once `date_order` has its answer."""
    order = date_order(corpus, column, problems, **options)
    return None if order is None else _read(corpus, column, order)


def _read(corpus: Corpus, column: str, order: str) -> pl.Series:
    return memo(digest("dates", corpus.digest, column, order), lambda: parse_dates(corpus.column(column), order))


def _doubt(corpus: Corpus, column: str) -> Message | None:
    try:
        _read(corpus, column, "")
    except AmbiguousDates as error:
        return error.message
    return None
