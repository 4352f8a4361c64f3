"""A term's concordance: every occurrence of it, between the words around it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import streamlit as st

from textlab.core import Corpus, Floats, Ints, Labels, Mask, Message, Steps, Tokens
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.escaping import for_html, shortened
from textlab.core.labels import SEPARATOR
from textlab.core.messages import joined, listed, quoted, tr, tr_plural
from textlab.corpus.passages import outline_of
from textlab.figures.classes import label_colour
from textlab.figures.strips import Marks
from textlab.figures.terms import occurrence_counts
from textlab.figures.theme import ACCENT
from textlab.preprocess.languages.scripts import normalised_words
from textlab.preprocess.methods import with_every_part
from textlab.preprocess.preparation import cache_key, cleaned, cleaners_of, steps_of, with_every_word
from textlab.terms.concordance import (
    Line,
    by_neighbour,
    character_lines,
    is_unspaced,
    marked_pieces,
    may_be_written_form,
    occurrences,
    page_of,
    word_lines,
    words_in,
    written_lines,
    written_occurrences,
    written_pieces,
    written_spans,
)
from textlab.terms.ngrams import SPACE_MARK
from textlab.terms.search import typed_words
from textlab.terms.wildcards import Wildcard, has_wildcards, phrase_words
from textlab.ui.components import controls, documents, matrices, ratings, reader, session, strips
from textlab.ui.components.label_these import label_these
from textlab.ui.components.preload import on_texts
from textlab.ui.components.reader import MARK_COLOUR
from textlab.ui.components.term_actions import term_actions

LINES_A_PAGE = 15
_CLASSES_NAMED = 5
_TERMS_NAMED = 12
_SHAPES = {"in-context": Message("In context"), "documents": Message("Documents")}
_ORDERS = {"file": Message("In file order"), "shuffled": Message("Shuffled")}
_WORD_ORDERS = {"after": Message("By the next word"), "before": Message("By the word before")}


@dataclass(frozen=True, eq=False)
class ChosenTerm:
    """The term to show in context."""

    corpus: Corpus
    preparation: Steps
    term: str
    words: tuple[str, ...] | None
    """None for a run of characters."""
    documents: Ints
    """One entry an occurrence, in order."""
    place: Message | None = None
    """Names the documents that it is limited to."""
    as_written: bool = False
    """Whether the characters are a typed phrase, and not a term of the counts."""

    def only(self, within: Mask, place: Message) -> "ChosenTerm":
        return replace(self, documents=self.documents[within[self.documents]], place=place)


def context_panel(chosen: ChosenTerm) -> None:
    st.html(Path(__file__).with_name("concordance.css"))
    corpus = chosen.corpus
    positions, counts = np.unique(chosen.documents, return_counts=True)
    with st.container(border=True, key="terms-context"):
        row = st.container(horizontal=True, vertical_alignment="center")
        with row:
            counted = occurrence_counts(len(chosen.documents), len(positions))
            if corpus.owners is not None:
                counted = occurrence_counts(len(chosen.documents), len(np.unique(corpus.owners[positions])))
            where = joined(" · ", [counted, chosen.place]) if chosen.place else counted
            term = for_html(shortened(chosen.term, 80))
            st.html(f'<h4 class="tl-heading">“{term}”<span class="tl-aside">{for_html(where)}</span></h4>')
            if chosen.words and not isinstance(chosen.term, Wildcard):
                term_actions(corpus, chosen.preparation, chosen.term, "context")
            label_these(corpus, positions, search_source(chosen.term), "term")
            options: dict[str, Any] = {"widget": st.segmented_control, "label_visibility": "collapsed"}
            shapes = _SHAPES | ({"where": Message("Where")} if reader.shows_titles(corpus) else {})
            shapes |= {} if corpus.owners is None else {"documents": Message("Passages")}
            shape = controls.choice(tr("Show"), "terms.context", shapes, **options)
        if not len(positions):
            return
        if rated := ratings.comparison_html(corpus, positions):
            st.html(f'<p class="tl-caption">{rated}</p>')
        if corpus.labels.classes and not chosen.place:
            row = st.container(horizontal=True, vertical_alignment="center")
            with row:
                _class_counts(chosen, positions)
        if shape == "documents":
            order = np.argsort(-counts, kind="stable")
            times = {Message("Times"): counts[order]}
            ticked = documents.document_list(corpus, positions[order], "term-documents", times, show_chosen=False)
            if ticked is not None:
                marked_occurrences(chosen, ticked)
        elif shape == "where":
            _where(chosen)
        else:
            with row:
                offered = _ORDERS | _WORD_ORDERS if chosen.words else _ORDERS
                options = {"label_visibility": "collapsed", "width": 190}
                ordering = controls.choice(tr("Order of the lines"), "terms.context.order", offered, **options)
            _concordance(chosen, ordering)


def word_term(corpus: Corpus, preparation: Steps, term: str) -> ChosenTerm | None:
    if (tokens := matrices.tokens(corpus, preparation)) is None:
        return None
    words = words_in(term, tokens.vocabulary) or ()
    return ChosenTerm(corpus, preparation, term, words, occurrences(tokens, words)[1])


def typed_term(corpus: Corpus, preparation: Steps, tokens: Tokens, phrase: str) -> ChosenTerm:
    """Finds a typed phrase among the corpus's tokens. The result has no words if preprocessing removes them all."""
    if has_wildcards(phrase) and phrase not in tokens.vocabulary:
        pattern = Wildcard(" ".join(normalised_words([phrase])[0].split()))
        fitting = phrase_words(pattern)
        return ChosenTerm(corpus, preparation, pattern, fitting, occurrences(tokens, fitting)[1])
    words = tuple(phrase.split())
    # A term copied from a chart is prepared already, and a Korean verb would not survive it twice.
    if not all(word in tokens.vocabulary for word in words):
        words = tuple(on_texts(typed_words, pl.Series([phrase]), preparation))
    return ChosenTerm(corpus, preparation, " ".join(words), words, occurrences(tokens, words)[1])


