"""The health report, each finding with its documents."""

import streamlit as st

from textlab.core import Corpus
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.corpus.health import Finding, check_health
from textlab.jobs.task import Task
from textlab.ui import documents, jobs, messages

_INLINE_CHARACTERS = 300_000


def health_report(corpus: Corpus) -> None:
    key = digest("health", corpus.text_digest, corpus.labels.digest, corpus.language)
    if corpus.characters <= _INLINE_CHARACTERS:
        health = memo(key, lambda: check_health(corpus))
    elif (health := jobs.obtain(Task("Checking the corpus", "health", key, check_health, (corpus,)))) is None:
        return
    with st.container(gap="xsmall"):
        for finding in sorted(health.findings, key=lambda finding: finding.fine):
            _finding(corpus, finding)


def _finding(corpus: Corpus, finding: Finding) -> None:
    icon = ":green[:material/check_circle:]" if finding.fine else ":orange[:material/warning:]"
    with st.container(border=True, key=f"finding-{finding.id}"):
        title, summary, switch = st.columns([1.15, 3.6, 1.05], vertical_alignment="center")
        title.markdown(f"{icon} **{finding.title}**")
        with summary.container(gap=None):
            st.text(finding.summary)
            if not finding.fine:
                messages.caption(finding.advice)
        if len(finding.positions) and switch.toggle("Documents", key=f"show-{finding.id}"):
            extra = None if finding.groups is None else {"Group": finding.groups}
            documents.document_list(corpus, finding.positions, f"health-{finding.id}", extra)
