"""The command `textlab evaluate`."""

import argparse
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from textlab.classify.trials import describe_choice
from textlab.cli import output
from textlab.cli.inputs import corpus_from
from textlab.cli.recipes import suited_to
from textlab.cli.train import add_model_options, model_recipe, unused_split_notices
from textlab.core import Corpus, InputError, Message, Target
from textlab.core.messages import tr
from textlab.core.recipe import SEED
from textlab.corpus.dates import ORDERS, AmbiguousDates
from textlab.evaluate.by_document import run_by_document
from textlab.evaluate.evaluation import Evaluation, evaluate, prediction_table
from textlab.evaluate.label_pairs import Confusion
from textlab.evaluate.metrics import AVERAGE_TITLES, RATES, TITLES, average_scores, class_scores, headline_score, scores
from textlab.evaluate.splits import Split
from textlab.storage.destinations import WEB_PAGE
from textlab.storage.files import replacing


def add_commands(commands: output.Commands) -> None:
    parser = commands.add_parser("evaluate", help=tr("score a model on rows that it did not learn from"))
    add_model_options(parser)
    splits = parser.add_mutually_exclusive_group()
    splits.add_argument("--folds", type=int, metavar="N", help=tr("cross-validate with this many folds"))
    splits.add_argument("--split-column", metavar="COL", help=tr("a column that marks rows as train, dev or test"))
    splits.add_argument("--time-column", metavar="COL", help=tr("a column of dates, to test on the latest rows"))
    splits.add_argument("--blind", action="store_true", default=None, help=tr("test on the blind sample"))
    add = parser.add_argument
    add("--group-column", metavar="COL", help=tr("cross-validate, and keep the rows of each group together"))
    add("--test-share", type=float, metavar="X", help=tr("the share of the rows to test on (default 0.2)"))
    add("--date-order", choices=ORDERS, help=tr("how to read dates such as 01/02/2025"))
    add("--labels-per-class", type=int, metavar="N", help=tr("learn from only this many labels of each class"))
    add("--trust-all", action="store_true", help=tr("also test on labels from the queue, suggestions and clusters"))
    add("--split-seed", type=int, metavar="N", help=tr("a seed for the split alone (default: `--seed`)"))
    add("--beta", type=float, default=1.0, metavar="B", help=tr("the beta of each class's F score (default 1)"))
    output.add_output(
        parser, "--report", kind=WEB_PAGE, metavar="FILE.html", help=tr("also write a self-contained report")
    )
    add("--report-texts", action="store_true", help=tr("quote the most confident mistakes in the report"))
    output.add_output(
        parser, "--predictions", metavar="OUT.csv", help=tr("also write each test row's label and probabilities")
    )
    output.add_json_option(parser)
    parser.set_defaults(run=_evaluate)


def _evaluate(arguments: argparse.Namespace) -> None:
    _check_options(arguments)
    recipe = model_recipe(arguments)
    with output.progress_on_stderr():
        corpus = corpus_from(arguments)
        recipe = suited_to(corpus, recipe, arguments)
        try:
            run = evaluate(corpus, recipe, _split(arguments, corpus, recipe.seed))
        except AmbiguousDates as error:
            raise error.naming_option("--date-order") from error
    notices = list(map(str, [*corpus.notices, *run.notices, *unused_split_notices(corpus, run.split)]))
    columns = {
        "text_column": corpus.text_columns[0],
        "text_columns": corpus.text_columns,
        "label_column": corpus.label_column,
    }
    summary = (
        _summary(run, arguments.beta)
        | _by_document(corpus, run)
        | columns
        | {"notices": notices, "recipe": recipe.to_json()}
    )
    if arguments.json:
        output.print_json(summary)
    else:
        _print(summary)
        output.print_notices([describe_choice(run.trials)] if run.trials else [])
    if arguments.predictions:
        output.write_table(prediction_table(corpus, run), arguments.predictions)
    if arguments.report:
        from textlab.export.report import report_page  # Plotly would slow every other command's start.

        with replacing(arguments.report) as file:
            file.write(report_page(corpus, run, texts=arguments.report_texts))


def _check_options(arguments: argparse.Namespace) -> None:
    def given(*names: str) -> list[str]:
        return [f"--{name}" for name in names if getattr(arguments, name.replace("-", "_")) is not None]

    clashes = {
        "group-column": ("split-column", "time-column", "blind", "test-share"),
        "test-share": ("folds", "split-column", "blind"),
    }
    for name, others in clashes.items():
        if given(name) and given(*others):
            raise InputError(
                Message(
                    "{option} cannot be used with {other}. Leave one of them out.",
                    option=f"--{name}",
                    other=given(*others)[0],
                )
            )
    if given("date-order") and not given("time-column"):
        raise InputError(Message("--date-order applies only to a split by time. Add --time-column, or leave it out."))
    if arguments.group_column == "":
        raise InputError(Message("--group-column is empty. Give the name of a column."))
    if not 0 < arguments.beta <= 100:
        raise InputError(Message("Beta must be above 0 and at most 100, not {beta:g}.", beta=arguments.beta))
    if given("labels-per-class") and arguments.labels_per_class < 1:
        raise InputError(
            Message("--labels-per-class must be 1 or more, not {labels}.", labels=arguments.labels_per_class)
        )
    if arguments.report_texts and not arguments.report:
        raise InputError(Message("--report-texts applies only to a report. Add --report FILE.html, or leave it out."))


