"""How the clusters divide each group of documents, or each stretch of time."""

import re

import numpy as np
import polars as pl

from textlab.core import InputError, Ints

PERIODS = {"Hour": "1h", "Day": "1d", "Week": "1w", "Month": "1mo", "Quarter": "1q", "Year": "1y", "Decade": "10y"}
MOST_PERIODS = 200
_USUAL_PERIODS = 40
_DOCUMENTS_A_PERIOD = 30
_SPELLINGS = {"Hour": "%Y-%m-%d %H:00", "Month": "%b %Y", "Quarter": "%Y Q%q", "Year": "%Y", "Decade": "%Ys"}


def tally(groups: Ints, group_count: int, clusters: Ints, cluster_count: int) -> Ints:
    """Documents by group and cluster. The last column is those in no cluster; those in no group are left out."""
    width, grouped = cluster_count + 1, groups >= 0
    cells = groups[grouped].astype(np.int64) * width + clusters[grouped] % width
    return np.bincount(cells, minlength=group_count * width).reshape(group_count, width)


def suitable_periods(dates: pl.Series) -> tuple[list[str], str]:
    """Those that give a readable number of bars, and the finest with enough documents in each bar."""
    if not dates.count():
        raise InputError(f"“{dates.name}” has no dates in that order; choose another order or column.")
    counts = {name: dates.drop_nulls().dt.truncate(every).n_unique() for name, every in PERIODS.items()}
    names = [name for name, count in counts.items() if count <= MOST_PERIODS and (name != "Hour" or _has_times(dates))]
    names = [name for place, name in enumerate(names) if counts[name] > 1 or not place]
    most = min(max(dates.count() // _DOCUMENTS_A_PERIOD, 4), _USUAL_PERIODS)
    return names, next((name for name in names if counts[name] <= most), names[-1])


def periods_of(dates: pl.Series, period: str) -> tuple[Ints, list[str]]:
    """Each document's period, or -1, and the periods' names. Empty ones stay, unless they would crowd out the rest."""
    starts = dates.dt.truncate(PERIODS[period])
    every = starts.drop_nulls().unique().sort()
    reach = every.head(1).dt.offset_by(re.sub(r"\d+", lambda n: str(int(n[0]) * MOST_PERIODS), PERIODS[period]))
    if every[-1] < reach[0]:
        every = pl.datetime_range(every[0], every[-1], PERIODS[period], eager=True)
    codes = np.where(starts.is_null(), -1, every.search_sorted(starts.fill_null(every[0])).cast(pl.Int64))
    return codes, every.dt.to_string(_SPELLINGS.get(period, "%Y-%m-%d")).to_list()


def _has_times(dates: pl.Series) -> bool:
    return bool((dates != dates.dt.truncate("1d")).any())
