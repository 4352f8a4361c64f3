"""Classifiers whose score for a class is a weighted sum of the features."""

import warnings
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from textlab.classify.base import Classifier, require
from textlab.core import Floats, Ints, Matrix
from textlab.core.progress import notice, report
from textlab.terms.weighting import check_not_negative

_TOLERANCE = 0.05
"""Near liblinear's own default. scikit-learn's is several times slower, for the same predictions."""


@dataclass(frozen=True, eq=False)
class Linear:
    weights: Floats
    """One row a feature and one column a class."""
    intercepts: Floats
    binary: bool = False
    """Whether it reads only that a feature is present."""

    def __post_init__(self) -> None:
        require(self.weights.shape[1:] == self.intercepts.shape, self.weights.ndim == 2)
        require(np.isfinite(self.weights), np.isfinite(self.intercepts))

    @classmethod
    def of(cls, by_class: Floats, intercepts: Floats, binary: bool = False) -> "Linear":
        """From scikit-learn's layout, in which two classes share one row."""
        if len(by_class) == 1:
            by_class, intercepts = np.vstack([-by_class, by_class]) / 2, np.concatenate([-intercepts, intercepts]) / 2
        # Only differences between classes count. Without the common part, float32 keeps more of them.
        weights = np.ascontiguousarray(by_class.T, np.float32)
        weights -= weights.mean(axis=1, keepdims=True)
        return cls(weights, (intercepts - intercepts.mean()).astype(np.float32), binary)

    @property
    def width(self) -> int:
        return len(self.weights)

    def scores(self, rows: Matrix) -> Floats:
        return np.asarray((presence(rows) if self.binary else rows) @ self.weights + self.intercepts)


@dataclass(kw_only=True)
class LinearSvm(Classifier):
    c: float

    searched = ("c", "C", (0.03, 0.1, 0.3, 1.0, 3.0, 10.0))

    def learn(self, rows: Matrix, codes: Ints, weights: Floats) -> Linear:
        svm = fitted_svm(rows, codes, weights, self.c, self.seed)
        return Linear.of(svm.coef_, svm.intercept_)


@dataclass(kw_only=True)
class Logistic(Classifier):
    c: float

    calibrated = False
    searched = ("c", "C", (1.0, 10.0, 100.0, 1000.0))

    def learn(self, rows: Matrix, codes: Ints, weights: Floats) -> Linear:
        model = _fitted(LogisticRegression(C=self.c, solver="newton-cg"), rows, codes, weights)
        return Linear.of(model.coef_, model.intercept_)


@dataclass(kw_only=True)
class NaiveBayes(Classifier):
    smoothing: float

    searched = ("smoothing", "smoothing", (0.003, 0.01, 0.03, 0.1, 0.3, 1.0))

    def learn(self, rows: Matrix, codes: Ints, weights: Floats) -> Linear:
        model = MultinomialNB(alpha=self.smoothing).fit(_not_negative(rows), codes, weights)
        return Linear.of(model.feature_log_prob_, model.class_log_prior_)


class ComplementBayes(NaiveBayes):
    def learn(self, rows: Matrix, codes: Ints, weights: Floats) -> Linear:
        model = ComplementNB(alpha=self.smoothing).fit(_not_negative(rows), codes, weights)
        return Linear.of(model.feature_log_prob_, np.zeros(len(model.classes_)))


class BernoulliBayes(NaiveBayes):
    def learn(self, rows: Matrix, codes: Ints, weights: Floats) -> Linear:
        model = BernoulliNB(alpha=self.smoothing).fit(presence(rows), codes, weights)
        absent = np.log1p(-np.exp(model.feature_log_prob_))
        return Linear.of(model.feature_log_prob_ - absent, model.class_log_prior_ + absent.sum(axis=1), binary=True)


@dataclass(kw_only=True)
class Rocchio(Classifier):
    contrast: float

    searched = ("contrast", "contrast", (0.0, 0.25, 0.5, 0.75, 1.0))

    def learn(self, rows: Matrix, codes: Ints, weights: Floats) -> Linear:
        centroids = class_sums(normalize(rows), codes, 1 / np.bincount(codes)[codes])
        others = (centroids.sum(axis=0) - centroids) / (len(centroids) - 1)
        return Linear.of(normalize(centroids - self.contrast * others), np.zeros(len(centroids)))


@dataclass(kw_only=True)
class Nbsvm(Classifier):
    """With more than two classes, each is set against the rest with ratios of its own."""

    c: float
    svm_share: float | None

    binary: ClassVar[bool] = True
    searched = ("svm_share", "SVM's share", (0.1, 0.25, 0.5, 0.75, 1.0))

    def learn(self, rows: Matrix, codes: Ints, weights: Floats) -> Linear:
        present = presence(rows)
        counts = class_sums(present, codes, np.ones(len(codes)))
        totals = counts.sum(axis=0)
        values, scaled = (present if self.binary else rows).data, present.astype(np.float64)
        share = self.svm_share if self.svm_share is not None else 0.25 if len(counts) == 2 else 1.0
        by_class, intercepts = [], []
        for code in range(len(counts)) if len(counts) > 2 else [1]:
            report(code / len(counts), "Fitting")
            inside, outside = counts[code] + 1, totals - counts[code] + 1
            ratios = np.log(inside / inside.sum() * outside.sum() / outside)
            scaled.data = values * ratios[scaled.indices]
            svm = fitted_svm(scaled, codes == code, weights, self.c, self.seed)
            mixed = share * svm.coef_[0] + (1 - share) * np.abs(svm.coef_).mean()
            by_class.append((mixed * ratios * (totals > 0)).astype(np.float32))
            intercepts.append(share * svm.intercept_[0])
        return Linear.of(np.array(by_class), np.array(intercepts), self.binary)


class WeightedNbsvm(Nbsvm):
    """Reads term weights, where the paper reads only presence."""

    binary = False


def fitted_svm(rows: Matrix, codes: Any, weights: Floats, c: float, seed: int) -> LinearSVC:
    dual = True if sparse.issparse(rows) else "auto"
    tolerance = _TOLERANCE if sparse.issparse(rows) else 1e-3
    return _fitted(LinearSVC(C=c, dual=dual, tol=tolerance, random_state=seed), rows, codes, weights)


def presence(rows: Matrix) -> Matrix:
    return sparse.csr_matrix(((rows.data != 0).astype(np.float32), rows.indices, rows.indptr), rows.shape)


def class_sums(rows: Matrix, codes: Ints, weights: Floats) -> Floats:
    sums = sparse.csr_matrix((weights.astype(np.float32), (codes, np.arange(len(codes))))) @ rows
    return np.asarray(sums.toarray() if sparse.issparse(sums) else sums)


def _fitted(estimator: Any, rows: Matrix, codes: Any, weights: Floats) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "(?i).*(line search|number of unique classes)")
        estimator.fit(rows, codes, sample_weight=weights)
    if np.max(estimator.n_iter_) >= estimator.max_iter:
        notice("Training stopped before it had fully settled; a lower C, or TF-IDF features, would let it settle.")
    return estimator


def _not_negative(rows: Matrix) -> Matrix:
    check_not_negative(rows, "Naive Bayes")
    return rows
