"""The menu of languages, and translations for the words that Streamlit and Plotly draw by themselves."""

from pathlib import Path
from typing import Any

import streamlit as st
from babel import Locale
from streamlit.elements.lib import utils as element_ids

from textlab.core import Message
from textlab.core.messages import SOURCE_LOCALE, available_locales, language_tag, tr, translated
from textlab.ui.components import messages, session

_MENU = f"{session.OF_TAB}language"
_SCRIPT = (Path(__file__).parent / "assets" / "language.js").read_text("utf-8")
_CHOICES = ("selectbox", "multiselect", "radio", "pills", "segmented_control", "select_slider")
_element_id = element_ids._compute_element_id

BUILT_IN_WORDS = (
    Message("Upload"),
    Message("Upload directories"),
    Message("Add files"),
    Message("Drag and drop a file here"),
    Message("Drag and drop files here"),
    Message("Drag and drop directories here"),
    Message("{text} per file", text=""),
    Message("Press Enter to apply"),
    Message("Press {text}+Enter to apply", text=""),
    Message("Press Enter to submit form"),
    Message("Press {text}+Enter to submit form", text=""),
    Message("Choose an option"),
    Message("Choose options"),
    Message("Choose or add an option"),
    Message("Choose or add options"),
    Message("Add an option"),
    Message("Add options"),
    Message("No options to select"),
    Message("No results"),
    Message("Select all"),
    Message("Select {text} matches", text=""),
    Message("Clear all"),
    Message("Clear value"),
    Message("Open"),
    Message("Close"),
    Message("Search"),
    Message("Type to search"),
    Message("Fullscreen"),
    Message("Close fullscreen"),
    Message("Show/hide columns"),
    Message("Clear selection"),
    Message("Sort ascending"),
    Message("Sort descending"),
    Message("Statistics"),
    Message("Format"),
    Message("Autosize"),
    Message("Pin column"),
    Message("Unpin column"),
    Message("Hide column"),
    Message("Copy to clipboard"),
    Message("Collapse sidebar"),
    Message("Expand sidebar"),
    Message("Main menu"),
    Message("Skip to main content"),
    Message("Help for {text}", text=""),
    Message("Increment"),
    Message("Decrement"),
    Message("System"),
    Message("Light"),
    Message("Dark"),
    Message("Print"),
    Message("Record screen"),
    Message("Stop"),
    Message("Connecting"),
    Message("Zoom"),
    Message("Pan"),
    Message("Box Select"),
    Message("Lasso Select"),
    Message("Zoom in"),
    Message("Zoom out"),
    Message("Autoscale"),
    Message("Reset axes"),
)
"""As those libraries write them. Neither has a setting for the language, so a script replaces them in the page."""


def language_menu() -> None:
    vars(element_ids)[_element_id.__name__] = _id_in_this_language
    names = {locale: str(Locale.parse(locale).display_name) for locale in available_locales()}
    with st.container(key="language", width="content"):
        st.menu_button(
            names.get(session.locale(), names[SOURCE_LOCALE]),
            list(names),
            key=_MENU,
            format_func=names.__getitem__,
            on_click=lambda: session.set_locale(st.session_state[_MENU]),
            icon=":material/language:",
            type="tertiary",
        )
    # An English page needs the script only to take back what it did for another language.
    if session.locale() != SOURCE_LOCALE or st.session_state.get(f"{_MENU}-script"):
        st.session_state[f"{_MENU}-script"] = True
        words = {message.template: translated(message.template) for message in BUILT_IN_WORDS}
        script = st.components.v2.component("textlab_language", js=_SCRIPT)
        script(key="script-language", data={"tag": language_tag(), "words": words})


def _id_in_this_language(element_type: str, user_key: str | None = None, **identity: Any) -> str:
    """Makes each choice a new element in each language, with the value that it had.

    A browser knows a choice by its label. After a change of language it would send back a label that no longer
    exists, and that would be taken for the user's new choice. Streamlit has only this private place to prevent it.
    """
    if element_type in _CHOICES:
        locale, drawn_in = session.locale(), st.session_state.setdefault(f"{_MENU}-of-choices", {})
        if user_key and drawn_in.get(user_key, locale) != locale and user_key in st.session_state:
            st.session_state[user_key] = st.session_state[user_key]
        drawn_in[user_key] = identity["locale"] = locale
    return _element_id(element_type, user_key, **identity)


def translation_credit() -> None:
    if session.locale() != SOURCE_LOCALE:
        messages.caption(tr("A language model wrote this translation."))
