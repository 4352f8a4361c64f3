"""A whole document with some terms marked in it."""

import numpy as np
import polars as pl

from textlab.terms.concordance import marked_pieces
from textlab.terms.methods import NGRAMS
from textlab.ui import documents
from textlab.ui.terms.common import MARK_COLOUR, on_texts
from textlab.ui.terms.subject import Subject

_MARKED_CHARACTERS = 20_000


def marked_document(subject: Subject, position: int, terms: list[str]) -> None:
    corpus = subject.corpus
    text = corpus.texts[position]
    if subject.counter.method != NGRAMS or len(text) > _MARKED_CHARACTERS:
        documents.document(corpus, position)
        return
    pieces = on_texts(marked_pieces, pl.Series([text]), subject.preparation, terms)
    label = corpus.labels.take(np.array([position])).names()[0]
    title = " · ".join(filter(None, [f"Row {corpus.rows[position]:,}", label]))
    documents.marked_text([(piece, MARK_COLOUR if marked else None) for piece, marked in pieces], title)
