"""Advice that is made again in the background, while the last of it stays in use."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from textlab.core import Corpus, Recipe
from textlab.jobs.board import Job, State
from textlab.jobs.task import Task
from textlab.review.features import feature_recipe
from textlab.ui import jobs, session

_QUICK_SECONDS = 0.6
_POLL_SECONDS = 0.7


def recipe_for(corpus: Corpus) -> Recipe:
    return feature_recipe(corpus, session.preparation(), session.seed())


def latest(task: Task, is_stale: Callable[[Any], bool]) -> tuple[Any, Job | None]:
    """The last result, if any; and the job for a newer one, if it is under way or has failed."""
    workspace, board = session.workspace(), session.board()
    job = board.find(workspace, task)
    idle = job is None or job.state is State.DONE
    result = task.shelf_in(workspace).get(task.key)
    if not idle:
        return result, job
    if result is not None and not is_stale(result):
        return result, None
    job = board.submit(workspace, task)
    if result is None and job.ended.wait(_QUICK_SECONDS) and job.state is State.DONE:
        return task.shelf_in(workspace).get(task.key), None
    return result, job


def follow(task: Task, job: Job | None, in_full: bool = False) -> None:
    """Draws the page again when the job ends, or says why it gave nothing. `in_full` shows its progress."""

    @st.fragment(run_every=_POLL_SECONDS)
    def watch() -> None:
        if job and not job.active:
            st.rerun()

    if job is None:
        return
    if job.state in (State.FAILED, State.CANCELLED):
        jobs.ending(job)
        st.button("Try again", f"start-{task.shelf}", on_click=jobs.start, args=(task,))
    elif in_full:
        jobs.progress_panel(job)
    else:
        watch()
