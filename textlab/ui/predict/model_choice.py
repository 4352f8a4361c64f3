"""Choosing the model in use: a run refitted on every labelled row, or a model file."""

import io
from dataclasses import dataclass

import streamlit as st

from textlab.core import Corpus, InputError
from textlab.core.digest import digest
from textlab.core.literal import numbered_repeats
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.leaderboard import has_other_preparation, run_names
from textlab.jobs.runs import REFITTED_SHELF, current_runs, refit
from textlab.jobs.task import Supply, Task
from textlab.ui import controls, jobs, messages, navigation, session
from textlab.workspace.model_file import SavedModel, read_model_file

_FILES_KEY = "predict.files"
_ASKED_KEY = "predict-asked-for"
_FILES_SHELF = "model-files"
_CHOICE_KEY = "predict.model"
_PROBLEM_KEY = "model-file-problem"
_REFIT_UNASKED_SECONDS = 20


@dataclass(frozen=True)
class ModelInUse:
    key: str
    saved: SavedModel

    @property
    def supply(self) -> Supply:
        return Supply(f"model-{self.key}", lambda: self.saved.model)


def use_run(key: str) -> None:
    """The page will next open on this run."""
    st.session_state[_ASKED_KEY] = key


def model_choice() -> ModelInUse | None:
    workspace = session.workspace()
    corpus = workspace.corpus
    runs = dict(reversed(current_runs(workspace, corpus).items())) if corpus else {}
    files = workspace.settings.get(_FILES_KEY, {})
    titles = numbered_repeats(_run_titles(runs) | {key: f"File: {name}" for key, name in files.items()})
    chosen = None
    if titles:
        help_text = "Your runs on this corpus with their held-out accuracy, newest first, then loaded files."
        key = controls.choice(
            "Model", _CHOICE_KEY, list(titles), _default(runs), format_func=titles.get, help=help_text
        )
        if corpus and key in runs:
            if _outdated(runs[key]):
                messages.warning("This model was made with other preprocessing than is set now, and keeps its own.")
            saved = _refitted(corpus, key, runs[key])
        else:
            saved = workspace.saved(_FILES_SHELF).get(key)
        if saved:
            chosen = ModelInUse(key, saved)
            _card(saved, runs.get(key))
        if key in files:
            st.button("Remove this file", icon=":material/delete:", on_click=_remove_file, args=(key,))
    else:
        st.write("No model yet. Train one, or load one that you saved.")
        navigation.link("train", "Train a model")
    st.file_uploader("Load a model file", key="model-file", on_change=_load_file, help="A .textlab file saved here.")
    if problem := st.session_state.pop(_PROBLEM_KEY, None):
        messages.problem(problem)
    return chosen


def _default(runs: dict[str, Evaluation]) -> str | None:
    """The best of the runs on the newest one's split. A new run ends an earlier choice."""
    if not runs:
        return None
    settings, (newest, latest) = session.workspace().settings, next(iter(runs.items()))
    if settings.get("predict.newest") != newest:
        settings.forget(_CHOICE_KEY)
        settings.set("predict.newest", newest)
    if asked := st.session_state.pop(_ASKED_KEY, None):
        settings.set(_CHOICE_KEY, asked)
    rivals = [key for key, run in runs.items() if run.folds_digest == latest.folds_digest]
    return max(rivals, key=lambda key: (not _outdated(runs[key]), runs[key].accuracy))


def _outdated(run: Evaluation) -> bool:
    return has_other_preparation(run.recipe, session.preparation())


def _run_titles(runs: dict[str, Evaluation]) -> dict[str, str]:
    names, several_splits = run_names(runs), len({run.split for run in runs.values()}) > 1
    return {
        key: f"{run.accuracy:.1%} · {names[key]}"
        + f" · {run.split.describe()}" * several_splits
        + " · other preprocessing" * _outdated(run)
        for key, run in runs.items()
    }


def _refitted(corpus: Corpus, key: str, run: Evaluation) -> SavedModel | None:
    task = Task("Refitting on every labelled row", REFITTED_SHELF, key, refit, (corpus, run), saved=True)
    one_fit = run.train_seconds / run.fold_count
    if one_fit < _REFIT_UNASKED_SECONDS:
        return jobs.obtain(task)
    if (saved := jobs.obtain(task, button="Prepare this model")) is None:
        messages.caption(f"It is refitted on every labelled row, which takes {jobs.duration(1.25 * one_fit)}.")
    return saved


def _card(saved: SavedModel, run: Evaluation | None) -> None:
    method = saved.model.recipe.method
    by = f", by {run.split.describe()}" if run else ""
    held_out = f" Held-out accuracy {saved.scores['accuracy']:.1%}{by}." if "accuracy" in saved.scores else ""
    learned = f"{saved.training_rows:,} rows of {saved.corpus_name}"
    messages.caption(f"{method.title}, trained on {learned}, with {len(saved.model.classes)} classes.{held_out}")
    messages.notices(saved.notices)
    name = f"{method.id}.textlab"
    st.download_button("Save the model", saved.to_bytes, name, icon=":material/download:", on_click="ignore")


def _load_file() -> None:
    if (upload := st.session_state["model-file"]) is None:
        return
    workspace, content = session.workspace(), upload.getvalue()
    key = digest(content)
    try:
        workspace.saved(_FILES_SHELF).put(key, read_model_file(io.BytesIO(content), upload.name))
    except InputError as error:
        st.session_state[_PROBLEM_KEY] = str(error)
        return
    workspace.settings.set(_FILES_KEY, workspace.settings.get(_FILES_KEY, {}) | {key: upload.name})
    workspace.settings.set(_CHOICE_KEY, key)


def _remove_file(key: str) -> None:
    workspace = session.workspace()
    files = workspace.settings.get(_FILES_KEY, {})
    workspace.settings.set(_FILES_KEY, {other: name for other, name in files.items() if other != key})
    workspace.saved(_FILES_SHELF).remove(key)
