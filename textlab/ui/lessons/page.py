"""The Lessons page: one of its sections, or one screen of a lesson under its heading and tabs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from textlab.core import Message
from textlab.core.escaping import for_html
from textlab.core.messages import joined, tr
from textlab.lessons.course import lessons
from textlab.lessons.live import lecture
from textlab.ui.components import navigation, session
from textlab.ui.lessons import address, live, screens, sections
from textlab.ui.lessons.address import EXPERIMENT, IDEA, QUESTION, TALLY, Screen, go_to
from textlab.ui.lessons.contents import LAST_KEY, kicker

_SCRIPT = Path(__file__).with_name("page.js").read_text("utf-8")
_VIEWS: dict[str, tuple[Message, Callable[[Screen], None]]] = {
    IDEA: (Message("Idea"), screens.idea),
    QUESTION: (Message("Vote"), live.question),
    TALLY: (Message("Tally"), live.question),
    EXPERIMENT: (Message("Experiment"), screens.experiment),
}


def lessons_page() -> None:
    st.html(Path(__file__).with_name("style.css"))
    st.components.v2.component("textlab_lessons", js=_SCRIPT)(key="script-lessons")
    if session.is_participant():
        live.keep_up()
        live.participants_bar()
    if (screen := address.current()) is None:
        if not live.is_following():
            sections.draw()
        return
    st.session_state[LAST_KEY] = screen
    if live.is_presenting():
        live.present(screen)
    with st.container(key="lesson", gap="small"):
        _heading(screen)
        if not live.is_following():
            _tabs(screen)
        # Its own key, so that nothing of the screen before lingers while this one is computed.
        with st.container(key=f"lesson-screen-{QUESTION if screen.view == TALLY else screen.view}", gap="small"):
            _VIEWS[screen.view][1](screen)
        if not (live.is_following() or live.is_presenting()):
            _homework_link(screen)


def _homework_link(screen: Screen) -> None:
    """Ends the last screen of a lesson."""
    if (after := screen.moved(1)) is None or after.part.lesson_id != screen.part.lesson_id:
        query, label = {"lesson": screen.part.lesson_id}, tr("Practise this lesson")
        st.page_link(navigation.page("homework"), label=label, icon=":material/edit_note:", query_params=query)


def _heading(screen: Screen) -> None:
    lesson, plan = lessons()[screen.part.lesson_id], screen.plan
    about: list[object] = [lesson.text.title]
    if plan:
        session_parts = next(each for each in plan.sessions if screen.part in each)
        place = session_parts.index(screen.part) + 1
        about.append(Message("{place} of {count}", place=place, count=len(session_parts)))
    with st.container(key="lesson-heading", horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
        st.html(f"{kicker(lesson, joined(' · ', about))}<h1>{for_html(screen.part.text.title)}</h1>")
        if not live.is_following():
            _buttons(screen)


def _buttons(screen: Screen) -> None:
    """page.js presses Previous and Next for a presenter's clicker."""
    before, after = screen.moved(-1), screen.moved(1)
    onward = partial(go_to, after) if after else None
    if live.is_presenting():
        st.button(
            tr("Live"),
            key="lesson-live",
            type="tertiary",
            icon=":material/qr_code:",
            on_click=address.go_to_section,
            args=("live",),
        )
        if screen.view == EXPERIMENT and screen.part.name not in lecture().shown:
            onward = partial(lecture().show_answer, screen.part)
    label, back = tr("Contents"), partial(go_to, None)
    if plan := screen.plan:
        number = next(number for number, each in enumerate(plan.sessions, start=1) if screen.part in each)
        label, back = tr("Plan"), partial(address.go_to_section, "plans", **plan.query(), session=str(number))
    st.button(label, key="lesson-contents", type="tertiary", icon=":material/apps:", on_click=back)
    st.button(tr("Previous"), key="lesson-previous", disabled=before is None, on_click=go_to, args=(before,))
    st.button(tr("Next"), key="lesson-next", disabled=onward is None, on_click=onward)


def _tabs(screen: Screen) -> None:
    listed = screen.plan.parts if screen.plan else lessons()[screen.part.lesson_id].parts
    parts = {part.id: part for part in listed if part.lesson_id == screen.part.lesson_id}
    views = {view: str(title) for view, (title, _) in _VIEWS.items() if view in (*address.views(), screen.view)}
    part_key = f"lesson-part-{screen.part.lesson_id}"
    st.session_state[part_key], st.session_state["lesson-view"] = screen.part.id, screen.view
    with st.container(key="lesson-tabs", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.segmented_control(
            tr("Part"),
            list(parts),
            format_func={part.id: part.text.tab for part in parts.values()}.__getitem__,
            key=part_key,
            required=True,
            label_visibility="collapsed",
            on_change=lambda: go_to(Screen(parts[st.session_state[part_key]], plan=screen.plan)),
        )
        st.space("stretch")
        st.segmented_control(
            tr("View"),
            list(views),
            format_func=views.__getitem__,
            key="lesson-view",
            required=True,
            label_visibility="collapsed",
            on_change=lambda: go_to(replace(screen, view=st.session_state["lesson-view"])),
        )
        address.data_picker()
