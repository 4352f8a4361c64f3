"""The corpus that a workspace holds: the file as read, the subset in use, and the edits of its labels."""

from dataclasses import replace

import numpy as np

from textlab.core import Corpus, Ints
from textlab.core.digest import digest
from textlab.review.ledger import Reviewed
from textlab.workspace.label_log import LabelLog


class Loaded:
    def __init__(
        self, uploaded: Corpus, log: LabelLog, positions: Ints | None = None, notices: tuple[str, ...] = ()
    ) -> None:
        """`positions` and `notices` are those of a subset."""
        self.uploaded, self.log, self.positions = uploaded, log, positions
        self.unedited = uploaded if positions is None else replace(uploaded.take(positions), notices=notices)
        """The rows in use with their uploaded labels. No edit changes its digest, so a worker is sent it once."""
        self._latest: tuple[Reviewed, Corpus, Reviewed] | None = None

    @property
    def subset_digest(self) -> str:
        """Empty if all rows are in use."""
        return "" if len(self.unedited) == len(self.uploaded) else digest(self.unedited.rows.astype(np.int64))

    def now(self) -> tuple[Corpus, Reviewed]:
        """The rows in use with every edit so far."""
        whole, latest = self.log.reviewed, self._latest
        if latest is None or latest[0] is not whole:
            reviewed = whole if self.positions is None else whole.take(self.positions)
            same = reviewed.labels.digest == self.unedited.labels.digest
            corpus = self.unedited if same else self.unedited.with_labels(reviewed.labels)
            latest = self._latest = whole, corpus, reviewed
        return latest[1:]

    def position_of(self, row: int) -> int | None:
        """Of a row of the file among the rows in use."""
        found = np.flatnonzero(self.unedited.rows == row)
        return int(found[0]) if len(found) else None

    def positions_of(self, part: Corpus, positions: Ints) -> Ints | None:
        """Where some documents of `part` lie among the rows in use; None if `part` was taken from another corpus."""
        own = self.unedited
        places = np.searchsorted(own.rows, part.rows[positions]).clip(max=len(own) - 1)
        same = (own.name, own.label_column) == (part.name, part.label_column)
        same = same and np.array_equal(own.rows[places], part.rows[positions])
        return places if same and own.texts.gather(places).equals(part.texts.gather(positions)) else None
