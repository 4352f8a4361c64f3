"""Whether the model's probabilities can be taken at their word."""

import numpy as np
import streamlit as st

from textlab.evaluate.curves import CALIBRATION_BINS, brier_score, calibration, ranked_classes
from textlab.figures.evaluation import calibration_figure
from textlab.ui import layout, messages
from textlab.ui.evaluate.listing import list_rows, surest_first
from textlab.ui.evaluate.subject import Subject, class_choice

_CONFIDENCE = -1


def calibration_view(subject: Subject) -> None:
    run = subject.run
    left, right = st.columns([1, 2], gap="medium")
    with left:
        others = {_CONFIDENCE: "The predicted class (confidence)"}
        chosen = class_choice(subject, "Probability of", "calibration", ranked_classes(run), others)
        code = None if chosen == _CONFIDENCE else chosen
        claimed = run.probabilities.max(axis=1) if code is None else run.probabilities[:, code]
        happened = run.truth.codes == (run.predicted if code is None else code)
        found = calibration(happened, claimed)
        help_text = "The average gap between the probability claimed and the share observed. 0 is perfect."
        st.metric("Calibration error", f"{100 * found.error:.1f} points", help=help_text, border=True)
        help_text = "The mean squared gap between this probability and what happened (1 or 0). Lower is better."
        st.metric("Brier score", f"{brier_score(happened, claimed):.3f}", help=help_text, border=True)
        outcome = "is right on" if code is None else "the class is the label of"
        messages.caption(
            f"It claims {claimed.mean():.1%} on average, and {outcome} {happened.mean():.1%} of the rows. "
            "Points below the dotted line claim too much, and points above it too little."
        )
    with right:
        figure = calibration_figure(found, "Share right" if code is None else "Share that has the class")
        key = subject.widget_key("calibration")
        points = layout.chart(figure, key, "The calibration curve", ["points"], displayModeBar=False)["points"]
    if not points:
        messages.caption("A larger point stands for more rows. Click one to read its documents.")
        return
    place = np.flatnonzero(found.rows)[points[-1]["point_index"]]
    messages.heading(f"Rows given {place / CALIBRATION_BINS:.0%} to {(place + 1) / CALIBRATION_BINS:.0%}")
    list_rows(subject, surest_first(run, found.bins == place, code), "calibration-bin", code)
