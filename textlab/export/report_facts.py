"""The facts and tables of a report, as plain text in the reader's language. The template escapes them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from textlab.core import Corpus, Ints, Join, Kind, Labels, Message, Origin, Param, Step, Steps
from textlab.core.escaping import shortened
from textlab.core.messages import listed, tr, tr_plural
from textlab.corpus.languages import LANGUAGES
from textlab.corpus.public import shown_credit
from textlab.corpus.subset import subset_notices
from textlab.evaluate.column_splits import Fold
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.label_pairs import Confusion, pairs_together
from textlab.evaluate.leaderboard import VERDICT_TITLES, Standing
from textlab.evaluate.metrics import (
    AVERAGE_TITLES,
    RATES,
    TITLES,
    average_scores,
    class_scores,
    format_interval,
    format_probability,
    format_score,
    in_reading_order,
    scores,
)
from textlab.evaluate.uncertainty import class_intervals, intervals
from textlab.export.web_page import Grid
from textlab.figures.classes import shown_names

MISTAKES = 25
MISTAKE_CHARACTERS = 600
_MIX_UPS = 10
_LISTED_ENTRIES = 40

_ORIGINS = {
    Origin.UPLOADED: Message("Came with the corpus"),
    Origin.TYPED: Message("Typed in TextLab"),
    Origin.BLIND: Message("Typed for the blind sample"),
    Origin.SUGGESTED: Message("Suggested by a model and accepted"),
    Origin.GROUPED: Message("Given to a whole cluster, selection or search"),
}
_SPLITS = {
    "holdout": Message("The test rows were drawn at random from each class. Copies of a text were kept together."),
    "folds": Message(
        "Each row was predicted by a model that had not seen it or a copy of it. The scores combine all folds."
    ),
    "group": Message(
        "Each group was tested once, by a model that had seen none of its rows. The scores combine all folds."
    ),
    "column": Message("The file itself marks which rows are for training and which for testing."),
    "time": Message("The model learned from the earlier rows, and was tested on the later ones."),
    "blind": Message("The test rows are a random sample that was labelled without seeing any suggestion."),
}

Facts = list[tuple[str, object]]
"""Titles, each with a value to show as text."""


@dataclass(frozen=True)
class StepFacts:
    step: Step
    branch: str
    settings: list[tuple[Message, Message, bool]]
    """Title, value, and whether it is not the default."""


def corpus_facts(corpus: Corpus, current: bool) -> Facts:
    """Describes the corpus. Its labels are described only if they are `current` for the run."""
    documents = tr(
        "{documents:,} (average length in characters: {length:,.0f})",
        documents=len(corpus),
        length=corpus.characters / len(corpus),
    )
    facts: Facts = [
        (tr("Name"), corpus.name),
        (tr("Credit"), shown_credit(corpus.credit) if corpus.credit else None),
        (tr("Documents"), documents),
        (tr("Subset"), " ".join(map(str, subset_notices(corpus)))),
        (tr("Language"), LANGUAGES.get(corpus.language, corpus.language)),
        (tr("Text column"), " + ".join(corpus.text_columns)),
    ]
    if current:
        labels = corpus.labels.checked
        counts = [(title, int(labels.came_from(origin).sum())) for origin, title in _ORIGINS.items()]
        counts.append((Message("No label"), int((~labels.labelled).sum())))
        origins = [tr("{title}: {value:,}", title=title, value=count) for title, count in counts if count]
        facts += [
            (tr("Label column"), corpus.label_column),
            (tr("Classes"), _class_sizes(labels.sizes()[labels.sizes() > 0])),
            (tr("Kind of label"), _kind_of_label(labels)),
            (tr("Labels"), " · ".join(origins)),
        ]
    return [(title, value) for title, value in facts if value]


def split_facts(run: Evaluation, folds: Sequence[Fold] | None) -> Facts:
    split = run.split
    how = _SPLITS["group" if split.by_group else split.kind]
    facts: Facts = [(tr("Split"), tr("{title}. {explanation}", title=run.split_title, explanation=how))]
    if folds:
        parts = [
            (tr("Learned from"), [fold.train for fold in folds]),
            (tr("Development"), [fold.dev for fold in folds]),
            (tr("Unlabelled"), [fold.unlabelled for fold in folds if run.without_unlabelled()]),
        ]
        for title, rows in parts:
            if size := round(sum(map(len, rows)) / len(folds)):
                average = tr_plural("{count:,} row in an average fold", "{count:,} rows in an average fold", size)
                facts.append((title, average if len(folds) > 1 else tr_plural("{count:,} row", "{count:,} rows", size)))
    tested = [
        tr_plural("{count:,} row", "{count:,} rows", len(run.positions)),
        tr_plural("{count:,} class", "{count:,} classes", np.count_nonzero(run.truth.sizes())),
    ]
    return [*facts, (tr("Tested on"), " · ".join(tested))]


def step_facts(steps: Steps, branch: str = "") -> Iterator[StepFacts]:
    """Yields each step with its settings. `branch` numbers the branches of joins, such as "2.1"."""
    for step in steps:
        if isinstance(step, Join):
            for number, chain in enumerate(step.branches, 1):
                yield from step_facts(chain, f"{branch}.{number}" if branch else str(number))
        else:
            values = [(param, step.settings[param.name]) for param in step.method.params]
            # The earlier steps' advanced settings are many, and most apply only to some other choice.
            settings = [
                (param.title, _setting(param, value), value != param.default)
                for param, value in values
                if value != param.default or not param.advanced or step.method.gives is Kind.CLASSES
            ]
            yield StepFacts(step, branch, settings)


def score_grid(run: Evaluation) -> Grid:
    beside = {tr("Baseline"): run.baseline()}
    if run.overlaps_in_part:
        beside[tr("Without texts seen in training")] = run.without_overlap()
    if alone := run.without_unlabelled():
        beside[tr("Without the unlabelled rows")] = alone
    found, ranges, others = scores(run), intervals(run), [scores(other) for other in beside.values()]
    rows = [
        [str(TITLES[name]), format_score(name, found[name]), format_interval(name, ranges[name]) or "–"]
        + [format_score(name, other[name]) for other in others]
        for name in run.target.scores
    ]
    return Grid([tr("Score"), tr("This model"), tr("95% interval"), *beside], rows)


def class_grid(run: Evaluation, corpus: Corpus | None) -> Grid:
    """Returns each class's scores. Given the corpus that the run was made on, it adds each class's size there.

    Several labels are each a yes-or-no test, so each gets an MCC and intervals.
    """
    names = ("precision", "recall", "f", "mcc", "auc") if run.truth.several else (*RATES, "auc")
    ranges = class_intervals(run) if run.truth.several else {}

    def cell(score: str, row: Mapping[str, Any]) -> str:
        if row.get(score) is None:
            return "–"
        interval = format_interval(score, ranges[score][row["code"]]) if ranges and "code" in row else ""
        return "\n".join(filter(None, [format_score(score, row[score]), interval]))

    def cells(name: str, size: int, tested: int, row: Mapping[str, Any]) -> list[str]:
        return [name, *([f"{size:,}"] if corpus else []), f"{tested:,}", *(cell(score, row) for score in names)]

    labels = corpus.labels.checked if corpus else run.truth
    classes, sizes = in_reading_order(class_scores(run), run.truth.ordered).to_dicts(), labels.sizes()
    by_class = [cells(row["class"], sizes[row["code"]], row["rows"], row) for row in classes]
    averages = [
        cells(str(AVERAGE_TITLES[row["average"]]), int(labels.labelled.sum()), len(run.truth), row)
        for row in average_scores(run).with_columns(mcc=pl.Series([scores(run)["mcc"], None, None])).to_dicts()
    ]
    headings = [tr("Class"), *([tr("In the corpus")] if corpus else []), tr("Test rows")]
    score_titles = [TITLES.get(score, "F1") for score in names]
    return Grid([*headings, *score_titles], averages + by_class, marked=range(len(averages)))


def mix_up_grid(run: Evaluation) -> Grid:
    classes, confusion = run.truth.classes, Confusion(run.truth, run.prediction)
    counts, sizes = confusion.counts, confusion.sizes
    rows = [
        [classes[label], classes[given], f"{counts[label, given]:,}", f"{counts[label, given] / sizes[label]:.0%}"]
        for label, given in confusion.mix_ups()[:_MIX_UPS]
    ]
    sides = [tr("Missed"), tr("Given instead")] if run.truth.several else [tr("Labelled"), tr("Predicted")]
    return Grid([*sides, tr("Rows"), tr("Share of the label")], rows, words=(0, 1))


def together_grid(run: Evaluation) -> Grid:
    """Returns the labels that occur together most often in the test rows. It has no rows for one label per text."""
    pairs = pairs_together(run.truth, run.prediction).head(_MIX_UPS).rows() if run.truth.several else []
    rows = [
        [first, second, f"{both:,}", "–" if lift is None else f"{lift:.1f}×", f"{predicted:,}"]
        for first, second, both, lift, predicted in pairs
    ]
    headings = [tr("Label"), tr("Together with"), tr("Rows with both"), tr("Lift"), tr("Rows predicted as both")]
    return Grid(headings, rows, words=(0, 1))


def trial_grid(run: Evaluation) -> Grid:
    rows = [
        [str(each.title), format_score(each.score, each.accuracy), f"{each.share:.0%}" if each.share else "–"]
        for each in run.trials
    ]
    score = TITLES[run.trials[0].score if run.trials else "accuracy"]
    return Grid([tr("Tried on the training rows"), score, tr("Weight in the model")], rows)


def standing_grid(table: Sequence[Standing], titles: Mapping[str, str], score: str, shown: str) -> Grid:
    others = [name for name in table[0].run.target.ranked_by if name != score]
    rows = [
        [
            titles[entry.key],
            format_score(score, entry.scores[score]),
            format_interval(score, entry.interval) or "–",
            str(VERDICT_TITLES[entry.verdict]),
            *(format_score(name, entry.scores[name]) for name in others),
        ]
        for entry in table
    ]
    headings = [tr("Model"), TITLES[score], tr("95% interval"), tr("Verdict"), *(TITLES[name] for name in others)]
    return Grid(headings, rows, marked=[place for place, entry in enumerate(table) if entry.key == shown])


def mistakes(corpus: Corpus, run: Evaluation) -> list[dict[str, str]]:
    """Returns the most confident mistakes. No other part of a report contains the documents' texts."""
    wrong, confidence = np.flatnonzero(~run.right), run.confidence
    labels, predictions = shown_names(run.truth), shown_names(run.prediction)
    return [
        {
            "row": f"{corpus.rows[run.positions[place]]:,}",
            "text": shortened(corpus.texts[int(run.positions[place])], MISTAKE_CHARACTERS),
            "label": labels[int(place)],
            "predicted": predictions[int(place)],
            "confidence": format_probability(confidence[place]),
        }
        for place in wrong[np.argsort(-confidence[wrong], kind="stable")][:MISTAKES]
    ]


def _kind_of_label(labels: Labels) -> str | None:
    if labels.several:
        mean = labels.sizes().sum() / labels.labelled.sum()
        return tr("Several labels per text, {mean:.2f} on average", mean=mean)
    return tr("Ordered labels, from the lowest: {classes}", classes=labels.classes) if labels.ordered else None


def _class_sizes(sizes: Ints) -> str:
    if np.ptp(sizes):
        return tr(
            "{classes:,}, with {fewest:,} to {most:,} documents each",
            classes=len(sizes),
            fewest=sizes.min(),
            most=sizes.max(),
        )
    return tr_plural(
        "{classes:,}, with {count:,} document each",
        "{classes:,}, with {count:,} documents each",
        sizes[0],
        classes=len(sizes),
    )


def _setting(param: Param, value: Any) -> Message:
    if isinstance(value, bool):
        return Message("on") if value else Message("off")
    if value is None:
        return Message("automatic")
    if value in ("", ()):
        return Message("none")
    if isinstance(value, tuple):
        return listed(map(param.title_of, value), _LISTED_ENTRIES)
    # Pretrained vectors and encoders are named "title@digest".
    return param.title_of(re.sub(r"@[0-9a-f]{32,40}$", "", str(value)))
