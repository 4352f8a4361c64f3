"""Adds a batch of rows to a project, and removes one.

The corpus as it was first read is never rewritten, and each batch is one file beside it. So a batch is there whole or
not at all, and the log of edits keeps its key. A row's number is never given to another row.
"""

import threading
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from textlab.classify.few_labels.categories import NONE_OF_THESE
from textlab.core import Corpus, Floats, InputError, Ints, Labels, Mask, Message, Origin
from textlab.core.digest import digest
from textlab.corpus import column_names
from textlab.corpus.batches import Batch, as_corpus, check_limits, in_passages, with_batches
from textlab.corpus.imports import Upload
from textlab.corpus.new_rows import Matching, NewRows
from textlab.corpus.subset import Subset
from textlab.predict.statuses import Labelling, Status
from textlab.review.edits import LONGEST_NAME, Action, Edit
from textlab.storage.originals import Original, with_columns_added
from textlab.storage.tables import with_new_columns
from textlab.workspace import clusterings, imports
from textlab.workspace.labels import LoadedCorpus
from textlab.workspace.workspace import BATCHES_SHELF, Workspace

_FILES_SHELF = "batch-files"
_NEXT_ROW = "batches.next-row"
_changing = threading.RLock()


@dataclass(frozen=True, eq=False)
class Predicted:
    """A model's answers for each row of a file, including its empty rows."""

    labels: Labels
    """Only the answers that were confident enough to be automatic."""
    confidence: Floats
    to_review: Mask
    source: Message

    @classmethod
    def of(cls, labelling: Labelling, method: Message) -> "Predicted":
        rows, answers = np.arange(len(labelling.final)), labelling.answers
        automatic, review = (np.isin(rows, labelling.rows_that_are(each)) for each in (Status.AUTOMATIC, Status.REVIEW))
        # A text with no word that the model knows needs a person most of all.
        review |= np.isin(rows, labelling.rows_that_are(Status.NO_TEXT)) & (answers.lengths > 0)
        source = Message("The model “{method}”", method=method)
        return cls(answers.prediction.only(automatic), answers.confidence, review, source)

    def of_table(self, rows: NewRows, places: Ints) -> "Predicted":
        """Returns the answers for some rows of the file's table, which has no empty rows."""
        positions = places if rows.filled is None else np.flatnonzero(rows.filled)[places]
        return Predicted(
            self.labels.take(positions), self.confidence[positions], self.to_review[positions], self.source
        )

    def suits(self, labels: Labels) -> bool:
        """Whether the answers can stand among a corpus's labels: a model of other classes answers another question."""
        own = set(self.labels.classes) - {NONE_OF_THESE}
        return self.labels.several == labels.several and (own <= set(labels.classes) or not labels.classes)


@dataclass(frozen=True, eq=False)
class OwnFile:
    """The file of one batch, which can be given back with new columns."""

    name: str
    suffix: str
    content: Callable[[Callable[[], pl.DataFrame]], bytes]
    """It is given a function for the corpus's table with the new columns at the right."""


def columns_to_match(workspace: Workspace) -> list[str]:
    """Returns the columns that the project's files have brought."""
    later = (name for batch in workspace.batches().values() for name in batch.columns.values())
    return list(dict.fromkeys([*_loaded(workspace).first.table.columns, *later]))


def free_name(workspace: Workspace, name: str) -> str:
    """Returns a name that no batch of the project has."""
    taken = [_loaded(workspace).first.name, *(batch.name for batch in workspace.batches().values())]
    return column_names.distinct([*taken, name[:LONGEST_NAME]])[-1]