def written_term(corpus: Corpus, preparation: Steps, phrase: str) -> ChosenTerm:
    """Finds a typed phrase wherever its letters occur in the texts, however the tokeniser splits them there."""
    kind = Wildcard if has_wildcards(phrase) else str  # Cleaning turns a Chinese question mark into the wildcard.
    phrase = kind(" ".join(cleaned(pl.Series([phrase]), preparation)[0].split()) or phrase)
    key = digest("written", cache_key(cleaners_of(preparation), corpus), repr(phrase))
    with st.spinner(tr("Searching…")):
        found = memo(key, lambda: written_occurrences(corpus.documents, preparation, phrase))
    return ChosenTerm(corpus, preparation, phrase, None, found, as_written=True)


def typed_term_or_form(corpus: Corpus, preparation: Steps, tokens: Tokens, phrase: str) -> ChosenTerm:
    """Finds every form of a word that was copied from a chart. Other Korean or Chinese text is found as written."""
    chosen = typed_term(corpus, preparation, tokens, phrase)
    if not (chosen.words and is_unspaced(phrase)):
        return chosen
    is_term = chosen.term.lower().split() == phrase.lower().split()
    if is_term and len(chosen.words) == 1 and may_be_written_form(phrase):
        # 좋아요 is in the vocabulary because a few sentences were read as the noun, but it is mostly a verb form.
        is_term = len(on_texts(typed_words, pl.Series([phrase]), _up_to_tokens(preparation))) == 1
    return chosen if is_term else written_term(corpus, preparation, phrase)


def marked_document(
    corpus: Corpus, position: int, preparation: Steps, terms: list[str], near: float | None = None
) -> None:
    """Draws a whole document, with these terms marked."""

    def mark(text: str) -> reader.Pieces:
        pieces = on_texts(marked_pieces, pl.Series([text]), preparation, terms)
        return [(piece, MARK_COLOUR if marked else None) for piece, marked in pieces]

    reader.document(corpus, position, mark if terms else None, terms, near)


def marked_occurrences(chosen: ChosenTerm, position: int, near: float | None = None) -> None:
    """Draws a whole document, with the chosen term marked."""

    def mark(text: str) -> reader.Pieces:
        pieces = written_pieces(pl.Series([text]), chosen.preparation, chosen.term)
        return [(piece, MARK_COLOUR if marked else None) for piece, marked in pieces]

    if chosen.as_written:
        reader.document(chosen.corpus, position, mark, [chosen.term], near)
    else:
        marked_document(chosen.corpus, position, chosen.preparation, [chosen.term] if chosen.words else [], near)


def listed_terms(terms: Sequence[str]) -> Message:
    """Returns the first few terms in quotation marks, for a sentence."""
    return listed((quoted(shortened(term, 40)) for term in terms), _TERMS_NAMED)


def search_source(query: str) -> Message:
    """Returns how the history of labels names the documents that a query found."""
    return Message("A search for “{query}”", query=shortened(query, 80))


def _class_counts(chosen: ChosenTerm, positions: Ints) -> None:
    labels = chosen.corpus.labels
    having, sizes = labels.take(positions).sizes(), labels.sizes()
    shares = having / np.maximum(sizes, 1)
    top = [int(code) for code in np.argsort(-shares, kind="stable")[:_CLASSES_NAMED] if having[code]]
    top = sorted(top) if labels.ordered else top
    counts = {
        code: tr("{share:.0%} ({having:,} of {size:,})", share=shares[code], having=having[code], size=sizes[code])
        for code in top
    }
    parts = [f"<span>{for_html(tr('Documents that contain it, by class:'))}</span>"] * bool(top)
    parts += [f"<span><b>{_label(labels, [code])}</b> {for_html(count)}</span>" for code, count in counts.items()]
    if more := np.count_nonzero(having) - len(top):
        rest = tr_plural("{count:,} more class", "{count:,} more classes", more)
        parts.append(f"<span>{for_html(rest)}</span>")
    st.html(f'<p class="tl-caption tl-classes">{"".join(parts)}</p>')


