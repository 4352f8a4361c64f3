"""Every edit of one table's labels, one file each. An edit counts once its file is on disk, and no file is changed."""

import threading

from textlab.core import Corpus, InputError, Ints, Labels
from textlab.core.cache import memo
from textlab.core.digest import digest, digest_texts
from textlab.corpus import limits
from textlab.review.edits import Action, Edit
from textlab.review.ledger import Ledger, Reviewed
from textlab.workspace.shelf import Shelf

EDITS_SHELF = "label-edits"


def log_key(whole: Corpus) -> str:
    """The same for every reading of one table with one label column, whatever the file's name or the text column."""

    def compute() -> str:
        cells = [(column.name, digest_texts(column.fill_null(""))) for column in whole.table]
        return digest(cells, whole.rows.astype("int64"), whole.label_column, whole.labels.digest)

    return memo(f"log-key-{whole.digest}", compute)


class LabelLog:
    def __init__(self, shelf: Shelf, key: str, uploaded: Labels, rows: Ints) -> None:
        self.key = key
        self.lock = threading.RLock()
        """Hold it while deciding on an edit from the present labels."""
        self._shelf, self._uploaded, self._rows = shelf, uploaded, rows
        files = sorted(shelf.keys(f"{key}-"))
        self._next = int(files[-1].split("-")[1]) + 1 if files else 0
        self._edits: dict[str, Edit] = {}
        self.undone: frozenset[str] = frozenset()
        for file in files:
            if isinstance(edit := shelf.get(file), Edit):
                self._note(edit)
        self._replay()

    def __contains__(self, edit_id: str) -> bool:
        return edit_id in self._edits

    @property
    def edits(self) -> list[Edit]:
        """Oldest first, those undone included."""
        return list(self._edits.values())

    def find(self, edit_id: str) -> Edit | None:
        return self._edits.get(edit_id)

    def in_force(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.can_be_undone and edit.id not in self.undone]

    def replaced_by(self, edit: Edit) -> str | None:
        """The label that an edit of a single row found there."""
        return self._ledger.replaced.get(edit.id)

    def add(self, edit: Edit) -> None:
        """Raises InputError, and changes nothing, if the edit cannot be written."""
        with self.lock:
            if edit.id in self._edits:
                return
            if len({*self.reviewed.labels.classes, *edit.names}) > limits.CLASSES:
                raise InputError(f"A corpus can have at most {limits.CLASSES:,} classes; merge some first.")
            self._shelf.put(f"{self.key}-{self._next:08}-{digest(edit.id)[:8]}", edit)
            self._next += 1
            self._note(edit)
            if edit.action in (Action.UNDO, Action.RESTORE):
                self._replay()
            else:
                self._ledger.apply(edit)
                self.reviewed: Reviewed = self._ledger.reviewed()

    def undo(self, *ids: str) -> None:
        """The labels become what they would be had these edits never been made. A second call does nothing."""
        with self.lock:
            if targets := set(ids) & {edit.id for edit in self.in_force()}:
                self.add(Edit(Action.UNDO, targets=tuple(sorted(targets))))

    def restore(self, *ids: str) -> None:
        with self.lock:
            if targets := set(ids) & self.undone:
                self.add(Edit(Action.RESTORE, targets=tuple(sorted(targets))))

    def _note(self, edit: Edit) -> None:
        self._edits[edit.id] = edit
        if edit.action == Action.UNDO:
            self.undone |= set(edit.targets)
        elif edit.action == Action.RESTORE:
            self.undone -= set(edit.targets)

    def _replay(self) -> None:
        ledger = Ledger(self._uploaded, self._rows)
        for edit in self._edits.values():
            if edit.id not in self.undone:
                ledger.apply(edit)
        self._ledger, self.reviewed = ledger, ledger.reviewed()
