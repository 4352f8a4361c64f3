"""Nearest words, analogies, and two models side by side."""

import streamlit as st

from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.embeddings import exploring
from textlab.embeddings.methods import GLOVE, WORD2VEC
from textlab.embeddings.word_similarity import agreement
from textlab.figures.theme import ACCENT, MUTED
from textlab.ui import messages
from textlab.ui.embeddings import models, words
from textlab.ui.embeddings.models import Subject

NEIGHBOURS = 10
_OFFERED = 8
_CLASSIC_ANALOGIES = (("man", "king", "woman"), ("good", "better", "bad"))


def nearest_view(subject: Subject) -> None:
    embedding = subject.embedding
    side, main = st.columns([1, 2], gap="medium")
    with side:
        word = words.word_input(subject, "Word", "word", subject.example)
        if word is None:
            return
        if exploring.word_in(embedding.words, word.text) is None:
            messages.notices([f"“{word.text}” is not among the model's words, so its vector comes from its letters."])
        messages.caption(f"The words whose vectors lie nearest. {words.COSINE} Click a bar to read that word in use.")
    with main:
        found = exploring.nearest(embedding.words, word.vector, NEIGHBOURS, [word.text])
        clicked = words.ranking_chart(found, "nearest", "The nearest words")
    with side:
        messages.caption("Or try one of these:")
        offered = dict.fromkeys([*([clicked] if clicked else []), *embedding.listed.words.head(_OFFERED + 1)])
        words.word_buttons([text for text in offered if text != word.text][:_OFFERED], subject.setting("word"))
    words.documents_with(subject, [clicked or word.text])


def analogy_view(subject: Subject) -> None:
    vectors, listed = subject.embedding.words, subject.embedding.listed
    classic = (trio for trio in _CLASSIC_ANALOGIES if (vectors.places(trio) >= 0).all())
    pairs = exploring.example_groups(listed, groups=2, size=2) * 3
    side, main = st.columns([1, 2], gap="medium")
    with side:
        inputs = zip(
            ("This word", "is to this word", "as this one is to …?"), "abc", next(classic, pairs), strict=False
        )
        a, b, c = (words.word_input(subject, label, f"analogy-{name}", default) for label, name, default in inputs)
        if not (a and b and c):
            return
        messages.caption(
            f"The words nearest to {b.text} − {a.text} + {c.text}. "
            "Analogies need millions of tokens, or pretrained vectors."
        )
    with main:
        found = exploring.analogy(vectors, a, b, c, 8)
        clicked = words.ranking_chart(found, "analogy", "The likeliest answers")
    if len(found.words):
        words.documents_with(subject, [clicked or found.words[0]])


def compare_view(subject: Subject) -> None:
    other = WORD2VEC if subject.embedding.recipe.method == GLOVE else GLOVE
    recipe, _ = models.recipe_row(f"{models.KEY}.second", subject.exploring, other, "Compare with")
    if (second := models.obtain_embedding(subject.corpus, recipe, subject.exploring)) is None:
        return
    side, *_ = st.columns(2, gap="medium")
    with side:
        word = words.word_input(subject, "Word", "word", subject.example)
    if word is None:
        return
    sides = [(subject, word), (second, words.look_up(second, word.text))]
    found = [
        exploring.nearest(one.embedding.words, own.vector, NEIGHBOURS, [own.text]) if own else None
        for one, own in sides
    ]
    shared = set.intersection(*(set(ranking.words.str.to_lowercase()) if ranking else set() for ranking in found))
    clicked = None
    for place, (column, (one, _), ranking) in enumerate(zip(st.columns(2, gap="medium"), sides, found, strict=True)):
        with column:
            words.titled(one.embedding.recipe.steps[-1].describe(), _figures(one))
            if ranking is None:
                words.unknown_word(one, word.text, subject.setting("word"))
                continue
            colours = [ACCENT if text.lower() in shared else MUTED for text in ranking.words]
            clicked = words.ranking_chart(ranking, f"compare-{place}", "The nearest words", colours) or clicked
    lists = subject.embedding.listed, second.embedding.listed
    overlap = memo(digest("overlap", subject.key, second.key), lambda: exploring.neighbour_overlap(*lists))
    overall = (
        "" if overlap is None else f" Among frequent words, the models agree on {overlap:.0%} of each one's 10 nearest."
    )
    messages.caption(f"Blue words are in both lists.{overall} Compare the order: each model has its own scale.")
    words.documents_with(subject, [clicked or word.text])


def _figures(subject: Subject) -> str:
    vectors = subject.embedding.words
    spearman = memo(digest("wordsim", subject.key), lambda: agreement(vectors, "WordSim-353").spearman)
    return f"{len(vectors):,} words" + ("" if spearman is None else f" · WordSim-353 {spearman:.2f}")
