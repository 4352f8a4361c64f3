"""The terms that set each group of documents apart from all the others."""

import numpy as np
import polars as pl
from scipy.special import xlogy

from textlab.core import Floats, Ints, Matrix
from textlab.terms.counts import column_sums, frequencies_by_group, highest


def distinctive_terms(counts: Matrix, names: pl.Series, groups: Ints, top: int = 10) -> dict[int, list[str]]:
    """For each group number from 0 to the highest, at most `top` terms, the most telling first.

    Documents of group -1 belong to none, and only serve for comparison. A group that holds
    every document gets its most widespread terms, and one with nothing of its own gets none.
    """
    columns = distinctive_columns(counts, groups, top)
    return {group: names.gather(chosen).to_list() for group, chosen in enumerate(columns)}


def distinctive_columns(counts: Matrix, groups: Ints, top: int) -> list[Ints]:
    """Ranks by Dunning's G². Each document counts once for a term, so that no single one names a group."""
    groups = np.asarray(groups, np.int64)
    group_count = int(groups.max(initial=-1)) + 1
    table = frequencies_by_group(counts, np.where(groups < 0, group_count, groups), group_count + 1)
    table.sort_indices()
    overall, total = column_sums(table), table.data.sum()
    chosen = []
    for group in range(group_count):
        row = table[group]
        inside, size = row.data, row.data.sum()
        if size == total:
            chosen.append(row.indices[highest(inside, top)])
            continue
        everywhere = overall[row.indices]
        scores = log_likelihood_ratio(inside, size, everywhere, total)
        # Terms that two of the group's documents share come before any that only one has.
        scores += (inside > 1) * scores.max(initial=0)
        favoured = np.flatnonzero(inside * total > everywhere * size)
        chosen.append(row.indices[favoured[highest(scores[favoured], top)]])
    return chosen


def log_likelihood_ratio(both: Floats, first: Floats | float, second: Floats | float, total: float) -> Floats:
    """G² of the two-by-two table that has this corner, these margins and this total."""
    cells = (both, first - both, second - both, total - first - second + both)
    margins = (first, total - first, second, total - second)
    ratio = sum(xlogy(cell, cell) for cell in cells) - sum(xlogy(margin, margin) for margin in margins)
    return np.maximum(2 * (ratio + xlogy(total, total)), 0)