def draft(workspace: Workspace, rows: NewRows, matching: Matching, name: str) -> tuple[Batch, Corpus]:
    """Returns the batch that all the rows of a file would be, and those rows as a corpus."""
    loaded = _loaded(workspace)
    assert rows.frame is not None
    if not set(loaded.first.text_columns) & set(matching.columns.values()):
        raise InputError(
            Message(
                "Say which column of the file holds the text. In the corpus, that is “{column}”.",
                column=loaded.first.text_columns[0],
            )
        )
    classes = tuple(each for each in loaded.log.reviewed.labels.classes if each != NONE_OF_THESE)
    numbers = np.arange(1, len(rows.frame) + 1)
    batch = Batch(name, 1, rows.frame, numbers, matching.columns, matching.label_column, classes, source=rows.source)
    return batch, as_corpus(loaded.first, batch, workspace.label_choices(loaded.first))


def add_batch(
    workspace: Workspace,
    upload: Upload,
    rows: NewRows,
    matching: Matching,
    name: str = "",
    left_out: Mask | None = None,
    predicted: Predicted | None = None,
) -> Batch:
    """Adds the rows of a file, except those that are `left_out`. If it raises InputError, nothing has changed."""
    with _changing:
        before = _loaded(workspace)
        batch, new = draft(workspace, rows, matching, free_name(workspace, name.strip() or upload.name))
        kept = np.arange(len(batch.table)) if left_out is None else np.flatnonzero(~left_out)
        if not len(kept):
            raise InputError(Message("Every row of this file is in the corpus already, so there is nothing to add."))
        if not new.has_text.any():
            raise InputError(Message("No row of this file has any text. Check which column holds the text."))
        start = _next_row(workspace, before)
        batch = replace(batch, first_row=start, table=batch.table[kept], file_rows=kept + 1)
        if before.uploaded.owners is not None:
            batch, places = in_passages(batch, new.take(kept), before.uploaded)
            # An answer for a whole document is no answer for each of its passages.
            predicted = predicted if len(places) == len(kept) else None
        predicted = (
            predicted.of_table(rows, kept) if predicted and predicted.suits(before.log.reviewed.labels) else None
        )
        if predicted is not None:
            unsure = np.flatnonzero(predicted.to_review)
            batch = replace(batch, to_review=start + unsure[np.argsort(predicted.confidence[unsure], kind="stable")])
        batches = [*workspace.batches().values(), batch]
        whole = with_batches(before.first, batches, workspace.label_choices(before.first))
        check_limits(whole)
        subset, key = imports.subset_in_use(workspace), f"{start:012}-{digest(upload.key)[:8]}"
        workspace.saved(_FILES_SHELF).put(key, upload)
        try:
            workspace.saved(BATCHES_SHELF).put(key, batch)
        except InputError:
            workspace.saved(_FILES_SHELF).remove(key)
            raise
        after = workspace.use_batches(whole)
        if before.positions is not None:
            workspace.load_corpus(after.first, _grown_subset(workspace, before, subset))
        if predicted is not None:
            _keep_predictions(_loaded(workspace), start, predicted)
        return batch


def remove_batch(workspace: Workspace, key: str) -> None:
    """Removes a batch. The other rows keep their numbers, their labels and their clusters."""
    with _changing:
        before, batches = _loaded(workspace), workspace.batches()
        if key not in batches:
            return
        subset, staying = imports.subset_in_use(workspace), [batch for each, batch in batches.items() if each != key]
        whole = with_batches(before.first, staying, workspace.label_choices(before.first))
        workspace.settings.set(_NEXT_ROW, _next_row(workspace, before))
        gone: set[str] = set()
        for corpus in (before.uploaded, *([] if before.positions is None else [before.unedited])):
            left = corpus.take(positions := np.flatnonzero(np.isin(corpus.rows, whole.rows)))
            clusterings.keep_for_fewer_rows(workspace, corpus, positions)
            gone |= _text_digests(corpus) - _text_digests(left)
        workspace.saved(BATCHES_SHELF).remove(key)
        after = workspace.use_batches(whole)
        if before.positions is not None:
            positions = np.flatnonzero(np.isin(whole.rows, before.unedited.rows))
            part = subset.at(whole, positions) if whole.has_text[positions].any() else None
            workspace.load_corpus(after.first, part)
        clusterings.forget_named(workspace, gone - _text_digests(whole))
        workspace.saved(_FILES_SHELF).remove(key)


