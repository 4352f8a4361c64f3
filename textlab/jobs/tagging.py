"""The Tagging page's work as tasks, and what a workspace keeps of it."""

from functools import partial

from textlab.core import Corpus, InputError, Step
from textlab.core.digest import digest
from textlab.jobs.task import Supply, Task
from textlab.tagging.evaluation import TaggingRun, train_tagger
from textlab.tagging.sources import WNUT, TaggedData, TaggedFiles, fetch_wnut, read_data
from textlab.tagging.tagger import Tagger, tag_corpus
from textlab.workspace.workspace import Workspace

SHELF = "tagging"
DATA, FAILURE, OPENED, RUN = "data", "failure", "opened", "run"
"""Its keys: (files, data), (files, why they could not be read), a model file's (name, digest, tagger), and the
(key, run) that was last trained or shown. Every change of a setting trains a tagger, so the others are only cached."""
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
    return Task("Training the CRF", RUNS_SHELF, key, train_tagger, arguments, before_keeping=partial(keep_run, key))


def keep_run(key: str, workspace: Workspace, run: TaggingRun) -> TaggingRun:
    workspace.saved(SHELF).put(RUN, (key, run))
    return run


def kept_run(workspace: Workspace, data: TaggedData) -> tuple[str, TaggingRun] | None:
    """None if it was trained on other sentences."""
    kept = workspace.saved(SHELF).get(RUN)
    return kept if kept and kept[0].startswith(data.digest) else None


def tagger_supply(key: str, tagger: Tagger) -> Supply:
    return Supply(f"tagger-{key}", lambda: tagger)


def corpus_task(key: str, tagger: Tagger, corpus: Corpus) -> Task:
    arguments = (tagger_supply(key, tagger), corpus)
    return Task("Tagging the corpus", SPANS_SHELF, digest(key, corpus.text_digest), tag_corpus, arguments)


def _read_wnut() -> Reading:
    return attempt_reading(fetch_wnut())
