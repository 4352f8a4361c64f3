"""Puts an imported corpus into a project, and revises how it is read.

Other files start another project. A change that fails leaves the project as it was.
"""

import threading
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from textlab.core import Corpus, InputError, Message
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.corpus.imports import (
    ImportAttempt,
    ImportSource,
    Roles,
    Upload,
    attempt_import,
    with_choices,
    with_other_columns,
)
from textlab.corpus.label_lists import find_separator
from textlab.corpus.samples import Sample
from textlab.corpus.subset import Subset, subset_notices
from textlab.corpus.table import DetectedFormat, ReadOptions
from textlab.storage.migrations import format_1_digest
from textlab.storage.originals import Original
from textlab.storage.store import Store
from textlab.workspace.labels import EDITS_SHELF
from textlab.workspace.projects import Projects
from textlab.workspace.workspace import Workspace

_SHELF, _UPLOADS = "corpus", "uploads"
_FAILED = "failed-import"
"""It is in the cache, so that a file that was never loaded does not go into the project's file."""
_filling = threading.Lock()


def current(workspace: Workspace) -> tuple[Corpus, ImportSource]:
    """Returns the corpus as it was first read, without added rows, a subset or edits, and how it was made."""
    assert workspace.loaded is not None
    whole = workspace.loaded.first
    source = _stored_source(workspace, whole)
    return whole, source if has_subset(workspace) else replace(source, subset=Subset())


def subset_in_use(workspace: Workspace) -> Subset:
    """Returns the conditions of the subset that the pages work on. For the whole corpus, none is set."""
    return current(workspace)[1].subset if has_subset(workspace) else Subset()


def has_subset(workspace: Workspace) -> bool:
    return workspace.loaded is not None and workspace.loaded.positions is not None


def has_edits(workspace: Workspace) -> bool:
    return workspace.loaded is not None and bool(workspace.loaded.log.in_force())


def is_loaded(workspace: Workspace, whole: Corpus) -> bool:
    return workspace.loaded is not None and workspace.loaded.first.digest == whole.digest


def failure(workspace: Workspace) -> ImportAttempt | None:
    """Returns the last import, if it failed and the user has not dismissed it."""
    return workspace.cached(_FAILED).get("attempt")


def losses(workspace: Workspace) -> tuple[Message, ...]:
    """Returns a message for each thing that the last change of the reading could not keep."""
    return tuple(workspace.cached(_FAILED).get("dropped") or ())


def note_failure(workspace: Workspace, problem: Message) -> None:
    workspace.cached(_FAILED).put("attempt", ImportAttempt(ImportSource(), problem=problem))


def forget_failure(workspace: Workspace) -> None:
    workspace.cached(_FAILED).clear()


def keep_import(workspace: Workspace, outcome: tuple[Upload, ImportAttempt], again: bool = False) -> str:
    """Stores the corpus or the failure, and returns the id of the project to go on in.

    `again` says that the user asked for another reading of the same files.
    """
    upload, attempt = outcome
    if (whole := attempt.corpus) is None:
        workspace.cached(_FAILED).put(upload.key, upload)
        workspace.cached(_FAILED).put("attempt", attempt)
        return workspace.folder.name

    def fill(project: Workspace) -> None:
        if upload.key not in project.saved(_UPLOADS):
            project.saved(_UPLOADS).put(upload.key, upload)
        _load(project, whole, attempt.origin)

    if _holds(workspace, upload.key):
        if again:
            _revise(workspace, whole, attempt.origin)
            return workspace.folder.name
        if _is_unchanged_copy(workspace, whole):
            return workspace.folder.name
    return _in_free_project(workspace, whole.name, fill)


def keep_sample(workspace: Workspace, sample: Sample) -> str:
    """Reads and stores a sample, and returns the id of the project to go on in."""
    upload = Upload.of(sample.files(), sample.name, sample.credit)
    return keep_import(workspace, (upload, attempt_import(upload, {}, sample.choices)))


def keep_corpus(workspace: Workspace, corpus: Corpus) -> str:
    """Stores a corpus that comes without its files, and returns the id of the project to go on in."""
    if _is_unchanged_copy(workspace, corpus):
        return workspace.folder.name
    return _in_free_project(workspace, corpus.name, lambda project: _load(project, corpus, ImportSource()))


def keep_derived(
    workspace: Workspace, name: str, corpus: Corpus, source: ImportSource, prepare: Callable[[Workspace], None]
) -> str:
    """Stores a corpus that was made from this project's in a new one, and returns its id. `prepare` finishes it."""

    def fill(project: Workspace) -> None:
        _load(project, corpus, source)
        prepare(project)

    return _in_free_project(workspace, name, fill)


def stored_upload(workspace: Workspace, upload_key: str) -> Upload | None:
    """Returns the files of the loaded corpus, or those of the import that failed."""
    return workspace.saved(_UPLOADS).get(upload_key) or workspace.cached(_FAILED).get(upload_key)


def original_of(workspace: Workspace) -> Original | None:
    """Returns the project's file, if the corpus is that one table and the file is at hand."""
    return None if workspace.batches() else first_original(workspace)


def first_original(workspace: Workspace) -> Original | None:
    """Returns `original_of` for the rows that were loaded first."""
    whole, source = current(workspace)
    uploads, key = workspace.saved(_UPLOADS), source.upload_key
    if not key or key not in uploads or source.columns != tuple(whole.table.columns):
        return None
    return stored_original(uploads, key, source)


def stored_original(uploads: Store, key: str, source: ImportSource) -> Original | None:
    # The upload may be large, so it is opened only once for its names. A damaged one has none.
    names = memo(digest("upload-names", uploads.version(key)), lambda: getattr(uploads.get(key), "file_names", ()))
    return Original.of(names, source.found, lambda: uploads.get(key).files(), ReadOptions(**source.overrides))


