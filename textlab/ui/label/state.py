"""What the views of the Label page share: the model in use, and results that are made again in the background.

After an edit a new result is asked for at once, while the last one stays in use.
"""

from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import Any

import streamlit as st

from textlab.classify.few_labels.categories import NONE_OF_THESE
from textlab.core import Labels, Recipe
from textlab.core.messages import tr
from textlab.figures.classes import label_colour
from textlab.jobs.labelling import suggestions_task
from textlab.jobs.runner import Job, State
from textlab.jobs.task import Task
from textlab.review.edits import class_title
from textlab.review.suggestions import Suggestions, in_order_of, inputs_digest, labelling_recipe
from textlab.ui.components import encoders, jobs, session
from textlab.ui.components.blind_sample import FINISH_VIEW, open_view
from textlab.workspace.labels import LoadedCorpus

CATEGORIES_VIEW, FIRST_LABELS_VIEW = "categories", "first-labels"
FINISH_NOW = "label-finish-now"

_QUICK_SECONDS = 0.6
_POLL_SECONDS = 0.4
_SLOW_SECONDS = 4
"""A job in the background shows its progress once it has taken this long."""


@dataclass(frozen=True)
class Latest:
    """The last result of a task, if there is one, and the job for a newer one, if it is under way or has failed."""

    task: Task
    result: Any
    job: Job | None

    @classmethod
    def of(cls, task: Task, inputs: str, is_stale: Callable[[Any], bool], patience: float = 0) -> "Latest":
        """`inputs` is a digest. A job that failed is tried again once that changes.

        `patience` is how many seconds the page waits for a new result before it is drawn with the last one.
        """
        workspace, board, asked = session.workspace(), session.board(), f"label-asked-{task.shelf}"
        job = board.find(workspace, task)
        under_way = bool(job and job.active)  # Asked before the shelf: if it ends in between, `follow` notices.
        result = task.shelf_in(workspace).get(task.key)
        if not under_way:
            if result is not None and not is_stale(result):
                return cls(task, result, None)
            if job is None or job.state is State.DONE or st.session_state.get(asked) != inputs:
                job, st.session_state[asked] = board.submit(workspace, task), inputs
                if job.ended.wait(max(patience, _QUICK_SECONDS * (result is None))) and job.state is State.DONE:
                    return cls(task, task.shelf_in(workspace).get(task.key), None)
        return cls(task, result, job)

    @property
    def failed(self) -> bool:
        return self.job is not None and self.job.state in (State.FAILED, State.CANCELLED)

    @property
    def working(self) -> bool:
        return self.job is not None and not self.failed

    def follow(self, in_full: bool = False) -> None:
        """Draws the page again when the job ends, or says why it gave nothing. `in_full` shows its progress at once."""
        if (job := self.job) is None:
            return

        def is_slow() -> bool:
            return job.state is State.RUNNING and monotonic() - job.started > _SLOW_SECONDS

        @st.fragment(run_every=_POLL_SECONDS if not session.is_participant() else jobs.poll_seconds())
        def watch() -> None:
            if not job.active or is_slow():
                st.rerun()

        if self.failed:
            jobs.ending(job)
            st.button(tr("Try again"), f"start-{self.task.shelf}", on_click=jobs.start, args=(self.task,))
        elif in_full or is_slow():
            jobs.progress_panel(job)
        else:
            watch()


def can_suggest(loaded: LoadedCorpus) -> bool:
    """Returns whether a model has anything to learn from: a category that was typed, or labels of two classes."""
    reviewed = loaded.now()[1]
    learnable = reviewed.labels.checked.only(~reviewed.in_sample)
    return bool(reviewed.described) or (learnable.sizes() > 0).sum() > 1


def recipe_in_use(loaded: LoadedCorpus) -> Recipe:
    corpus, reviewed = loaded.now()
    return labelling_recipe(
        in_order_of(corpus.labels, reviewed.described),
        encoders.switched_on(corpus.language),
        corpus.labels.several,
        NONE_OF_THESE in corpus.labels.classes,
        session.preparation(),
        session.seed(),
    )


def latest_suggestions(loaded: LoadedCorpus, patience: float = 0) -> tuple[Suggestions | None, Latest]:
    recipe, reviewed = recipe_in_use(loaded), loaded.now()[1]
    inputs = inputs_digest(reviewed.labels, reviewed.in_sample, recipe)
    latest = Latest.of(suggestions_task(loaded, recipe), inputs, lambda made: made.made_from != inputs, patience)
    usable = latest.result is not None and latest.result.prediction.several == reviewed.labels.several
    return latest.result if usable and not latest.failed else None, latest


def colour_of(labels: Labels, name: str) -> str:
    return label_colour(labels, labels.classes.index(name) if name in labels.classes else -1)


def title_of(labels: Labels, name: str) -> str:
    return tr("No label applies") if name == NONE_OF_THESE and labels.several else class_title(name)


def step_button(loaded: LoadedCorpus, view: str, label: str, primary: bool = False) -> None:
    """Draws a button that leads to another view. The one that leads to Finish also has the rest labelled."""

    def go() -> None:
        open_view(loaded, view)
        st.session_state[FINISH_NOW] = view == FINISH_VIEW

    st.button(
        label,
        f"label-go-to-{view}",
        type="primary" if primary else "secondary",
        icon=":material/arrow_forward:",
        icon_position="right",
        on_click=go,
    )
