"""Which documents give a model nothing to go on."""

import numpy as np

from textlab.core import Documents, Kind, Mask, Model
from textlab.core.flow import Flow
from textlab.core.model import FittedStep, flow_through


def unfamiliar(model: Model, documents: Documents) -> Mask:
    """Whether a document has no word of the training rows. Never so for a model that knows words from elsewhere."""
    parts = [features for features, _ in getattr(model.estimator, "parts_", ())]
    if parts and not any(features.recipe.gives is Kind.VECTORS for features in parts):
        return unfamiliar(parts[0], documents)
    for place, part in enumerate(model.fitted):
        if not isinstance(part, FittedStep) or part.step.method.takes != (Kind.TOKENS,):
            continue
        if (known := getattr(part.estimator, "vocabulary_", None)) is not None:
            tokens = flow_through(model.fitted[:place], Flow.of(documents)).value()
            is_known_word = tokens.ids_in(known.filter(known.str.contains(r"\w"))) >= 0
            return np.bincount(tokens.document_of_each_token()[is_known_word], minlength=len(tokens)) == 0
    return np.zeros(len(documents), bool)
