"""A run: a recipe is fitted on each fold's training rows, and predicts that fold's test rows."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from time import perf_counter

import numpy as np
import polars as pl

from textlab.classify.trials import Trial, trials_of
from textlab.core import Corpus, Floats, InputError, Ints, Labels, Mask, Message, Model, Recipe, Result, Target, fit
from textlab.core.cache import Cost, billing
from textlab.core.copies import numbered
from textlab.core.corpus import DOCUMENT_COLUMN
from textlab.core.digest import digest
from textlab.core.environment import installed_versions
from textlab.core.progress import collecting_notices, notice, report, span
from textlab.core.recipe import USE_UNLABELLED
from textlab.evaluate.column_splits import Fold
from textlab.evaluate.splits import Split, notice_missed_classes, usable_rows


@dataclass(frozen=True, kw_only=True, eq=False)
class Evaluation(Result):
    """The held-out predictions of a recipe, from which every score is calculated."""

    split: Split
    label_digest: str
    label_column: str | None = None
    folds_digest: str
    """Equal for runs that learned from, and were tested on, the same rows with the same labels."""
    positions: Ints
    """The tested rows, ascending. The next five have one entry for each."""
    fold_numbers: Ints
    units: Ints
    """Rows with one number are copies or one group, and count as one piece of evidence."""
    overlap: Mask
    """Whether the row has a copy or a near copy among the rows that its model learned from."""
    truth: Labels
    probabilities: Floats
    """One column for each of `truth.classes`; 0 for a class that the fold's training rows lacked."""
    majority: int
    """The commonest class of the training rows, or their median rating. Rows whose labels were hidden count too."""
    train_seconds: float
    """For all folds. Work found in the cache counts at what it cost when it was done."""
    predict_seconds: float
    fully_timed: bool = True
    """False if some cached work came from another process, at a cost that is not known."""
    curves: dict[str, list[float]] = field(default_factory=dict)
    """A network's loss and accuracy by epoch, in the first fold."""
    trials: tuple[Trial, ...] = ()
    """What Auto or a search tried inside the training rows, in the first fold."""
    versions: dict[str, str] = field(default_factory=dict)
    """Of TextLab and the libraries that made the run."""
    probabilities_alone: Floats | None = None
    """For a semi-supervised model, what it gives without the unlabelled rows."""
    decisions: Ints | None = None
    """Each row's answer, as the `values` of Labels; None if it follows from the probabilities alone."""
    decisions_alone: Ints | None = None
    thresholds: Floats | None = None
    """For several labels, the thresholds that each fold's model chose, with one column for each class.

    A row with no class above its threshold gets the likeliest one, if every training row had a label.
    """
    models: tuple[Model, ...] = ()
    """One a fold. The workspace keeps them apart, as they are large."""

    @property
    def target(self) -> Target:
        return self.truth.target

    @property
    def split_title(self) -> Message:
        """Names the split with the folds that it made. A few groups or documents give fewer than were asked for."""
        return replace(self.split, folds=self.fold_count).describe()

    @cached_property
    def prediction(self) -> Labels:
        decisions = self.target.decide(self.probabilities) if self.decisions is None else self.decisions
        return self.truth.with_values(decisions)

    @property
    def predicted(self) -> Ints:
        """Each row's one class. Several labels are refused."""
        return self.prediction.codes

    @cached_property
    def right(self) -> Mask:
        """Whether each row's prediction is exactly its label, or its set of labels."""
        return self.truth.same_as(self.prediction)

    @cached_property
    def confidence(self) -> Floats:
        return self.target.confidence(self.probabilities, self.prediction.values)

    @cached_property
    def digest(self) -> str:
        """Covers all that a score depends on."""
        return digest(self.truth.digest, self.probabilities, self.units, self.decisions)

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def fold_count(self) -> int:
        return int(self.fold_numbers.max()) + 1

    @property
    def overlaps_in_part(self) -> bool:
        """Whether `without_overlap` would leave some rows out, and keep some."""
        return bool(self.overlap.any() and not self.overlap.all())

    def outdated_for(self, corpus: Corpus) -> Message | None:
        """Returns a short tag if the run was made with other labels than the corpus has now, and otherwise None."""
        if self.text_digest in corpus.earlier_text_digests:
            return Message("Made before rows were added")
        if self.label_digest == corpus.labels.checked.digest:
            return None
        if self.label_column == corpus.label_column:
            return Message("Made before an edit")
        return Message("Made with other labels")

    def why_outdated(self, corpus: Corpus) -> Message | None:
        """Returns `outdated_for` as a whole sentence."""
        if not self.outdated_for(corpus):
            return None
        if self.text_digest in corpus.earlier_text_digests:
            return Message("This run was made before rows were added.")
        if self.label_column == corpus.label_column:
            return Message("This run was made before the labels were edited.")
        return Message("This run was made with another label column.")

    def without_overlap(self) -> "Evaluation":
        """Returns the run with only the test rows whose texts are new to the model."""
        kept = np.flatnonzero(~self.overlap)
        optional = ("probabilities_alone", "decisions", "decisions_alone")
        return replace(
            self,
            folds_digest=digest(self.folds_digest, kept),
            positions=self.positions[kept],
            fold_numbers=self.fold_numbers[kept],
            units=numbered(self.units[kept]),
            overlap=self.overlap[kept],
            truth=self.truth.take(kept),
            probabilities=self.probabilities[kept],
            **{name: rows[kept] for name in optional if (rows := getattr(self, name)) is not None},
        )

    def without_unlabelled(self) -> "Evaluation | None":
        """Returns a semi-supervised run as it would be with the labelled rows alone. None for any other run."""
        if (alone := self.probabilities_alone) is None:
            return None
        return replace(self, probabilities=alone, decisions=self.decisions_alone, probabilities_alone=None)

    def view(self, code: int) -> "Evaluation":
        """Returns the run as a yes-or-no test of one class, in which class 1 is yes. Its predictions stay the same."""
        truth, yes = self.truth.view(code), self.probabilities[:, code]
        return replace(
            self,
            folds_digest=digest(self.folds_digest, int(code)),
            truth=truth,
            probabilities=np.column_stack([1 - yes, yes]),
            decisions=self.prediction.view(code).codes,
            majority=int(truth.sizes().argmax()),
            probabilities_alone=None,
            decisions_alone=None,
            thresholds=None,
        )

    def baseline(self) -> "Evaluation":
        """Returns the run of a model that always predicts `majority`."""
        probabilities = np.zeros(self.probabilities.shape, np.float32)
        probabilities[:, self.majority] = 1
        return replace(self, probabilities=probabilities, decisions=None, train_seconds=0.0, predict_seconds=0.0)


