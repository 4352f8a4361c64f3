"""Labelling the remaining rows with a model."""

import streamlit as st

from textlab.core import Corpus, Origin, Recipe
from textlab.core.literal import counted
from textlab.evaluate.uncertainty import intervals
from textlab.evaluate.wording import written_interval
from textlab.jobs.review import finishing_task
from textlab.review.edits import Action
from textlab.ui import jobs, layout, messages, session
from textlab.ui.review import acting
from textlab.ui.review.blind_view import latest_blind_run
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
        messages.caption(_trust(corpus, recipe))
    with result:
        if job and busy:
            jobs.progress_panel(job)
        elif job:
            jobs.ending(job)
        if predicted and not busy:
            _outcome(loaded, corpus)
        shares(corpus)


def _trust(corpus: Corpus, recipe: Recipe) -> str:
    if (found := latest_blind_run(corpus, recipe)) is None:
        return "To learn how often it is right, label a blind sample."
    run = found[1]
    interval, why = written_interval("accuracy", intervals(run)["accuracy"]), run.outdated_for(corpus)
    score = f"{run.accuracy:.1%}" + f" ({interval})" * bool(interval)
    return f"Its accuracy on the blind sample: {score}." + f" That result was {why}." * bool(why)


def _outcome(loaded: Loaded, corpus: Corpus) -> None:
    edits = [edit for edit in loaded.log.in_force() if edit.action in (Action.LABEL, Action.FIX)]
    if not (made := [edit for edit in edits if edit.origin == Origin.PREDICTED]):
        return
    acting.undo_line(loaded, made[-1], "page")
    if made[-1] is not edits[-1]:
        messages.warning("These predictions were made before an edit. Label them again to learn from it.")
    if unknown := int((~corpus.labels.labelled & corpus.has_text).sum()):
        messages.notices([f"Rows left for you to label, as they have no word that the model knows: {unknown:,}."])
