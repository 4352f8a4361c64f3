"""The Tagging page's work as tasks, and what a workspace keeps of it."""

from textlab.core import Corpus, InputError, Step
from textlab.core.digest import digest
from textlab.jobs.task import Supply, Task
from textlab.tagging.evaluation import TaggingRun, train_tagger
from textlab.tagging.sources import WNUT, TaggedData, TaggedFiles, fetch_wnut, read_data
from textlab.tagging.tagger import Tagger, tag_corpus
from textlab.workspace.workspace import Workspace

SHELF = "tagging"
DATA, FAILURE, OPENED = "data", "failure", "opened"
"""Its keys: (files, data), (files, why they could not be read), and a model file's (name, digest, tagger)."""
READING_SHELF = "tagging-imports"
RUNS_SHELF = "taggers"
SPANS_SHELF = "tagged-corpora"

Reading = tuple[TaggedFiles, TaggedData | str]


def attempt_reading(files: TaggedFiles) -> Reading:
    try:
        return files, read_data(files)
    except InputError as error:
        return files, str(error)


def keep_reading(workspace: Workspace, reading: Reading) -> bool:
    """A failure leaves the loaded sentences loaded, and keeps the files so that other options can be tried."""
    failed = isinstance(reading[1], str)
    workspace.saved(SHELF).put(FAILURE if failed else DATA, reading)
    return not failed


def reading_task(files: TaggedFiles) -> Task:
    key = digest(files.name, files.train, files.test, repr(files.options))
    return Task(f"Reading {files.name}", READING_SHELF, key, attempt_reading, (files,), before_keeping=keep_reading)


def wnut_task() -> Task:
    return Task(WNUT.title, READING_SHELF, WNUT.id, _read_wnut, before_keeping=keep_reading)


def training_task(data: TaggedData, step: Step, seed: int) -> Task:
    # With a test file nothing is left to chance.
    key = f"{data.digest}-{digest(step.to_json(), seed if data.test is None else None)}"
    arguments = (Supply(f"tagged-data-{data.digest}", lambda: data), step, seed)
    return Task("Training the CRF", RUNS_SHELF, key, train_tagger, arguments, saved=True)


def latest_run(workspace: Workspace, data: TaggedData) -> tuple[str, TaggingRun] | None:
    shelf = workspace.saved(RUNS_SHELF)
    return next(((key, run) for key in reversed(shelf.keys(data.digest)) if (run := shelf.get(key))), None)


def tagger_supply(key: str, tagger: Tagger) -> Supply:
    return Supply(f"tagger-{key}", lambda: tagger)


def corpus_task(key: str, tagger: Tagger, corpus: Corpus) -> Task:
    arguments = (tagger_supply(key, tagger), corpus)
    return Task("Tagging the corpus", SPANS_SHELF, digest(key, corpus.text_digest), tag_corpus, arguments)


def _read_wnut() -> Reading:
    return attempt_reading(fetch_wnut())
