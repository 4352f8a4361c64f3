"""Tagging plain text: a typed sentence, or the loaded corpus."""

import polars as pl
import streamlit as st

from textlab.core import Corpus
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.literal import counted
from textlab.jobs.tagging import corpus_task, tagger_supply
from textlab.tagging.method import UNITS
from textlab.tagging.tagger import language_warning, tag_text, with_rows
from textlab.ui import controls, documents, jobs, layout, messages, session
from textlab.ui.tagging import marking
from textlab.ui.tagging.subject import Subject
from textlab.workspace.tables import fits_excel

_TYPED_CHARACTERS = 5_000
_SHOWN_TOKENS = 200
_MARKED_CHARACTERS = 20_000
_MOST_LISTED = 1_000


def typed_view(subject: Subject) -> None:
    text = controls.remembered(
        st.text_area,
        "Text to tag",
        f"tagging.text.{digest(subject.example)}",
        subject.example,
        max_chars=_TYPED_CHARACTERS,
        placeholder="Type or paste a sentence, then press Ctrl+Enter",
        height=90,
    )
    if not text.strip():
        return
    supply = tagger_supply(subject.key, subject.tagger)
    spans, tokens = memo(f"tagged-{digest(subject.key, text)}", lambda: session.board().call(tag_text, supply, text))
    marking.tagged_text(subject, text, spans, "No spans found" if spans.is_empty() else "")
    cap = f" The first {_SHOWN_TOKENS}:" if len(tokens) > _SHOWN_TOKENS else ""
    unit = UNITS[subject.tagger.cutting.unit]
    messages.caption(f"The text is cut into {unit}, and each gets a tag.{subject.tag_key}{cap}")
    marking.token_row(tokens.head(_SHOWN_TOKENS))


def corpus_view(subject: Subject) -> None:
    corpus = layout.require_corpus()
    if warning := language_warning(subject.tagger, corpus):
        messages.warning(warning)
    task = corpus_task(subject.key, subject.tagger, corpus)
    if (spans := jobs.obtain(task, button=f"Tag {counted(len(corpus), 'document')}")) is None:
        return
    if spans.is_empty():
        messages.caption(f"The model found no spans in {corpus.name}.")
        return
    counts = memo(f"span-counts-{task.key}", lambda: _counted_spans(spans))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Type", counts["Type"].unique().sort().to_list(), None, placeholder="All types")
        excel = fits_excel(len(spans), int(spans["text"].str.len_chars().to_numpy().max()))
        layout.table_download(lambda: with_rows(spans, corpus), "spans", "Download every span", excel)
    listed = (counts if name is None else counts.filter(Type=name)).head(_MOST_LISTED)
    key = f"tagging-spans-{digest(task.key, name)}"
    event = st.dataframe(listed, key=key, height=250, hide_index=True, on_select="rerun", selection_mode="single-row")
    cap = f"The commonest {_MOST_LISTED:,} are listed. " if len(listed) == _MOST_LISTED else ""
    messages.caption(
        f"{counted(len(spans), 'span')} in {spans['position'].n_unique():,} of {counted(len(corpus), 'document')}. "
        f"{cap}Tick a row to read its documents. On texts unlike its training sentences, a model does worse than its "
        "held-out scores."
    )
    if chosen := event["selection"]["rows"]:
        text, type_name, *_ = listed.row(chosen[0])
        _documents(subject, corpus, spans, spans.filter(text=text, type=type_name)["position"].unique().sort())


def _counted_spans(spans: pl.DataFrame) -> pl.DataFrame:
    counts = spans.group_by(Text="text", Type="type").agg(Times=pl.len(), Documents=pl.col("position").n_unique())
    return counts.sort("Times", "Text", "Type", descending=[True, False, False])


def _documents(subject: Subject, corpus: Corpus, spans: pl.DataFrame, positions: pl.Series) -> None:
    chosen = documents.document_list(corpus, positions.to_numpy(), "tagged-documents", show_chosen=False)
    position = positions[0] if chosen is None else chosen
    text = corpus.texts[position]
    cut = f" · the first {_MARKED_CHARACTERS:,} characters" if len(text) > _MARKED_CHARACTERS else ""
    own = spans.filter(pl.col("end") <= _MARKED_CHARACTERS, position=position)
    marking.tagged_text(subject, text[:_MARKED_CHARACTERS], own, f"Row {corpus.rows[position]:,}{cut}")
