"""Undoing a model's errors in a count of its predictions: the adjusted count.

If M[i, j] is the share of class i's held-out rows that were predicted as j, true counts c give
predicted counts cM. So c is estimated as the predicted counts times the inverse of M.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textlab.core import UNLABELLED, Floats, Ints, Mask
from textlab.corpus.table import listed, quoted
from textlab.evaluate.tallies import confusion_matrix
from textlab.predict.held_out import HeldOut

Z = 1.959964
"""Standard errors to each side of a 95% interval."""

FEWEST_ROWS = 50
FEWEST_ROWS_A_CLASS = 5
_LEAST_SKILL = 0.2
"""Recall less the false-alarm rate. A correction divides by about this much, and so multiplies every error."""
_MOST_LEFT_OUT = 0.1
_LEAST_LEARNED_SHARE = 0.45


class CannotCorrect(Exception):
    """The message says why not."""


@dataclass(frozen=True, eq=False)
class Correction:
    inverse: Floats
    rates: Floats
    """M with one more right and one more wrong row a class: seeing no errors in a few rows does not rule them out."""
    sizes: Ints
    """Held-out rows by true class."""
    corrects: Mask
    """The classes whose error rates are known well enough."""
    notices: tuple[str, ...]

    def true_counts(self, predicted: Ints) -> Floats:
        """From one row of predicted counts for each group of documents."""
        return _nearest_possible(predicted @ self.inverse, predicted.sum(axis=1))

    def variance(self, counts: Floats) -> Floats:
        """Of `true_counts`: from which rows happened to be mistaken, here and among the held-out rows."""
        return np.asarray(counts @ self._variance_of_one_row + self._variance_from_rates(counts))

    def tempered(self, predicted: Ints, counts: Floats) -> Floats:
        """`counts` drawn back towards the predicted ones, as far as the difference is noise, by James and Stein's rule.

        With many classes and few held-out rows of each, a full correction adds more error than it removes.
        """
        change, free = counts - predicted, len(self.sizes) - 1
        noise = self._variance_from_rates(counts).sum(axis=1) * max(free - 2, 0) / free
        trust = np.maximum(1 - noise / np.maximum((change**2).sum(axis=1), 1e-9), 0)
        return np.asarray(predicted + trust[:, None] * change)

    def strays(self, predicted: Ints) -> Floats:
        """How many of each class's rows may belong to the classes that are not corrected."""
        usual = predicted.sum(axis=1, keepdims=True) * self.sizes / self.sizes.sum()
        return np.asarray(np.maximum((np.maximum(predicted, usual) * ~self.corrects) @ self.rates @ self.inverse, 0))

    def _variance_from_rates(self, counts: Floats) -> Floats:
        return np.asarray(counts**2 / (self.sizes + 2) @ self._variance_of_one_row)

    @cached_property
    def _variance_of_one_row(self) -> Floats:
        """Of what a row of each true class adds to each corrected count."""
        return np.asarray(np.maximum(self.rates @ self.inverse**2 - (self.rates @ self.inverse) ** 2, 0))


def correction_from(held_out: HeldOut | None) -> Correction:
    if held_out is None:
        raise CannotCorrect("the model has not been tested, so its error rates are not known")
    kept, classes = (held_out.truth != UNLABELLED) & (held_out.predicted != UNLABELLED), held_out.classes
    if kept.sum() < FEWEST_ROWS:
        raise CannotCorrect(f"{kept.sum()} held-out rows are too few to know the error rates; it takes {FEWEST_ROWS}")
    if held_out.learned_share < _LEAST_LEARNED_SHARE:
        raise CannotCorrect(
            f"the test was of a model that learned from only {held_out.learned_share:.0%} of the rows, "
            "whose errors are not this one's; test with folds"
        )
    counts = confusion_matrix(held_out.truth[kept], held_out.predicted[kept], len(classes))
    sizes, hits, right = counts.sum(axis=1), np.diag(counts), np.eye(len(classes))
    few = sizes < FEWEST_ROWS_A_CLASS
    false_alarms = (counts.sum(axis=0) - hits) / np.maximum(sizes.sum() - sizes, 1)
    left_out = few | (wilson(hits / np.maximum(sizes, 1), sizes)[0] - false_alarms < _LEAST_SKILL)
    while True:
        inverse = np.linalg.inv(
            np.where(left_out[:, None], right, (counts + right) / (sizes + 1)[:, None]) + 1e-9 * right
        )
        # Classes that are only confused with each other pass the test above, and show here.
        tangled = ~left_out & (np.abs(inverse).max(axis=1) > 1 / _LEAST_SKILL)
        if not tangled.any():
            break
        left_out |= tangled
    causes = [
        cause.format(listed([quoted(classes[code]) for code in np.flatnonzero(applies)]))
        for cause, applies in (
            ("there are too few held-out rows of {}", few),
            ("the model is too weak on {}", left_out & ~few),
        )
        if applies.any()
    ]
    if (~left_out).sum() < 2 or sizes[left_out].sum() > _MOST_LEFT_OUT * sizes.sum():
        raise CannotCorrect(f"{', and '.join(causes)}; label more rows")
    rates = (counts + right + (1 - right) / (len(classes) - 1)) / (sizes + 2)[:, None]
    notices = (f"Some shares are not corrected: {', and '.join(causes)}.",) if causes else ()
    return Correction(inverse, rates, sizes, ~left_out, notices)


def wilson(shares: Floats, rows: Ints) -> tuple[Floats, Floats]:
    """Wilson's 95% interval. With no rows it is 0 to 1."""
    middle = (rows * shares + Z**2 / 2) / (rows + Z**2)
    reach = Z * np.sqrt(rows * np.maximum(shares * (1 - shares), 0) + Z**2 / 4) / (rows + Z**2)
    return np.clip(middle - reach, 0, 1), np.clip(middle + reach, 0, 1)


def _nearest_possible(counts: Floats, totals: Ints) -> Floats:
    """The nearest counts that are not negative and have the same totals."""
    falling = -np.sort(-counts, axis=1)
    cuts = (np.cumsum(falling, axis=1) - totals[:, None]) / np.arange(1, counts.shape[1] + 1)
    return np.asarray(np.maximum(counts - cuts.max(axis=1, keepdims=True), 0))
