"""What belongs to everyone on a server: the samples, the corpora that the host offers, and the work done on them."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from textlab.classroom import challenge, participants
from textlab.core import Corpus, Message, scope
from textlab.corpus.samples import ALL_SAMPLES, load_sample
from textlab.workspace.projects import scope_of
from textlab.workspace.workspace import Workspace

_SHELF = _LIST = "offered"


def commons() -> Workspace:
    return _workspace_in(participants.classroom_folder())


def offered() -> dict[str, tuple[str, Message]]:
    """Returns each offered corpus's name and summary, by its key. Format 1 stored the summary as English text."""
    return {
        key: (name, Message.verbatim(about) if isinstance(about, str) else Message.from_json(about))
        for key, (name, about) in _entries().items()
    }


def with_peoples_labels(corpus: Corpus) -> Corpus:
    """Leaves out the labels from clusters, suggestions and models. Rows that were picked out stay marked as such."""
    labels = replace(corpus.labels.truth().without_empty_classes(), picked=corpus.labels.picked)
    return corpus if labels.digest == corpus.labels.digest else corpus.with_labels(labels)


def offer(corpus: Corpus) -> None:
    """Each label keeps its origin, so no participant's model is tested on one from a cluster or a model."""
    challenge.check_not_hidden(corpus)
    with scope.within(scope_of(commons())):
        commons().saved(_SHELF).put(corpus.digest, corpus)
    with commons().settings.lock:
        commons().settings.set(_LIST, _entries() | {corpus.digest: (corpus.name, corpus.summary.to_json())})


def withdraw(key: str) -> None:
    """Those who have opened it keep their copies, so no challenge can hide its rows later."""
    if (corpus := public_corpus(key)) is not None:
        challenge.note_seen(corpus.texts)
    with commons().settings.lock:
        commons().settings.set(_LIST, {other: entry for other, entry in _entries().items() if other != key})
    commons().saved(_SHELF).remove(key)


def public_corpus(key: str) -> Corpus | None:
    """The server's own copy of the sample or offered corpus with this digest."""
    with scope.within(scope_of(commons())):
        return commons().saved(_SHELF).get(key) if key in _entries() else _samples().get(key)


def public_corpora() -> list[Corpus]:
    """Returns every sample and offered corpus."""
    return [corpus for corpus in map(public_corpus, [*_samples(), *_entries()]) if corpus is not None]


def _entries() -> dict[str, Any]:
    return commons().settings.get(_LIST, {})


@cache
def _workspace_in(folder: Path) -> Workspace:
    return Workspace(folder / "common")


@cache
def _samples() -> dict[str, Corpus]:
    return {corpus.digest: corpus for corpus in (load_sample(sample.id) for sample in ALL_SAMPLES)}
