"""The adjusted count, which corrects a count of predictions for the errors that the model made on held-out rows.

If M[i, j] is the share of class i's held-out rows that were predicted as j, true counts c give
predicted counts cM. So c is estimated as the predicted counts times the inverse of M.
Rows that belong together, such as near copies, count as fewer independent rows. That is the design effect.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textlab.core import UNLABELLED, Corpus, Floats, Ints, Mask, Message
from textlab.core.confusion import confusion_matrix
from textlab.core.folds import near_copies_in
from textlab.core.messages import joined, listed, quoted
from textlab.evaluate.column_splits import groups_in
from textlab.predict.held_out import HeldOut

Z = 1.959964
"""Standard errors to each side of a 95% interval."""

FEWEST_ROWS = 50
FEWEST_ROWS_A_CLASS = 5
_LEAST_SKILL = 0.2
"""Recall less the false-alarm rate. A correction divides by about this much, and so multiplies every error."""
_MOST_LEFT_OUT = 0.5
_LEAST_LEARNED_SHARE = 0.45


class CannotCorrect(Exception):
    """The model's error rates are not known well enough."""

    def __init__(self, reason: Message) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True, eq=False)
class Correction:
    inverse: Floats
    """The inverse of M, in which a class that is not corrected counts as always right."""
    rates: Floats
    """M with one more right and one more wrong row a class: seeing no errors in a few rows does not rule them out."""
    evidence: Floats
    """By true class, how many independent rows those rates rest on."""
    usual: Floats
    """Each class's share of the held-out rows."""
    corrects: Mask
    """The classes whose error rates are known well enough. The others are the weak classes."""
    notices: tuple[Message, ...]

    def true_counts(self, predicted: Ints) -> Floats:
        """Returns the estimated true counts. `predicted` has one row of counts for each group of documents."""
        return nearest_possible(self._with_weak_rows_back(predicted) @ self.inverse, predicted.sum(axis=1))

    def variance(self, counts: Floats, design_effects: Floats) -> Floats:
        """Returns the variance of `true_counts`, from the chance in which new and held-out rows were mistaken."""
        return np.asarray(design_effects * (counts @ self._variance_of_one_row) + self._variance_from_rates(counts))

    def shrunk(self, predicted: Ints, counts: Floats) -> Floats:
        """Returns `counts` moved back towards the predicted ones, as far as the difference is noise (James and Stein).

        With many classes and few held-out rows of each, a full correction adds more error than it removes.
        """
        change, free = counts - predicted, len(self.usual) - 1
        noise = self._variance_from_rates(counts).sum(axis=1) * max(free - 2, 0) / free
        trust = np.maximum(1 - noise / np.maximum((change**2).sum(axis=1), 1e-9), 0)
        return np.asarray(predicted + trust[:, None] * change)

    def room_for_weak_classes(self, predicted: Ints, counts: Floats) -> tuple[Floats, Floats]:
        """Returns how far below and above `counts` a class may be, if a weak class has no rows or twice as many."""
        weak, assumed = ~self.corrects, self._weak_rows(predicted)
        likely = predicted.sum(axis=1, keepdims=True) * wilson(self.usual, self.evidence[self.corrects].sum())[1]
        more, fewer = (
            np.abs(rows @ self.rates @ self.inverse) for rows in (np.maximum(counts * weak, assumed), assumed)
        )
        return np.where(weak, counts, more), np.where(weak, np.maximum(counts, likely - counts), fewer)

    def _weak_rows(self, predicted: Ints) -> Floats:
        """Predictions say little about a weak class, so it starts from its share of the held-out rows."""
        return np.asarray(predicted.sum(axis=1, keepdims=True) * self.usual * ~self.corrects)

    def _with_weak_rows_back(self, predicted: Ints) -> Floats:
        """Returns what the predicted counts would be if the model made no mistake on the weak classes."""
        weak = self._weak_rows(predicted)
        return np.asarray(predicted + weak - weak @ self.rates)

    def _variance_from_rates(self, counts: Floats) -> Floats:
        return np.asarray(counts**2 / self.evidence @ self._variance_of_one_row)

    @cached_property
    def _variance_of_one_row(self) -> Floats:
        """The variance of what one row of each true class adds to each corrected count."""
        return np.asarray(np.maximum(self.rates @ self.inverse**2 - (self.rates @ self.inverse) ** 2, 0))


