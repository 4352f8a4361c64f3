"""Choosing the model in use: a run refitted on every labelled row, or a model file."""

import io
from collections import Counter
from dataclasses import dataclass

import streamlit as st

from textlab.core import Corpus, InputError
from textlab.core.digest import digest
from textlab.evaluate.evaluation import Evaluation
from textlab.jobs.runs import refit, runs_of
from textlab.jobs.task import Supply, Task
from textlab.ui import controls, jobs, messages, navigation, session
from textlab.workspace.model_file import SavedModel, read_model_file

_REFITTED_SHELF = "refitted-models"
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


def model_choice() -> ModelInUse | None:
    workspace = session.workspace()
    corpus = workspace.corpus
    runs = _current_runs(corpus) if corpus else {}
    files = workspace.settings.get("predict.files", {})
    titles = {key: f"{run.recipe.method.title} · {run.accuracy:.1%}" for key, run in runs.items()}
    titles = _numbered(titles | {key: f"File: {name}" for key, name in files.items()})
    chosen = None
    if titles:
        help_text = "Your runs on this corpus with their held-out accuracy, newest first, then loaded files."
        key = controls.choice("Model", _CHOICE_KEY, list(titles), format_func=titles.get, help=help_text)
        saved = _refitted(corpus, key, runs[key]) if corpus and key in runs else workspace.saved(_FILES_SHELF).get(key)
        if saved:
            chosen = ModelInUse(key, saved)
            _card(saved)
    else:
        st.write("No model yet. Train one, or load one that you saved.")
        navigation.link("train", "Train a model")
    st.file_uploader("Load a model file", key="model-file", on_change=_load_file, help="A .textlab file saved here.")
    if problem := st.session_state.pop(_PROBLEM_KEY, None):
        messages.problem(problem)
    return chosen


def _current_runs(corpus: Corpus) -> dict[str, Evaluation]:
    runs = reversed(runs_of(session.workspace(), corpus).items())
    return {key: run for key, run in runs if run.label_digest == corpus.labels.digest}


def _numbered(titles: dict[str, str]) -> dict[str, str]:
    """A selectbox tells its choices apart by their text."""
    seen: Counter[str] = Counter()
    numbered = {}
    for key, title in titles.items():
        seen[title] += 1
        numbered[key] = title if seen[title] == 1 else f"{title} ({seen[title]})"
    return numbered


def _refitted(corpus: Corpus, key: str, run: Evaluation) -> SavedModel | None:
    task = Task("Refitting on every labelled row", _REFITTED_SHELF, key, refit, (corpus, run), saved=True)
    one_fit = run.train_seconds / run.fold_count
    if one_fit < _REFIT_UNASKED_SECONDS:
        return jobs.obtain(task)
    if (saved := jobs.obtain(task, button="Prepare this model")) is None:
        messages.caption(f"It is refitted on every labelled row, which takes {jobs.duration(1.25 * one_fit)}.")
    return saved


def _card(saved: SavedModel) -> None:
    method = saved.model.recipe.method
    held_out = f" Held-out accuracy {saved.scores['accuracy']:.1%}." if "accuracy" in saved.scores else ""
    learned = f"{saved.training_rows:,} rows of {saved.corpus_name}"
    messages.caption(f"{method.title}, trained on {learned}, with {len(saved.model.classes)} classes.{held_out}")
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
    workspace.settings.set("predict.files", workspace.settings.get("predict.files", {}) | {key: upload.name})
    workspace.settings.set(_CHOICE_KEY, key)
