"""What a person sees first after loading: the tasks to choose from, what is in the corpus, and what has been done."""

import numpy as np
import streamlit as st

from textlab.core import Corpus, InputError, Message, Origin
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.escaping import for_html, shortened
from textlab.core.messages import joined, listed, tr, tr_plural
from textlab.corpus.dates import date_columns, parse_dates
from textlab.export.findings.saved import ITEM, REPORT_SHELF
from textlab.jobs.explore import latest_clustering
from textlab.jobs.runs import RUNS_SHELF
from textlab.ui.components import guide, messages, navigation, session


def task_menu(corpus: Corpus) -> None:
    st.subheader(tr("What do you want to do?"), anchor=False)
    for task in guide.TASKS:
        possible = bool(task.steps_for(corpus))
        with st.container(key=f"task-card-{task.id}", gap=None):
            icon = f":material/{task.icon}:"
            chosen = st.button(str(task.title), f"task-{task.id}", type="tertiary", icon=icon, disabled=not possible)
            messages.caption(task.about if possible else task.needs)
        if chosen:
            guide.begin(task, corpus)


def facts(corpus: Corpus) -> None:
    """Lists what the headline and the choice of columns do not say: the labels, the dates and the other columns."""
    labelled = int(corpus.labels.labelled.sum())
    rows = {
        tr("Labels"): tr_plural(
            "{labelled:,} of {count:,} row is labelled",
            "{labelled:,} of {count:,} rows are labelled",
            len(corpus),
            labelled=labelled,
        )
        if labelled
        else tr("None yet")
    }
    if period := memo(digest("period-covered", corpus.digest_without_labels), lambda: _period(corpus)):
        rows[tr("Dates")] = str(period)
    if corpus.metadata_columns:
        rows[tr("Other columns")] = str(listed([shortened(name, 24) for name in corpus.metadata_columns]))
    entries = "".join(f"<div><dt>{for_html(name)}</dt><dd>{for_html(fact)}</dd></div>" for name, fact in rows.items())
    st.html(f'<dl class="tl-facts">{entries}</dl>')


def done_so_far(corpus: Corpus) -> None:
    """Leads to each kind of work that the project holds."""
    workspace, labels = session.workspace(), corpus.labels
    clustering, predicted = latest_clustering(workspace, corpus), labels.came_from(Origin.PREDICTED)
    given = labels.labelled & ~predicted & ~labels.came_from(Origin.UPLOADED)
    label_counts = [
        Message.plural("{count:,} label given", "{count:,} labels given", np.count_nonzero(given)),
        Message.plural("{count:,} label predicted", "{count:,} labels predicted", np.count_nonzero(predicted)),
    ]
    runs = sum(len(workspace.saved(RUNS_SHELF).keys(key)) for key in (corpus.text_digest, *corpus.earlier_text_digests))
    items = len(workspace.saved(REPORT_SHELF).keys(ITEM))
    work = {
        "clusters": [
            Message.plural(
                "{count:,} theme found", "{count:,} themes found", len(clustering.names) if clustering else 0
            )
        ],
        "label": label_counts,
        "evaluate": [Message.plural("{count:,} model tested", "{count:,} models tested", runs)],
        "report": [Message.plural("{count:,} item in the report", "{count:,} items in the report", items)],
    }
    done = {page: some for page, counts in work.items() if (some := [each for each in counts if each.values["count"]])}
    # Always there, so that the controls below keep their place when the first work is done.
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="done-so-far"):
        if done:
            st.markdown(f"**{tr('Done so far')}**", width="content")
        for page, counts in done.items():
            navigation.link(page, str(joined(" · ", counts)))


def _period(corpus: Corpus) -> Message | str:
    """Returns the first and the last date, or "" if there are none or their order is in doubt."""
    try:
        days = [parse_dates(corpus.column(name), "").drop_nulls().dt.date().sort() for name in date_columns(corpus)[:1]]
    except InputError:
        return ""
    if not days or days[0].is_empty():
        return ""
    first, last = days[0][0], days[0][-1]
    if (days[0].dt.ordinal_day() == 1).all():  # The column has only years.
        return Message("{low} to {high}", low=first.year, high=last.year)
    return Message("{low} to {high}", low=Message.of_date(first), high=Message.of_date(last))
