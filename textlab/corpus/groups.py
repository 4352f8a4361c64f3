"""Groups rows by the values or the dates in a column. Every page, command and split uses the rules here."""

import re
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl

from textlab.core import Corpus, Floats, InputError, Ints, Labels, Message, not_one_of
from textlab.corpus.column_names import names_a_rating
from textlab.corpus.dates import date_columns, parse_dates
from textlab.corpus.scales import scale_order

MOST_GROUPS = 25
"""How many groups a bar chart shows."""
RANGES = 9
PERIODS = {"hour": "1h", "day": "1d", "week": "1w", "month": "1mo", "quarter": "1q", "year": "1y", "decade": "10y"}
PERIOD_TITLES = {
    "hour": Message("Hour"),
    "day": Message("Day"),
    "week": Message("Week"),
    "month": Message("Month"),
    "quarter": Message("Quarter"),
    "year": Message("Year"),
    "decade": Message("Decade"),
}
MOST_PERIODS = 200
MOST_STRETCHES = 20

_LEAST_COVERED = 0.8
_USUAL_PERIODS = 40
_DOCUMENTS_PER_PERIOD = 30
_NUMERIC_SHARE = 0.9
_DATE_FORMATS = {"hour": "%Y-%m-%d %H:00", "month": "%b %Y", "quarter": "%Y Q%q", "year": "%Y", "decade": "%Ys"}


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    codes: Ints
    """Each row's group, or -1."""
    names: tuple[str, ...]
    """The same in every language, for downloads. Pages show `titles`."""
    notices: tuple[Message, ...]
    over_time: bool = False
    in_ranges: bool = False
    """Whether the groups are ranges, from low to high."""
    has_others: bool = False
    """Whether some values were too rare to get a group."""
    worded_names: tuple[Message, ...] = ()
    """The names as messages, if they hold words of ours, such as the name of a month."""
    ordered: bool = False
    """Whether the groups are ratings, from low to high."""
    overlapping: Labels | None = None
    """Set if a row can be in several groups. No row then has a code, and only `members` says where it belongs."""
    period: str = ""
    """For dates, a key of PERIODS."""
    partial: tuple[int, ...] = ()
    """The first or the last period, if the dates cover only a part of it."""

    @property
    def members(self) -> Labels:
        return Labels(self.codes, self.names) if self.overlapping is None else self.overlapping

    @property
    def titles(self) -> tuple[Message, ...]:
        return self.worded_names or tuple(map(Message.verbatim, self.names))


def value_keys(column: pl.Series) -> pl.Series:
    """Returns a key for each cell, or null for a blank one. Letter case, spacing and Unicode form do not count."""
    return _tidied(column.str.normalize("NFKC")).str.to_lowercase()


def by_column(
    corpus: Corpus, name: str, period: str | None = None, date_order: str | None = None, most: int = MOST_GROUPS
) -> Groups:
    """Returns the periods of a column of dates, or the `most` largest groups of any other column."""
    column = corpus.column(name)
    if not (period or date_order or column.name in date_columns(corpus)):
        return by_value(column, most)
    dates = parse_dates(column, date_order or "")
    offered, usual = suitable_periods(dates, None if corpus.owners is None else corpus.document_count)
    if (period := period or usual) not in offered:
        raise not_one_of(Message("These dates cannot be grouped by the period “{period}”.", period=period), offered)
    return by_date(dates, period)


def by_value(column: pl.Series, most: int = MOST_GROUPS, *, most_numbers: int | None = None) -> Groups:
    """Returns the `most` largest groups of equal values, each named by its commonest spelling.

    A column with more than `most_numbers` different numbers is divided into ranges. That limit is `most` by default.
    The values of a rating keep their order.
    """
    values = pl.DataFrame({"spelling": _tidied(column), "key": value_keys(column)})
    spellings = values.drop_nulls().group_by("key", "spelling").len().sort("len", "spelling", descending=[True, False])
    found = (
        spellings.group_by("key").agg(pl.first("spelling"), pl.sum("len")).sort("len", "key", descending=[True, False])
    )
    if found.is_empty():
        raise InputError(
            Message("The column “{column}” is blank in every row. Choose another column.", column=column.name)
        )
    if len(found) > (most_numbers or most):
        numbers = values["key"].cast(pl.Float64, strict=False)
        if numbers.is_finite().sum() >= _NUMERIC_SHARE * values["key"].count():
            return by_range(numbers.to_numpy(), values["spelling"].rename(column.name))
    kept, has_others = found.head(most), len(found) > most
    groups = Labels.from_names(values["key"].replace_strict(kept["key"], kept["spelling"], default=None))
    if names_a_rating(column.name) and (order := scale_order(groups.classes)):
        groups = groups.in_order(order)
    left_out = int(np.sum(groups.codes < 0))
    blank = Message.plural(
        "{count:,} row is left out because it is blank in this column.",
        "{count:,} rows are left out because they are blank in this column.",
        left_out,
    )
    notices = (_outside_largest(left_out, most) if has_others else blank,) if left_out else ()
    return Groups(column.name, groups.codes, groups.classes, notices, has_others=has_others, ordered=groups.ordered)


