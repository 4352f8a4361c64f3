"""Takes a tab to the project that an import or a project file has made."""

import streamlit as st

from textlab.jobs.board import Job
from textlab.jobs.task import Task
from textlab.ui import jobs, messages, session

_AWAITED = "awaited-project"
_LEFT = f"{session.OF_TAB}left"


def start(task: Task) -> None:
    """The task's result is a project's id."""
    task.shelf_in(session.workspace()).clear()
    jobs.start(task)
    st.session_state[_AWAITED] = task.shelf, task.key


def watch(job: Job) -> None:
    """A tab that shows such a job's progress, as after a refresh, follows it too."""
    st.session_state[_AWAITED] = job.shelf, job.key
    jobs.progress_panel(job)


def follow() -> None:
    """Only pages that act through callbacks call this, so that no click lands in the wrong project."""
    if awaited := st.session_state.get(_AWAITED):
        shelf, key = awaited
        if project_id := session.workspace().cached(shelf).get(key):
            del st.session_state[_AWAITED]
            go_to(project_id)
            st.rerun()


def go_to(project_id: str) -> None:
    before, project = session.workspace(), session.projects().open(project_id)
    if project.id != before.id and not project.deleted:
        if before.corpus is not None:
            st.session_state[_LEFT] = before.name
        session.switch_to(project)


def announce() -> None:
    # In a container of its own, so that what follows keeps its place when the notice goes.
    with st.container():
        if left := st.session_state.pop(_LEFT, None):
            messages.notices([f"You are now in a new project. “{left}” is kept as it was, on the Projects page."])
