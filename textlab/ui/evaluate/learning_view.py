"""The learning curve, and its answer to "would more labels help?"."""

from functools import partial

import numpy as np

from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.evaluate.learning_curve import SHARES, LearningCurve
from textlab.evaluate.tallies import Tallies
from textlab.evaluate.uncertainty import LEVEL, bootstrap, swap_test
from textlab.evaluate.wording import TITLES, pattern, written
from textlab.figures.evaluation import learning_figure
from textlab.jobs.runs import learning_curve_task
from textlab.ui import jobs, layout, messages
from textlab.ui.evaluate.listing import list_rows, surest_first
from textlab.ui.evaluate.subject import Subject

_UNASKED_SECONDS = 10


def learning_view(subject: Subject) -> None:
    if not subject.has_current_labels:
        messages.notices(["A learning curve needs the labels that the run was made with; train the model again."])
        return
    seconds = sum(SHARES) * subject.stored.train_seconds + len(SHARES) * subject.stored.predict_seconds
    task = learning_curve_task(subject.corpus, subject.key, subject.stored)
    curve = jobs.obtain(task, button=None if seconds < _UNASKED_SECONDS else "Draw the learning curve")
    if curve is None:
        messages.caption(
            "The model is trained again on a half, a quarter, an eighth and a sixteenth of its training rows, "
            f"which takes {jobs.duration(seconds)}."
        )
    elif len(curve.rows) < 2:
        messages.notices([*curve.notices, "There are too few training rows to leave any out, so more would help."])
    else:
        _draw(subject, curve)


def _draw(subject: Subject, curve: LearningCurve) -> None:
    run, score = subject.run, "accuracy" if subject.score == "auc" else subject.score
    places = np.searchsorted(subject.stored.positions, run.positions)
    truth, classes, predicted = run.truth.codes, len(subject.classes), [each[places] for each in curve.predicted]
    values = [float(Tallies.of(truth, each, classes).score(score)) for each in predicted]
    intervals = [
        memo(digest("bootstrap", run.digest, each), partial(bootstrap, truth, each, run.units, classes))[score]
        for each in predicted
    ]
    change = (
        f"From {curve.rows[-2]:,} to {curve.rows[-1]:,} training rows, the score "
        f"went from {written(score, values[-2])} to {written(score, values[-1])}"
    )
    if values[-1] > values[-2] and swap_test(truth, predicted[-2], predicted[-1], run.units, classes, score) < LEVEL:
        messages.heading("Yes, more labels should help")
        messages.caption(f"{change}, which is more than luck. Each further doubling usually gains a little less.")
    else:
        messages.heading("No clear gain from the last doubling")
        messages.caption(f"{change}. The curve may be levelling off, or the test rows may be too few to tell.")
    figure = learning_figure(curve.rows, values, intervals, TITLES[score], pattern(score))
    key = subject.widget_key("learning")
    points = layout.chart(figure, key, "The learning curve", ["points"], displayModeBar=False)["points"]
    messages.notices(curve.notices)
    if not points or (size := points[-1]["point_index"]) == len(curve.rows) - 1:
        messages.caption(
            "Bars are 95% intervals. Click an earlier point to read the documents that later labels put right."
        )
        return
    messages.heading(f"Wrong with {curve.rows[size]:,} training rows, and right with all of them")
    list_rows(subject, surest_first(run, (predicted[size] != truth) & (run.predicted == truth)), "put-right")
