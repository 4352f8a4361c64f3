"""Classifiers that also learn from rows whose code is UNLABELLED.

scikit-learn's SelfTrainingClassifier is not used: it never revises a guess, and with few labels it lets the class
that is easiest to be sure of take over. Its LabelSpreading cannot place a new document on a weighted graph.
"""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from textlab.classify.base import Classifier, log_shares, require
from textlab.classify.inner_splits import held_out_rows
from textlab.classify.linear import Linear, fitted_svm
from textlab.classify.neighbours import unit_rows
from textlab.classify.semi_supervised_methods import MOST_UNLABELLED
from textlab.core import UNLABELLED, Floats, Ints, Matrix
from textlab.core.fitting import Refit
from textlab.core.progress import notice, report, span
from textlab.reduce.neighbours import links_both_ways, nearest, nearest_others
from textlab.terms.weighting import check_not_negative

_SPREADING_STEPS = 100


@dataclass(kw_only=True)
class SemiSupervised(Classifier):
    unlabelled: bool
    pool: Matrix = field(default=None, repr=False)
    """The unlabelled rows, while it is being fitted."""

    def fit(self, rows: Matrix, codes: Ints, refit: Refit | None = None) -> Self:
        known, unknown = np.flatnonzero(codes != UNLABELLED), np.flatnonzero(codes == UNLABELLED)
        if self.unlabelled and not len(unknown):
            notice("Every training row has a label, so there was nothing more to learn from; hide some labels to try.")
        if len(unknown) > MOST_UNLABELLED:
            notice(f"It learns from {MOST_UNLABELLED:,} of the {len(unknown):,} unlabelled rows, drawn at random.")
            unknown = np.sort(np.random.default_rng(self.seed).choice(unknown, MOST_UNLABELLED, replace=False))

        def inner_rows(learned: Ints, held: Ints) -> tuple[Matrix, Matrix]:
            """Confidence is calibrated on rows that keep the terms learned from the pool, as new documents will."""
            return rows[known[learned]], held_out_rows(rows, (np.append(known[learned], unknown), known[held]))

        self.pool = rows[unknown]
        try:
            return super().fit(rows[known], codes[known], refit or inner_rows)
        finally:
            self.pool = None


@dataclass(kw_only=True)
class EmBayes(SemiSupervised):
    smoothing: float
    rounds: int
    influence: float

    searched = ("smoothing", "smoothing", ())

    def learn(self, rows: Matrix, codes: Ints, weights: Floats) -> Linear:
        for part in (rows, self.pool):
            check_not_negative(part, "Naive Bayes")
        given = _one_hot(codes)
        counts, sizes = np.asarray(rows.T @ given), given.sum(axis=0)
        model = self._bayes(counts, sizes)
        for done in range(self.rounds if self.pool.shape[0] else 0):
            report(done / self.rounds, f"Round {done + 1} of {self.rounds}")
            guessed = self.influence * softmax(model.scores(self.pool), axis=1)
            model = self._bayes(counts + self.pool.T @ guessed, sizes)
        return model

    def _bayes(self, counts: Floats, sizes: Floats) -> Linear:
        """The priors stay those of the labelled rows, so that no class can feed on its own guesses."""
        smoothed = counts.T.astype(np.float64) + self.smoothing
        return Linear.of(np.log(smoothed / smoothed.sum(axis=1, keepdims=True)), np.log(sizes / sizes.sum()))


@dataclass(kw_only=True)
class SelfTraining(SemiSupervised):
    c: float
    rounds: int
    share: float

    searched = ("c", "C", ())

    def learn(self, rows: Matrix, codes: Ints, weights: Floats) -> Linear:
        model = self._svm(rows, codes)
        class_shares = np.bincount(codes) / len(codes)
        for done in range(self.rounds if self.pool.shape[0] else 0):
            report(done / self.rounds, f"Round {done + 1} of {self.rounds}")
            quotas = np.ceil(class_shares * self.pool.shape[0] * self.share * (done + 1) / self.rounds)
            chosen, guesses = surest_of_each_class(model.scores(self.pool), quotas.astype(int))
            model = self._svm(_stacked(rows, self.pool[chosen]), np.append(codes, guesses))
        return model

    def _svm(self, rows: Matrix, codes: Ints) -> Linear:
        svm = fitted_svm(rows, codes, np.ones(len(codes)), self.c, self.seed)
        return Linear.of(svm.coef_, svm.intercept_)


