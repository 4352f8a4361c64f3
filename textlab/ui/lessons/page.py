"""The page: the contents, or one screen of a lesson under its heading and its ways onward."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from textlab.core.literal import for_html
from textlab.lessons.course import lessons
from textlab.ui.lessons import address, screens
from textlab.ui.lessons.address import Screen, go_to
from textlab.ui.lessons.contents import contents

_LAST_KEY = "lessons.last"


def lessons_page() -> None:
    st.html(Path(__file__).with_name("style.css"))
    if (screen := address.current()) is None:
        contents(st.session_state.get(_LAST_KEY))
        return
    st.session_state[_LAST_KEY] = screen
    with st.container(key="lesson", gap="small"):
        _heading(screen)
        _tabs(screen)
        # Its own key, so that nothing of the screen before lingers while this one is computed.
        with st.container(key=f"lesson-screen-{screen.view}", gap="small"):
            (screens.idea if screen.view == address.IDEA else screens.experiment)(screen.part)


def _heading(screen: Screen) -> None:
    lesson, before, after = lessons()[screen.part.lesson_id], screen.moved(-1), screen.moved(1)
    with st.container(key="lesson-heading", horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
        kicker = f'<span class="tl-kicker">Lesson {lesson.number} · {for_html(lesson.title)}</span>'
        st.html(f"{kicker}<h1>{for_html(screen.part.title)}</h1>")
        st.button("Contents", type="tertiary", icon=":material/apps:", on_click=go_to, args=(None,))
        # A presenter's clicker sends these two keys.
        st.button("Previous", shortcut="PageUp", disabled=before is None, on_click=go_to, args=(before,))
        st.button("Next", shortcut="PageDown", disabled=after is None, on_click=go_to, args=(after,))


def _tabs(screen: Screen) -> None:
    parts = {part.id: part for part in lessons()[screen.part.lesson_id].parts}
    part_key = f"lesson-part-{screen.part.lesson_id}"
    st.session_state[part_key], st.session_state["lesson-view"] = screen.part.id, screen.view
    with st.container(key="lesson-tabs", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.segmented_control(
            "Part",
            list(parts),
            format_func=lambda part_id: parts[part_id].tab,
            key=part_key,
            required=True,
            label_visibility="collapsed",
            on_change=lambda: go_to(Screen(parts[st.session_state[part_key]])),
        )
        st.space("stretch")
        st.segmented_control(
            "View",
            address.VIEWS,
            format_func=str.capitalize,
            key="lesson-view",
            required=True,
            label_visibility="collapsed",
            on_change=lambda: go_to(replace(screen, view=st.session_state["lesson-view"])),
        )
        address.data_picker()
