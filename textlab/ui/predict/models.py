"""Choosing the model in use: a run refitted on every labelled row, an untested model, or a model file.

If the chosen model does not exist yet, or the labels have changed, it is trained here.
"""

import io
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab import catalog
from textlab.classroom.quotas import most_unpacked
from textlab.core import Corpus, Labels, Message, Recipe, Stage
from textlab.core.digest import digest
from textlab.core.escaping import numbered_repeats
from textlab.core.messages import joined, tr
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.leaderboard import run_names
from textlab.evaluate.metrics import TITLES, format_score, headline_score, scores
from textlab.evaluate.splits import Split
from textlab.figures.classes import label_colours
from textlab.jobs.labelling import LABELLING_MODEL, MODEL_FILES_SHELF
from textlab.jobs.offered_models import NEW_MODEL, OfferedModels, answers_in_present_classes, can_train, training_task
from textlab.jobs.runs import REFITTED_SHELF, UNTESTED_SHELF, has_current_labels, refit_task
from textlab.jobs.task import Supply, Task
from textlab.predict.final_model import SavedModel
from textlab.predict.held_out import why_untestable
from textlab.storage.model_files import read_model_file
from textlab.ui.components import controls, forms, jobs, layout, messages, navigation, session
from textlab.ui.components.blind_sample import blind_sample_button, too_few_testable_labels
from textlab.ui.components.runs import MODEL_KEY, TRAIN_NOW_KEY, offered_models
from textlab.ui.components.splits import default_split
from textlab.workspace.workspace import Workspace

_FILES_KEY = "predict.files"
_UPLOADER = "model-file"

_TRAIN_AGAIN = Message("Train it again")
_FOR_SCORES = Message("To get scores, label a blind sample")


@dataclass(frozen=True)
class ModelInUse:
    key: str
    """What caches know it by. It names the model's file, since an imported project can hold any model under any key."""
    saved: SavedModel

    @classmethod
    def stored(cls, shelf: str, key: str) -> "ModelInUse | None":
        store = session.workspace().saved(shelf)
        return None if (saved := store.get(key)) is None else cls(digest(store.version(key)), saved)

    @property
    def supply(self) -> Supply:
        return Supply(f"model-{self.key}", lambda: self.saved)


def model_choice(main: DeltaGenerator) -> ModelInUse | None:
    """Draws the menu of models here, and in `main` whatever must happen before the chosen one can be used."""
    corpus, files = session.workspace().corpus, _file_names()
    asked = bool(st.session_state.pop(TRAIN_NOW_KEY, False))
    offered = offered_models(corpus) if corpus else None
    file_titles = {key: _file_title(key, name) for key, name in files.items()}
    if not (titles := numbered_repeats((_titles(offered) if offered else {}) | file_titles)):
        messages.caption(tr("There is no model yet. Train one on a corpus, or load one that you saved."))
        with main:
            layout.require_corpus()
            _ask_for_labels()
        return None
    help_text = tr("Your runs on this corpus come first, from the newest, each with its score. Loaded files follow.")
    default = offered.default() if offered else None
    default = LABELLING_MODEL if default == NEW_MODEL and LABELLING_MODEL in files else default
    key = controls.choice(tr("Model"), MODEL_KEY, titles, default, help=help_text)
    if offered is None or key in files:
        st.button(tr("Remove this file"), icon=":material/delete:", type="tertiary", on_click=_remove_file, args=(key,))
        return ModelInUse.stored(MODEL_FILES_SHELF, key)
    if key == NEW_MODEL:
        return _new_model(offered.corpus, main, asked)
    if key in offered.untested:
        label = tr("Remove this model")
        st.button(label, icon=":material/delete:", type="tertiary", on_click=_remove_untested, args=(key,))
    with main:
        if key in offered.untested:
            return _untested_model(offered.corpus, key)
        if offered.has_other_preparation(offered.runs[key]):
            messages.warning(tr("This model was made with other preprocessing than is set now. It still uses its own."))
        return _model_of_run(offered.corpus, key, offered.runs[key])


