"""The last step: labels for the remaining rows, the labelled file, the shares of the classes, and the model."""

import numpy as np
import streamlit as st

from textlab.core import Corpus, Message, Origin
from textlab.core.escaping import numbered_repeats
from textlab.core.messages import tr, tr_plural
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.leaderboard import run_names
from textlab.evaluate.metrics import TITLES, format_interval, format_score
from textlab.evaluate.splits import FEWEST_TEST_ROWS
from textlab.evaluate.uncertainty import intervals
from textlab.jobs.labelling import LABELLING_MODEL, MODEL_FILES_SHELF, MODEL_SOURCE, finishing_task
from textlab.jobs.offered_models import can_train
from textlab.jobs.runs import runs_of
from textlab.predict.final_model import SavedModel
from textlab.review.edits import Edit
from textlab.review.finishing import predictions_digest
from textlab.review.stopping import Accuracy
from textlab.review.suggestions import random_rows
from textlab.storage.model_files import model_bytes
from textlab.ui.components import controls, jobs, label_these, layout, messages, navigation, session
from textlab.ui.components.blind_sample import QUEUE_VIEW, open_view
from textlab.ui.components.changes import label_changes_view, ways_to_group
from textlab.ui.components.downloads import rows_download
from textlab.ui.components.runs import run_in_use, use_run
from textlab.ui.label.classes import class_shares_panel
from textlab.ui.label.improve import ask_again_offer
from textlab.ui.label.state import CATEGORIES_VIEW, FINISH_NOW, can_suggest, recipe_in_use, step_button
from textlab.workspace.imports import original_of
from textlab.workspace.label_tables import labelled_table
from textlab.workspace.labels import LoadedCorpus

_OWN_MODEL = "categories"


def finish_view(loaded: LoadedCorpus) -> None:
    corpus, reviewed = loaded.now()
    left = int((reviewed.open & corpus.has_text).sum())
    if left and not (can_suggest(loaded) or can_train(corpus)):
        messages.notices([tr("A model needs categories, or labels of two classes, to learn from.")])
        step_button(loaded, CATEGORIES_VIEW, tr("Type your categories"), primary=True)
        return
    settings, result = layout.settings_and_result()
    with settings:
        file_place, model_place = st.container(), st.container()
        run_key, run = _model_choice(loaded)
    recipe = run.recipe if run else recipe_in_use(loaded)
    task, workspace = finishing_task(loaded, recipe), session.workspace()
    wanted = predictions_digest(corpus.labels, recipe)
    job = session.board().find(workspace, task)
    busy = bool(job and job.active)  # Asked before the results: if it ends in between, its panel draws the page again.
    made = next((edit for edit in reversed(loaded.log.in_force()) if edit.origin == Origin.PREDICTED), None)
    saved = workspace.saved(MODEL_FILES_SHELF).get(LABELLING_MODEL)
    has_model = isinstance(saved, SavedModel) and workspace.settings.get(MODEL_SOURCE) == [task.key, wanted]
    done = not left or (made is not None and made.made_from == wanted)
    if st.session_state.pop(FINISH_NOW, False) and not done and run is None:
        job, busy = session.board().submit(workspace, task), True
    with file_place:
        messages.heading(tr("The labelled file"))
        messages.caption(_about_file(corpus, left, done))
        if not done:
            label = tr("Label them again") if made else tr("Label the rest")
            st.button(label, "label-finish", type="primary", disabled=busy, on_click=jobs.start, args=(task,))
        if not busy:
            labelled_file_download(loaded, primary=done)
    with model_place:
        if has_model or done:
            messages.heading(tr("The model"))
        if has_model:
            _accuracy(corpus, saved, run)
            _model_buttons(saved)
        elif done and (can_suggest(loaded) or can_train(corpus)):
            st.button(tr("Train it"), "label-train", disabled=busy, on_click=jobs.start, args=(task,))
    with result:
        if job:
            (jobs.progress_panel if busy else jobs.ending)(job)
        if not ask_again_offer(loaded) and made and left and not busy:
            _outcome(loaded, corpus, made, done)
        views = {"shares": tr("Shares"), "changes": tr("Changes")}
        if corpus.labels.labelled.any() and ways_to_group(corpus) and controls.view("label.result", views) == "changes":
            label_changes_view(loaded, "label")
        else:
            class_shares_panel(loaded, run_key)


def labelled_file_download(loaded: LoadedCorpus, primary: bool = False) -> None:
    unfinished = not primary and (loaded.unedited.has_text & ~loaded.now()[0].labels.labelled).any()
    label = tr("Download the labels so far") if unfinished else tr("Download the labelled file")
    with st.container(key="label-main-download" if primary else "label-download", width="content"):
        original = original_of(session.workspace())
        rows_download(lambda: labelled_table(loaded), loaded.uploaded, original, "labelled", label)