def batch_numbers(workspace: Workspace, corpus: Corpus) -> Ints:
    """Returns each row's batch: 0 for the rows that were loaded first, and then in the order of `Workspace.batches`."""
    loaded = _loaded(workspace)
    starts = loaded.uploaded.batch_starts[len(loaded.first.batch_starts) :]
    return np.searchsorted(starts, corpus.rows, side="right")


def own_files(workspace: Workspace, corpus: Corpus, metadata: Collection[str]) -> list[OwnFile]:
    """Returns the files of those batches that have rows in `corpus`, as far as they can be given back."""
    first, numbers, files = _loaded(workspace).first, batch_numbers(workspace, corpus), workspace.saved(_FILES_SHELF)
    found = []

    def offer(name: str, original: Original | None, own: Callable[[Ints], Corpus], number: int) -> None:
        positions = np.flatnonzero(numbers == number)
        if original is None or not len(positions) or corpus.owners is not None:
            return

        def content(table: Callable[[], pl.DataFrame]) -> bytes:
            rows, added = own(corpus.rows[positions]), table()[positions, corpus.table.width :]
            return with_columns_added(original, rows, with_new_columns(rows.table, *added), metadata)

        found.append(OwnFile(name, original.suffix, content))

    offer(first.name, imports.first_original(workspace), lambda rows: first.take(np.searchsorted(first.rows, rows)), 0)
    for number, (key, batch) in enumerate(workspace.batches().items(), start=1):
        if key in files:
            offer(batch.name, imports.stored_original(files, key, batch.source), partial(_as_in_file, batch), number)
    return found


def _as_in_file(batch: Batch, rows: Ints) -> Corpus:
    """Returns some rows of a batch with the columns and the row numbers of their own file."""
    table = batch.table
    whole = Corpus(batch.name, table[:, 0], Labels.blank(len(table)), batch.file_rows, table, tuple(table.columns))
    return whole.take(rows - batch.first_row)


def _loaded(workspace: Workspace) -> LoadedCorpus:
    assert workspace.loaded is not None
    return workspace.loaded


def _text_digests(corpus: Corpus) -> set[str]:
    return {*corpus.earlier_text_digests, corpus.text_digest}


def _next_row(workspace: Workspace, loaded: LoadedCorpus) -> int:
    """The numbers of removed rows are passed over, because edits still name them."""
    edited = max((int(edit.rows.max(initial=0)) for edit in loaded.log.edits), default=0)
    noted = workspace.settings.get(_NEXT_ROW)
    return max(int(loaded.uploaded.rows[-1]) + 1, edited + 1, noted if isinstance(noted, int) else 0)


def _grown_subset(workspace: Workspace, before: LoadedCorpus, subset: Subset) -> Corpus:
    """Returns the subset's rows, and the new rows that meet its conditions. A sample takes its usual share of them."""
    assert before.positions is not None
    whole, size = workspace.with_edits(before.first), len(before.uploaded)
    try:
        meeting = replace(subset, sample=None).positions_in(whole) if subset.conditions() else np.zeros(0, np.int64)
    except InputError:  # One of its labels has been renamed since.
        meeting = np.zeros(0, np.int64)
    new = meeting[meeting >= size]
    if subset.sample is not None:
        wanted = round(len(new) * len(before.positions) / max(len(meeting) - len(new), 1))
        new = new[Subset(sample=wanted, seed=subset.seed).positions_in(whole.take(new))]
    return subset.at(whole, np.concatenate([before.positions, new]))


def _keep_predictions(loaded: LoadedCorpus, start: int, predicted: Predicted) -> None:
    """Rows to review get no label, so that they wait in the queue."""
    if len(automatic := np.flatnonzero(predicted.labels.labelled)):
        given, confidence = predicted.labels.take(automatic), predicted.confidence[automatic]
        options = {"source": predicted.source, "confidence": confidence}
        loaded.log.add(Edit.giving(Action.LABEL, start + automatic, given, Origin.PREDICTED, **options))
