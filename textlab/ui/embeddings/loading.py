"""Loading pretrained word vectors from a file, or downloading a published set."""

from typing import Any

import streamlit as st

from textlab.core import scope
from textlab.embeddings import library
from textlab.jobs import pretrained
from textlab.jobs.task import Task
from textlab.ui import controls, jobs, messages, session

_UPLOAD_KEY = "word-vectors-file"


def loading_panel(chosen: str) -> None:
    """Open while there is nothing to explore. `chosen` names the vectors in use, if any."""
    workspace = session.workspace()
    with st.expander("Load other word vectors") if chosen else st.container():
        own, published = st.columns(2, border=True)
        with own:
            help_text = "word2vec text or binary, GloVe text, or fastText .vec. It may be gzipped."
            options: dict[str, Any] = {"help": help_text, "max_upload_size": session.upload_megabytes()}
            st.file_uploader("From your own file", key=_UPLOAD_KEY, on_change=_read_upload, **options)
        with published:
            _published_sets()
        if chosen:
            with st.container(horizontal=True, vertical_alignment="center"):
                messages.caption(f"{library.title_of(chosen)}: {pretrained.listed(workspace)[chosen]}")
                st.button("Remove", on_click=pretrained.remove, args=(workspace, chosen))
    for job in session.board().jobs_of(workspace, pretrained.LOADING_SHELF):
        if job.active:
            jobs.progress_panel(job)
        else:
            jobs.ending(job)


def _published_sets() -> None:
    titles = {name: entry.title for name, entry in library.PUBLISHED.items() if scope.allows(name)}
    if not titles:
        messages.caption("The host of this server has allowed none of the published sets.")
        return
    entry = library.PUBLISHED[
        controls.choice("Or a published English set", "embeddings.published", list(titles), format_func=titles.get)
    ]
    label = "Load" if entry.remote.is_downloaded else f"Download {entry.size / 1e6:,.0f} MB"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(label, on_click=_start, args=(pretrained.download_task(entry),))
        messages.caption("Already downloaded." if entry.remote.is_downloaded else "From gensim-data on GitHub.")


def _read_upload() -> None:
    if upload := st.session_state[_UPLOAD_KEY]:
        _start(pretrained.upload_task(upload.name, upload.getvalue()))


def _start(task: Task) -> None:
    for job in session.board().jobs_of(session.workspace(), task.shelf):
        if not job.active:
            session.board().dismiss(job)
    jobs.start(task)
