"""The tasks of the Word tagging page, and the files and models that a project keeps for it."""

from dataclasses import dataclass
from functools import partial
from itertools import chain, count

from textlab.core import Corpus, InputError, Message, Step
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.labels import natural_order
from textlab.core.recipe import SEED
from textlab.jobs.task import Supply, Task
from textlab.tagging.evaluation import TaggingRun, train_tagger
from textlab.tagging.method import CRF
from textlab.tagging.sources import WNUT, TaggedData, TaggedFiles, fetch_wnut, read_data
from textlab.tagging.tagger import Tagger, tag_corpus
from textlab.workspace.workspace import Workspace

SHELF = "tagging"
DATA, FAILURE, OPENED, RUN = "data", "failure", "opened", "run"
"""Its keys: (files, data), (files, why they could not be read), a model file's (name, digest, tagger), and the
(key, run) that was last trained or shown. Every change of a setting trains a tagger, so the others are only cached.

A second file is kept as "data-2" with "run-2", or as "opened-2", and so on. No file ever replaces another.
"""
SHOWN_KEY = "tagging.shown"
READING_SHELF = "tagging-imports"
RUNS_SHELF = "taggers"
SPANS_SHELF = "tagged-corpora"

Reading = tuple[TaggedFiles, TaggedData | Message]
"""The files, with their sentences or the reason why they could not be read."""


@dataclass(frozen=True)
class Entry:
    """Tells one file from another, however it is read."""

    name: str
    digest: str

    @classmethod
    def of(cls, files: TaggedFiles) -> "Entry":
        return cls(files.name, digest(files.train))


def attempt_reading(files: TaggedFiles) -> Reading:
    try:
        return files, read_data(files)
    except InputError as error:
        return files, error.message


def keep_reading(workspace: Workspace, reading: Reading) -> bool:
    """Keeps what was read, and returns whether reading worked. A failed file is kept too, to try other options on."""
    files, data = reading
    if isinstance(data, Message):
        workspace.saved(SHELF).put(FAILURE, reading)
    else:
        _keep(workspace, DATA, Entry.of(files), reading)
    return not isinstance(data, Message)


def keep_model_file(workspace: Workspace, name: str, file_digest: str, tagger: Tagger) -> None:
    _keep(workspace, OPENED, Entry(name, file_digest), (name, file_digest, tagger))


def entries(workspace: Workspace) -> dict[str, Entry]:
    """Returns the tagged sentences and the model files by key."""
    shelf = workspace.saved(SHELF)

    def describe(key: str) -> Entry | None:
        if (kept := shelf.get(key)) is None:
            return None
        return Entry.of(kept[0]) if key.startswith(DATA) else Entry(*kept[:2])

    keys = sorted([*shelf.keys(DATA), *shelf.keys(OPENED)], key=natural_order)
    found = {key: memo(f"entry-{shelf.version(key)}", partial(describe, key)) for key in keys}
    return {key: entry for key, entry in found.items() if entry}


def key_of(workspace: Workspace, entry: Entry) -> str | None:
    return next((key for key, other in entries(workspace).items() if other == entry), None)


def settings_of(data_key: str) -> str:
    """Returns the prefix of a file's own settings. Trying a sample then changes no other model."""
    return f"tagging{data_key.removeprefix(DATA).replace('-', '.')}"


def remove(workspace: Workspace, entry: Entry) -> None:
    """Removes a model file, or tagged sentences with their model and its settings."""
    with workspace.settings.lock:
        if (key := key_of(workspace, entry)) is None:
            return
        workspace.saved(SHELF).remove(key)
        if key.startswith(DATA):
            workspace.saved(SHELF).remove(_run_key(key))
            for part in (f"{CRF.id}.", SEED.name):
                workspace.settings.forget(f"{settings_of(key)}.{part}")


def reading_task(files: TaggedFiles) -> Task:
    key = digest(files.name, files.train, files.test, repr(files.options))
    title = Message("Reading {name}", name=files.name)
    return Task(title, READING_SHELF, key, attempt_reading, (files,), before_keeping=keep_reading)


def wnut_task() -> Task:
    return Task(WNUT.title, READING_SHELF, WNUT.id, _read_wnut, before_keeping=keep_reading)


def training_task(data_key: str, data: TaggedData, step: Step, seed: int) -> Task:
    # With a test file nothing is left to chance.
    key = f"{data.digest}-{digest(step.to_json(), seed if data.test is None else None)}"
    arguments = (Supply(f"tagged-data-{data.digest}", lambda: data), step, seed)
    keep = partial(keep_run, data_key, key)
    return Task(Message("Training the CRF"), RUNS_SHELF, key, train_tagger, arguments, before_keeping=keep)


def keep_run(data_key: str, key: str, workspace: Workspace, run: TaggingRun) -> TaggingRun:
    """Saves the run, unless its sentences were removed or read in another way during training."""
    shelf = workspace.saved(SHELF)
    if (reading := shelf.get(data_key)) and key.startswith(reading[1].digest):
        shelf.put(_run_key(data_key), (key, run))
    return run


def kept_run(workspace: Workspace, data: TaggedData, data_key: str = DATA) -> tuple[str, TaggingRun] | None:
    """Returns the saved run with its key, or None if it was trained on other sentences."""
    kept = workspace.saved(SHELF).get(_run_key(data_key))
    return kept if kept and kept[0].startswith(data.digest) else None


def tagger_supply(key: str, tagger: Tagger) -> Supply:
    return Supply(f"tagger-{key}", lambda: tagger)


def corpus_task(key: str, tagger: Tagger, corpus: Corpus) -> Task:
    arguments = (tagger_supply(key, tagger), corpus)
    return Task(Message("Tagging the corpus"), SPANS_SHELF, digest(key, corpus.text_digest), tag_corpus, arguments)


def _keep(workspace: Workspace, kind: str, entry: Entry, value: object) -> None:
    shelf = workspace.saved(SHELF)
    with workspace.settings.lock:
        unused = (key for key in chain([kind], (f"{kind}-{number}" for number in count(2))) if key not in shelf)
        shelf.put(key := key_of(workspace, entry) or next(unused), value)
        workspace.settings.set(SHOWN_KEY, key)


def _run_key(data_key: str) -> str:
    return data_key.replace(DATA, RUN)


def _read_wnut() -> Reading:
    return attempt_reading(fetch_wnut())
