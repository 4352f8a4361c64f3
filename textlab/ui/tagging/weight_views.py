"""What the CRF has learned: transitions between tags, and each tag's features."""

import numpy as np
import streamlit as st

from textlab.core.digest import digest
from textlab.core.literal import for_chart, shortened
from textlab.figures.explanations import term_bars
from textlab.figures.tagging import transitions_figure
from textlab.figures.theme import MUTED
from textlab.tagging.features import has_feature, in_words
from textlab.tagging.schemes import OUTSIDE
from textlab.ui import controls, layout, messages
from textlab.ui.tagging import marking
from textlab.ui.tagging.subject import Subject

_MOST_TAGS = 31
_FEATURES_FOR, _FEATURES_AGAINST = 14, 5
_LABEL_LENGTH = 60


def transitions_view(subject: Subject) -> None:
    crf, train = subject.crf, subject.train
    tags = crf.tags[:_MOST_TAGS]
    cap = f" The {len(tags)} commonest of {len(crf.tags)} tags are shown." if len(tags) < len(crf.tags) else ""
    messages.caption(
        "Blue weights favour one tag after another, and orange ones speak against it."
        + subject.tag_key
        + " Click a cell for examples." * (train is not None)
        + cap
    )
    figure = transitions_figure(crf.transitions[: len(tags), : len(tags)], tags)
    key = f"tagging-transitions-{subject.key}-{subject.with_columns}"
    points = layout.chart(figure, key, "Transition weights", select=["points"], displayModeBar=False)["points"]
    if points and train is not None:
        this, following = (tags[place] for place in divmod(points[0]["point_index"], len(tags)))
        column = train.tokens["tag"]
        places = np.flatnonzero(((column == this) & column.shift(-1).eq_missing(following)).to_numpy())
        marking.training_examples(
            subject, train, np.setdiff1d(places, train.offsets - 1), 2, f"{this} then {following}"
        )


def features_view(subject: Subject) -> None:
    crf, train = subject.crf, subject.train
    tag = controls.choice("Tag", "tagging.tag", crf.tags, next((tag for tag in crf.tags if tag != OUTSIDE), None))
    found = crf.strongest(tag, _FEATURES_FOR) + crf.strongest(tag, _FEATURES_AGAINST, against=True)[::-1]
    if not found:
        messages.caption("No feature has a weight for this tag. A lower L1 penalty keeps more.")
        return
    names, weights = [in_words(feature) for feature, _ in found], [weight for _, weight in found]
    figure = term_bars(names, weights, [subject.colour(tag) if weight > 0 else MUTED for weight in weights], "+.2f")
    figure.update_yaxes(ticktext=[for_chart(shortened(name, _LABEL_LENGTH)) for name in names])
    key = f"tagging-features-{digest(subject.key, subject.with_columns, tag)}"
    points = layout.chart(figure, key, "The strongest features", select=["points"], displayModeBar=False)["points"]
    messages.caption(
        f"The strongest of {len(crf.features):,} features, for this tag and against it. In a shape, X stands for "
        "capitals, x for small letters, 0 for a digit, and 가 or 字 for a Korean or Chinese character."
        + " Click a bar for examples."
        * (train is not None)
    )
    if points and train is not None:
        place = points[0]["point_index"]
        with st.spinner("Finding examples"):
            places = np.flatnonzero(has_feature(train.tokens, train.offsets, found[place][0]))
        marking.training_examples(subject, train, places, 1, f"“{names[place]}”")
