"""Changes which corpus a tab works on. Other files start another project; whatever fails changes nothing."""

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from textlab.core import Corpus, InputError
from textlab.core.digest import digest
from textlab.corpus.importing import Attempt, Origin, Upload, attempt_import, with_choices, with_other_columns
from textlab.corpus.inputs import ReadOptions
from textlab.corpus.public import PublicCorpus, fetch_public
from textlab.corpus.samples import Sample
from textlab.corpus.subset import Subset
from textlab.jobs.task import Task
from textlab.ui import session
from textlab.ui.projects import arrivals
from textlab.workspace.projects import Projects
from textlab.workspace.workspace import Workspace

JOB_SHELF = "imports"
_SHELF, _UPLOADS = "corpus", "uploads"
_FAILED = "failed-import"
"""In the cache, so that a file that was never loaded does not travel in the project's file."""
_INLINE_BYTES = 2**20
_filling = threading.Lock()


def current(workspace: Workspace) -> tuple[Corpus, Origin]:
    """The corpus before any subset or edit, and how it came about."""
    whole = workspace.uploaded
    assert whole is not None
    origin = _origins(workspace).get(whole.digest, Origin())
    return whole, origin if has_subset(workspace) else replace(origin, subset=Subset())


def has_subset(workspace: Workspace) -> bool:
    return workspace.loaded is not None and workspace.loaded.positions is not None


def failure(workspace: Workspace) -> Attempt | None:
    return workspace.cached(_FAILED).get("attempt")


def dismiss() -> None:
    """Forget a failed import, and stop one that is under way."""
    workspace, board = session.workspace(), session.board()
    workspace.cached(_FAILED).clear()
    for job in board.jobs_of(workspace, JOB_SHELF):
        board.dismiss(job)


def refuse(error: InputError) -> None:
    session.workspace().cached(_FAILED).put("attempt", Attempt(Origin(), problem=str(error)))


def load(upload: Upload, overrides: dict[str, Any] | None = None, choices: dict[str, Any] | None = None) -> None:
    dismiss()

    def finish(workspace: Workspace, attempt: Attempt) -> str:
        return _finish(workspace, (upload, attempt))

    arguments = (upload, overrides or {}, choices)
    if len(upload.content) <= _INLINE_BYTES:
        arrivals.go_to(finish(session.workspace(), attempt_import(*arguments)))
    else:
        key = digest(upload.key, overrides, choices)
        arrivals.start(Task(f"Reading {upload.name}", JOB_SHELF, key, attempt_import, arguments, before_keeping=finish))


def load_sample(sample: Sample) -> None:
    load(Upload.of(sample.files(), sample.title, sample.credit))


def load_public(public: PublicCorpus) -> None:
    dismiss()
    arrivals.start(Task(public.title, JOB_SHELF, public.id, fetch_public, (public,), before_keeping=_finish))


def load_ready(corpus: Corpus) -> None:
    """One that needs no reading, and whose files are not at hand."""
    dismiss()
    workspace = session.workspace()
    if workspace.uploaded is None or workspace.uploaded.digest != corpus.digest:
        arrivals.go_to(_in_free_project(workspace, corpus.name, lambda project: _keep(project, corpus, Origin())))


def read_again(origin: Origin, overrides: dict[str, Any]) -> None:
    workspace = session.workspace()
    shelves = workspace.saved(_UPLOADS), workspace.cached(_FAILED)
    if upload := next(filter(None, (shelf.get(origin.upload_key) for shelf in shelves)), None):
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
    workspace, origin = session.workspace(), with_choices(origin, whole, options)
    try:
        origin.subset.of(workspace.with_edits(changed))
    except InputError:  # The subset names labels, or words, that are gone with their column.
        origin = replace(origin, subset=Subset())
    _keep(workspace, changed, origin)


def change_subset(whole: Corpus, origin: Origin, subset: Subset) -> None:
    if _still_loaded(whole):
        dismiss()
        _keep(session.workspace(), whole, replace(origin, subset=subset))


def _still_loaded(whole: Corpus) -> bool:
    """A control can outlive its corpus, in another tab or while a job reads the files again."""
    loaded = session.workspace().uploaded
    return loaded is not None and loaded.digest == whole.digest


def _finish(workspace: Workspace, outcome: tuple[Upload, Attempt]) -> str:
    """Gives the id of the project in which the tab goes on."""
    upload, attempt = outcome
    if (whole := attempt.corpus) is None:
        workspace.cached(_FAILED).put(upload.key, upload)
        workspace.cached(_FAILED).put("attempt", attempt)
        return workspace.folder.name

    def fill(project: Workspace) -> None:
        if upload.key not in project.saved(_UPLOADS):
            project.saved(_UPLOADS).put(upload.key, upload)
        _keep(project, whole, attempt.origin)

    if workspace.uploaded is not None and current(workspace)[1].upload_key == upload.key:
        fill(workspace)
        return workspace.folder.name
    return _in_free_project(workspace, whole.name, fill)


def _in_free_project(workspace: Workspace, name: str, fill: Callable[[Workspace], None]) -> str:
    """This one if it has no corpus yet, and otherwise a new one."""
    with _filling:
        if "current" not in workspace.saved(_SHELF):
            fill(workspace)
            return workspace.folder.name
    projects = Projects(workspace.folder.parent)
    project = projects.new(name)
    try:
        fill(project)
    except InputError:
        projects.delete(project)
        raise
    project.note_use()
    return project.id


def _origins(workspace: Workspace) -> dict[str, Origin]:
    return workspace.saved(_SHELF).get("origins") or {}


def _keep(workspace: Workspace, whole: Corpus, origin: Origin) -> None:
    part = origin.subset.of(workspace.with_edits(whole))
    # The origin of the corpus before stays too, in case the server is killed between these two writes.
    before = {} if workspace.uploaded is None else {workspace.uploaded.digest: current(workspace)[1]}
    workspace.saved(_SHELF).put("origins", before | {whole.digest: origin})
    workspace.load_corpus(whole, part)