@dataclass(frozen=True, eq=False)
class Spread:
    """Training rows with the labels that reached them. A new document takes its neighbours' mean."""

    rows: Matrix
    shares: Floats
    k: int

    def __post_init__(self) -> None:
        require(self.shares.ndim == 2, len(self.shares) == self.rows.shape[0], np.isfinite(self.shares))
        require(isinstance(self.k, int), self.k >= 1)

    @property
    def width(self) -> int:
        return int(self.rows.shape[1])

    def scores(self, rows: Matrix) -> Floats:
        places, cosines = nearest(unit_rows(rows), self.rows, self.k)
        return log_shares(np.einsum("rn,rnc->rc", _closeness(cosines), self.shares[places]))


@dataclass(kw_only=True)
class LabelSpreading(SemiSupervised):
    k: int
    reach: float

    calibrated = False

    def learn(self, rows: Matrix, codes: Ints, weights: Floats) -> Spread:
        points, given = unit_rows(_stacked(rows, self.pool)), _one_hot(codes)
        if not self.pool.shape[0]:
            return Spread(points, given, self.k)
        with span(0, 0.9):
            graph = neighbour_graph(points, self.k)
        seeds = np.vstack([given, np.zeros((self.pool.shape[0], given.shape[1]), np.float32)])
        reached = spread(graph, seeds, self.reach)
        # A class whose labels lie in a dense part of the graph would otherwise flood the rest.
        reached *= given.sum(axis=0) / reached.sum(axis=0)
        shares = reached / np.maximum(reached.sum(axis=1, keepdims=True), 1e-30)
        shares[: len(codes)] = given
        return Spread(points, shares.astype(np.float32), self.k)


def neighbour_graph(points: Matrix, k: int) -> Matrix:
    places, cosines = nearest_others(points, min(k, points.shape[0] - 1))
    return links_both_ways(places, _closeness(cosines))


def spread(graph: Matrix, seeds: Floats, reach: float) -> Floats:
    """Zhou et al.'s iteration, F ← α S F + (1 − α) Y, where S is the graph scaled by its degrees."""
    scale = sparse.diags(1 / np.sqrt(np.maximum(np.asarray(graph.sum(axis=1)).ravel(), 1e-12)))
    step, reached = reach * (scale @ graph @ scale), seeds
    for done in range(_SPREADING_STEPS):
        report(0.9 + 0.1 * done / _SPREADING_STEPS, "Spreading labels")
        reached = step @ reached + (1 - reach) * seeds
    return reached


def surest_of_each_class(scores: Floats, quotas: Ints) -> tuple[Ints, Ints]:
    """Up to a quota of the rows guessed to be of each class, those with the widest lead first; and the guesses."""
    guesses, best_two = scores.argmax(axis=1), np.partition(scores, -2, axis=1)[:, -2:]
    order = np.argsort(best_two[:, 0] - best_two[:, 1], kind="stable")
    chosen = np.concatenate([order[guesses[order] == code][:quota] for code, quota in enumerate(quotas)])
    return chosen, guesses[chosen]


def _closeness(cosines: Floats) -> Floats:
    return np.maximum(cosines, 0) ** 3


def _one_hot(codes: Ints) -> Floats:
    return np.eye(codes.max() + 1, dtype=np.float32)[codes]


def _stacked(first: Matrix, second: Matrix) -> Matrix:
    return sparse.vstack([first, second], format="csr") if sparse.issparse(first) else np.vstack([first, second])
