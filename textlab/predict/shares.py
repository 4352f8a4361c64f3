"""Each class's share of some rows, as counted and as corrected for the model's errors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from textlab.cluster.shares import tally
from textlab.core import Floats, Ints
from textlab.predict.correction import CannotCorrect, Correction, Z, correction_from, wilson
from textlab.predict.groups import Groups
from textlab.predict.held_out import HeldOut
from textlab.predict.labelling import Labelling

_TOO_ROUGH = "The error rates are too rough to improve on the count, so they only widen its intervals."


@dataclass(frozen=True, eq=False)
class Estimate:
    """Shares and their 95% intervals: one row a group and one column a class; NaN where there is none."""

    share: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False)
class Shares:
    classes: tuple[str, ...]
    counts: Ints
    raw: Estimate
    """Its intervals cover only the chance in which rows were drawn."""
    corrected: Estimate
    is_corrected: bool
    """False if there are predictions that could not be corrected; the notice says why."""
    notices: tuple[str, ...]

    @cached_property
    def best(self) -> Estimate:
        """Corrected where that could be done, and otherwise raw."""
        pairs = zip(vars(self.raw).values(), vars(self.corrected).values(), strict=True)
        return Estimate(*(np.where(np.isnan(self.corrected.share), raw, corrected) for raw, corrected in pairs))

    def table(self) -> pl.DataFrame:
        """One row for each class of the first group, then of the next."""
        figures = [
            pl.Series(f"{kind}_{name}", values.ravel().round(4), nan_to_null=True)
            for kind, estimate in (("raw", self.raw), ("corrected", self.corrected))
            for name, values in vars(estimate).items()
        ]
        names = pl.Series("class", self.classes * len(self.counts), pl.String)
        return pl.DataFrame([names, pl.Series("rows", self.counts.ravel()), *figures])


def class_shares(labelling: Labelling, held_out: HeldOut | None, groups: Groups | None = None) -> Shares:
    """Of the rows with a known label or a prediction. Only the predictions are corrected."""
    final, answers = labelling.final, labelling.answers
    codes, width = (groups.codes, len(groups.names)) if groups else (np.zeros(len(final), np.int64), 1)
    counts = tally(codes, width, final.codes, len(final.classes))[:, :-1]
    predicted = tally(codes, width, answers.predicted, len(answers.classes))[:, :-1]
    rows = counts.sum(axis=1, keepdims=True)
    share = counts / np.where(rows, rows, np.nan)
    raw = Estimate(share, *wilson(share, rows))
    if not answers.answered.any():
        return Shares(final.classes, counts, raw, raw, True, ())
    try:
        correction = correction_from(held_out)
    except CannotCorrect as reason:
        nothing = Estimate(*np.full((3, *counts.shape), np.nan))
        notice = f"The shares are only counted, and may be off by more than their intervals, since {reason}."
        return Shares(final.classes, counts, raw, nothing, False, (notice,))
    corrected = _corrected(counts, predicted, correction)
    unmoved = not (np.abs(corrected.share - share) > 1e-6).any() and (correction.inverse < -1e-6).any()
    notices = (*correction.notices, *[_TOO_ROUGH] * bool(unmoved))
    return Shares(final.classes, counts, raw, corrected, True, notices)


def _corrected(counts: Ints, predicted: Ints, correction: Correction) -> Estimate:
    """The sample's Wilson interval and the correction's own error add in squares."""
    rows = counts.sum(axis=1, keepdims=True)

    def as_share(amounts: Floats) -> Floats:
        """With 0 for the classes that only known labels have."""
        return np.asarray(np.pad(amounts, ((0, 0), (0, counts.shape[1] - amounts.shape[1]))) / np.maximum(rows, 1))

    raw, estimated = counts / np.where(rows, rows, np.nan), correction.true_counts(predicted)
    raw[:, np.flatnonzero(~correction.corrects)] = np.nan
    middle = np.clip(raw + as_share(estimated - predicted), 0, 1)
    (low, high), reach = wilson(middle, rows), Z * as_share(np.sqrt(correction.variance(estimated)))
    low = middle - np.hypot(middle - low, reach) - as_share(correction.strays(predicted))
    low, high = np.maximum(low, 0), np.minimum(middle + np.hypot(high - middle, reach), 1)
    # Tempering lowers the usual error but biases each share a little, so the interval stays where it was.
    share = np.clip(raw + as_share(correction.tempered(predicted, estimated) - predicted), 0, 1)
    return Estimate(share, np.minimum(low, share), np.maximum(high, share))