def correction_from(held_out: HeldOut | None) -> Correction:
    """Returns the correction that a model's held-out predictions allow, or raises CannotCorrect."""
    if held_out is None:
        raise CannotCorrect(Message("The model's error rates are not known without a test."))
    kept, classes = (held_out.truth != UNLABELLED) & (held_out.predicted != UNLABELLED), held_out.classes
    truth, predicted = held_out.truth[kept], held_out.predicted[kept]
    counts, right = confusion_matrix(truth, predicted, len(classes)), np.eye(len(classes))
    units = None if held_out.units is None else held_out.units[kept]
    # From here on, rows that belong together count as the independent rows that they are worth.
    worth = counts / design_effects(truth, len(classes), (truth == predicted).astype(int), 2, units)[:, :1]
    rows, sizes = counts.sum(axis=1), worth.sum(axis=1)
    _check_test(held_out, len(truth), sizes.sum())
    few, hits = sizes < FEWEST_ROWS_A_CLASS, np.diag(counts)
    false_alarms = (counts.sum(axis=0) - hits) / np.maximum(rows.sum() - rows, 1)
    left_out = few | (wilson(hits / np.maximum(rows, 1), sizes)[0] - false_alarms < _LEAST_SKILL)
    while True:
        inverse = np.linalg.inv(
            np.where(left_out[:, None], right, (counts + right) / (rows + 1)[:, None]) + 1e-9 * right
        )
        # Classes that are only confused with each other pass the test above, and show here.
        tangled = ~left_out & (np.abs(inverse).max(axis=1) > 1 / _LEAST_SKILL)
        if not tangled.any():
            break
        left_out |= tangled
    causes = _why_weak(classes, few, left_out & ~few)
    if (~left_out).sum() < 2 or rows[left_out].sum() > _MOST_LEFT_OUT * rows.sum():
        raise CannotCorrect(Message("{causes} Label more rows.", causes=joined(" ", causes)))
    rates = (worth + right + (1 - right) / (len(classes) - 1)) / (sizes + 2)[:, None]
    rates[few] = _pooled_rates(counts, few)
    rough = Message(
        "Some shares are rough estimates, and their intervals are wide. {causes}", causes=joined(" ", causes)
    )
    notices = (rough,) if causes else ()
    evidence = np.where(few, np.maximum(sizes, 1), sizes + 2)
    return Correction(inverse, rates, evidence, rows / rows.sum(), ~left_out, notices)


def _check_test(held_out: HeldOut, rows: int, independent_rows: float) -> None:
    if rows < FEWEST_ROWS:
        raise CannotCorrect(
            Message.plural(
                "The model was tested on {count:,} row, and at least {fewest} are needed to know its error rates.",
                "The model was tested on {count:,} rows, and at least {fewest} are needed to know its error rates.",
                rows,
                fewest=FEWEST_ROWS,
            )
        )
    if independent_rows < FEWEST_ROWS:
        raise CannotCorrect(
            Message(
                "Many of the held-out rows belong together. At least {fewest} independent rows are needed to know "
                "the model's error rates.",
                fewest=FEWEST_ROWS,
            )
        )
    if held_out.learned_share < _LEAST_LEARNED_SHARE:
        raise CannotCorrect(
            Message(
                "The model that was tested learned from only {share:.0%} of the rows, so it makes other mistakes "
                "than this one. Test it with folds instead.",
                share=held_out.learned_share,
            )
        )


def _why_weak(classes: tuple[str, ...], few_rows: Mask, many_errors: Mask) -> list[Message]:
    def names(marked: Mask) -> Message:
        return listed(quoted(classes[code]) for code in np.flatnonzero(marked))

    causes = []
    if few_rows.any():
        causes.append(Message("There are too few held-out rows of {classes}.", classes=names(few_rows)))
    if many_errors.any():
        causes.append(Message("The model makes too many mistakes on {classes}.", classes=names(many_errors)))
    return causes


