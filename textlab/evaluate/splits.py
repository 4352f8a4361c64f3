"""Which rows a model learns from, and which it is tested on."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from textlab.core import Corpus, InputError, Ints
from textlab.core.progress import notice

SMALL_CORPUS_ROWS = 2_000
_ROLES = {
    "train": ("train", "training", "학습", "훈련", "训练", "训练集"),
    "dev": ("dev", "development", "val", "valid", "validation", "검증", "验证", "验证集"),
    "test": ("test", "testing", "테스트", "평가", "测试", "测试集"),
}
_ROLE_OF = {spelling: role for role, spellings in _ROLES.items() for spelling in spellings}


@dataclass(frozen=True, eq=False)
class Fold:
    """Positions in the corpus."""

    train: Ints
    test: Ints
    dev: Ints = field(default_factory=lambda: np.zeros(0, np.int64))


@dataclass(frozen=True)
class Split:
    kind: str = "holdout"
    """"holdout", "folds" or "column"."""
    test_share: float = 0.2
    folds: int = 5
    column: str = ""
    seed: int = 0

    @classmethod
    def default_for(cls, corpus: Corpus, seed: int = 0) -> "Split":
        """A hold-out, or folds where a hold-out would be too small to trust."""
        return cls("folds" if corpus.labels.labelled.sum() < SMALL_CORPUS_ROWS else "holdout", seed=seed)

    def describe(self) -> str:
        if self.kind == "column":
            return f"the column “{self.column}”"
        return f"{self.folds} folds" if self.kind == "folds" else f"a {self.test_share:.0%} hold-out"

    def make_folds(self, corpus: Corpus) -> list[Fold]:
        rows = usable_rows(corpus)
        if self.kind == "column":
            return [_from_column(corpus, rows, self.column)]
        if not 2 <= self.folds <= 100:
            raise InputError(f"The number of folds must be from 2 to 100, not {self.folds}.")
        groups = copy_groups(corpus.texts.gather(rows))
        codes = corpus.labels.codes[rows]
        _check_testable(corpus, codes, groups)
        if self.kind == "folds":
            assigned = stratified_folds(codes, groups, self.folds, self.seed)
        else:
            assigned = np.where(stratified_holdout(codes, groups, self.test_share, self.seed), 0, -1)
        folds = [
            Fold(rows[assigned != number], rows[assigned == number]) for number in np.unique(assigned[assigned >= 0])
        ]
        if self.kind == "folds" and len(folds) < self.folds:
            notice(f"There are only enough different texts for {len(folds)} folds.")
        return folds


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


def copy_groups(texts: pl.Series) -> Ints:
    """One number for all copies of a text, whatever their case and outer spaces, in order of appearance."""
    _, first, groups = np.unique(
        texts.str.strip_chars().str.to_lowercase().hash().to_numpy(), return_index=True, return_inverse=True
    )
    return np.argsort(np.argsort(first))[groups]


def stratified_folds(codes: Ints, groups: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold, with a group's rows together. A class of one group gets -1: it is only learned from."""
    assigned = np.full(groups.max() + 1, -1)
    dealt = 0
    for members in _shuffled_groups_by_class(codes, groups, seed):
        if len(members) > 1:
            assigned[members] = (dealt + np.arange(len(members))) % folds
            dealt += len(members)
    return assigned[groups]


def stratified_holdout(codes: Ints, groups: Ints, share: float, seed: int) -> np.ndarray:
    """Whether each row is held out. Every class keeps a group to learn from and, if it has two, gives one."""
    held = np.zeros(groups.max() + 1, bool)
    for members in _shuffled_groups_by_class(codes, groups, seed):
        held[members[: min(max(round(share * len(members)), 1), len(members) - 1)]] = True
    return held[groups]


def split_column_of(corpus: Corpus) -> str | None:
    """A metadata column that marks rows as train and test."""
    for name in corpus.metadata_columns:
        if {"train", "test"} <= set(_roles(corpus.table[name].unique()).drop_nulls()):
            return name
    return None


def _shuffled_groups_by_class(codes: Ints, groups: Ints, seed: int) -> list[Ints]:
    numbers, first_rows = np.unique(groups, return_index=True)
    order = np.random.default_rng(seed).permutation(len(numbers))
    order = order[np.argsort(codes[first_rows][order], kind="stable")]
    return np.split(numbers[order], np.flatnonzero(np.diff(codes[first_rows][order])) + 1)


def _check_testable(corpus: Corpus, codes: Ints, groups: Ints) -> None:
    first_rows = np.unique(groups, return_index=True)[1]
    different_texts = np.bincount(codes[first_rows], minlength=len(corpus.labels.classes))
    lone = [f"“{corpus.labels.classes[code]}”" for code in np.flatnonzero(different_texts == 1)]
    if (different_texts > 1).sum() < 2:
        raise InputError(
            "Testing needs two classes with at least two different texts each; add rows or check the label column."
        )
    if lone:
        listed = ", ".join(lone[:5]) + (f" and {len(lone) - 5} more" if len(lone) > 5 else "")
        notice(f"A class with only one text is learned but cannot be tested ({listed}); add rows to it or merge it.")
    if copies := len(groups) - len(first_rows):
        notice(f"Copies of a text stay on one side of the split; rows that are copies: {copies:,}.")


def _roles(column: pl.Series) -> pl.Series:
    return column.str.strip_chars().str.to_lowercase().replace_strict(_ROLE_OF, default=None, return_dtype=pl.String)


def _from_column(corpus: Corpus, rows: Ints, name: str) -> Fold:
    roles = _roles(corpus.column(name).gather(rows))
    train, test, dev = (rows[(roles == role).fill_null(False).to_numpy()] for role in ("train", "test", "dev"))
    if not len(train) or not len(test):
        missing = "test" if len(train) else "train"
        raise InputError(f"The column “{name}” marks no labelled row as “{missing}”; choose another column or split.")
    if roles.has_nulls():
        notice(f"Rows left out because “{name}” says neither train, dev nor test: {roles.null_count():,}.")
    return Fold(train, test, dev)
