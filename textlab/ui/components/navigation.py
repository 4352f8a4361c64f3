"""The pages, and links between them."""

import streamlit as st

from textlab.core import Message
from textlab.core.environment import APP_FOLDER

_PAGES = {
    "corpus": (Message("Corpus"), "library_books"),
    "preprocess": (Message("Preprocess"), "tune"),
    "projects": (Message("Projects"), "folder_open"),
    "terms": (Message.in_context("page", "Terms"), "bar_chart"),
    "embeddings": (Message("Embeddings"), "hub"),
    "map": (Message.in_context("page", "Map"), "scatter_plot"),
    "clusters": (Message("Clusters"), "bubble_chart"),
    "report": (Message("Report"), "description"),
    "label": (Message.in_context("page", "Label"), "rate_review"),
    "train": (Message("Train"), "model_training"),
    "evaluate": (Message("Evaluate"), "fact_check"),
    "predict": (Message("Predict"), "label"),
    "tagging": (Message("Word tagging"), "sell"),
    "lessons": (Message("Lessons"), "school"),
    "homework": (Message("Homework"), "edit_note"),
    "methods": (Message("Methods"), "menu_book"),
    "hosting": (Message("Classroom"), "groups"),
}
"""Each page's title and icon, by the name of its script."""
TITLES = {name: title for name, (title, _) in _PAGES.items()}
MENU = {
    Message("Prepare"): ("corpus", "preprocess", "projects"),
    Message("Explore"): ("terms", "embeddings", "map", "clusters", "report"),
    Message("Model"): ("label", "train", "evaluate", "predict", "tagging"),
    Message("Learn"): ("lessons", "homework", "methods"),
}
HOST_MENU = {Message("Host"): ("hosting",)}


def page(name: str) -> st.Page:
    path, (title, icon) = APP_FOLDER / "pages" / f"{name}.py", _PAGES[name]
    return st.Page(path, title=str(title), icon=f":material/{icon}:", default=name == "corpus")


def former_pages() -> list[st.Page]:
    """Returns hidden pages that lead from the addresses of released versions to those of today."""

    def review() -> None:
        st.switch_page(page("label"))

    return [st.Page(review, title=str(TITLES["label"]), url_path="review", visibility="hidden")]


def link(name: str, label: str = "") -> None:
    """Without a `label`, it shows the page's title."""
    st.page_link(page(name), label=label or str(TITLES[name]), icon=":material/arrow_forward:", icon_position="right")