def _pooled_rates(counts: Ints, few: Mask) -> Floats:
    """Returns the rows of M for the classes with few held-out rows, assuming that all have the same error rates."""
    right = np.eye(len(counts))[few]
    mistakes = (counts[few] * (1 - right)).sum(axis=0) + 0.5 / len(counts)
    hits = (counts[few] * right).sum() + 0.5
    return np.asarray((hits * right + mistakes) / (hits + mistakes.sum()))


def design_effects(sets: Ints, set_count: int, codes: Ints, code_count: int, units: Ints | None) -> Floats:
    """Returns how many rows are worth one independent row, for the share of each code in each set of rows.

    Rows with one number in `units` belong together. A row whose set or code is negative is left out.
    """
    from scipy import sparse

    if units is None or not (kept := (sets >= 0) & (codes >= 0)).any():
        return np.ones((set_count, code_count))
    sets, codes, units = sets[kept].astype(np.int64), codes[kept], np.unique(units[kept], return_inverse=True)[1]
    cells, members = np.unique(units * set_count + sets, return_inverse=True)
    counts = sparse.csr_matrix((np.ones(len(codes)), (members, codes)), (len(cells), code_count))
    of_set = sparse.csr_matrix(
        (np.ones(len(cells)), (cells % set_count, np.arange(len(cells)))), (set_count, len(cells))
    )
    sizes = np.bincount(members).astype(float)[:, None]
    rows, squares, unit_count = np.maximum(of_set @ sizes, 1), of_set @ sizes**2, of_set @ np.ones_like(sizes)
    shares = (of_set @ counts).toarray() / rows
    between = (of_set @ counts.power(2)).toarray() - 2 * shares * (of_set @ counts.multiply(sizes)).toarray()
    return design_effects_from(between + shares**2 * squares, shares, rows, squares, unit_count)


def design_effects_from(
    between: Floats, shares: Floats, rows: Floats, squares: Floats, unit_count: Floats, assumed: Floats | None = None
) -> Floats:
    """Returns the variance between units over that between rows.

    `between` sums the squares of each unit's count less its expected count, and `squares` those of the units' sizes.
    The effect is at least 1, and at most what it would be if each unit's rows were all alike (Kish's figure).
    That figure, or the one in `assumed`, holds until the rows show otherwise.
    """
    from scipy.special import ndtri, stdtrit

    most = np.maximum(squares / rows, 1)
    effects = (between + (most if assumed is None else assumed)) / (rows * shares * (1 - shares) + 1)
    # A variance from few units is itself unsure, as Student's t allows.
    free = np.maximum(unit_count - 1, 1)
    return np.asarray(np.clip(effects * (free + 1) / free * (stdtrit(free, 0.975) / ndtri(0.975)) ** 2, 1, most))


def wilson(shares: Floats, rows: Ints | Floats) -> tuple[Floats, Floats]:
    """Returns Wilson's 95% interval. With no rows it is 0 to 1."""
    middle = (rows * shares + Z**2 / 2) / (rows + Z**2)
    reach = Z * np.sqrt(rows * np.maximum(shares * (1 - shares), 0) + Z**2 / 4) / (rows + Z**2)
    return np.clip(middle - reach, 0, 1), np.clip(middle + reach, 0, 1)


def nearest_possible(counts: Floats, totals: Ints) -> Floats:
    """Returns the nearest counts that are not negative and have the same totals."""
    falling = -np.sort(-counts, axis=1)
    cuts = (np.cumsum(falling, axis=1) - totals[:, None]) / np.arange(1, counts.shape[1] + 1)
    return np.asarray(np.maximum(counts - cuts.max(axis=1, keepdims=True), 0))


def units_in(corpus: Corpus, group_column: str) -> Ints:
    """Returns one number for all near copies of a text, and for the rows of a group if the corpus has that column."""
    copies = near_copies_in(corpus)
    if group_column in corpus.metadata_columns:
        return groups_in(corpus, group_column, copies)
    return copies
