"""Choosing how to cluster."""

import streamlit as st

from textlab import catalog
from textlab.core import Corpus, Recipe, Stage, Steps
from textlab.ui import forms, messages


def k_key(corpus: Corpus) -> str:
    """A number of clusters suits one corpus, whatever the method."""
    return f"clusters.k.{corpus.text_digest}"


def method_form(corpus: Corpus, preparation: Steps) -> Recipe:
    method = forms.method_picker("Method", "clusters.method", catalog.of_stage(Stage.CLUSTER), width=290)
    step = method.step()
    if "k" in step.settings:
        with st.container(width=170):
            step = step.updated(k=forms.param_input(method.param("k"), k_key(corpus), None))
    with st.popover("Settings", icon=":material/tune:", key="clusters.settings"), st.container(width=380):
        messages.caption(f"{method.summary} {method.strengths} {method.limits}")
        return forms.recipe_form(step, "clusters", preparation, hide=("k",))