def _model_choice(loaded: LoadedCorpus) -> tuple[str | None, Evaluation | None]:
    """Draws the menu of models, if the user has tried any on Train. Returns the chosen run, or None for this page's.

    Without typed categories it starts on the Predict page's model, so that the two pages give the same answers.
    """
    corpus, reviewed = loaded.now()
    runs = {run.recipe.digest: (key, run) for key, run in runs_of(session.workspace(), corpus).items()}
    if not runs:
        return None, None
    names = run_names({digest: run for digest, (_, run) in runs.items()})
    titles = numbered_repeats({_OWN_MODEL: tr("The model of this page")} | names)
    in_use = None if reviewed.described else run_in_use(corpus)
    help_text = tr(
        "You can also choose a model that you have tried on Train. It learns from the labels as they are now."
    )
    default = in_use.recipe.digest if in_use else _OWN_MODEL
    return runs.get(controls.choice(tr("Model"), "label.model", titles, default, help=help_text), (None, None))


def _about_file(corpus: Corpus, left: int, done: bool) -> str:
    if not done:
        return tr_plural(
            "The model labels the {count:,} row that no person has labelled, and marks it as predicted.",
            "The model labels the {count:,} rows that no person has labelled, and marks them as predicted.",
            left,
        )
    if corpus.labels.came_from(Origin.PREDICTED).any():
        return tr("It has all your rows and columns, with each label, where it came from, and the model's confidence.")
    return tr("It has all your rows and columns, with each label and where it came from.")


def _accuracy(corpus: Corpus, saved: SavedModel, run: Evaluation | None) -> None:
    if run:
        share, interval, rows, split = (
            run.accuracy,
            intervals(run)["exact_match" if run.truth.several else "accuracy"],
            len(run.positions),
            run.split_title,
        )
    elif (held_out := saved.held_out) is not None:
        found = Accuracy.of(held_out.right)
        share, interval, rows, split = found.share, (found.low, found.high), found.rows, held_out.split
    else:
        missing = FEWEST_TEST_ROWS - int(random_rows(corpus.labels).sum())
        messages.caption(
            tr_plural(
                "For an accuracy that you can report, label {count:,} more random row.",
                "For an accuracy that you can report, label {count:,} more random rows.",
                missing,
            )
            if missing > 0
            else saved.test_in_words()
        )
        return
    help_text = tr("The share of the test rows that it labelled exactly right. It had not learned from their labels.")
    st.metric(tr("Right in its test"), f"{share:.1%}", help=help_text)
    facts = [tr_plural("Test: {split}, {count:,} row.", "Test: {split}, {count:,} rows.", rows, split=split)]
    if written := format_interval("accuracy", interval):
        facts.append(tr("The 95% interval is {interval}.", interval=written))
    facts += [
        tr("{score}: {value}.", score=TITLES[name], value=format_score(name, saved.scores[name]))
        for name in ("micro_f1", "mae")
        if name in saved.model.target.scores and name in saved.scores
    ]
    if run and (outdated := run.why_outdated(corpus)):
        facts.append(str(outdated))
    messages.caption(" ".join(facts))


def _model_buttons(saved: SavedModel) -> None:
    st.download_button(
        tr("Save the model"), lambda: model_bytes(saved), "model.textlab", on_click="ignore", icon=":material/save:"
    )
    if st.button(tr("Label another file"), icon=":material/arrow_forward:", icon_position="right"):
        use_run(LABELLING_MODEL)
        session.workspace().settings.set("predict.view", "label-a-file")
        st.switch_page(navigation.page("predict"))


def _outcome(loaded: LoadedCorpus, corpus: Corpus, made: Edit, current: bool) -> None:
    unasked = ~corpus.labels.labelled & corpus.has_text & ~np.isin(corpus.rows, made.unread)
    if not current and corpus.batch_starts and unasked.any():
        messages.warning(tr("The rows that you added have no labels yet. Click “Label them again” to label them too."))
    elif not current:
        messages.warning(
            tr(
                "These predictions were made with other labels, categories or settings. Click “Label them again” to "
                "bring them up to date."
            )
        )
    label_these.undo_line(loaded, made, "page")
    if unknown := int((~corpus.labels.labelled & corpus.has_text & np.isin(corpus.rows, made.unread)).sum()):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            messages.notices(
                [
                    Message.plural(
                        "The model finds no usable text in {count:,} row, and does not guess.",
                        "The model finds no usable text in {count:,} rows, and does not guess.",
                        unknown,
                    )
                ]
            )
            st.button(tr("Label by hand"), on_click=open_view, args=(loaded, QUEUE_VIEW))
