"""A term's concordance: every occurrence between the words around it."""

import math

import numpy as np
import streamlit as st

from textlab.core import Ints
from textlab.core.digest import digest
from textlab.core.literal import counted, for_html, shortened
from textlab.figures.theme import class_colour
from textlab.terms.concordance import Line, character_lines, page_of, word_lines
from textlab.ui import controls, documents
from textlab.ui.review.label_these import label_these
from textlab.ui.terms.common import Chosen, on_texts

LINES_A_PAGE = 15
_CLASSES_NAMED = 4


def context_panel(chosen: Chosen) -> None:
    corpus = chosen.corpus
    positions, counts = np.unique(chosen.documents, return_counts=True)
    with st.container(border=True, key="terms-context"):
        with st.container(horizontal=True, vertical_alignment="center"):
            place = f" of {chosen.place}" if chosen.place else ""
            where = f"{counted(len(chosen.documents), 'time')} in {counted(len(positions), 'document')}{place}"
            term = for_html(shortened(chosen.term, 80))
            st.html(f'<h4 class="tl-heading">“{term}”<span class="tl-aside">{for_html(where)}</span></h4>')
            label_these(corpus, positions, f"a search for “{shortened(chosen.term, 80)}”", "term")
            options = {"widget": st.segmented_control, "label_visibility": "collapsed"}
            shape = controls.choice("Show", "terms.context", ("In context", "Documents"), **options)
        if not len(positions):
            return
        if corpus.labels.classes and not chosen.place:
            _class_counts(chosen, positions)
        if shape == "Documents":
            order = np.argsort(-counts, kind="stable")
            documents.document_list(corpus, positions[order], "term-documents", {"Times": counts[order]})
        else:
            _concordance(chosen)


def _class_counts(chosen: Chosen, positions: Ints) -> None:
    labels = chosen.corpus.labels
    having, sizes = labels.take(positions).sizes(), labels.sizes()
    shares = having / np.maximum(sizes, 1)
    top = [int(code) for code in np.argsort(-shares, kind="stable")[:_CLASSES_NAMED] if having[code]]
    parts = [f"<span>{_label(labels.classes[code], code)} {having[code]:,} of {sizes[code]:,}</span>" for code in top]
    if more := np.count_nonzero(having) - len(top):
        parts.append(f"<span>and {more:,} more</span>")
    st.html(f'<p class="tl-caption tl-classes">{"".join(parts)}</p>')


def _concordance(chosen: Chosen) -> None:
    table, pages = st.container(), math.ceil(len(chosen.documents) / LINES_A_PAGE)
    page = st.pagination(pages, key=f"terms-page-{digest(chosen.term, chosen.documents)}") if pages > 1 else 1
    start = (page - 1) * LINES_A_PAGE
    positions, wanted = page_of(chosen.documents, start, start + LINES_A_PAGE)
    texts = chosen.corpus.texts.gather(positions)
    with table:
        if chosen.words is None:
            lines = on_texts(character_lines, texts, chosen.preparation, chosen.term, wanted)
        else:
            lines = on_texts(word_lines, texts, chosen.preparation, chosen.words, wanted)
        rows = [_row(chosen, int(place), line) for place, line in zip(chosen.documents[start:], lines, strict=False)]
        st.html(f'<table class="tl-concordance" aria-label="Concordance">{"".join(rows)}</table>')


def _row(chosen: Chosen, position: int, line: Line) -> str:
    labels = chosen.corpus.labels
    code = int(labels.codes[position])
    label = f'<td class="tl-label">{_label(labels.classes[code], code) if code >= 0 else ""}</td>'
    return (
        f'<tr><td class="tl-row">{chosen.corpus.rows[position]:,}</td>'
        f'<td class="tl-before"><div><span>{for_html(line.before)}</span></div></td>'
        f'<td class="tl-after"><mark>{for_html(line.match)}</mark>{for_html(line.after)}</td>'
        f"{label if labels.classes else ''}</tr>"
    )


def _label(name: str, code: int) -> str:
    return f'<i class="tl-dot" style="background:{class_colour(code)}"></i>{for_html(shortened(name, 40))}'
