"""The settings on the left, and on the right one model's run or a comparison."""

from pathlib import Path

import streamlit as st

from textlab.core import Corpus, InputError
from textlab.evaluate.splits import Split
from textlab.ui import controls, forms, layout, messages, session
from textlab.ui.review.honest_test import too_few_unaided, ways_to_go_on
from textlab.ui.train.comparison_panel import comparison_panel
from textlab.ui.train.model_menu import model_menu
from textlab.ui.train.run_panel import run_panel
from textlab.ui.train.split_form import split_form


def train_page(corpus: Corpus) -> None:
    st.html(Path(__file__).with_name("style.css"))
    settings, result = layout.settings_and_result()
    with settings:
        if controls.view("train.view", ["One model", "Compare all"]) == "One model":
            method = model_menu()
            messages.caption(method.summary)
            split = _split_or_problem(corpus)
            recipe = forms.recipe_form(method.step(), "train", session.preparation())
        else:
            messages.caption("Runs every model that is quick on this corpus, at its defaults, on the same rows.")
            split, recipe = _split_or_problem(corpus), None
    with result:
        try:
            if isinstance(split, InputError):
                raise split
            if too_few_unaided(corpus, split):
                ways_to_go_on()
            elif recipe:
                run_panel(corpus, recipe, split)
            else:
                comparison_panel(corpus, split)
        except InputError as error:
            messages.problem(error)


def _split_or_problem(corpus: Corpus) -> Split | InputError:
    """The settings below the split are drawn either way."""
    try:
        return split_form(corpus)
    except InputError as error:
        return error
