"""Typing a word, and what the page shows for one: its ranking, its documents, or suggestions."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import streamlit as st

from textlab.core import Floats
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.literal import for_markdown
from textlab.embeddings import exploring
from textlab.embeddings.embedding import any_word_vectors
from textlab.embeddings.exploring import Ranking, Word
from textlab.embeddings.methods import ENCODER
from textlab.figures.embeddings import ranking
from textlab.figures.theme import ACCENT
from textlab.ui import controls, documents, layout, messages, session
from textlab.ui.embeddings.models import Subject

COSINE = "Cosine similarity is 1 for vectors that point the same way, and near 0 for unrelated ones."


def word_input(subject: Subject, label: str, name: str, default: str) -> Word | None:
    """None, with suggestions drawn, for a word that the model has no vector for."""
    key = subject.setting(name)
    typed = controls.remembered(st.text_input, label, key, default, max_chars=100).strip() or default
    if word := look_up(subject, typed):
        return word
    unknown_word(subject, typed, key)
    return None


def look_up(subject: Subject, typed: str) -> Word | None:
    """As typed; or as preprocessing leaves it, such as its stem; or from its letters, if the model can do that."""
    embedding = subject.embedding
    if word := exploring.word_in(embedding.words, typed):
        return word
    prepared = _prepared(subject, typed)
    text = prepared[0] if len(prepared) == 1 else typed
    if word := exploring.word_in(embedding.words, text):
        return word
    if not (prepared and (embedding.reads_any_word or embedding.learned("subwords"))):
        return None
    vector = vectors_of(subject, [text])[0]
    return Word(text, vector) if vector.any() else None


def vectors_of(subject: Subject, words: Sequence[str]) -> Floats:
    """From a model that needs no vocabulary."""
    column = pl.Series(words, dtype=pl.String)
    if not subject.embedding.reads_any_word:
        return any_word_vectors(subject.embedding.model, column)
    with st.spinner("Reading"):
        board, supply = session.board(), subject.model_supply
        return memo(digest("words", subject.key, list(words)), lambda: board.call(any_word_vectors, supply, column))


def unknown_word(subject: Subject, typed: str, key: str) -> None:
    prepared = _prepared(subject, typed)
    if not prepared:
        reason = "is left out by preprocessing; the stop-word switch is under Advanced"
    elif len(prepared) > 1:
        reason = "is read as several words"
    elif subject.embedding.counts_of(pl.Series(prepared))[0] and subject.embedding.learned("used"):
        reason = "is too rare here to have a vector; “Least count” is under Advanced"
    else:
        reason = "is not among this model's words"
    messages.caption(f"“{typed}” {reason}. Try:")
    words, settings = subject.embedding.words, session.workspace().settings
    parts = [part for part in prepared if exploring.word_in(words, part)]
    alike = memo(digest("suggestions", subject.key, typed), lambda: exploring.suggestions(words, typed))
    with st.container(horizontal=True, gap="xsmall"):
        for place, word in enumerate(list(dict.fromkeys([*parts, *alike]))[:6]):
            st.button(for_markdown(word), key=f"{key}-try-{place}", on_click=settings.set, args=(key, word))


def ranking_chart(found: Ranking, key: str, alt: str, colours: Sequence[str] | str = ACCENT) -> str | None:
    """Gives the word whose bar was clicked."""
    words = found.words.to_list()
    chart_key = f"embeddings-{key}-{digest(words)}"
    points = layout.chart(ranking(words, found.cosines, colours), chart_key, alt, ["points"], displayModeBar=False)[
        "points"
    ]
    return words[points[0]["point_index"]] if points else None


def documents_with(subject: Subject, words: Sequence[str], every: bool = False) -> None:
    """Those with any of the words, or with every one; those with the most come first."""
    words = list(dict.fromkeys(words))
    times, found = np.zeros((2, len(subject.corpus)), np.int64)
    for word in words:
        positions, counts = subject.embedding.documents_with(word)
        times[positions] += counts
        found[positions] += 1
    positions = np.flatnonzero(found == len(words) if every else found)
    positions = positions[np.lexsort((-times[positions], -found[positions]))]
    named = (" and " if every else ", ").join(f"“{word}”" for word in words[:6])
    messages.heading(f"Documents with {named}{f' or {len(words) - 6} more words' if len(words) > 6 else ''}")
    documents.document_list(subject.corpus, positions, "embedding-documents", {"Times": times[positions]})


def _prepared(subject: Subject, typed: str) -> list[str]:
    model = subject.embedding.model
    return [typed] if model.recipe.method == ENCODER else list(model.last_input([typed]).words(0))
