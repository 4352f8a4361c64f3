"""The Terms page. Each view draws its controls and its result, and returns the term to show in context."""

import ctypes
import platform
from collections.abc import Callable
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab.core import Corpus, InputError, Message
from textlab.ui.components import controls, layout, messages
from textlab.ui.components.concordance import ChosenTerm, context_panel
from textlab.ui.components.term_actions import offer_cleaners
from textlab.ui.terms.changes import trends_view
from textlab.ui.terms.comparisons import classes_view
from textlab.ui.terms.language_model import language_model_view
from textlab.ui.terms.matrix import matrix_view, weighting_view
from textlab.ui.terms.network.view import network_view
from textlab.ui.terms.rankings import cloud_view, collocations_view, top_view, zipf_view
from textlab.ui.terms.search import search_view

View = Callable[[Corpus, DeltaGenerator], ChosenTerm | None]

VIEWS: dict[str, tuple[Message, View | None]] = {
    "top-terms": (Message("Top terms"), top_view),
    "network": (Message("Network"), None),
    "trends": (Message("Changes"), trends_view),
    "classes": (Message("Classes"), classes_view),
    "search": (Message("Search"), search_view),
    "cloud": (Message("Cloud"), cloud_view),
    "collocations": (Message("Collocations"), collocations_view),
    "zipf": (Message("Zipf"), zipf_view),
    "matrix": (Message("Matrix"), matrix_view),
    "weighting": (Message("Weighting"), weighting_view),
    "language-model": (Message("Language model"), language_model_view),
}
_OF_COMMON_TERMS = ("top-terms", "network", "cloud")


def terms_page() -> None:
    corpus = layout.require_corpus()
    st.html(Path(__file__).with_name("style.css"))
    _, view = VIEWS[name := controls.view("terms.view", {name: title for name, (title, _) in VIEWS.items()})]
    if name in _OF_COMMON_TERMS:
        offer_cleaners(corpus)
    if view is None:  # Its figure needs the page's whole width, and so has no card beside it.
        network_view(corpus)
    else:
        _beside_its_card(view, corpus)
    _release_freed_memory()


def _beside_its_card(view: View, corpus: Corpus) -> None:
    card, result = layout.settings_and_result()
    with result:
        try:
            chosen = view(corpus, card)
        except InputError as error:
            # Shown here, beside the controls that can correct it.
            messages.problem(error)
            return
    if chosen:
        context_panel(chosen)


def _release_freed_memory() -> None:
    """glibc keeps the working arrays of a large count, several hundred megabytes, until it is asked for them."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
