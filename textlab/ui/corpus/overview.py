"""The Overview, Health and Labels together views. Each bar, finding and pair leads to its documents."""

import numpy as np
import streamlit as st

from textlab.core import UNLABELLED, Corpus, Ints, Mask, Message
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.escaping import shortened
from textlab.core.messages import quoted, tr, tr_plural
from textlab.corpus.health import Finding, check_health
from textlab.corpus.subset import containing
from textlab.figures import corpus as figures
from textlab.figures.classes import NONE_APPLIES
from textlab.jobs.task import Task
from textlab.ui.components import controls, documents, jobs, layout, messages, reader, strips
from textlab.ui.components.label_pairs import chosen_pair

_INLINE_CHARACTERS = 300_000

_Filter = tuple[Message, Mask]
"""What a clicked bar stands for, and its documents."""


def overview(corpus: Corpus) -> None:
    lengths = memo(digest("lengths", corpus.text_digest), lambda: corpus.texts.str.len_chars().to_numpy().astype(int))
    classes = int((corpus.labels.sizes() > 0).sum())
    left, right = st.columns(2) if corpus.labels.labelled.any() else (None, st.container())
    order = tr("The number of documents in each class")
    if classes > figures.BARS_IN_VIEW and not corpus.labels.ordered:
        order = tr("The largest come first. Scroll to see all {classes:,}.", classes=classes)
    if classes and corpus.labels.several:
        mean = corpus.labels.sizes().sum() / corpus.labels.labelled.sum()
        order = tr("On average, a document has {mean:.2f} of the {classes:,} labels.", mean=mean, classes=classes)
    filters = []
    if left is not None:
        with left.card(tr("Class sizes"), caption=order if classes else None):
            filters = _classes(corpus)
    median = tr_plural("Median: {count:,} character", "Median: {count:,} characters", round(float(np.median(lengths))))
    with right.card(tr("Lengths"), caption=median):
        filters += _lengths(corpus, lengths)
    if corpus.owners is not None and classes:
        shapes = {"passages": tr("Passages"), "by-document": tr("By document")}
        if controls.view("corpus.shape", shapes) == "by-document":
            strips.classes_by_document(corpus, corpus.labels, "main_label")
            return
    _documents(corpus, filters)


def health_report(corpus: Corpus) -> None:
    key = digest("health", corpus.text_digest, corpus.labels.digest, corpus.language)
    if corpus.characters <= _INLINE_CHARACTERS:
        health = memo(key, lambda: check_health(corpus))
    else:
        health = jobs.obtain(Task(Message("Checking the corpus"), "health", key, check_health, (corpus,)))
    if health is None:
        return
    with st.container(gap="xsmall"):
        for finding in sorted(health.findings, key=lambda finding: finding.fine):
            _finding(corpus, finding)


def labels_together(corpus: Corpus) -> None:
    labels = corpus.labels.checked
    if pair := chosen_pair(labels, f"corpus-pairs-{labels.digest}"):
        documents.document_list(corpus, np.flatnonzero(labels.has(pair[0]) & labels.has(pair[1])), "pair")


def _classes(corpus: Corpus) -> list[_Filter]:
    labels = corpus.labels
    figure = figures.class_sizes(labels)
    with st.container(height=figures.HEIGHT if figure.layout.height > figures.HEIGHT else "content", border=False):
        selection = layout.chart(
            figure, f"classes-{labels.digest}", tr("Class sizes"), ["points"], displayModeBar=False
        )
    codes = [point["customdata"][0] for point in selection["points"]]
    others = {
        UNLABELLED: (Message("(no label)"), ~labels.labelled),
        figures.NO_CLASS: (NONE_APPLIES, labels.none_applies),
    }
    bars = [others.get(code) or (quoted(labels.classes[code]), labels.has(code)) for code in codes]
    names, masks = [name for name, _ in bars], [mask for _, mask in bars]
    return [(Message("{items}", items=names), np.logical_or.reduce(masks))] if codes else []


def _lengths(corpus: Corpus, lengths: Ints) -> list[_Filter]:
    figure, key = figures.length_histogram(lengths), f"lengths-{corpus.text_digest}"
    selection = layout.chart(figure, key, tr("Lengths of the documents"), ["points"], displayModeBar=False)
    if not (ranges := [point["customdata"] for point in selection["points"]]):
        return []
    shortest, longest = min(bar[0] for bar in ranges), max(bar[1] for bar in ranges)
    title = Message("{shortest:,} to {longest:,} characters", shortest=shortest, longest=longest)
    return [(title, (lengths >= shortest) & (lengths <= longest))]


def _documents(corpus: Corpus, filters: list[_Filter]) -> None:
    box, state = st.columns(2, vertical_alignment="center")
    search = box.text_input(
        tr("Search"),
        key=f"search-{corpus.text_digest}",
        placeholder=tr("Search the documents"),
        icon=":material/search:",
        label_visibility="collapsed",
        max_chars=200,
    )
    with state:
        clicked = tr(
            "Showing only: {filters}. Click the bar again to see all.", filters=[title for title, _ in filters]
        )
        messages.caption(clicked if filters else tr("Click a bar to list only its documents."))
    masks = [np.ones(len(corpus), bool), *(mask for _, mask in filters)]
    if search:
        masks.append(memo(digest("search", corpus.text_digest, search), lambda: containing(corpus.texts, search)))
    positions = np.flatnonzero(np.logical_and.reduce(masks))
    opened = documents.document_list(corpus, positions, "documents", show_chosen=False)
    if opened is not None:
        reader.document(corpus, opened, reader.literal_marker(search) if search else None, [search])
    if opened is not None and corpus.metadata_columns:
        cells = corpus.table.row(opened, named=True)
        messages.caption(" · ".join(f"{name}: {shortened(cells[name], 80)}" for name in corpus.metadata_columns))


def _finding(corpus: Corpus, finding: Finding) -> None:
    icon = ":green[:material/check_circle:]" if finding.fine else ":orange[:material/warning:]"
    with st.container(border=True, key=f"finding-{finding.id}"):
        title, summary, switch = st.columns([1.15, 3.6, 1.05], vertical_alignment="center")
        title.markdown(f"{icon} **{finding.title}**")
        with summary.container(gap=None):
            st.text(str(finding.summary))
            if finding.advice and not finding.fine:
                messages.caption(finding.advice)
        if len(finding.positions) and switch.toggle(tr("Documents"), key=f"show-{finding.id}"):
            extra = None if finding.groups is None else {Message("Group"): finding.groups}
            documents.document_list(corpus, finding.positions, f"health-{finding.id}", extra)
