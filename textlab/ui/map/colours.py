"""Choosing what colours the points, and what is written on the map."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab.core import Corpus, Message
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.messages import joined, tr
from textlab.corpus.dates import date_columns
from textlab.figures.colours import Colouring, has_many_values
from textlab.figures.map_viewer.scene import MOST_IN_LEGEND
from textlab.jobs.explore import latest_clustering, placing_task
from textlab.jobs.runs import runs_of
from textlab.reduce.maps import Map
from textlab.reduce.regions import distinct_names
from textlab.ui.components import controls, jobs, messages, session
from textlab.ui.components.controls import dates_in

LABEL, CLUSTER, REGION, SEARCH, MISTAKES = "label", "cluster", "region", "search", "model-s-mistakes"
_COLUMN = "Column: "
"""The start of a column's id among the sources of colour."""
_NAMES = {"terms": Message("Regions"), "groups": Message("Groups"), "none": Message("None")}


@dataclass(frozen=True)
class Look:
    colouring: Colouring | None
    """None for each map's own regions."""
    highlighted: tuple[str, ...] = ()
    names: str = "terms"
    missing: tuple[str, str] | None = None
    """The page to visit before this colouring can be shown, and why."""

    def groups_on(self, found: Map) -> Colouring:
        return self.colouring or Colouring.of_groups(found.regions, region_names(found))


def region_names(found: Map) -> list[str]:
    return [
        name or tr("Region {number}", number=number)
        for number, name in enumerate(distinct_names(found.region_terms, 3), 1)
    ]


def colour_form(corpus: Corpus, problems: DeltaGenerator) -> Look:
    """Draws the inputs for colours and names. `problems` is the place for a message, under the toolbar."""
    labelled = bool(corpus.labels.classes)
    sources = {LABEL: tr("Label")} if labelled else {}
    sources |= {REGION: tr("Region"), CLUSTER: tr("Cluster"), SEARCH: tr("Search")}
    sources |= {MISTAKES: tr("Model's mistakes")} if labelled else {}
    sources |= {_COLUMN + name: tr("Column: {name}", name=name) for name in corpus.metadata_columns}
    source = controls.choice(tr("Colour by"), "map.colour", sources, width=165)
    colouring = None if source == REGION else _colouring(corpus, source, problems)
    if source != REGION and colouring is None:
        clusters = ("clusters", tr("There are no clusters yet. Find some on the Clusters page"))
        runs = ("train", tr("No model has been tested on these labels yet. Train one first"))
        return Look(Colouring.plain(len(corpus)), missing=clusters if source == CLUSTER else runs)
    highlighted: list[str] = []
    if colouring and any(colouring.names) and source not in (SEARCH, MISTAKES):
        key = f"map.highlight.{digest(colouring.names)[:8]}"
        titles = dict(zip(colouring.names, colouring.shown_names(), strict=False))
        highlighted = controls.choices(
            tr("Highlight"), key, list(titles), format_func=titles.get, placeholder=tr("All")
        )
    if colouring and colouring.overlapping is not None:
        with problems:
            messages.caption(
                tr(
                    "A document with several labels has the colour of its rarest one. "
                    "Highlight a label to see all its documents."
                )
            )
    # Where a legend would be too long to read, the groups are named on the map instead. Themes always are.
    named = colouring is not None and (len(colouring.names) > MOST_IN_LEGEND or source == CLUSTER)
    help_text = tr(
        "What is written on the map: the most distinctive terms of each region, or the names of the coloured groups."
    )
    options: dict[str, Any] = {"width": 115, "help": help_text}
    names = controls.choice(
        tr("Names"), f"map.names.{'many' if named else 'few'}", _NAMES, "groups" if named else "terms", **options
    )
    return Look(colouring, tuple(highlighted), names)


def _colouring(corpus: Corpus, source: str, problems: DeltaGenerator) -> Colouring | None:
    if source == LABEL:
        return Colouring.of_labels(corpus.labels)
    if source == CLUSTER:
        with problems:
            if (placing := placing_task(session.workspace(), corpus)) and not jobs.obtain(placing):
                return Colouring.plain(len(corpus))
        found = latest_clustering(session.workspace(), corpus)
        return None if found is None else Colouring.of_groups(found.assignments, found.names, Message("No cluster"))
    if source == SEARCH:
        return _search(corpus)
    if source == MISTAKES:
        return _mistakes(corpus)
    return _column(corpus, source.removeprefix(_COLUMN), problems)


def _column(corpus: Corpus, name: str, problems: DeltaGenerator) -> Colouring:
    key, column = digest("colouring", corpus.digest, name), corpus.table[name]
    if not memo(f"{key}-dated", lambda: has_many_values(column) and name in date_columns(corpus)):
        return memo(key, lambda: Colouring.of_column(column))
    if (dates := dates_in(corpus, name, problems, width=165)) is None:
        return Colouring.plain(len(corpus))
    return memo(digest(key, dates.to_physical().fill_null(0).to_numpy()), lambda: Colouring.of_dates(dates))


def _search(corpus: Corpus) -> Colouring:
    wanted = controls.remembered(
        st.text_input, tr("Text to find"), "map.search", "", placeholder=tr("A word or phrase")
    )
    if not (wanted := wanted.strip().lower()):
        return Colouring.plain(len(corpus))

    def search() -> Colouring:
        return Colouring.of_matches(corpus.texts.str.to_lowercase().str.contains(wanted, literal=True).to_numpy())

    return memo(digest("map-search", corpus.text_digest, wanted), search)


def _mistakes(corpus: Corpus) -> Colouring | None:
    runs = runs_of(session.workspace(), corpus)
    if not runs:
        return None
    titles = {}
    for number, (key, run) in enumerate(runs.items(), 1):
        facts = filter(None, [run.recipe.steps[-1].describe(), run.split_title, run.outdated_for(corpus)])
        titles[key] = f"{number}. {joined(' · ', facts)}"
    run = runs[controls.choice(tr("Model"), "map.run", dict(reversed(titles.items())))]
    if why := run.why_outdated(corpus):
        messages.caption(why)
    return Colouring.of_mistakes(len(corpus), run.positions, ~run.right)