def evaluate(corpus: Corpus, recipe: Recipe, split: Split) -> Evaluation:
    """Trains the recipe on each fold, and returns its predictions for the test rows."""
    started, clock, models = perf_counter(), Clock(), []
    with collecting_notices() as notices:
        folds = split.make_folds(corpus)
        recipe.check_suits(corpus)
        positions = np.sort(np.concatenate([fold.test for fold in folds]))
        probabilities = np.zeros((len(positions), len(corpus.labels.classes)))
        decisions = np.zeros_like(corpus.labels.values[positions])
        fold_numbers, overlap = np.zeros(len(positions), np.int16), np.zeros(len(positions), bool)
        copies = split.copies(corpus)
        for step in recipe.all_steps():
            step.estimator(recipe.seed)  # Importing a library is not training time.
        for number, fold in enumerate(folds):
            title = Message("Fold {number} of {total}", number=number + 1, total=len(folds)) if len(folds) > 1 else None
            places = np.searchsorted(positions, fold.test)
            with span(number / len(folds), (number + 1) / len(folds), title):
                with span(0, 0.95), clock.timing("train"):
                    models.append(fit_fold(corpus, recipe, fold))
                with span(0.95, 1), clock.timing("predict"):
                    probabilities[places], decisions[places] = answers_of(corpus, models[-1], fold.test)
            fold_numbers[places], overlap[places] = number, np.isin(copies[fold.test], copies[fold.train])
        truth = split.truth(corpus).take(positions)
        prediction = truth.with_values(decisions)
        _notice_overlap(overlap, truth, prediction)
        notice_missed_classes(truth, prediction)
        alone: tuple[Floats, Ints] | None = (probabilities, decisions) if recipe.uses_unlabelled else None
        if any(len(_unlabelled_rows(corpus, recipe, fold)) for fold in folds):
            alone = _answers_alone(corpus, recipe, folds, positions)
    return Evaluation(
        recipe=recipe,
        text_digest=corpus.text_digest,
        seconds=perf_counter() - started,
        notices=tuple(notices),
        split=split,
        label_digest=corpus.labels.checked.digest,
        label_column=corpus.label_column,
        folds_digest=folds_digest(corpus, split, folds),
        positions=positions,
        fold_numbers=fold_numbers,
        units=split.units(corpus, positions),
        overlap=overlap,
        truth=truth,
        probabilities=probabilities,
        majority=_usual_class(corpus, folds),
        train_seconds=clock.seconds["train"],
        # Tokenising and encoding ran once for all rows, but new documents would need their share.
        predict_seconds=clock.seconds["predict"] + clock.unlearned_seconds * len(positions) / len(corpus),
        fully_timed=clock.knows_all,
        curves=getattr(models[0].estimator, "curves_", {}),
        trials=trials_of(models[0]),
        versions=installed_versions(),
        probabilities_alone=alone[0] if alone else None,
        decisions=decisions if truth.several else None,
        decisions_alone=alone[1] if alone and truth.several else None,
        thresholds=np.array([_thresholds_of(model, truth.classes) for model in models]) if truth.several else None,
        models=tuple(models),
    )


