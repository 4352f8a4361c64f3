"""Each class's top terms, or the top of a decision tree."""

import numpy as np
import streamlit as st

from textlab.classify.neural_methods import KIM_CNN
from textlab.core import Ints
from textlab.evaluate.overview import TopTerms, TreeNode, overview
from textlab.figures.explanations import term_bars, tree_figure
from textlab.figures.theme import class_colour
from textlab.jobs.runs import OVERVIEWS_SHELF
from textlab.jobs.task import Task
from textlab.ui import controls, jobs, layout, messages
from textlab.ui.evaluate.filters_view import filters_view
from textlab.ui.evaluate.listing import list_rows
from textlab.ui.evaluate.reasons import model_of_fold
from textlab.ui.evaluate.subject import Subject

_ACROSS = 3
_MOST_CLASSES = 6


def overview_view(subject: Subject) -> None:
    if (model := model_of_fold(subject, 0)) is None:
        return
    if subject.run.recipe.method == KIM_CNN:
        filters_view(subject, model)
        return
    task = Task("Reading the model", OVERVIEWS_SHELF, subject.key, overview, (subject.corpus, model, subject.stored))
    if isinstance(found := jobs.obtain(task), TopTerms):
        _top_terms(subject, found)
    elif found:
        _tree(subject, found)


def _top_terms(subject: Subject, found: TopTerms) -> None:
    if found.are_weights:
        meaning = f"The terms with the largest weight for each class{_of_first_fold(subject)}."
    else:
        meaning = (
            "This model has no weight for a term, so these are the words most typical of the test rows that it gives "
            "each class, with the share of those rows that have them."
        )
    messages.caption(f"{meaning} Click a bar to read the test rows that have the term.")
    shown = list(range(len(found.classes)))
    if len(shown) > _MOST_CLASSES:
        key = f"evaluate.top-terms.{subject.run.label_digest[:8]}"
        names = controls.choices("Classes", key, found.classes, found.classes[:_ACROSS], max_selections=_MOST_CLASSES)
        shown = [found.classes.index(name) for name in names]
    clicked, below = [], {}
    for start in range(0, len(shown), _ACROSS):
        columns, under = st.columns(min(_ACROSS, max(len(shown), 2)), gap="medium"), st.container()
        for column, place in zip(columns, shown[start : start + _ACROSS], strict=False):
            with column:
                clicked.append(_class_terms(subject, found, place))
            below[place] = under
    if chosen := subject.latest("term", clicked):
        with below[chosen[0]]:
            messages.heading(f"Test rows with “{found.terms[chosen[0]][chosen[1]]}”")
            _list(subject, found.places_of(*chosen), "term")


def _class_terms(subject: Subject, found: TopTerms, place: int) -> tuple[int, int] | None:
    """Draws one class's bars, and gives the place and rank of the one clicked, if any."""
    name = found.classes[place]
    messages.heading(name)
    if not found.terms[place]:
        messages.caption("No term stands out.")
        return None
    colour, pattern = class_colour(subject.classes.index(name)), ".2f" if found.are_weights else ".0%"
    figure = term_bars(found.terms[place], found.values[place].tolist(), colour, pattern)
    key = subject.widget_key(f"terms-{place}")
    points = layout.chart(figure, key, "A class's top terms", ["points"], displayModeBar=False)["points"]
    return (place, points[-1]["point_index"]) if points else None


def _tree(subject: Subject, nodes: list[TreeNode]) -> None:
    messages.caption(
        f"The tree's busiest questions{_of_first_fold(subject)}, with the training rows that each answer takes. "
        "Click a dot to read the test rows that reach it."
    )
    figure = tree_figure(nodes, [class_colour(subject.classes.index(node.label)) for node in nodes])
    key = subject.widget_key("tree")
    for point in layout.chart(figure, key, "The decision tree", ["points"], displayModeBar=False)["points"][-1:]:
        node = nodes[point["point_index"]]
        messages.heading(f"Test rows that reach: {node.condition}")
        _list(subject, node.places, "tree-node")


def _list(subject: Subject, stored_places: Ints, name: str) -> None:
    list_rows(subject, np.flatnonzero(np.isin(subject.run.positions, subject.stored.positions[stored_places])), name)


def _of_first_fold(subject: Subject) -> str:
    return f", in the first of the {subject.stored.fold_count} folds' models" * (subject.stored.fold_count > 1)
