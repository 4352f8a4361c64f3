"""Held-out predictions of a recipe: fitted on each fold's training rows, applied to its test rows."""

from dataclasses import dataclass, field
from time import perf_counter

import numpy as np

from textlab.core import Corpus, Floats, Ints, Labels, Model, Recipe, Result, fit
from textlab.core.digest import digest
from textlab.core.progress import collecting_notices, notice, report, span
from textlab.evaluate.splits import Fold, Split


@dataclass(frozen=True, kw_only=True, eq=False)
class Evaluation(Result):
    split: Split
    label_digest: str
    folds_digest: str
    """Equal for runs that learned from, and were tested on, the same rows with the same labels."""
    positions: Ints
    """The tested rows, ascending. The next three have one entry for each."""
    fold_numbers: Ints
    truth: Labels
    probabilities: Floats
    """One column for each of `truth.classes`; 0 for a class that the fold's training rows lacked."""
    train_seconds: float
    predict_seconds: float
    curves: dict[str, list[float]] = field(default_factory=dict)
    """A network's loss and accuracy by epoch, in the first fold."""
    models: tuple[Model, ...] = ()
    """One a fold. The workspace keeps them apart, as they are large."""

    @property
    def predicted(self) -> Ints:
        return self.probabilities.argmax(axis=1)


def evaluate(corpus: Corpus, recipe: Recipe, split: Split) -> Evaluation:
    started = perf_counter()
    models, predict_seconds = [], 0.0
    with collecting_notices() as notices:
        folds = split.make_folds(corpus)
        recipe.check_suits(corpus)
        positions = np.sort(np.concatenate([fold.test for fold in folds]))
        probabilities = np.zeros((len(positions), len(corpus.labels.classes)), np.float32)
        fold_numbers = np.zeros(len(positions), np.int16)
        for number, fold in enumerate(folds):
            title = f"Fold {number + 1} of {len(folds)}" if len(folds) > 1 else ""
            with span(number / len(folds), (number + 1) / len(folds), title):
                with span(0, 0.95):
                    model = fit_fold(corpus, recipe, fold)
                with span(0.95, 1):
                    report(0, "Scoring the test rows")
                    before = perf_counter()
                    scored = model.predict_proba(corpus.documents.take(fold.test))
                    predict_seconds += perf_counter() - before
            places = np.searchsorted(positions, fold.test)
            probabilities[places[:, None], [corpus.labels.classes.index(name) for name in model.classes]] = scored
            fold_numbers[places] = number
            models.append(model)
            _notice_unseen_classes(corpus, fold, model)
    seconds = perf_counter() - started
    return Evaluation(
        recipe=recipe,
        text_digest=corpus.text_digest,
        seconds=seconds,
        notices=tuple(notices),
        split=split,
        label_digest=corpus.labels.digest,
        folds_digest=folds_digest(corpus, folds),
        positions=positions,
        fold_numbers=fold_numbers,
        truth=corpus.labels.take(positions),
        probabilities=probabilities,
        train_seconds=seconds - predict_seconds,
        predict_seconds=predict_seconds,
        curves=getattr(models[0].estimator, "curves_", {}),
        models=tuple(models),
    )


def fit_fold(corpus: Corpus, recipe: Recipe, fold: Fold) -> Model:
    dev = (corpus.documents.take(fold.dev), corpus.labels.take(fold.dev)) if len(fold.dev) else None
    return fit(recipe, corpus.documents.take(fold.train), corpus.labels.take(fold.train), dev)


def folds_digest(corpus: Corpus, folds: list[Fold]) -> str:
    parts = [rows for fold in folds for rows in (fold.train, fold.test, fold.dev)]
    return digest(corpus.text_digest, corpus.labels.digest, *parts)


def _notice_unseen_classes(corpus: Corpus, fold: Fold, model: Model) -> None:
    tested = corpus.labels.take(fold.test).without_empty_classes().classes
    if unseen := [f"“{name}”" for name in tested if name not in model.classes]:
        notice(f"Some tested classes have no training rows, so their rows count as mistakes: {', '.join(unseen[:5])}.")
