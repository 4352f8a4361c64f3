"""Labelling the remaining rows with a model."""

import streamlit as st

from textlab.core import Corpus, Origin, Recipe
from textlab.core.literal import counted
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.uncertainty import intervals
from textlab.evaluate.wording import written_interval
from textlab.jobs.review import finishing_task
from textlab.jobs.runs import runs_of
from textlab.review.edits import Action
from textlab.ui import jobs, layout, messages, session
from textlab.ui.review import acting
from textlab.ui.review.model_choice import model_choice
from textlab.ui.review.shares import shares
from textlab.workspace.loaded import Loaded


def rest_view(loaded: Loaded) -> None:
    corpus, reviewed = loaded.now()
    if (corpus.labels.checked.sizes() > 0).sum() < 2:
        messages.notices(["A model needs labels of two classes to learn from. Start under “Unlabelled”."])
        return
    left, predicted = int((reviewed.open & corpus.has_text).sum()), corpus.labels.came_from(Origin.PREDICTED).any()
    settings, result = layout.settings_and_result()
    with settings:
        recipe = model_choice(corpus)
        task = finishing_task(loaded, recipe)
        job = session.board().find(session.workspace(), task)
        if left:
            messages.caption(
                f"Labels the {counted(left, 'row')} that nobody has labelled, and marks them as predicted. "
                f"Takes {jobs.duration(recipe.estimated_seconds(corpus))}."
            )
        else:
            messages.caption("Every row with text has a label.")
        busy = bool(job and job.active)
        st.button(
            "Label them again" if predicted else "Label the rest",
            "review-finish",
            type="secondary" if predicted else "primary",
            disabled=busy or not left,
            on_click=jobs.start,
            args=(task,),
        )
        key, run = _test_of(corpus, recipe)
        messages.caption(_trust(corpus, run))
    with result:
        if job and busy:
            jobs.progress_panel(job)
        elif job:
            jobs.ending(job)
        if predicted and not busy:
            _outcome(loaded, corpus)
        shares(corpus, key)


def _test_of(corpus: Corpus, recipe: Recipe) -> tuple[str, Evaluation] | tuple[None, None]:
    """The recipe's newest run, a current one if there is any."""
    own = [pair for pair in runs_of(session.workspace(), corpus).items() if pair[1].recipe.digest == recipe.digest]
    return min(reversed(own), key=lambda pair: bool(pair[1].outdated_for(corpus))) if own else (None, None)


def _trust(corpus: Corpus, run: Evaluation | None) -> str:
    if run is None:
        return "To learn how often it is right, test it on Train or on a blind sample."
    interval, why = written_interval("accuracy", intervals(run)["accuracy"]), run.outdated_for(corpus)
    score = f"{run.accuracy:.1%}" + f" ({interval})" * bool(interval)
    return f"Its accuracy, by {run.split.describe()}: {score}." + f" That result was {why}." * bool(why)


def _outcome(loaded: Loaded, corpus: Corpus) -> None:
    edits = [edit for edit in loaded.log.in_force() if edit.action in (Action.LABEL, Action.FIX)]
    if not (made := [edit for edit in edits if edit.origin == Origin.PREDICTED]):
        return
    acting.undo_line(loaded, made[-1], "page")
    if made[-1] is not edits[-1]:
        messages.warning("These predictions were made before an edit. Label them again to learn from it.")
    if unknown := int((~corpus.labels.labelled & corpus.has_text).sum()):
        messages.notices([f"Rows left for you to label, as the model can read nothing in them: {unknown:,}."])
