"""The Changes view, which themes, labels and terms share: what to compare, the verdicts, a chart and the texts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab.core import Corpus, InputError, Ints, Mask, Message
from textlab.core.cache import memo
from textlab.core.corpus import DOCUMENT_COLUMN, PASSAGE_COLUMN
from textlab.core.digest import digest
from textlab.core.escaping import for_html, shortened
from textlab.core.messages import joined, quoted, tr
from textlab.corpus.dates import date_columns
from textlab.corpus.groups import MOST_GROUPS, Groups, by_class, by_date, by_position, by_value, suitable_periods
from textlab.figures.changes import shares_figure
from textlab.figures.classes import label_colour
from textlab.figures.theme import class_colour
from textlab.jobs.labelling import units_task
from textlab.predict.changes import wording
from textlab.predict.changes.sources import countable_rows, label_changes
from textlab.predict.changes.verdicts import Changes, Finding, Verdict
from textlab.predict.prevalence import rows_needed_in_words
from textlab.storage.tables import fits_excel
from textlab.ui.components import blind_sample, controls, documents, layout, matrices, messages
from textlab.workspace.labels import LoadedCorpus

CLASSES, ROWS = ":classes", ":rows"
"""The ids of the two ways to group rows that are not a column."""
MOST_DRAWN = 6

_DRAWN_AT_FIRST = 3
_FEWEST_TERMS_LISTED, _MOST_LISTED, _ROWS_IN_VIEW = 20, 300, 7
_ROW_HEIGHT = 32
"""A long table ends in the middle of a row, which shows that it scrolls."""
_ROWS_FOR_A_SHARE = 100
"""With fewer random rows for each period or group, a share can be off by ten points."""
_CHARACTERS_A_SECOND = 3_000_000
"""How fast near copies are found."""
_MARKS = {
    Verdict.NEW: "★ ",
    Verdict.RISING: "▲ ",
    Verdict.FALLING: "▼ ",
    Verdict.PEAK: "◆ ",
    Verdict.DIP: "◇ ",
    Verdict.UNEVEN: "↕ ",
    Verdict.HIGHER: "▲ ",
    Verdict.LOWER: "▼ ",
}


@dataclass(frozen=True, eq=False)
class Picked:
    """The item whose texts to show, and where."""

    item: int
    positions: Ints
    within: Mask
    """The rows of the periods or groups."""
    place: Message | None
    """Names those, unless they are all."""
    title: Message


def ways_to_group(corpus: Corpus, classes: bool = False) -> dict[str, str]:
    """Returns the titles of the columns worth comparing by, with the dates first. `classes` adds the labels."""
    columns = memo(digest("change-columns", corpus.digest_without_labels), lambda: _columns(corpus))
    ways = {name: name for name, dated in columns.items() if dated}
    ways |= {CLASSES: tr("The classes")} if classes and np.count_nonzero(corpus.labels.checked.sizes()) > 1 else {}
    return ways | {name: name for name in columns}


def groups_form(
    corpus: Corpus, way: str, page: str, problems: DeltaGenerator | None = None, checked_rows: int = 0, **options: Any
) -> Groups | None:
    """Asks for the period, if `way` is a column of dates. Returns None until the order of the dates is known.

    `checked_rows` is the size of the blind sample, if the shares rest on one. `options` are the menu's.
    """
    if way == ROWS:
        return by_position(corpus.rows)
    if way == CLASSES:
        return by_class(corpus.labels.checked)
    key = digest("change-groups", corpus.digest_without_labels, way)
    if not memo(digest("change-columns", corpus.digest_without_labels), lambda: _columns(corpus))[way]:
        return memo(key, lambda: by_value(corpus.table[way]))
    if (dates := controls.dates_in(corpus, way, problems, **options)) is None:
        return None
    key = digest(key, dates.to_physical().fill_null(0).to_numpy())
    evidence = checked_rows or (None if corpus.owners is None else corpus.document_count)
    offered, usual = memo(digest(key, "periods", evidence), lambda: suitable_periods(dates, evidence))
    period = controls.choice(tr("Period"), f"{page}.period.{corpus.first_text_digest}", offered, usual, **options)
    return memo(digest(key, period), lambda: by_date(dates, period))


def groups_toolbar(
    corpus: Corpus, ways: Mapping[str, str], page: str, checked_rows: int = 0
) -> tuple[Groups | None, DeltaGenerator]:
    """Draws a row with the menus of `ways` and of the period. Returns the groups, and the row."""
    toolbar, problems = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with toolbar:
        way = controls.choice(tr("Compare by"), f"{page}.column", ways, width=190)
        return groups_form(corpus, way, page, problems, checked_rows, width=170), toolbar


def compared(
    corpus: Corpus, groups: Groups, key: str, compare: Callable[[Ints], Changes], units: Ints | None = None
) -> Changes | None:
    """Returns `compare(units)`, cached. `key` is a digest of what is compared. None while near copies are sought."""
    if units is None:
        units = matrices.result_of(units_task(corpus, ""), corpus.characters / _CHARACTERS_A_SECOND)
    if units is None:
        return None
    key = digest(key, corpus.digest_without_labels, groups.column, groups.members.digest, repr(groups.notices))
    with st.spinner(tr("Comparing…")):
        return memo(digest("changes", key, groups.partial), partial(compare, units))


def changes_view(
    changes: Changes, colour_of: Callable[[int], str] | None, toolbar: DeltaGenerator, only: Sequence[int] = ()
) -> Picked:
    """Draws the verdicts, and a chart of the ticked ones. With `only`, it lists and draws just those items."""
    listed = [changes.finding_of(item) for item in only] or changes.findings[:_MOST_LISTED]
    if changes.of_terms and not only:
        listed = listed[: max(len(changes.clear), _FEWEST_TERMS_LISTED)]
    key = digest([changes.names[each.item] for each in listed], changes.groups.names, changes.measure.value)
    with toolbar:
        layout.table_download(changes.table, "verdicts", tr("All verdicts"))
        layout.table_download(changes.shares_table, "shares", tr("All shares"), fits_excel(changes.counts.size, 0))
    if not only:
        messages.heading(wording.summary(changes))
    at_first = len(only) or min(len(changes.clear), _DRAWN_AT_FIRST) or 1
    drawn = _ticked(changes, listed, key, at_first)[:MOST_DRAWN]
    items = [finding.item for finding in drawn]
    colours = [colour_of(item) if colour_of else class_colour(number) for number, item in enumerate(items)]
    st.html(
        "".join(
            f'<p style="margin: 0 0 0.3rem; padding-left: 0.6rem; border-left: 3px solid {colour}">'
            f"{for_html(wording.sentence(changes, finding))}</p>"
            for finding, colour in zip(drawn, colours, strict=True)
        )
    )
    has_shares = not np.isnan(changes.tested.shares.share).all()
    clicked = _chart(changes, items, colours, key) if has_shares else None
    hint = tr("Tick up to {most} rows to draw them, and click a dot to read its texts.", most=MOST_DRAWN)
    hints = [hint, tr("A hollow dot is a period that is not complete.")] if changes.groups.partial else [hint]
    messages.caption(joined(" ", [*hints * has_shares, wording.explanation(changes), *changes.groups.notices]))
    if clicked:
        return _picked(changes, changes.finding_of(clicked[0]), np.array([clicked[1]]))
    return _picked(changes, drawn[0], changes.groups_behind(drawn[0]))


def label_changes_view(loaded: LoadedCorpus, page: str) -> None:
    """Draws the whole view for the labels of the loaded corpus, whoever gave them."""
    corpus, sample = loaded.now()[0], blind_sample.random_sample(loaded)
    elsewhere = page != "label"
    if not (sample.gives_estimate or countable_rows(sample).any()):
        if not elsewhere and blind_sample.catching_up(loaded):
            return
        reason = tr("These labels were not checked on random rows, so a change in them could be a mistake.")
        messages.warning(joined(" ", [reason, rows_needed_in_words(sample)]))
        blind_sample.more_rows_button(loaded, sample, elsewhere)
        return
    checked = int(sample.drawn.sum()) if sample.gives_estimate else 0
    try:
        groups, toolbar = groups_toolbar(corpus, ways_to_group(corpus), page, checked)
        probabilities = blind_sample.probabilities(loaded) if groups and checked else None
        if groups is None or (checked and probabilities is None):
            return
        rows = (sample.population, sample.drawn, sample.passed, sample.selected_by_label)
        key = digest(corpus.labels.digest, *rows, None if probabilities is None else probabilities.data)
        changes = compared(
            corpus, groups, key, lambda units: label_changes(corpus, groups, units, sample, probabilities)
        )
    except InputError as error:
        messages.problem(error)
        return
    if changes is None:
        return
    few = Message.plural(
        "These shares come from only {count:,} random row. They are rough, and can show only a large change.",
        "These shares come from only {count:,} random rows. They are rough, and can show only a large change.",
        checked,
    )
    is_rough = bool(checked) and checked < _ROWS_FOR_A_SHARE * len(changes.groups.names)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        messages.notices([*[few] * is_rough, *changes.notices])
        if is_rough or changes.needs_random_rows:
            blind_sample.more_rows_button(loaded, sample, elsewhere)
    picked = changes_view(changes, partial(label_colour, corpus.labels), toolbar)
    messages.heading(picked.title)
    documents.document_list(corpus, picked.positions, "change-documents")


def _columns(corpus: Corpus) -> dict[str, bool]:
    """Returns the columns with dates, then with repeated values, then with numbers, and whether each has dates."""
    own = [DOCUMENT_COLUMN, PASSAGE_COLUMN] if corpus.owners is not None else []
    sizes = {name: corpus.table[name].n_unique() for name in corpus.metadata_columns if name not in own}
    varying = [name for name, size in sizes.items() if size > 1]
    dated = [name for name in date_columns(corpus) if name in varying]
    repeating = [name for name in varying if sizes[name] <= max(len(corpus) / 2, MOST_GROUPS)]
    numeric = [name for name in varying if corpus.table[name].cast(pl.Float64, strict=False).count() > len(corpus) / 2]
    return {name: name in dated for name in (*dated, *repeating, *numeric)}


def _ticked(changes: Changes, listed: list[Finding], key: str, at_first: int) -> list[Finding]:
    """Draws the table. Returns the ticked findings, or the first."""
    table = wording.verdict_table(changes, listed)
    marks = pl.Series([_MARKS.get(finding.verdict, "") for finding in listed])
    table = table.with_columns((marks + table.to_series(1)).alias(table.columns[1]))
    column = changes.groups.column or tr("rows")
    event = layout.table(
        table,
        f"changes-{key}",
        tr("{measure}, compared by {column}", measure=wording.MEASURE_TITLES[changes.measure], column=column),
        methods=[wording.procedure(changes)],
        download=False,
        height="content" if len(listed) <= _ROWS_IN_VIEW else round(_ROW_HEIGHT * (_ROWS_IN_VIEW + 1.6)),
        row_height=_ROW_HEIGHT,
        on_select="rerun",
        selection_mode="multi-row",
        selection_default={"selection": {"rows": list(range(at_first))}},
    )
    return [listed[row] for row in sorted(event["selection"]["rows"])] or listed[:1]


def _chart(changes: Changes, items: list[int], colours: list[str], key: str) -> tuple[int, int] | None:
    """Returns the item and the group that were clicked."""
    names = [quoted(shortened(str(wording.name(changes, item)), 40)) for item in items]
    points = layout.chart(
        shares_figure(changes, items, colours),
        f"changes-chart-{digest(key, items)}",
        tr("The share in each period or group, with its 95% interval"),
        ["points"],
        title=tr("{names} by {column}, with 95% intervals", names=names, column=changes.groups.column or tr("rows")),
        data=partial(changes.shares_table, items),
        methods=[wording.procedure(changes)],
        displayModeBar=False,
    )["points"]
    return next(((point["customdata"][0], point["customdata"][1]) for point in points if "customdata" in point), None)


def _picked(changes: Changes, finding: Finding, groups: Ints) -> Picked:
    place = None if len(groups) == len(changes.groups.names) else wording.place(changes, groups)
    title = joined(" · ", [wording.name(changes, finding.item), *filter(None, [place])])
    return Picked(finding.item, changes.positions(finding, groups), changes.rows_in(groups), place, title)
