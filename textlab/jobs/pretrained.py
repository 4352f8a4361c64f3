"""The pretrained word vectors that a workspace holds, and how they reach the jobs that name them."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from textlab.core.digest import digest
from textlab.embeddings import library
from textlab.embeddings.library import Loaded, Published
from textlab.embeddings.needs import vectors_needed
from textlab.jobs.task import Supply, Task
from textlab.workspace.workspace import Workspace

VECTORS_SHELF = "word-vectors"
LOADING_SHELF = "loading-vectors"
_LIST = "word-vectors"


def supplies_for(workspace: Workspace, arguments: Iterable[object]) -> list[Supply]:
    """Any that the workspace lacks are left out: the step says so itself, if it has to learn from them."""
    shelf = workspace.saved(VECTORS_SHELF)
    keys = {name: library.digest_of(name) for name in vectors_needed(arguments)}
    return [
        Supply(library.cache_key(name), partial(shelf.get, key))
        for name, key in keys.items()
        if re.fullmatch("[0-9a-f]{32}", key) and key in shelf
    ]


def listed(workspace: Workspace) -> dict[str, str]:
    """Each set's name in recipes, and a line about it. The newest first."""
    return dict(workspace.settings.get(_LIST, []))


def keep(workspace: Workspace, loaded: Loaded) -> str:
    workspace.saved(VECTORS_SHELF).put(library.digest_of(loaded.name), loaded.vectors)
    size = f"{len(loaded.vectors):,} words of {loaded.vectors.dimensions} numbers."
    workspace.settings.set(_LIST, [(loaded.name, " ".join([size, *loaded.notices])), *_others(workspace, loaded.name)])
    return loaded.name


def remove(workspace: Workspace, name: str) -> None:
    others = _others(workspace, name)
    workspace.settings.set(_LIST, others)
    if all(library.digest_of(other) != library.digest_of(name) for other, _ in others):
        workspace.saved(VECTORS_SHELF).remove(library.digest_of(name))


def upload_task(title: str, content: bytes) -> Task:
    return _loading(f"Reading {title}", digest(title, content), library.load, content, title)


def download_task(published: Published) -> Task:
    title = f"Downloading {published.name}"
    return _loading(title, digest(published.name), library.download_and_load, published.remote, published.name)


def _loading(title: str, key: str, function: Callable[..., Loaded], *arguments: Any) -> Task:
    return Task(title, LOADING_SHELF, key, function, arguments, before_keeping=keep)


def _others(workspace: Workspace, name: str) -> list[tuple[str, str]]:
    return [entry for entry in listed(workspace).items() if entry[0] != name]
