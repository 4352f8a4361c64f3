"""The Label page: how many labels there are of each origin, and one of the four steps or of the further tools."""

from pathlib import Path

import streamlit as st

from textlab.core import Labels, Message
from textlab.core.escaping import for_html
from textlab.core.messages import tr
from textlab.figures.corpus import ORIGIN_COLOURS
from textlab.figures.theme import GRID
from textlab.review.edits import ORIGIN_TITLES
from textlab.storage.migrations import choice_id
from textlab.ui.components import controls, label_these, layout, session
from textlab.ui.components.blind_sample import (
    BLIND_VIEW,
    FINISH_VIEW,
    QUEUE_VIEW,
    catching_up,
    random_sample,
    too_few_testable_labels,
    view_key,
)
from textlab.ui.label.blind_sample import blind_view
from textlab.ui.label.categories import categories_view
from textlab.ui.label.classes import classes_view
from textlab.ui.label.coders import coders_view
from textlab.ui.label.finish import finish_view, labelled_file_download
from textlab.ui.label.first_labels import first_labels_view
from textlab.ui.label.history import history_view
from textlab.ui.label.improve import improve_view
from textlab.ui.label.likely_wrong import likely_wrong_view
from textlab.ui.label.state import CATEGORIES_VIEW, FIRST_LABELS_VIEW
from textlab.workspace.labels import LoadedCorpus

_MORE, _LIKELY_WRONG_VIEW = "more", "likely-wrong"

STEPS = {
    CATEGORIES_VIEW: (Message("1 Categories"), categories_view),
    FIRST_LABELS_VIEW: (Message("2 First labels"), first_labels_view),
    QUEUE_VIEW: (Message("3 Improve"), improve_view),
    FINISH_VIEW: (Message("4 Finish"), finish_view),
}
TOOLS = {
    _LIKELY_WRONG_VIEW: (Message("Likely wrong"), likely_wrong_view),
    BLIND_VIEW: (Message("Blind sample"), blind_view),
    "two-coders": (Message("Two coders"), coders_view),
    "classes": (Message("Classes"), classes_view),
    "history": (Message("History"), history_view),
}
VIEWS = STEPS | TOOLS


def label_page() -> None:
    layout.require_corpus()
    if (loaded := session.workspace().loaded) is None:
        return
    st.html(Path(__file__).with_name("style.css"))
    with st.container(horizontal=True, vertical_alignment="center", key="label-steps", gap="medium"):
        key, tool_key = _open_view_keys(loaded)
        titles = {view: title for view, (title, _) in STEPS.items()} | {_MORE: Message("More")}
        view = controls.view(key, titles)
        _origins(loaded.now()[0].labels)
    if view == _MORE:
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            titles = {view: title for view, (title, _) in TOOLS.items()}
            view = controls.choice(
                tr("Tool"), tool_key, titles, widget=st.pills, label_visibility="collapsed", wrap=True
            )
            labelled_file_download(loaded)
    with st.container(key="label-refusal"):
        label_these.refusal("page")
        # Until there is an estimate, the shares ask for random rows themselves.
        shows_shares = view in (FINISH_VIEW, "classes") and random_sample(loaded).gives_estimate
        if shows_shares or view in (QUEUE_VIEW, BLIND_VIEW):
            undrawn = ~loaded.now()[1].in_sample[loaded.rows_to_catch_up()]
            catching_up(loaded, with_button=view != BLIND_VIEW or bool(undrawn.any()))
    # In a container of its own, so that nothing of one view is left in the place of another's.
    with st.container(key=f"label-view-{view}"):
        VIEWS[view][1](loaded)


def _open_view_keys(loaded: LoadedCorpus) -> tuple[str, str]:
    """Returns the keys of the settings for the step and for the tool under “More”, and makes sure that they are set.

    Another page may have stored a tool in the first. The first view is stored too, so that no edit changes it.
    """
    settings, key = session.workspace().settings, view_key(loaded)
    # Released versions called the page “Review labels”.
    view = str(choice_id(settings.get(key) or settings.get(key.replace("label.", "review.", 1))))
    if view not in (*VIEWS, _MORE):
        view = _first_view(loaded)
    settings.update({key: _MORE, f"{key}.tool": view} if view in TOOLS else {key: view})
    return key, f"{key}.tool"


def _first_view(loaded: LoadedCorpus) -> str:
    corpus, reviewed = loaded.now()
    labelled = corpus.labels.checked.labelled[corpus.has_text]
    if not labelled.any():
        return FIRST_LABELS_VIEW if reviewed.described else CATEGORIES_VIEW
    if not labelled.all():
        return QUEUE_VIEW
    return BLIND_VIEW if too_few_testable_labels(corpus) else _LIKELY_WRONG_VIEW


def _origins(labels: Labels) -> None:
    parts = [
        (ORIGIN_TITLES[origin], ORIGIN_COLOURS[origin], count)
        for origin in ORIGIN_TITLES
        if (count := int(labels.came_from(origin).sum()))
    ]
    if unlabelled := int((~labels.labelled).sum()):
        parts.append((Message("unlabelled"), GRID, unlabelled))
    bar = "".join(f'<i style="flex:{count};background:{colour}"></i>' for _, colour, count in parts)
    legend = "".join(
        f'<span><i style="background:{colour}"></i><b>{count:,}</b> {for_html(name)}</span>'
        for name, colour, count in parts
    )
    st.html(f'<div class="tl-origins"><div>{bar}</div><p>{legend}</p></div>')
