"""A file's rows with a model's labels beside them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from textlab.classify.familiarity import unfamiliar
from textlab.core import UNLABELLED, Corpus, Documents, Floats, Labels, Model
from textlab.core.progress import collecting_notices, report, span
from textlab.corpus.assembling import assemble
from textlab.corpus.reading import InputFile, ReadOptions, corpus_name, read_table
from textlab.workspace.tables import with_new_columns

ROWS_AT_ONCE = 20_000


def read_for_labelling(files: Sequence[InputFile], trained_on: Sequence[str], options: ReadOptions) -> Corpus:
    """Unless told otherwise, the text is in the columns that the model was trained on, if the file has them."""
    table, options = read_table(files, options), replace(options, label_column=None)
    if options.text_columns:
        return assemble(corpus_name(files), table, options)
    # "column 1" is only a place, which says nothing about another file.
    present = {name.casefold(): name for name in table.frame.columns if not re.fullmatch(r"column \d+", name)}
    if all(name.casefold() in present for name in trained_on):
        own = tuple(present[name.casefold()] for name in trained_on)
        return assemble(corpus_name(files), table, replace(options, text_columns=own))
    corpus = assemble(corpus_name(files), table, options)
    guess = f"The text was taken to be in “{' + '.join(corpus.text_columns)}”; if it is not, choose its column."
    return replace(corpus, notices=(*corpus.notices, guess)) if table.frame.width > 1 else corpus


def label_text(model: Model, text: str) -> tuple[Floats, bool]:
    """Each class's probability, and whether the model knows none of the words."""
    documents = Documents.of([text])
    return model.predict_proba(documents)[0], bool(unfamiliar(model, documents)[0])


def label_corpus(model: Model, corpus: Corpus) -> tuple[pl.DataFrame, list[str]]:
    """Every row and column, then prediction and confidence, with any notices. A row without text gets neither."""
    codes, confidence = np.full(len(corpus), UNLABELLED), np.full(len(corpus), np.nan)
    readable, guessed = np.flatnonzero(corpus.has_text), np.zeros(len(corpus), bool)
    with collecting_notices() as notices:
        for start in range(0, len(readable), ROWS_AT_ONCE):
            rows = readable[start : start + ROWS_AT_ONCE]
            documents = Documents.of(corpus.texts.gather(rows))
            with span(start / len(readable), (start + len(rows)) / len(readable)):
                report(0, f"Labelling row {start + 1:,} of {len(readable):,}")
                probabilities, guessed[rows] = model.predict_proba(documents), unfamiliar(model, documents)
            codes[rows], confidence[rows] = probabilities.argmax(axis=1), probabilities.max(axis=1)
    if guessed.any():
        notices.append(
            f"Rows with no word that the model learned from, whose labels are only guesses: {guessed.sum():,} "
            f"of {len(readable):,}, the first being row {corpus.rows[guessed][0]:,}."
        )
    predictions = Labels(codes, model.classes).names().rename("prediction")
    sureness = pl.Series("confidence", confidence.round(4), nan_to_null=True)
    return with_new_columns(corpus.table, predictions, sureness), notices
