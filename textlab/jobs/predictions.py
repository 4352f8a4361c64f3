"""The Predict page's work as tasks: making the model in use, reading a file, and labelling it."""

from typing import Any

from textlab.core import Corpus, Labels, Recipe
from textlab.core.digest import digest
from textlab.corpus.importing import Upload
from textlab.evaluate.evaluation import Evaluation
from textlab.jobs.runs import REFITTED_SHELF
from textlab.jobs.task import Supply, Task
from textlab.workspace.model_file import SavedModel, refit_run, train_final_model
from textlab.workspace.predictions import answer_corpus, attempt_reading
from textlab.workspace.workspace import Workspace

UNTESTED_SHELF = "untested-models"
READINGS_SHELF = "files-read"
FILE_ANSWERS_SHELF = "file-predictions"
CORPUS_ANSWERS_SHELF = "corpus-predictions"


def refit_task(corpus: Corpus, key: str, run: Evaluation) -> Task:
    return Task("Refitting on every labelled row", REFITTED_SHELF, key, refit_run, (corpus, run), saved=True)


def untested_task(corpus: Corpus, recipe: Recipe) -> Task:
    key, title = f"{_with_labels(corpus)}-{recipe.digest}", f"Training {recipe.method.title}"
    return Task(title, UNTESTED_SHELF, key, train_final_model, (corpus, recipe), saved=True)


def untested_models(workspace: Workspace, corpus: Corpus) -> dict[str, SavedModel]:
    """Those made on these texts by key, oldest first."""
    shelf = workspace.saved(UNTESTED_SHELF)
    return {key: saved for key in shelf.keys(corpus.text_digest) if (saved := shelf.get(key))}


def has_current_labels(untested_key: str, corpus: Corpus) -> bool:
    return untested_key.startswith(_with_labels(corpus))


def reading_task(upload: Upload, trained_on: tuple[str, ...], overrides: dict[str, Any]) -> Task:
    arguments = (Supply(f"upload-{upload.key}", lambda: upload), trained_on, overrides)
    return Task(
        "Reading the file", READINGS_SHELF, digest(upload.key, trained_on, overrides), attempt_reading, arguments
    )


def answers_task(model: Supply, corpus: Corpus, known: Labels | None) -> Task:
    """`known` is None for a file, all of whose rows are to be labelled."""
    key = digest(model.key, corpus.text_digest, None if known is None else known.labelled)
    shelf = FILE_ANSWERS_SHELF if known is None else CORPUS_ANSWERS_SHELF
    return Task("Labelling the rows", shelf, key, answer_corpus, (model, corpus, known))


def _with_labels(corpus: Corpus) -> str:
    return f"{corpus.text_digest}-{corpus.labels.checked.digest}"
