"""Changes which corpus a workspace holds. Whatever fails here leaves the loaded corpus loaded."""

from dataclasses import replace
from typing import Any

from textlab.core import Corpus, InputError
from textlab.core.digest import digest
from textlab.corpus.importing import Attempt, Origin, Upload, attempt_import, with_choices, with_other_columns
from textlab.corpus.inputs import ReadOptions
from textlab.corpus.public import PublicCorpus, fetch_public
from textlab.corpus.subset import Subset
from textlab.jobs.task import Task
from textlab.ui import jobs, session
from textlab.workspace.workspace import Workspace

JOB_SHELF = "imports"
_SHELF, _UPLOADS = "corpus", "uploads"
_INLINE_BYTES = 2**20


def current(workspace: Workspace, corpus: Corpus) -> tuple[Corpus, Origin]:
    """The corpus before any subset, and how it came about. One loaded on another page has only its table."""
    shelf = workspace.saved(_SHELF)
    described, origin = shelf.get("origin") or ("", Origin())
    if described != corpus.digest:
        return corpus, Origin()
    return (shelf.get("whole") if origin.subset.conditions() else corpus), origin


def failure(workspace: Workspace) -> Attempt | None:
    return workspace.saved(_SHELF).get("failure")


def dismiss() -> None:
    """Forget a failed import, and stop one that is under way."""
    workspace, board = session.workspace(), session.board()
    workspace.saved(_SHELF).remove("failure")
    for job in board.jobs_of(workspace, JOB_SHELF):
        board.dismiss(job)


def refuse(error: InputError) -> None:
    session.workspace().saved(_SHELF).put("failure", Attempt(Origin(), problem=str(error)))


def load(upload: Upload, overrides: dict[str, Any] | None = None, choices: dict[str, Any] | None = None) -> None:
    dismiss()

    def finish(workspace: Workspace, attempt: Attempt) -> bool:
        return _finish(workspace, (upload, attempt))

    arguments = (upload, overrides or {}, choices)
    if len(upload.content) <= _INLINE_BYTES:
        finish(session.workspace(), attempt_import(*arguments))
    else:
        key = digest(upload.key, overrides, choices)
        jobs.start(Task(f"Reading {upload.name}", JOB_SHELF, key, attempt_import, arguments, before_keeping=finish))


def load_public(public: PublicCorpus) -> None:
    dismiss()
    jobs.start(Task(public.title, JOB_SHELF, public.id, fetch_public, (public,), before_keeping=_finish))


def read_again(origin: Origin, overrides: dict[str, Any]) -> None:
    if upload := session.workspace().saved(_UPLOADS).get(origin.upload_key):
        load(upload, overrides, origin.choices)


def change_columns(whole: Corpus, origin: Origin, options: ReadOptions) -> None:
    if not _still_loaded(whole):
        return
    dismiss()
    try:
        changed = with_other_columns(whole, origin, options)
    except InputError as error:
        refuse(error)
        return
    origin = with_choices(origin, whole, options)
    try:
        _keep(session.workspace(), changed, origin)
    except InputError:  # The subset names labels, or words, that are gone with their column.
        _keep(session.workspace(), changed, replace(origin, subset=Subset()))


def change_subset(whole: Corpus, origin: Origin, subset: Subset) -> None:
    if _still_loaded(whole):
        dismiss()
        _keep(session.workspace(), whole, replace(origin, subset=subset))


def _still_loaded(whole: Corpus) -> bool:
    """A control can outlive its corpus, in another tab or while a job loads the next one."""
    workspace = session.workspace()
    return workspace.corpus is not None and current(workspace, workspace.corpus)[0].digest == whole.digest


def _finish(workspace: Workspace, outcome: tuple[Upload, Attempt]) -> bool:
    upload, attempt = outcome
    shelf, uploads = workspace.saved(_SHELF), workspace.saved(_UPLOADS)
    if upload.key not in uploads:
        uploads.put(upload.key, upload)
    if attempt.corpus is None:
        shelf.put("failure", attempt)
    else:
        _keep(workspace, attempt.corpus, attempt.origin)
    _, loaded = shelf.get("origin") or ("", Origin())
    for key in set(uploads.keys()) - {upload.key, loaded.upload_key}:
        uploads.remove(key)
    return attempt.corpus is not None


def _keep(workspace: Workspace, whole: Corpus, origin: Origin) -> None:
    corpus, shelf = origin.subset.of(whole), workspace.saved(_SHELF)
    if corpus is not whole:
        shelf.put("whole", whole)
    shelf.put("origin", (corpus.digest, origin))
    workspace.load_corpus(corpus)
    if corpus is whole:
        shelf.remove("whole")
