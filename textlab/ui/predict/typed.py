"""Labelling a typed text."""

import streamlit as st

from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.evaluate.wording import written_probability
from textlab.figures.predictions import likeliest_classes
from textlab.predict.labelling import Labelling, Status
from textlab.predict.thresholds import Threshold
from textlab.ui import controls, layout, messages, session
from textlab.ui.predict.in_use import ModelInUse, palette_for
from textlab.workspace.predictions import answer_text


def typed_text(in_use: ModelInUse, threshold: Threshold | None) -> None:
    placeholder = "Type or paste a text, then press Ctrl+Enter"
    text = controls.remembered(st.text_area, "Text to label", "predict.text", "", placeholder=placeholder, height=120)
    st.button("Label it", type="primary")  # Leaving the box is what sends the text.
    if not text.strip():
        return
    board, classes = session.board(), in_use.saved.model.classes
    with st.spinner("Reading"):
        key = digest("typed", in_use.key, text)
        answers, probabilities = memo(key, lambda: board.call(answer_text, in_use.supply, text))
    with st.container(border=True, key="typed-prediction"):
        if not answers.answered[0]:
            messages.heading("No usable text")
            messages.caption("The model learned from none of these words, so any answer would be a guess.")
            return
        messages.heading(f"{classes[answers.predicted[0]]} · {written_probability(answers.confidence[0])} confidence")
        automatic = Labelling(answers, threshold).counts()[Status.AUTOMATIC]
        status = "labelled automatically" if automatic else "marked for review"
        cause = ", since no training row has any of its words" if answers.novelty[0] == 1 else ""
        messages.caption(f"In a file, this text would be {status}{cause}.")
        figure = likeliest_classes(classes, probabilities, palette_for(classes), most=5)
        layout.chart(figure, "typed-probabilities", "The likeliest classes", displayModeBar=False)