def _split(arguments: argparse.Namespace, corpus: Corpus, seed: int) -> Split:
    return replace(
        _test_rows(arguments, corpus),
        seed=seed if arguments.split_seed is None else SEED.checked(arguments.split_seed),
        labels_per_class=arguments.labels_per_class or 0,
        trust_all=arguments.trust_all,
    )


def _test_rows(arguments: argparse.Namespace, corpus: Corpus) -> Split:
    share = Split.test_share if arguments.test_share is None else arguments.test_share
    if arguments.blind:
        return Split("blind")
    if arguments.split_column is not None:
        return Split("column", column=arguments.split_column)
    if arguments.time_column is not None:
        return Split("time", share, column=arguments.time_column, date_order=arguments.date_order or "")
    if arguments.folds is not None or arguments.group_column:
        folds = Split.folds if arguments.folds is None else arguments.folds
        return Split("folds", folds=folds, column=arguments.group_column or "")
    return Split.default_for(corpus) if arguments.test_share is None else Split("holdout", share)


def _summary(run: Evaluation, beta: float) -> dict[str, Any]:
    from textlab.evaluate.uncertainty import intervals  # SciPy would slow every other command's start.

    averages = average_scores(run, beta)
    new = run.without_overlap() if run.overlaps_in_part else None
    alone = run.without_unlabelled()
    return {
        "model": run.recipe.method.id,
        "target": run.target.value,
        "split": str(run.split_title),
        "test_rows": len(run.positions),
        **scores(run),
        "intervals": intervals(run),
        "baseline": {"label": run.truth.classes[run.majority], **scores(run.baseline())},
        "overlap_rows": int(run.overlap.sum()),
        "without_overlap": new and {"test_rows": len(new.positions), **scores(new), "intervals": intervals(new)},
        "without_unlabelled": alone and {**scores(alone), "intervals": intervals(alone)},
        "beta": beta,
        "classes": _classes(run, beta),
        "averages": averages.to_dicts(),
        **_pairs(run),
        "trials": [{"title": str(each.title), each.score: each.accuracy, "share": each.share} for each in run.trials],
        "seconds": run.seconds,
        "train_seconds": run.train_seconds,
        "predict_seconds": run.predict_seconds,
        "versions": run.versions,
    }


def _by_document(corpus: Corpus, run: Evaluation) -> dict[str, Any]:
    from textlab.evaluate.uncertainty import intervals

    if (whole := run_by_document(corpus, run)) is None:
        return {}
    return {"by_document": {"test_rows": len(whole.positions), **scores(whole), "intervals": intervals(whole)}}


def _classes(run: Evaluation, beta: float) -> list[dict[str, Any]]:
    from textlab.evaluate.uncertainty import class_intervals

    table = class_scores(run, beta)
    if not run.truth.several:
        return table.drop("code", "mcc").to_dicts()
    assert run.thresholds is not None
    ends, thresholds = class_intervals(run, beta), np.median(run.thresholds, axis=0)
    return [
        row | {"threshold": float(thresholds[code]), "intervals": {name: ends[name][code].tolist() for name in ends}}
        for code, row in zip(table["code"], table.drop("code").to_dicts(), strict=True)
    ]


def _pairs(run: Evaluation) -> dict[str, Any]:
    """Returns the tables of counts that have a row and a column for each class."""
    classes, counts = run.truth.classes, Confusion(run.truth, run.prediction).counts.tolist()
    if not run.truth.several:
        return {"confusion": {"classes": classes, "counts": counts}}
    together = {"classes": classes, "counts": run.truth.together().tolist()}
    return {"confusion": {"classes": (*classes, None), "counts": counts}, "together": together}


def _print(summary: dict[str, Any]) -> None:
    facts = {"model": tr("Model"), "split": tr("Split"), "test_rows": tr("Test rows"), "seconds": tr("Seconds")}
    output.print_rows((title, summary[name]) for name, title in facts.items())
    for table in (_score_rows(summary), _class_rows(summary)):
        print()
        output.print_rows(table)
    output.print_notices(summary["notices"])


def _score_rows(summary: dict[str, Any]) -> Iterator[list[object]]:
    titles = {
        "baseline": tr("Baseline"),
        "without_overlap": tr("Without overlap"),
        "without_unlabelled": tr("Without unlabelled rows"),
        "by_document": tr("By document"),
    }
    beside = [name for name in titles if summary.get(name)]
    yield [tr("Score"), tr("Value"), tr("95% interval"), *(titles[name] for name in beside)]
    for name in dict.fromkeys([headline_score(summary), *summary["intervals"]]):
        low, high = summary["intervals"][name]
        interval = "-" if math.isnan(low) else tr("{low:.4f} to {high:.4f}", low=low, high=high)
        yield [TITLES[name], _cell(summary[name]), interval, *(_cell(summary[other][name]) for other in beside)]


def _class_rows(summary: dict[str, Any]) -> Iterator[list[object]]:
    names = [name for name in (*RATES, "mcc", "auc") if name != "mcc" or summary["target"] == Target.SEVERAL]
    yield [tr("Class"), tr("Rows"), *(TITLES.get(name, f"F{summary['beta']:g}") for name in names)]
    yield from ([row["class"], row["rows"], *(_cell(row[name]) for name in names)] for row in summary["classes"])
    for row in summary["averages"]:
        yield [f"({AVERAGE_TITLES[row['average']]})", summary["test_rows"], *(_cell(row.get(name)) for name in names)]


def _cell(value: object) -> object:
    return "-" if value is None or (isinstance(value, float) and math.isnan(value)) else value
