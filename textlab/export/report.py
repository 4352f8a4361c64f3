"""A run as one HTML page with its figures. The page needs no other file and no network."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from textlab.core import Corpus, Message
from textlab.core.bootstrap import LEVEL, RESAMPLES
from textlab.core.messages import language_tag, tr, tr_plural
from textlab.corpus.subset import subset_notices
from textlab.evaluate.curves import calibration, hardest_classes, ranked_classes
from textlab.evaluate.evaluation import Evaluation, current_folds
from textlab.evaluate.label_pairs import Confusion
from textlab.evaluate.leaderboard import (
    BASELINE,
    baseline_title,
    leading_scores,
    ranking_score,
    ranking_summary,
    run_names,
    small_test_notices,
    standings,
)
from textlab.evaluate.learning_curve import LearningCurve
from textlab.evaluate.metrics import (
    AT_A_GLANCE,
    RATES,
    TITLES,
    format_interval,
    format_score,
    headline_score,
    meaning_of,
    number_format,
    scores,
)
from textlab.evaluate.uncertainty import bootstrap, intervals
from textlab.export import report_facts
from textlab.export.web_page import TEMPLATES, Grid
from textlab.figures.classes import label_colour
from textlab.figures.confusion import matrix_meaning, part_figure
from textlab.figures.evaluation import (
    AVERAGE_CURVES,
    calibration_figure,
    curve_lines,
    learning_figure,
    loss_curves,
    precision_recall_figure,
    roc_figure,
)
from textlab.figures.theme import MUTED

_MOST_IN_THE_MATRIX = 20
_MOST_LINES = 10
_HARDEST = 5
_THIS_RUN = "this-run"
_AXIS = {"automargin": True, "zeroline": False, "ticklabelstandoff": 4, "title": {"standoff": 12}}
_LOOK = {"font": {"family": "system-ui, sans-serif", "color": "#3d4354"}, "xaxis": _AXIS, "yaxis": _AXIS}


@dataclass(frozen=True)
class Chart:
    title: str
    caption: str
    figure: go.Figure

    def to_json(self) -> Any:
        # In the app the default template is Streamlit's, whose colours only Streamlit can fill in.
        self.figure.layout.template = {"layout": _LOOK}
        return json.loads(self.figure.update_layout(margin_r=24, dragmode=False).to_json())


def report_page(
    corpus: Corpus,
    run: Evaluation,
    others: Sequence[Evaluation] = (),
    *,
    ranked_by: str | None = None,
    learning: LearningCurve | None = None,
    texts: bool = False,
) -> bytes:
    """Returns the report in the reader's language.

    `others` are runs on the same rows. Without `texts`, the page contains no word of any document.
    """
    folds = current_folds(corpus, run)
    same_labels = not run.outdated_for(corpus)
    found, ranges, charts = scores(run), intervals(run), _charts(run, learning)
    first = run.target.scores[0]
    from_reading = [notice for notice in corpus.notices if notice not in subset_notices(corpus)]
    page = TEMPLATES.get_template("report.html").render(
        language=language_tag(),
        corpus=corpus,
        run=run,
        today=Message.of_date(date.today()),
        outdated=run.why_outdated(corpus),
        same_folds=folds is not None,
        headline={
            name: (TITLES[name], format_score(name, found[name]), format_interval(name, ranges[name]))
            for name in leading_scores(run)
        },
        tested=tr_plural(
            "The model was tested on {count:,} held-out document.",
            "The model was tested on {count:,} held-out documents.",
            len(run.positions),
        ),
        baseline=(run.truth.classes[run.majority], format_score(first, scores(run.baseline())[first])),
        notices=[*run.notices, *small_test_notices(run)],
        reading_notices=from_reading if texts and same_labels else [],
        corpus_facts=report_facts.corpus_facts(corpus, same_labels),
        split_facts=report_facts.split_facts(run, folds),
        steps=list(report_facts.step_facts(run.recipe.steps)),
        trials=report_facts.trial_grid(run),
        scores=report_facts.score_grid(run),
        classes=report_facts.class_grid(run, corpus if same_labels else None),
        at_a_glance=AT_A_GLANCE,
        mix_ups=report_facts.mix_up_grid(run),
        together=report_facts.together_grid(run),
        comparison=_comparison(run, others, ranked_by or ranking_score([run, *others])) if others else None,
        mistakes=report_facts.mistakes(corpus, run) if texts else None,
        meanings=[(TITLES[name], meaning_of(name, run.target)) for name in (*run.target.scores, *RATES[:-1])],
        resamples=f"{RESAMPLES:,}",
        level=f"{LEVEL:.0%}",
        coverage=f"{1 - LEVEL:.0%}",
        charts=charts,
        figures={name: chart.to_json() for name, chart in charts.items()},
        plotly=get_plotlyjs(),
    )
    return page.encode()


def _comparison(run: Evaluation, others: Sequence[Evaluation], score: str) -> tuple[Grid, Message]:
    runs = {_THIS_RUN: run} | {str(place): other for place, other in enumerate(others)}
    table, titles = standings(runs, score), {BASELINE: str(baseline_title(run)), **run_names(runs)}
    return report_facts.standing_grid(table, titles, score, _THIS_RUN), ranking_summary(table, titles)


def _charts(run: Evaluation, learning: LearningCurve | None) -> dict[str, Chart]:
    charts = {"confusion": _confusion(run), **_curves(run), "calibration": _calibration(run)}
    if run.curves:
        caption = (
            tr("These were measured after each pass over the training rows of the first fold.")
            if run.fold_count > 1
            else tr("These were measured after each pass over the training rows.")
        )
        charts["training"] = Chart(tr("Training"), caption, loss_curves(run.curves))
    if learning and len(learning.rows) > 1:
        charts["learning"] = _learning(run, learning)
    return charts


def _confusion(run: Evaluation) -> Chart:
    confusion = Confusion(run.truth, run.prediction)
    figure = part_figure(confusion, confusion.most_confused(_MOST_IN_THE_MATRIX), wide=True)
    caption = [matrix_meaning(confusion)]
    if (present := confusion.present) > _MOST_IN_THE_MATRIX:
        caption.append(
            tr(
                "The matrix shows {shown} of the {total:,} classes: those that are confused most often.",
                shown=_MOST_IN_THE_MATRIX,
                total=present,
            )
        )
    return Chart(tr("Confusion matrix"), " ".join(caption), figure)


def _curves(run: Evaluation) -> dict[str, Chart]:
    if not (codes := ranked_classes(run)):
        return {}
    which = tr("Each curve is for one class against the rest.")
    if len(codes) > _MOST_LINES:
        which = tr(
            "The curves are for the {shown} of {total:,} classes with the lowest AUC, each against the rest.",
            shown=_HARDEST,
            total=len(codes),
        )
        codes = hardest_classes(run, _HARDEST)
    lines = [curve_lines(run, code, run.truth.classes[code], label_colour(run.truth, code)) for code in codes]
    if len(run.truth.classes) > 2 or run.truth.several:
        lines += [curve_lines(run, code, str(name), MUTED) for code, name in AVERAGE_CURVES.items()]
    roc, precision = zip(*lines, strict=True)
    about_roc = tr("A curve nearer the top left is better. The legend gives the AUC.")
    about_precision = tr("A curve nearer the top right is better. The legend gives the average precision.")
    return {
        "roc": Chart(tr("ROC"), f"{which} {about_roc}", roc_figure(roc)),
        "precision": Chart(
            tr("Precision and recall"), f"{which} {about_precision}", precision_recall_figure(precision, None)
        ),
    }


def _calibration(run: Evaluation) -> Chart:
    confidence = run.confidence
    found = calibration(run.right, confidence)
    caption = tr(
        "The model's average confidence is {predicted:.1%}, and it is correct on {observed:.1%} of the rows. "
        "The calibration error is {error:.1f} percentage points. "
        "Below the dotted line, the probabilities are too high. A larger point stands for more rows.",
        predicted=confidence.mean(),
        observed=run.accuracy,
        error=100 * found.error,
    )
    return Chart(tr("Calibration"), caption, calibration_figure(found, tr("Share correct")))


def _learning(run: Evaluation, curve: LearningCurve) -> Chart:
    score, predicted = headline_score(scores(run)), list(map(run.truth.with_values, curve.predicted))
    values = [float(run.truth.counts(each).score(score)) for each in predicted]
    ranges = [bootstrap(run.truth, each, run.units)[score] for each in predicted]
    caption = tr("The same model was trained on fewer rows, and tested on the same rows. The bars are 95% intervals.")
    figure = learning_figure(curve.rows, values, ranges, str(TITLES[score]), number_format(score))
    return Chart(tr("Learning curve"), caption, figure)