def fit_fold(corpus: Corpus, recipe: Recipe, fold: Fold) -> Model:
    dev = (corpus.documents.take(fold.dev), corpus.labels.take(fold.dev)) if len(fold.dev) else None
    rows = np.append(fold.train, _unlabelled_rows(corpus, recipe, fold))
    labels = corpus.labels.take(rows).only(np.arange(len(rows)) < len(fold.train))
    return fit(recipe, corpus.documents.take(rows), labels, dev)


def whole_corpus_fold(corpus: Corpus) -> Fold:
    """Returns the fold of the final model, which learns from every row and is tested on none."""
    rows = usable_rows(corpus)
    return Fold(rows, rows[:0], unlabelled=np.setdiff1d(np.flatnonzero(corpus.has_text), rows))


def class_probabilities(corpus: Corpus, model: Model, positions: Ints) -> Floats:
    return answers_of(corpus, model, positions)[0]


def answers_of(corpus: Corpus, model: Model, positions: Ints) -> tuple[Floats, Ints]:
    """Returns the probabilities and the decisions under the corpus's classes, of which the model may know only some."""
    report(0, Message("Predicting the test rows"))
    known = model.predict_proba(corpus.documents.take(positions))
    if not np.isfinite(known).all():
        raise InputError(
            Message(
                "{method} gave no usable probabilities. Try settings that are closer to its defaults.",
                method=model.recipe.method.title,
            )
        )
    probabilities = np.zeros((len(positions), len(corpus.labels.classes)))
    codes = {name: code for code, name in enumerate(corpus.labels.classes)}
    if unknown := [name for name in model.classes if name not in codes]:
        raise InputError(
            Message(
                "The model can answer “{name}”, which is not a class of this corpus, so it cannot be tested here. "
                "Remove it from the model's settings, or use the Label page.",
                name=unknown[0],
            )
        )
    probabilities[:, [codes[name] for name in model.classes]] = known
    labels = corpus.labels
    decided = model.decide(known).under_classes(labels.classes).values if labels.several else None
    return probabilities, labels.target.decide(probabilities) if decided is None else decided


def folds_digest(corpus: Corpus, split: Split, folds: list[Fold]) -> str:
    parts = [rows for fold in folds for rows in (fold.train, fold.test, fold.dev, fold.unlabelled)]
    return digest(corpus.text_digest, corpus.labels.checked.digest, split.truth(corpus).digest, *parts)


def folds_of(corpus: Corpus, split: Split, expected_digest: str) -> list[Fold]:
    """Makes a finished run's folds again, and refuses if they would differ."""
    with collecting_notices():
        folds = split.make_folds(corpus)
    if folds_digest(corpus, split, folds) != expected_digest:
        raise InputError(
            Message(
                "The labels, or the column that the split uses, have changed since this run. Train the model again."
            )
        )
    return folds


def current_folds(corpus: Corpus, run: Evaluation) -> list[Fold] | None:
    """Returns the run's folds, or None if the labels or the split's column have changed since."""
    if run.text_digest not in (*corpus.earlier_text_digests, corpus.text_digest):
        raise ValueError("This run was made on other texts.")
    if run.outdated_for(corpus):
        return None
    try:
        return folds_of(corpus, run.split, run.folds_digest)
    except InputError:
        return None


def refit_folds(corpus: Corpus, run: Evaluation) -> tuple[Model, ...]:
    """Fits a finished run's models again."""
    folds, models = folds_of(corpus, run.split, run.folds_digest), []
    for number, fold in enumerate(folds):
        with span(number / len(folds), (number + 1) / len(folds)):
            models.append(fit_fold(corpus, run.recipe, fold))
    return tuple(models)


