"""Deals rows to folds, so that rows that belong together stay together."""

import numpy as np
import polars as pl

from textlab.core import Corpus, Ints, Mask
from textlab.core.cache import memo


def copy_groups(texts: pl.Series) -> Ints:
    """One number for all copies of a text, whatever their case, spacing and Unicode form, in order of appearance."""
    if len(beyond_ascii := (texts.str.len_bytes() != texts.str.len_chars()).arg_true()):
        texts = texts.clone().scatter(beyond_ascii, texts.gather(beyond_ascii).str.normalize("NFKC"))
    plain = texts.str.replace_all(r"\s\s+|[^\S ]", " ").str.strip_chars().str.to_lowercase()
    return numbered(plain.hash().to_numpy())


def copies_in(corpus: Corpus) -> Ints:
    return memo(f"copies-{corpus.text_digest}", lambda: copy_groups(corpus.texts))


def numbered(values: Ints) -> Ints:
    """Equal values get one number, from 0 in order of appearance."""
    _, first, groups = np.unique(values, return_index=True, return_inverse=True)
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


def stratified_holdout(codes: Ints, groups: Ints, share: float, seed: int) -> Mask:
    """Whether each row is held out. Every class keeps a group to learn from and, if it has two, gives one."""
    held, sizes = np.zeros(groups.max() + 1, bool), np.bincount(groups)
    for members in _shuffled_groups_by_class(codes, groups, seed):
        wanted = max(round(share * sizes[members].sum()), 1)
        # A text with more copies than half the share would be most of the test, so it comes last.
        members = members[np.argsort(np.maximum(sizes[members], wanted / 2), kind="stable")]
        count = 1 + np.abs(np.cumsum(sizes[members]) - wanted).argmin()
        held[members[: min(count, len(members) - 1)]] = True
    return held[groups]


def balanced_folds(codes: Ints, groups: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold, for groups of any size and mix of classes.

    Largest first, a group joins the fold that has least of its classes. scikit-learn's StratifiedGroupKFold has the
    same aim, but holds a groups × classes table and takes seconds for every 10,000 groups.
    """
    sizes, class_sizes = np.bincount(groups), np.bincount(codes)
    members = np.split(codes[np.argsort(groups, kind="stable")], np.cumsum(sizes)[:-1])
    order = np.random.default_rng(seed).permutation(len(sizes))
    shares, rows, assigned = np.zeros((len(class_sizes), folds)), np.zeros(folds), np.zeros(len(sizes), np.int64)
    for group in order[np.argsort(-sizes[order], kind="stable")]:
        own = members[group]
        fold = assigned[group] = (shares[own].sum(axis=0) + rows * 1e-9).argmin()
        np.add.at(shares[:, fold], own, 1 / class_sizes[own])
        rows[fold] += len(own)
    return assigned[groups]


def _shuffled_groups_by_class(codes: Ints, groups: Ints, seed: int) -> list[Ints]:
    numbers, first_rows = np.unique(groups, return_index=True)
    order = np.random.default_rng(seed).permutation(len(numbers))
    order = order[np.argsort(codes[first_rows][order], kind="stable")]
    return np.split(numbers[order], np.flatnonzero(np.diff(codes[first_rows][order])) + 1)