def by_class(labels: Labels, most: int = MOST_GROUPS) -> Groups:
    """Returns the `most` largest classes as groups, in their own order. With several labels, the groups overlap."""
    sizes = labels.sizes()
    largest = np.sort(np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))])
    kept, has_others = labels.under_classes(tuple(labels.classes[code] for code in largest)), (sizes > 0).sum() > most
    notices = [Message("Only the {most:,} largest classes are shown.", most=most)] if has_others else []
    if unlabelled := int((~labels.labelled).sum()):
        notices.append(
            Message.plural(
                "{count:,} row is left out because it has no label.",
                "{count:,} rows are left out because they have no label.",
                unlabelled,
            )
        )
    if not labels.several:
        return Groups("label", kept.codes, kept.classes, tuple(notices), has_others=has_others, ordered=labels.ordered)
    notices.append(Message("A document with several labels counts in each of its classes."))
    codes = np.full(len(labels), -1)
    return Groups("label", codes, kept.classes, tuple(notices), has_others=has_others, overlapping=kept)


def by_range(numbers: Floats, spellings: pl.Series) -> Groups:
    """Returns up to RANGES ranges of about equal size, so that one outlier cannot squeeze the rest into one range.

    `spellings` holds each number as the reader should see it.
    """
    known = np.flatnonzero(np.isfinite(numbers))
    order = known[np.argsort(numbers[known], kind="stable")]
    ranks = np.searchsorted(numbers[order], numbers[order])
    _, starts, ranges = np.unique(ranks * RANGES // len(order), return_index=True, return_inverse=True)
    codes = np.full(len(numbers), -1)
    codes[order] = ranges
    lows, highs = spellings.gather(order[starts]), spellings.gather(order[np.append(starts[1:], len(order)) - 1])
    ends = list(zip(lows, highs, strict=True))
    names = tuple(low if low == high else f"{low} to {high}" for low, high in ends)
    worded = tuple(
        Message.verbatim(low) if low == high else Message("{low} to {high}", low=low, high=high) for low, high in ends
    )
    left_out = len(numbers) - len(known)
    notice = Message.plural(
        "{count:,} row is left out because it has no number in this column.",
        "{count:,} rows are left out because they have no number in this column.",
        left_out,
    )
    return Groups(spellings.name, codes, names, (notice,) if left_out else (), in_ranges=True, worded_names=worded)


def by_date(dates: pl.Series, period: str) -> Groups:
    """Returns one group for each hour, day or other period. `period` is a key of PERIODS."""
    starts = _period_starts(dates, period)
    codes = starts.search_sorted(dates.fill_null(starts[0]), "right").cast(pl.Int64) - 1
    names = tuple(starts.dt.to_string(_DATE_FORMATS.get(period, "%Y-%m-%d")))
    notice = Message.plural(
        "{count:,} row is left out because it has no readable date.",
        "{count:,} rows are left out because they have no readable date.",
        dates.null_count(),
    )
    return Groups(
        dates.name,
        np.where(dates.is_null(), -1, codes),
        names,
        (notice,) if dates.has_nulls() else (),
        over_time=True,
        worded_names=tuple(_period_title(start, period, name) for start, name in zip(starts, names, strict=True)),
        period=period,
        partial=_partial_periods(dates.drop_nulls(), PERIODS[period], len(starts)),
    )


def by_position(rows: Ints) -> Groups:
    """Returns equal stretches of the documents in their order, each named by its first and last row."""
    codes = np.arange(len(rows)) * min(len(rows), MOST_STRETCHES) // len(rows)
    parts = np.split(rows, np.flatnonzero(np.diff(codes)) + 1)
    names = tuple(f"{part[0]:,}–{part[-1]:,}" if len(part) > 1 else f"{part[0]:,}" for part in parts)
    return Groups("", codes, names, (), over_time=True)


def suitable_periods(dates: pl.Series, documents: int | None = None) -> tuple[dict[str, Message], str]:
    """Returns the periods that give a readable number of bars, with their titles, and the one to use by default.

    The default is the shortest period that puts enough documents in each bar. `documents` says how many there
    are, if the evidence is fewer than the rows: whole documents for passages, or a sample that was checked.
    """
    if not dates.count():
        raise InputError(
            Message(
                "The column “{column}” has no dates in that order. Choose another order or another column.",
                column=dates.name,
            )
        )
    counts = {period: len(_period_starts(dates, period)) for period in PERIODS}
    # Dates that are only years, months or days cannot be cut any finer.
    exact = (period for period in ("year", "month", "day") if (dates == dates.dt.truncate(PERIODS[period])).all())
    finest = list(PERIODS).index(next(exact, "hour"))
    periods = [period for period in list(PERIODS)[finest:] if counts[period] <= MOST_PERIODS]
    periods = [period for place, period in enumerate(periods) if counts[period] > 1 or not place]
    most = min(max((documents or dates.count()) // _DOCUMENTS_PER_PERIOD, 4), _USUAL_PERIODS)
    default = next((period for period in periods if counts[period] <= most), periods[-1])
    return {period: PERIOD_TITLES[period] for period in periods}, default


def tally(groups: Ints, group_count: int, classes: Ints, class_count: int) -> Ints:
    """Counts rows by group and by class or cluster. The last column counts those with no class.

    Rows with no group are left out.
    """
    width, grouped = class_count + 1, groups >= 0
    cells = groups[grouped].astype(np.int64) * width + classes[grouped] % width
    return np.bincount(cells, minlength=group_count * width).reshape(group_count, width)


def _outside_largest(rows: int, most: int) -> Message:
    return Message.plural(
        "{count:,} row is left out because it is not in one of the {most:,} largest groups.",
        "{count:,} rows are left out because they are not in one of the {most:,} largest groups.",
        rows,
        most=most,
    )


def _tidied(column: pl.Series) -> pl.Series:
    return column.str.replace_all(r"\s+", " ").str.strip_chars().replace("", None)


def _period_starts(dates: pl.Series, period: str) -> pl.Series:
    """Returns when each period starts. Empty periods keep their place, unless they would crowd out the rest."""
    every = PERIODS[period]
    starts = dates.drop_nulls().dt.truncate(every).unique().sort()
    reach = starts.head(1).dt.offset_by(re.sub(r"\d+", lambda number: str(int(number[0]) * MOST_PERIODS), every))
    return pl.datetime_range(starts[0], starts[-1], every, eager=True) if starts[-1] < reach[0] else starts


def _partial_periods(dates: pl.Series, every: str, count: int) -> tuple[int, ...]:
    """Returns the first and the last period, if the dates begin well after its start or stop well before its end.

    The other periods show when texts usually arrive. So a week that ends on Friday is complete, if all weeks do.
    """
    starts = dates.dt.truncate(every)
    seconds, lengths = ((end - starts).dt.total_seconds() for end in (dates, starts.dt.offset_by(every)))
    # Rounded, since months and years differ a little in length.
    phases, first, last = (seconds / lengths).round(2), starts == starts.min(), starts == starts.max()
    covered = {
        0: phases.filter(~first) >= phases.filter(first).min(),
        count - 1: phases.filter(~last) <= phases.filter(last).max(),
    }
    return tuple(period for period, within in covered.items() if within.sum() < _LEAST_COVERED * len(within))


def _period_title(start: datetime, period: str, name: str) -> Message:
    match period:
        case "month":
            return Message.of_date(start, "month")
        case "week":
            return Message("week of {day}", day=Message.of_date(start))
        case "day":
            return Message.of_date(start)
        case "hour":
            return Message.of_date(start, "minute")
        case "quarter":
            return Message("{year} Q{quarter}", year=start.year, quarter=(start.month + 2) // 3)
        case "decade":
            return Message("{decade}s", decade=start.year)
    return Message.verbatim(name)
