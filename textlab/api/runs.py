"""Testing and training a recipe, and choosing the rows to test on."""

import math
from dataclasses import replace

import polars as pl

from textlab.api.classifier import Classifier
from textlab.api.corpora import PathLike, as_path, check_labels
from textlab.api.recipes import recipe_on
from textlab.core import Corpus, InputError, Message, Param, Recipe, Step
from textlab.core.escaping import display_width
from textlab.core.messages import quoted, tr, tr_plural
from textlab.core.recipe import SEED
from textlab.corpus.dates import ORDERS
from textlab.evaluate.by_document import run_by_document
from textlab.evaluate.column_splits import split_column_of
from textlab.evaluate.evaluation import Evaluation, evaluate, prediction_table
from textlab.evaluate.leaderboard import leading_scores
from textlab.evaluate.metrics import class_scores, scores
from textlab.evaluate.splits import Split, check_split_kind
from textlab.evaluate.uncertainty import intervals
from textlab.predict.final_model import refit_run, train_final_model
from textlab.predict.held_out import why_untestable
from textlab.storage.destinations import WEB_PAGE, check_destination
from textlab.storage.files import replacing

_SETTINGS_OF = {
    "holdout": ("test_share",),
    "folds": ("folds",),
    "groups": ("column", "folds"),
    "column": ("column",),
    "time": ("column", "test_share", "date_order"),
    "blind": (),
}
_NO_TEXT = Message.verbatim("")
_PARAMS = (
    Param("column", "", _NO_TEXT, _NO_TEXT),
    Param("test_share", Split.test_share, _NO_TEXT, _NO_TEXT, bounds=(0.01, 0.9)),
    Param("folds", Split.folds, _NO_TEXT, _NO_TEXT, bounds=(2, 100)),
    Param("date_order", "", _NO_TEXT, _NO_TEXT, choices=tuple(ORDERS)),
    Param("labels_per_class", 0, _NO_TEXT, _NO_TEXT, bounds=(1, 1_000_000)),
)
"""These only check the arguments of `make_split`, and are never shown."""


class Run:
    """The result of `evaluate_model`. Print it for a summary."""

    def __init__(self, corpus: Corpus, evaluation: Evaluation) -> None:
        self._corpus = corpus
        self._evaluation = evaluation

    @property
    def scores(self) -> dict[str, float]:
        """Fractions by name: "accuracy", "macro_f1", "mcc", "kappa", "auc" and more. NaN if there is none.

        Several labels add "exact_match", and are judged by "micro_f1". Ordered labels add "mae" and "weighted_kappa".
        """
        return scores(self._evaluation)

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% intervals for the five main scores."""
        return dict(intervals(self._evaluation))

    @property
    def baseline(self) -> dict[str, float]:
        """The scores of always predicting the most common class, or the median rating."""
        return scores(self._evaluation.baseline())

    @property
    def notices(self) -> list[str]:
        """Notes on every sample, limit and automatic adjustment."""
        found = [str(notice) for notice in (*self._corpus.notices, *self._evaluation.notices)]
        if self._evaluation.split.kind != "column" and (own := split_column_of(self._corpus)):
            code = f"make_split('column', column={own!r})"
            found.append(tr("The file has its own split, which was not used. To use it, give `{code}`.", code=code))
        return found

    def by_class(self) -> pl.DataFrame:
        """Returns a table with the columns class, rows, precision, recall, specificity, f1 and auc.

        For several labels it also has mcc.
        """
        table = class_scores(self._evaluation).drop("code").rename({"f": "f1"})
        return table if self._evaluation.truth.several else table.drop("mcc")

    def by_document(self) -> "Run":
        """Returns a run on passages as a test of whole documents. Each stands in the tables as its first passage."""
        if (whole := run_by_document(self._corpus, self._evaluation)) is None:
            raise InputError(Message("Scores by document need passages that have the label of their document."))
        return Run(self._corpus, whole)

    def predictions(self) -> pl.DataFrame:
        """Returns each test row's number in the file, from 1, with its label, prediction and confidence."""
        return self.prediction_table().select("row", "label", "prediction", "confidence")

    def prediction_table(self) -> pl.DataFrame:
        """Returns `predictions` with each row's text, fold and probabilities, as `--predictions` writes them."""
        return prediction_table(self._corpus, self._evaluation)

    def probabilities(self) -> pl.DataFrame:
        """Returns one row for each row of `predictions`, and one column for each class."""
        run = self._evaluation
        return pl.DataFrame(dict(zip(run.truth.classes, run.probabilities.T, strict=True)))

    def final_model(self) -> Classifier:
        """Returns the recipe trained on every labelled row, with this run's scores."""
        return Classifier(refit_run(self._corpus, self._evaluation))

    def save_report(self, path: PathLike, *, texts: bool = False) -> None:
        """Writes one self-contained HTML page. With `texts`, it quotes the most confident mistakes."""
        from textlab.export.report import report_page  # Plotly would slow every other use.

        check_destination(as_path(path), replace(WEB_PAGE, other_names=True))
        page = report_page(self._corpus, self._evaluation, texts=texts)
        with replacing(as_path(path)) as file:
            file.write(page)

    def __repr__(self) -> str:
        run, found, ranges, baseline = self._evaluation, self.scores, self.intervals, self.baseline
        width = 1 + max(9, *map(len, run.target.scores))
        lines = [
            tr_plural(
                "{method}, tested on {count:,} row ({split})",
                "{method}, tested on {count:,} rows ({split})",
                len(run.positions),
                method=run.recipe.method.title,
                split=run.split_title,
            ),
            _aligned(width, tr("Score"), tr("Value"), tr("95% interval"), tr("Baseline")),
        ]
        for name in leading_scores(run):
            low, high = ranges[name]
            interval = "-" if math.isnan(low) else tr("{low:.4f} to {high:.4f}", low=low, high=high)
            lines.append(_aligned(width, name, f"{found[name]:.4f}", interval, f"{baseline[name]:.4f}"))
        if alone := run.without_unlabelled():
            lines.append(tr("Accuracy without the unlabelled rows: {accuracy:.4f}", accuracy=alone.accuracy))
        lines += [tr("Note: {notice}", notice=notice) for notice in self.notices]
        # Control characters in a label could otherwise steer the terminal.
        return "\n".join("".join(each if each.isprintable() else " " for each in line) for line in lines)


