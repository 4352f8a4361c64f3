"""What the advice on labels is worked out from: one TF-IDF matrix of the corpus, and the labels that may teach.

The matrix reads no label, so it is made once and every edit reuses it. No reported score comes from it.
"""

import numpy as np

from textlab.core import UNLABELLED, Corpus, Labels, Mask, Matrix, Model, Recipe, Steps, fit_transform
from textlab.evaluate.dealing import copies_in
from textlab.terms.methods import NGRAMS, TFIDF

CLASSES_OFFERED = 5
_FEW_ROWS = 1_000
"""So few may share no term, so none is left out for being rare."""


def feature_recipe(corpus: Corpus, preparation: Steps, seed: int = 0) -> Recipe:
    return Recipe((*preparation, NGRAMS.step(min_documents=1 if len(corpus) < _FEW_ROWS else 2), TFIDF.step()), seed)


def term_weights(corpus: Corpus, recipe: Recipe) -> tuple[Model, Matrix]:
    return fit_transform(recipe, corpus.documents)


def teaching_labels(corpus: Corpus, labels: Labels, in_sample: Mask) -> Labels:
    """The labels that advice may learn from. Those of the blind sample would reach its own test through suggestions."""
    hidden = ~corpus.has_text
    if in_sample.any():
        hidden |= np.isin(copies_in(corpus), copies_in(corpus)[in_sample])
    return Labels(np.where(hidden, UNLABELLED, labels.checked.codes), labels.classes).without_empty_classes()