def prediction_table(corpus: Corpus, run: Evaluation) -> pl.DataFrame:
    """Returns every test row with the label that it was scored against, whatever has been edited since."""
    classes = run.truth.classes
    return pl.DataFrame(
        {
            "row": corpus.rows[run.positions],
            "text": corpus.texts.gather(run.positions),
            "label": run.truth.names(),
            "prediction": run.prediction.names(),
            "confidence": run.confidence,
            "fold": run.fold_numbers + 1,
            "seen_in_training": run.overlap,
        }
        | ({} if corpus.owners is None else {DOCUMENT_COLUMN: corpus.owners[run.positions]})
        | {f"probability_{name}": column for name, column in zip(classes, run.probabilities.T, strict=True)}
    )


class Clock:
    """Times work as if the cache had been empty, so that the order of runs does not decide which looks quick."""

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self._charged: dict[str, Cost] = {}

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        """Cached work is charged once, to the first phase that needs it."""
        started = perf_counter()
        with billing() as bill:
            yield
        saved = sum(cost.seconds or 0 for key, cost in bill.saved.items() if key not in self._charged)
        self.seconds[phase] += perf_counter() - started + saved
        self._charged |= bill.reused | bill.done

    @property
    def unlearned_seconds(self) -> float:
        return sum(cost.seconds or 0 for cost in self._charged.values() if cost.unlearned)

    @property
    def knows_all(self) -> bool:
        return all(cost.seconds is not None for cost in self._charged.values())


def _unlabelled_rows(corpus: Corpus, recipe: Recipe, fold: Fold) -> Ints:
    """Returns the fold's unlabelled rows if the recipe learns from them, and otherwise no rows."""
    wanted = recipe.learns_from_unlabelled(corpus.labels.take(fold.train), len(fold.unlabelled))
    return fold.unlabelled if wanted else fold.unlabelled[:0]


def _thresholds_of(model: Model, classes: tuple[str, ...]) -> list[float]:
    """A class that the model does not know is never given, so its threshold is 1."""
    own = dict(zip(model.classes, model.thresholds.tolist(), strict=True))
    return [own.get(name, 1.0) for name in classes]


def _usual_class(corpus: Corpus, folds: list[Fold]) -> int:
    # Hidden labels count too. Without them the classes are equal, and a baseline of a rare class is easy to beat.
    rows = np.concatenate([part for fold in folds for part in (fold.train, fold.unlabelled)])
    sizes = corpus.labels.checked.take(rows).sizes()
    return int(Target.ORDERED.decide(sizes[None] / sizes.sum())[0] if corpus.labels.ordered else sizes.argmax())


def _answers_alone(corpus: Corpus, recipe: Recipe, folds: list[Fold], positions: Ints) -> tuple[Floats, Ints]:
    plain = recipe.updated(recipe.method.id, **{USE_UNLABELLED.name: False})
    probabilities = np.zeros((len(positions), len(corpus.labels.classes)))
    decisions = np.zeros_like(corpus.labels.values[positions])
    with span(1, 1, Message("Without the unlabelled rows")), collecting_notices():
        for fold in folds:
            places = np.searchsorted(positions, fold.test)
            probabilities[places], decisions[places] = answers_of(corpus, fit_fold(corpus, plain, fold), fold.test)
    return probabilities, decisions


def _notice_overlap(overlap: Mask, truth: Labels, prediction: Labels) -> None:
    if overlap.all():
        notice(
            Message("Every test row has a copy among the training rows, so these scores say nothing about new texts.")
        )
    elif overlap.any() and truth.several:
        new = np.flatnonzero(~overlap)
        notice(
            Message.plural(
                "{count:,} of the {total:,} test rows has a copy or a near copy among the training rows. "
                "Without it, micro F1 is {score:.1%}.",
                "{count:,} of the {total:,} test rows have a copy or a near copy among the training rows. "
                "Without them, micro F1 is {score:.1%}.",
                overlap.sum(),
                total=len(overlap),
                score=float(truth.take(new).counts(prediction.take(new)).score("micro_f1")),
            )
        )
    elif overlap.any():
        notice(
            Message.plural(
                "{count:,} of the {total:,} test rows has a copy or a near copy among the training rows. "
                "Without it, accuracy is {accuracy:.1%}.",
                "{count:,} of the {total:,} test rows have a copy or a near copy among the training rows. "
                "Without them, accuracy is {accuracy:.1%}.",
                overlap.sum(),
                total=len(overlap),
                accuracy=truth.same_as(prediction)[~overlap].mean(),
            )
        )