def evaluate_model(corpus: Corpus, recipe: Recipe | Step | str = "auto", *, split: Split | None = None) -> Run:
    """Scores a recipe, or a classifier by its id. The default split is a 20% hold-out, or 5 folds for few rows."""
    if not isinstance(split, Split | None):
        raise TypeError(tr("Give a split from `textlab.make_split`, not a {kind}.", kind=type(split).__name__))
    recipe = recipe_on(corpus, recipe)
    check_labels(corpus)
    evaluation = evaluate(corpus, recipe, split or Split.default_for(corpus, recipe.seed))
    return Run(corpus, replace(evaluation, models=()))


def train_model(corpus: Corpus, recipe: Recipe | Step | str = "auto", *, test: bool = True) -> Classifier:
    """Tests on the default split, then trains on every labelled row, as `textlab train` does."""
    recipe = recipe_on(corpus, recipe)
    check_labels(corpus)
    untestable = why_untestable(corpus) if test else None
    if test and not untestable:
        return evaluate_model(corpus, recipe).final_model()
    saved = train_final_model(corpus, recipe)
    if untestable:
        saved = replace(saved, notices=(*saved.notices, Message("Not tested. {cause}", cause=untestable)))
    return Classifier(saved)


def make_split(
    kind: str,
    *,
    column: str | None = None,
    test_share: float | None = None,
    folds: int | None = None,
    date_order: str | None = None,
    labels_per_class: int | None = None,
    trust_all: bool = False,
    seed: int = 0,
) -> Split:
    """Returns a split of the kind "holdout", "folds", "groups", "column", "time" or "blind".

    A setting that belongs to another kind is refused.
    """
    check_split_kind(kind, _SETTINGS_OF)
    values = zip(_PARAMS, (column, test_share, folds, date_order, labels_per_class), strict=True)
    given = {param.name: param.checked(value) for param, value in values if value is not None}
    for name in given:
        if name not in (*_SETTINGS_OF[kind], "labels_per_class"):
            kinds = [quoted(other) for other, names in _SETTINGS_OF.items() if name in names]
            raise InputError(
                Message(
                    "A split of the kind “{kind}” has no setting {name}. Leave it out, or choose a kind that has it: "
                    "{kinds}.",
                    kind=kind,
                    name=name,
                    kinds=kinds,
                )
            )
    if "column" in _SETTINGS_OF[kind] and not column:
        raise InputError(Message("A split of the kind “{kind}” needs a column. Name it with `column=`.", kind=kind))
    return Split("folds" if kind == "groups" else kind, trust_all=bool(trust_all), seed=SEED.checked(seed), **given)


def _aligned(first_width: int, *cells: str) -> str:
    """Returns one line of a run's summary."""
    padded = (
        cell + " " * max(width - display_width(cell), 1)
        for cell, width in zip(cells, (first_width, 9, 20), strict=False)
    )
    return "".join(padded) + cells[-1]
