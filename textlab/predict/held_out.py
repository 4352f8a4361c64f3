"""The held-out predictions that a model in use carries: class codes and confidences, and no text."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textlab.core import UNLABELLED, Corpus, Floats, InputError, Ints, Labels
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.progress import collecting_notices
from textlab.evaluate.dealing import copies_in
from textlab.evaluate.evaluation import Evaluation, folds_of
from textlab.evaluate.splits import Split, usable_rows
from textlab.predict.answers import DECIMALS
from textlab.predict.familiarity import novelty_among


@dataclass(frozen=True, eq=False)
class HeldOut:
    classes: tuple[str, ...]
    truth: Ints
    """UNLABELLED for a class that the model in use does not know."""
    predicted: Ints
    """UNLABELLED for a text with no word of any other, as such a text is never labelled automatically."""
    confidence: Floats
    split: str
    """In words."""
    learned_share: float = 1.0
    """How many rows the tested models learned from, as a share of those of the model in use."""

    def __post_init__(self) -> None:
        codes = np.stack([self.truth, self.predicted])  # They may come from an altered file.
        if not (
            codes.dtype.kind == "i"
            and codes.shape == (2, *self.confidence.shape) == (2, len(self.confidence))
            and ((codes >= UNLABELLED) & (codes < len(self.classes))).all()
            and np.isfinite(self.confidence).all()
        ):
            raise ValueError("The held-out predictions do not fit together.")

    @classmethod
    def of(cls, corpus: Corpus, run: Evaluation, classes: tuple[str, ...]) -> "HeldOut":
        """Each text counts once, and not at all if its model also learned from it."""
        folds = folds_of(corpus, run.split, run.folds_digest)
        with collecting_notices():
            rows = usable_rows(corpus)
            unsupported = np.isin(run.positions, rows[novelty_among(corpus, run.recipe, rows) == 1])
        new = np.flatnonzero(~run.overlap)
        kept = new[np.unique(copies_in(corpus)[run.positions[new]], return_index=True)[1]]
        predicted = Labels(np.where(unsupported, UNLABELLED, run.predicted), run.truth.classes)
        return cls(
            classes,
            run.truth.take(kept).under_classes(classes).codes,
            predicted.take(kept).under_classes(classes).codes,
            run.probabilities[kept].max(axis=1).round(DECIMALS),
            run.split.describe(),
            float(np.mean([len(fold.train) for fold in folds]) / len(rows)),
        )

    def __len__(self) -> int:
        return len(self.truth)

    @cached_property
    def digest(self) -> str:
        return digest(self.classes, self.truth, self.predicted, self.confidence, self.learned_share)


def why_untestable(corpus: Corpus) -> str:
    """Why the default split cannot test a model on these labels; "" if it can."""

    def find() -> str:
        try:
            with collecting_notices():
                Split.default_for(corpus).make_folds(corpus)
        except InputError as error:
            return str(error)
        return ""

    return memo(digest("untestable", corpus.text_digest, corpus.labels.digest), find)
