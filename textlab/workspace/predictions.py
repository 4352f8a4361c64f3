"""A file's rows with a model's labels beside them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from textlab.core import UNLABELLED, Corpus, Documents, Labels, Model
from textlab.core.progress import report, span
from textlab.corpus.assembling import assemble
from textlab.corpus.reading import InputFile, ReadOptions, corpus_name, read_table
from textlab.workspace.tables import with_new_columns

ROWS_AT_ONCE = 20_000


def read_for_labelling(files: Sequence[InputFile], trained_on: Sequence[str], options: ReadOptions) -> Corpus:
    """Unless told otherwise, the text is in the columns that the model was trained on, if the file has them."""
    table = read_table(files, options)
    present = {name.casefold(): name for name in table.frame.columns}
    if not options.text_columns and all(name.casefold() in present for name in trained_on):
        options = replace(options, text_columns=tuple(present[name.casefold()] for name in trained_on))
    return assemble(corpus_name(files), table, replace(options, label_column=None))


def label_corpus(model: Model, corpus: Corpus) -> pl.DataFrame:
    """Every row and column, then prediction and confidence. A row without text gets neither."""
    codes = np.full(len(corpus), UNLABELLED)
    confidence = np.full(len(corpus), np.nan)
    readable = np.flatnonzero(corpus.has_text)
    for start in range(0, len(readable), ROWS_AT_ONCE):
        rows = readable[start : start + ROWS_AT_ONCE]
        with span(start / len(readable), (start + len(rows)) / len(readable)):
            report(0, f"Labelling row {start + 1:,} of {len(readable):,}")
            probabilities = model.predict_proba(Documents.of(corpus.texts.gather(rows)))
        codes[rows], confidence[rows] = probabilities.argmax(axis=1), probabilities.max(axis=1)
    predictions = Labels(codes, model.classes).names().rename("prediction")
    return with_new_columns(corpus.table, predictions, pl.Series("confidence", confidence.round(4), nan_to_null=True))
