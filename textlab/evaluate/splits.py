"""Which rows a model learns from, and which it is tested on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textlab.core import Corpus, InputError, Ints, unknown_choice
from textlab.core.progress import notice
from textlab.evaluate.by_column import Fold, by_group, by_role, by_time, groups_in, split_column_of
from textlab.evaluate.dealing import copies_in, copy_groups, numbered, stratified_folds, stratified_holdout

__all__ = ["Fold", "Split", "copy_groups", "split_column_of", "stratified_folds", "stratified_holdout", "usable_rows"]

KINDS = ("holdout", "folds", "column", "time")
SMALL_CORPUS_ROWS = 2_000
_RARE_CLASS_ROWS = 5


@dataclass(frozen=True)
class Split:
    kind: str = "holdout"
    """One of KINDS."""
    test_share: float = 0.2
    folds: int = 5
    column: str = ""
    """The roles for "column" and the dates for "time". With "folds", groups to keep whole."""
    seed: int = 0
    date_order: str = ""
    """For dates that can be read in several ways."""

    @classmethod
    def default_for(cls, corpus: Corpus, seed: int = 0) -> "Split":
        """A hold-out, or folds where a hold-out would be too small to trust."""
        return cls("folds" if corpus.labels.labelled.sum() < SMALL_CORPUS_ROWS else "holdout", seed=seed)

    @property
    def by_group(self) -> bool:
        return self.kind == "folds" and bool(self.column)

    @property
    def fits(self) -> int:
        """How many times a model is trained."""
        return self.folds if self.kind == "folds" else 1

    def describe(self) -> str:
        return {
            "holdout": f"a {self.test_share:.0%} hold-out",
            "folds": f"{self.folds} folds" + (f" of whole “{self.column}” groups" if self.column else ""),
            "column": f"the column “{self.column}”",
            "time": f"the latest {self.test_share:.0%} in “{self.column}”",
        }[self.kind]

    def make_folds(self, corpus: Corpus) -> list[Fold]:
        self._check()
        rows = usable_rows(corpus)
        if self.kind == "column":
            folds = [by_role(corpus, rows, self.column)]
        elif self.kind == "time":
            folds = [by_time(corpus, rows, self.column, self.test_share, self.date_order)]
        elif self.by_group:
            folds = by_group(corpus, rows, self.column, self.folds, self.seed)
        else:
            folds = self._stratified(corpus, rows)
        _notice_thin_classes(corpus, folds)
        return folds

    def units(self, corpus: Corpus, positions: Ints) -> Ints:
        """One number for rows that are not independent evidence: a group, or the copies of a text."""
        return numbered((groups_in(corpus, self.column) if self.by_group else copies_in(corpus))[positions])

    def _check(self) -> None:
        if self.kind not in KINDS:
            raise unknown_choice("kind of split", self.kind, KINDS)
        if not 2 <= self.folds <= 100:
            raise InputError(f"The number of folds must be from 2 to 100, not {self.folds}.")
        if not 0.01 <= self.test_share <= 0.9:
            raise InputError(f"The share held out must be from 0.01 to 0.9, not {self.test_share:g}.")

    def _stratified(self, corpus: Corpus, rows: Ints) -> list[Fold]:
        groups, codes = numbered(copies_in(corpus)[rows]), corpus.labels.codes[rows]
        first_rows = np.unique(groups, return_index=True)[1]
        if (np.bincount(codes[first_rows]) > 1).sum() < 2:
            raise InputError(
                "Testing needs two classes with at least two different texts each; add rows or check the label column."
            )
        if copies := len(groups) - len(first_rows):
            notice(f"Copies of a text stay on one side of the split; rows that are copies: {copies:,}.")
        if self.kind == "holdout":
            held = stratified_holdout(codes, groups, self.test_share, self.seed)
            if abs(held.mean() - self.test_share) > 0.25 * self.test_share:
                notice(f"Small classes or copies make the share held out {held.mean():.0%}, not {self.test_share:.0%}.")
            return [Fold(rows[~held], rows[held])]
        assigned = stratified_folds(codes, groups, self.folds, self.seed)
        numbers = np.unique(assigned[assigned >= 0])
        if len(numbers) < self.folds:
            notice(f"There are only enough different texts for {len(numbers)} folds.")
        return [Fold(rows[assigned != number], rows[assigned == number]) for number in numbers]


def usable_rows(corpus: Corpus) -> Ints:
    """The rows with both a label and some text."""
    labelled = corpus.labels.labelled
    if not labelled.any():
        raise InputError("No row has a label, so there is nothing to learn; choose the column that holds the labels.")
    rows = np.flatnonzero(labelled & corpus.has_text)
    present = corpus.labels.take(rows).without_empty_classes().classes
    if len(present) < 2:
        found = f"only one class, “{present[0]}”" if present else "no text"
        raise InputError(f"The labelled rows have {found}; a model needs two classes, so check the label column.")
    if unlabelled := int((~labelled).sum()):
        notice(f"Rows left out for having no label: {unlabelled:,}.")
    if empty := int(labelled.sum()) - len(rows):
        notice(f"Rows left out for having no text: {empty:,}.")
    return rows


def _notice_thin_classes(corpus: Corpus, folds: Sequence[Fold]) -> None:
    learned = np.array([corpus.labels.take(fold.train).sizes() for fold in folds])
    tested = np.array([corpus.labels.take(fold.test).sizes() for fold in folds])
    total = tested.sum(axis=0)
    findings = {
        "Classes that are learned but have no test rows, so no score": (total == 0) & learned.any(axis=0),
        "Classes tested with no training rows, so that their rows count as mistakes": (
            (tested > 0) & (learned == 0)
        ).any(axis=0),
        f"Classes with fewer than {_RARE_CLASS_ROWS} test rows, whose scores are rough": (total > 0)
        & (total < _RARE_CLASS_ROWS),
    }
    for finding, applies in findings.items():
        if names := [f"“{corpus.labels.classes[code]}”" for code in np.flatnonzero(applies)]:
            notice(f"{finding}: {', '.join(names[:5])}{f' and {len(names) - 5} more' if len(names) > 5 else ''}.")