def model_uploader() -> None:
    help_text, most = tr("A `.textlab` file from “Save the model” or `textlab train`."), session.upload_megabytes()
    # Folded away, so that nobody takes it for the place to drop the file to label.
    with st.expander(tr("Load a saved model"), expanded=session.workspace().corpus is None and not _file_names()):
        upload = st.file_uploader(
            tr("Model file"), key=_UPLOADER, on_change=_load_file, help=help_text, max_upload_size=most
        )
    for job in session.board().jobs_of(session.workspace(), MODEL_FILES_SHELF):
        if job.active:
            jobs.progress_panel(job)
        elif upload is not None:
            jobs.ending(job)


def colours_for(labels: Labels) -> dict[str, str]:
    """Returns each class's colour: that on the other pages, if the corpus has all these classes."""
    corpus = session.workspace().corpus
    return label_colours(corpus.labels if corpus and set(labels.classes) <= set(corpus.labels.classes) else labels)


def _titles(offered: OfferedModels) -> dict[str, str]:
    corpus, runs = offered.corpus, offered.runs
    current = {key: run for key, run in runs.items() if offered.is_current(run)}
    names = run_names(current) | run_names({key: run for key, run in runs.items() if key not in current})
    several_splits = len({run.split for run in runs.values()}) > 1
    facts: dict[str, list[object]] = {
        key: [
            _headline(run),
            names[key],
            run.outdated_for(corpus),
            run.split_title if several_splits else None,
            tr("Other preprocessing") if offered.has_other_preparation(run) else None,
        ]
        for key, run in runs.items()
    }
    for key, saved in reversed(offered.untested.items()):
        outdated = None if has_current_labels(key, corpus) else tr("Made with earlier labels")
        facts[key] = [tr("Untested"), saved.model.recipe.steps[-1].describe(), outdated]
    if not current and can_train(corpus):
        facts[NEW_MODEL] = [tr("A new model")]
    return {key: str(joined(" · ", filter(None, parts))) for key, parts in facts.items()}


def _file_title(key: str, name: str) -> str:
    if key == LABELLING_MODEL:
        return tr("From the Label page")
    return tr("File: {name}", name=name) if name else tr("A model file")


def _headline(run: Evaluation) -> str:
    found = scores(run)
    if (first := headline_score(found)) == "accuracy":
        return f"{found['accuracy']:.1%}"
    return tr("{score} {value}", score=TITLES[first], value=format_score(first, found[first]))


def _ask_for_labels() -> None:
    with st.container(border=True, key="empty-state"):
        st.subheader(tr("A model needs labels to learn from"), anchor=False)
        st.write(tr("Type your categories on the Label page, or load a model file."))
        with st.container(horizontal=True):
            navigation.link("label", tr("Label the texts"))
            navigation.link("clusters", tr("Find clusters to use as labels"))


def _new_model(corpus: Corpus, main: DeltaGenerator, asked: bool) -> ModelInUse | None:
    """Offers to train a model with the Train page's settings, or starts at once if the user `asked` for it there.

    It is tested first, if the labels allow a fair test.
    """
    messages.caption(tr("These settings are shared with the Train page."))
    method = forms.method_picker(tr("Method"), "train.model", catalog.of_stage(Stage.CLASSIFY))
    recipe = forms.recipe_form(method.step(), "train", session.preparation())
    with main:
        if unsuitable := recipe.unsuitable_for(corpus):
            messages.problem(unsuitable)
            return None
        task, untestable = training_task(corpus, recipe, default_split(corpus)), why_untestable(corpus)
        if untestable and ModelInUse.stored(UNTESTED_SHELF, task.key):
            return _untested_model(corpus, task.key)
        with st.container(border=True, key="empty-state"):
            st.subheader(tr("Train a model to label with"), anchor=False)
            needs_sample = too_few_testable_labels(corpus)
            if untestable:
                show = messages.caption if needs_sample else messages.warning
                show(tr("You can use the model, but it will have no scores. {reason}", reason=untestable))
            else:
                st.write(
                    tr("It is tested first. The test shows which answers to trust, and corrects the class shares.")
                )
            button = tr("Train without a test") if untestable else tr("Train")
            if jobs.obtain(task, button=None if asked else button):
                st.rerun()
            seconds = recipe.estimated_seconds(corpus, 1 if untestable else default_split(corpus).fits + 1)
            messages.caption(tr("This takes {duration}.", duration=jobs.duration(seconds)))
            if needs_sample:
                blind_sample_button(str(_FOR_SCORES))
    return None


