"""Labelling the remaining rows with a model."""

import numpy as np

from textlab.core import Corpus, InputError, Labels, Origin, Recipe
from textlab.core.progress import report, span
from textlab.evaluate.evaluation import fit_fold, whole_corpus_fold
from textlab.predict.familiarity import Familiarity
from textlab.review.edits import Action, Edit

_ROWS_AT_ONCE = 20_000


def label_the_rest(corpus: Corpus, labels: Labels, recipe: Recipe) -> Edit:
    """Learns from `labels`, and labels every other row that shares a word with the labelled ones."""
    corpus = corpus.with_labels(labels.checked)
    recipe.check_suits(corpus)
    fold = whole_corpus_fold(corpus)
    with span(0, 0.85):
        model = fit_fold(corpus, recipe, fold)
    rows, familiarity = fold.unlabelled, Familiarity.of(corpus, recipe, fold.train)
    codes, confidence, known = np.zeros(len(rows), np.int32), np.zeros(len(rows), np.float32), np.ones(len(rows), bool)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        report(0.85 + 0.15 * start / len(rows), "Labelling")
        batch = slice(start, start + _ROWS_AT_ONCE)
        documents = corpus.documents.take(rows[batch])
        probabilities = model.predict_proba(documents)
        codes[batch], confidence[batch] = probabilities.argmax(axis=1), probabilities.max(axis=1)
        known[batch] = familiarity.novelty(documents) < 1
    if not known.any():
        raise InputError("No unlabelled row has a word that the model learned from; label some of them yourself.")
    return Edit(
        Action.LABEL,
        corpus.rows[rows[known]],
        model.classes,
        codes[known],
        Origin.PREDICTED,
        source=f"the predictions of {recipe.method.title}",
        confidence=confidence[known],
    )
