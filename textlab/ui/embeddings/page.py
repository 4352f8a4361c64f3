"""The Embeddings page: the choice of a model, the loading of pretrained vectors, and one view of the result."""

from pathlib import Path
from typing import Any

import streamlit as st

from textlab.core import Capability, Message, Method, scope
from textlab.core.messages import joined, tr
from textlab.core.registry import title_of
from textlab.embeddings.settings import VECTORS
from textlab.embeddings.static import library
from textlab.embeddings.vectors import describe_size
from textlab.jobs import pretrained
from textlab.jobs.task import Task
from textlab.ui.components import controls, jobs, layout, messages, session
from textlab.ui.components.pretrained import KEY
from textlab.ui.embeddings import models
from textlab.ui.embeddings.contexts import context_view
from textlab.ui.embeddings.document_views import export_view, search_recipe, search_view
from textlab.ui.embeddings.models import ShownEmbedding
from textlab.ui.embeddings.neighbours import analogy_view, compare_view, nearest_view, scores_view
from textlab.ui.embeddings.pictures import heat_map_view, map_view, subwords_view

VIEWS = {
    "nearest": (Message("Similar words"), nearest_view),
    "search": (Message("Search by meaning"), search_view),
    "map": (Message("Word map"), map_view),
    "analogies": (Message("Analogies"), analogy_view),
    "compare": (Message("Compare"), compare_view),
    "heat-map": (Message("Heat map"), heat_map_view),
    "subwords": (Message("Subwords"), subwords_view),
    "context": (Message("Context"), context_view),
    "scores": (Message("Scores"), scores_view),
    "export": (Message("Export"), export_view),
}

_UPLOAD_KEY = "word-vectors-file"
_SETTINGS_USED = {
    "window": Message("Window"),
    "epochs": Message("Epochs"),
    "least count": Message("Minimum count"),
    "x max": Message("Count for full weight"),
    "words predicted": Message("Words predicted"),
}
"""The titles of the entries in a fitted model's `used_`."""


def embeddings_page() -> None:
    corpus = layout.require_corpus()
    st.html(Path(__file__).with_name("style.css"))
    with st.container(border=True, gap="xsmall"):
        recipe, exploring = models.recipe_row(KEY, None)
        messages.caption(_about(recipe.method))
        layout.recipe_line(recipe)
    if VECTORS in recipe.method.params:
        chosen = recipe.all_steps()[-1].settings[VECTORS.name]
        _loading_panel(chosen)
        if not chosen:
            return
    status, chosen_recipe = st.container(), recipe
    _, draw = VIEWS[controls.view(f"{KEY}.view", {view: title for view, (title, _) in VIEWS.items()})]
    if draw is search_view and not recipe.method.has(Capability.ENCODER):
        recipe, status = search_recipe(corpus, recipe), st.container()
    with status:
        if (shown := models.obtain_embedding(corpus, recipe, exploring)) is None:
            messages.caption(
                tr("With the vectors, you can find a word's neighbours, map the words, and search by meaning.")
            )
            return
        if recipe is chosen_recipe:
            messages.notices([_summary(shown), *shown.embedding.notices])
    draw(shown)


def _about(method: Method) -> Message:
    sentences = [method.summary]
    if method.has(Capability.NEEDS_EVERY_WORD):
        sentences.append(Message("It also reads stop words and punctuation."))
    if VECTORS in method.params:
        sentences.append(Message("To train the vectors further on your corpus, see Advanced."))
    return joined(" ", sentences)


def _summary(shown: ShownEmbedding) -> Message:
    embedding = shown.embedding
    used = [
        Message("{setting}: {value:,g}", setting=_SETTINGS_USED.get(name, name), value=value)
        for name, value in (embedding.learned("used") or {}).items()
    ]
    size = describe_size(len(embedding.words), embedding.words.dimensions)
    tokens = Message.plural("{count:,} token", "{count:,} tokens", len(embedding.tokens.ids))
    return joined(" · ", [size, tokens, *used, Message("{seconds:.1f} s", seconds=embedding.seconds)])


def _loading_panel(chosen: str) -> None:
    """Draws the ways to load word vectors. `chosen` names the vectors in use, if any."""
    workspace = session.workspace()
    with st.expander(tr("Load other word vectors")) if chosen else st.container():
        own, published = st.columns(2, border=True)
        with own:
            help_text = tr(
                "The file may be word2vec text or binary, GloVe text, or fastText .vec. It may be compressed with gzip."
            )
            options: dict[str, Any] = {"help": help_text, "max_upload_size": session.upload_megabytes()}
            st.file_uploader(tr("From your own file"), key=_UPLOAD_KEY, on_change=_read_upload, **options)
        with published:
            _published_sets()
        if chosen:
            with st.container(horizontal=True, vertical_alignment="center"):
                messages.caption(joined(": ", [title_of(chosen), pretrained.describe_vectors(workspace, chosen)]))
                st.button(tr("Remove"), on_click=pretrained.WORD_VECTORS.remove, args=(workspace, chosen))
    for job in session.board().jobs_of(workspace, pretrained.LOADING_SHELF):
        if job.active:
            jobs.progress_panel(job)
        else:
            jobs.ending(job)


def _published_sets() -> None:
    titles = {name: entry.title for name, entry in library.PUBLISHED.items() if scope.allows(name)}
    if not titles:
        messages.caption(tr("The host of this server has not allowed any of the published sets."))
        return
    entry = library.PUBLISHED[controls.choice(tr("Or a published English set"), "embeddings.published", titles)]
    label = tr("Load") if entry.remote.is_downloaded else tr("Download {megabytes:,.0f} MB", megabytes=entry.size / 1e6)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(label, on_click=_start, args=(pretrained.download_task(entry),))
        messages.caption(
            tr("This set is already downloaded.")
            if entry.remote.is_downloaded
            else tr("It comes from gensim-data on GitHub.")
        )
    messages.caption(entry.attribution)


def _read_upload() -> None:
    if upload := st.session_state[_UPLOAD_KEY]:
        _start(pretrained.upload_task(upload.name, upload.getvalue()))


def _start(task: Task) -> None:
    for job in session.board().jobs_of(session.workspace(), task.shelf):
        if not job.active:
            session.board().dismiss(job)
    jobs.start(task)
