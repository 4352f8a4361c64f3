"""The host's side of assignments: setting one, following the class's progress, and downloading the marks."""

from functools import partial

import polars as pl
import streamlit as st

from textlab.classroom import assignments, marks, records
from textlab.classroom.assignments import Assignment
from textlab.core import InputError
from textlab.core.messages import tr, tr_plural
from textlab.lessons.exercises.catalog import exercises, exercises_of
from textlab.ui.components import layout, messages
from textlab.ui.homework import choosing

_REFRESH_SECONDS = 10
_NEW_KEY = "homework-new"


def assignments_view() -> None:
    every = assignments.assignments()
    if not every or st.session_state.get(_NEW_KEY):
        with st.container(key="exercise", border=True):
            _new_assignment(may_cancel=bool(every))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        assignment = choosing.assignment_among(every)
        st.button(
            tr("New assignment"), icon=":material/add:", on_click=st.session_state.update, args=({_NEW_KEY: True},)
        )
        layout.table_download(partial(marks.marks_of, assignment), "marks", tr("Download the marks"))
        if len(every) > 1:
            layout.table_download(marks.all_marks, "all-marks", tr("Download all assignments"))
    _closing(assignment)
    _progress(assignment)


def _new_assignment(may_cancel: bool) -> None:
    messages.heading(tr("New assignment"))
    titles = choosing.lesson_titles()
    chosen = st.multiselect(tr("Lessons"), list(titles), format_func=titles.__getitem__, key="assignment-lessons")
    ticked = []
    for lesson in (lesson for lesson in titles if lesson in chosen):
        with st.container(horizontal=True, gap="small"):
            for name, exercise in exercises_of(lesson).items():
                if st.checkbox(str(exercise.title), True, key=f"assignment-has-{name}"):
                    ticked.append(name)
    left, right = st.columns(2)
    usual = tr("Homework {number}", number=len(assignments.assignments()) + 1)
    title = left.text_input(tr("Title"), key="assignment-title", placeholder=usual, max_chars=records.LONGEST_NAME)
    with right:
        due = choosing.due_input("assignment-due")
    moments = {True: tr("When the assignment has closed"), False: tr("After a participant's last try")}
    holds = st.radio(tr("Show the worked solutions"), list(moments), format_func=moments.__getitem__, horizontal=True)
    messages.caption(
        tr("Each exercise is worth 1 mark, or half a mark after the hint. You can try them under Practice.")
    )
    with st.container(horizontal=True):
        is_set = st.button(tr("Set the assignment"), key="assignment-set", type="primary")
        if may_cancel:
            st.button(tr("Cancel"), on_click=st.session_state.update, args=({_NEW_KEY: False},))
    if is_set:
        try:
            st.query_params["assignment"] = assignments.set_assignment(title.strip() or usual, ticked, due, holds).id
        except InputError as error:
            messages.problem(error)
            return
        st.session_state[_NEW_KEY] = False
        st.rerun()


def _closing(assignment: Assignment) -> None:
    # Each has a key of its own, or a menu that was open would pass that on to the one that takes its place.
    key = f"assignment-{assignment.id}-{assignment.due}-{assignment.is_open}"
    with st.container(horizontal=True, vertical_alignment="center", key=key):
        st.caption(choosing.closing_of(assignment), width="content")
        if assignment.is_open:
            with st.popover(tr("Close now"), type="tertiary", key=f"{key}-close"):
                messages.caption(tr("No more answers are taken, and everyone can read their worked solutions."))
                st.button(tr("Close the assignment"), type="primary", on_click=assignments.close, args=(assignment.id,))
        moving = st.popover(
            tr("Change the time") if assignment.is_open else tr("Open again"), type="tertiary", key=f"{key}-time"
        )
        with moving.form(f"assignment-time-{assignment.id}", border=False):
            due = choosing.due_input(f"assignment-due-{assignment.id}")
            if not assignment.is_open:
                messages.caption(tr("Marks stay. Unfinished exercises get new numbers, as their solutions were shown."))
            if st.form_submit_button(tr("Save"), type="primary"):
                try:
                    assignments.open_until(assignment.id, due)
                    st.rerun()
                except InputError as error:
                    messages.problem(error)
        with st.popover(tr("Delete"), type="tertiary", key=f"{key}-delete"):
            messages.caption(tr("Everyone's answers and marks for this assignment are deleted too."))
            st.button(tr("Delete the assignment"), type="primary", on_click=assignments.delete, args=(assignment.id,))


@st.fragment(run_every=_REFRESH_SECONDS)
def _progress(assignment: Assignment) -> None:
    table, count = marks.marks_of(assignment), len(assignment.exercises)
    started = table.filter(pl.any_horizontal(pl.col(assignment.exercises).is_not_null()))
    if table.is_empty():
        messages.notices([tr("Nobody has started yet. Participants find this assignment on their Homework page.")])
        return
    with st.container(horizontal=True):
        st.metric(tr("Started"), f"{len(started)} / {len(table)}", help=tr("Of the people who have given a name."))
        st.metric(tr("Finished"), int((table["finished"] == count).sum()))
        if len(started):
            about = tr("Of the people who have started.")
            st.metric(tr("Mean mark"), f"{started['mark'].to_numpy().mean():.1f} / {count}", help=about)
    titles = {name: f"{place}. {exercises()[name].title}" for place, name in enumerate(assignment.exercises, start=1)}
    messages.heading(tr("Exercises, the hardest first"))
    st.dataframe(
        marks.difficulty(assignment).with_columns(pl.col("exercise").replace(titles)),
        hide_index=True,
        column_config={
            "exercise": tr("Exercise"),
            "tried": tr("People who tried"),
            "first_try": st.column_config.ProgressColumn(tr("Right on the first try"), format="percent", max_value=1),
            "second_try": tr("Right after the hint"),
            "not_solved": tr("Not solved"),
        },
        placeholder="",
    )
    messages.heading(tr("Participants"))
    columns = {
        name: st.column_config.NumberColumn(str(place), help=titles[name], width=45)
        for place, name in enumerate(assignment.exercises, start=1)
    }
    headings = {
        "name": tr("Participant's name"),
        "participant": tr("Participant's code"),
        "finished": tr("Finished"),
        "mark": tr("Mark"),
    }
    st.dataframe(table.drop("out_of"), hide_index=True, column_config={**headings, **columns}, placeholder="")
    if repeated := table.filter(pl.col("name").str.to_lowercase().is_duplicated())["name"].unique().sort().to_list():
        messages.warning(
            tr_plural(
                "{count:,} name was given in more than one browser: {names}. Each browser has its own row and tries.",
                "{count:,} names were given in more than one browser: {names}. Each browser has its own row and tries.",
                len(repeated),
                names=repeated,
            )
        )