def _model_of_run(corpus: Corpus, key: str, run: Evaluation) -> ModelInUse | None:
    if not run.outdated_for(corpus):
        seconds = 1.25 * run.train_seconds / run.fold_count
        button = tr("Prepare this model") if seconds > jobs.UNASKED_SECONDS else None
        if jobs.obtain(refit_task(corpus, key, run), button=button) is None:
            messages.caption(
                tr(
                    "Before it labels new texts, the model learns again from every labelled row, including the test "
                    "rows. This takes {duration}.",
                    duration=jobs.duration(seconds),
                )
            )
        return ModelInUse.stored(REFITTED_SHELF, key)
    if (in_use := ModelInUse.stored(REFITTED_SHELF, key)) and answers_in_present_classes(in_use.saved, corpus, run):
        _offer_update(corpus, run.recipe, run)
        return in_use
    _train_again(corpus, run.recipe, run.split, run.train_seconds)
    return None


def _untested_model(corpus: Corpus, key: str) -> ModelInUse | None:
    in_use = ModelInUse.stored(UNTESTED_SHELF, key)
    if in_use and not has_current_labels(key, corpus):
        recipe = in_use.saved.model.recipe
        if not answers_in_present_classes(in_use.saved, corpus):
            _train_again(corpus, recipe, None, recipe.estimated_seconds(corpus))
            return None
        _offer_update(corpus, recipe, None)
    elif too_few_testable_labels(corpus):
        blind_sample_button(str(_FOR_SCORES))
    return in_use


def _train_again(corpus: Corpus, recipe: Recipe, split: Split | None, seconds: float) -> None:
    messages.caption(tr("The labels have changed, so this model is trained again on the labels as they are now."))
    task = training_task(corpus, recipe, default_split(corpus), split)
    if jobs.obtain(task, button=str(_TRAIN_AGAIN) if seconds > jobs.UNASKED_SECONDS else None):
        session.workspace().settings.set(MODEL_KEY, task.key)
        st.rerun()


def _offer_update(corpus: Corpus, recipe: Recipe, run: Evaluation | None) -> None:
    if run is None:
        cause = tr("This model was made with earlier labels.")
    elif run.text_digest != corpus.text_digest:
        cause = tr("This model was made before rows were added.")
    elif run.label_column == corpus.label_column:
        cause = tr("This model was made before an edit.")
    else:
        cause = tr("This model was made with other labels.")
    messages.warning(tr("{cause} It still works, but it learned from the labels as they were then.", cause=cause))
    if can_train(corpus):
        task = training_task(corpus, recipe, default_split(corpus), run.split if run else None)
        jobs.obtain(task, button=str(_TRAIN_AGAIN))


def _remove_untested(key: str) -> None:
    session.workspace().saved(UNTESTED_SHELF).remove(key)


def _file_names() -> dict[str, str]:
    """Returns the name of each loaded model file by its key. A name that is not known is empty."""
    workspace = session.workspace()
    names = workspace.settings.get(_FILES_KEY, {})
    return {key: str(names.get(key, "")) for key in workspace.saved(MODEL_FILES_SHELF).keys()}  # noqa: SIM118


def _load_file() -> None:
    """Opens the file in a job, so that one that is damaged or too large can stop only a worker."""
    for job in session.board().jobs_of(session.workspace(), MODEL_FILES_SHELF):
        session.board().dismiss(job)
    if (upload := st.session_state[_UPLOADER]) is None:
        return
    content, name = upload.getvalue(), upload.name
    key, arguments = digest(content), (io.BytesIO(content), name, most_unpacked(session.projects().folder))

    def choose(workspace: Workspace, saved: SavedModel) -> SavedModel:
        workspace.settings.update({_FILES_KEY: workspace.settings.get(_FILES_KEY, {}) | {key: name}, MODEL_KEY: key})
        return saved

    title = Message("Opening a model")
    jobs.start(Task(title, MODEL_FILES_SHELF, key, read_model_file, arguments, saved=True, before_keeping=choose))


def _remove_file(key: str) -> None:
    session.workspace().saved(MODEL_FILES_SHELF).remove(key)
    session.workspace().settings.set(_FILES_KEY, _file_names())