def _where(chosen: ChosenTerm) -> None:
    """Draws a dispersion plot, with the documents that have most occurrences first."""
    if (within := _places_in_rows(chosen)) is None:
        return
    outline, rows = outline_of(chosen.corpus), chosen.documents
    owners, places = outline.owners[rows], outline.starts[rows] + within * outline.shares[rows]
    counts = np.bincount(owners)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    marks, notes = Marks(owners, places, places, np.zeros(len(rows), np.int64)), [f"({n:,})" for n in counts[order]]
    if (mark := strips.clicked_mark(chosen.corpus, order, notes, marks, [(chosen.term, ACCENT)], "where")) is not None:
        marked_occurrences(chosen, int(rows[mark]), float(within[mark]))


def _places_in_rows(chosen: ChosenTerm) -> Floats | None:
    """Returns how far into its row each occurrence lies, from 0 to 1, or None while a job finds the words."""
    if chosen.words:
        if (tokens := matrices.tokens(chosen.corpus, chosen.preparation)) is None:
            return None
        starts, found = occurrences(tokens, chosen.words)
        shares = (starts + 0.5 - tokens.offsets[found]) / np.diff(tokens.offsets)[found]
        return np.asarray(shares[np.isin(found, chosen.documents)])
    places = []
    for position, count in zip(*np.unique(chosen.documents, return_counts=True), strict=True):
        text = chosen.corpus.texts[int(position)]
        spans = written_spans(text, chosen.term if chosen.as_written else chosen.term.replace(SPACE_MARK, " ")) or [
            (0, 0)
        ]
        # Cleaning may have changed the number of occurrences.
        places += [spans[place * len(spans) // count][0] / len(text) for place in range(count)]
    return np.array(places)


def _ordered(chosen: ChosenTerm, ordering: str) -> Ints | None:
    """Returns the occurrences' places in `chosen.documents`, or None while a job finds the words."""
    if ordering == "shuffled":
        return np.random.default_rng(session.seed()).permutation(len(chosen.documents))
    if ordering == "file" or not chosen.words:
        return np.arange(len(chosen.documents))
    # The lines show every word, so stop words count as neighbours, unless the term itself passes over some.
    for preparation in (with_every_word(chosen.preparation), chosen.preparation):
        if (tokens := matrices.tokens(chosen.corpus, preparation)) is None:
            return None
        starts, found = occurrences(tokens, chosen.words)
        if np.array_equal(found[kept := np.isin(found, chosen.documents)], chosen.documents):
            return by_neighbour(tokens, starts[kept], found[kept], len(chosen.words) if ordering == "after" else -1)
    return _ordered(chosen, "file")


def _concordance(chosen: ChosenTerm, ordering: str) -> None:
    if (order := _ordered(chosen, ordering)) is None:
        return
    table, pages = st.container(), math.ceil(len(order) / LINES_A_PAGE)
    page = st.pagination(pages, key=f"terms-page-{digest(chosen.term, chosen.documents, ordering)}") if pages > 1 else 1
    shown = order[(page - 1) * LINES_A_PAGE : page * LINES_A_PAGE]
    positions, wanted = page_of(chosen.documents, np.sort(shown))
    texts = chosen.corpus.texts.gather(positions)
    with table:
        if chosen.as_written:
            lines = written_lines(texts, chosen.preparation, chosen.term, wanted)
        elif chosen.words is None:
            lines = on_texts(character_lines, texts, chosen.preparation, chosen.term, wanted)
        else:
            lines = on_texts(word_lines, texts, chosen.preparation, chosen.words, wanted)
        line_of = dict(zip(np.sort(shown), lines, strict=False))
        rows = [_row(chosen, int(chosen.documents[place]), line_of[place]) for place in shown if place in line_of]
        st.html(f'<table class="tl-concordance" aria-label="{for_html(tr("Concordance"))}">{"".join(rows)}</table>')


def _row(chosen: ChosenTerm, position: int, line: Line) -> str:
    labels = chosen.corpus.labels
    codes = labels.take(np.array([position])).pairs()[1].tolist()
    label = f'<td class="tl-label">{_label(labels, codes)}</td>'
    place = f'<td class="tl-row">{chosen.corpus.rows[position]:,}</td>'
    if reader.shows_titles(chosen.corpus):
        outline = outline_of(chosen.corpus)
        title = for_html(outline.titles[int(outline.owners[position])])
        place = f'<td class="tl-title" title="{title}">{title}</td>'
    return (
        f"<tr>{place}"
        f'<td class="tl-before"><div><span>{for_html(line.before)}</span></div></td>'
        f'<td class="tl-after"><mark>{for_html(line.match)}</mark>{for_html(line.after)}</td>'
        f"{label if labels.classes else ''}</tr>"
    )


def _label(labels: Labels, codes: Sequence[int]) -> str:
    dot = f'<i class="tl-dot" style="background:{label_colour(labels, codes[0])}"></i>' if len(codes) == 1 else ""
    names = SEPARATOR.join(labels.classes[code] for code in codes)
    return f'{dot}<span title="{for_html(names)}">{for_html(shortened(names, 40))}</span>'


def _up_to_tokens(preparation: Steps) -> Steps:
    return tuple(map(with_every_part, steps_of(preparation)[: len(cleaners_of(preparation)) + 1]))