def choices_to_keep(workspace: Workspace, source: ImportSource) -> tuple[dict[str, object], Roles | None]:
    """Returns the user's choices and the columns in use, which another reading of the same files should keep."""
    if not _holds(workspace, source.upload_key):
        return source.choices, None
    whole, source = current(workspace)  # Another tab may have changed the choices.
    choices = source.choices
    if _has_unsplit_lists(whole):
        choices = {"label_separator": ""} | choices
    return choices, Roles(tuple(whole.table.columns), whole.text_columns, whole.label_source)


def change_columns(workspace: Workspace, options: ReadOptions) -> None:
    """Takes another text, label or language from the loaded table. A choice that cannot work is noted as a failure."""
    whole, source = current(workspace)
    try:
        changed = with_other_columns(whole, source, options)
    except InputError as error:
        note_failure(workspace, error.message)
        return
    _revise(workspace, changed, with_choices(source, whole, options))


def choose_no_labels(workspace: Workspace) -> None:
    whole, source = current(workspace)
    _store_source(workspace, whole, replace(source, choices=source.choices | {"label_column": None}))


def change_subset(workspace: Workspace, subset: Subset) -> None:
    whole, source = current(workspace)
    _load(workspace, whole, replace(source, subset=subset))


def _has_unsplit_lists(whole: Corpus) -> bool:
    """Whether cells such as "a, b" are classes of their own, as an earlier version read them."""
    one_column = isinstance(whole.label_source, str) and whole.label_source in whole.table.columns
    if not one_column or whole.labels.several or not whole.labels.classes:
        return False
    return find_separator(whole.labels.names().fill_null("")) is not None


def _holds(workspace: Workspace, upload_key: str) -> bool:
    return workspace.uploaded is not None and current(workspace)[1].upload_key == upload_key


def _is_unchanged_copy(workspace: Workspace, whole: Corpus) -> bool:
    """Whether this corpus is loaded, and the user has changed nothing about it."""
    if not is_loaded(workspace, whole) or workspace.batches():
        return False
    source = current(workspace)[1]
    return not (source.overrides or source.choices or has_subset(workspace) or workspace.saved(EDITS_SHELF).keys())


def _in_free_project(workspace: Workspace, name: str, fill: Callable[[Workspace], None]) -> str:
    """Fills this project if it has no corpus yet, and otherwise a new one. Returns that project's id."""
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


def _load(workspace: Workspace, whole: Corpus, source: ImportSource) -> None:
    part = source.subset.of(workspace.with_edits(whole))
    _store_source(workspace, whole, source)
    workspace.load_corpus(whole, part)


def _revise(workspace: Workspace, whole: Corpus, source: ImportSource) -> None:
    """Puts another reading of the same files in the corpus's place, with its subset and edits as far as they fit."""
    assert workspace.loaded is not None
    old, (before, old_source) = workspace.loaded, current(workspace)
    extended = workspace.with_batches(whole)
    if workspace.batches() and not np.array_equal(extended.rows, old.uploaded.rows):
        problem = Message(
            "This change would give the rows other numbers, and rows have been added since the file was loaded. "
            "Remove those batches first, and add them again afterwards."
        )
        note_failure(workspace, problem)
        return
    same_labels = _row_numbering(old_source) == _row_numbering(source) and _have_same_labels(before, whole)
    source, lost = replace(source, subset=old_source.subset), []
    if old.positions is not None and same_labels and before.text_columns == whole.text_columns:
        # The very same rows: edits since then may have changed which rows meet the conditions.
        part = replace(extended.take(old.positions), notices=(*extended.notices, *subset_notices(old.unedited)))
    else:
        try:
            part = source.subset.of(workspace.with_edits(whole))
        except InputError:
            source, part = replace(source, subset=Subset()), extended
            lost.append(Message("The subset's conditions no longer fit the corpus, so all documents are in use."))
    _store_source(workspace, whole, source)
    workspace.load_corpus(whole, part)
    if (log := workspace.loaded.log) is not old.log:
        if same_labels:
            for edit in old.log.edits:
                log.add(edit)
        elif old.log.in_force():
            lost.append(
                Message("Your edits belong to the labels as they were read before. Change back to see them again.")
            )
    if lost:
        workspace.cached(_FAILED).put("dropped", lost)


def _row_numbering(source: ImportSource) -> tuple[object, ...]:
    """Returns what decides which row of the file has which number."""
    found = source.found or DetectedFormat("")
    return found.sheet, found.header, found.title_rows


def _have_same_labels(one: Corpus, other: Corpus) -> bool:
    """Whether each row has the same labels. The order of the classes does not matter to an edit."""
    return one.labels.several == other.labels.several and one.labels.names().equals(other.labels.names())


def _stored_source(workspace: Workspace, whole: Corpus) -> ImportSource:
    sources: dict[str, ImportSource] = workspace.saved(_SHELF).get("origins") or {}
    key = whole.digest
    if sources and key not in sources:
        # Format 1 hashed the notices too. That takes a pass over the table, so it is done once for a stored corpus.
        version = workspace.saved(_SHELF).version("current")
        key = memo(digest("format-1-digest", whole.digest, version), lambda: format_1_digest(whole))
    return sources.get(key, ImportSource())


def _store_source(workspace: Workspace, whole: Corpus, source: ImportSource) -> None:
    """The source of the previous corpus is kept too, in case the server is killed before the new one is written."""
    before = {} if workspace.loaded is None else {workspace.loaded.first.digest: current(workspace)[1]}
    workspace.saved(_SHELF).put("origins", before | {whole.digest: source})
