"""Buttons that label the documents in view on any page: a cluster, a selection, a search, or all clusters.

A refusal is shown beside the button, and an edit can be undone there.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from textlab.core import Corpus, InputError, Ints, Labels, Message
from textlab.core.digest import digest
from textlab.core.messages import tr, tr_plural
from textlab.review.edits import Edit, class_title
from textlab.ui.components import messages, navigation, session
from textlab.workspace import label_edits
from textlab.workspace.label_tables import described
from textlab.workspace.labels import LoadedCorpus

_ICON = ":material/new_label:"
_WIDTH = 330


def label_these(
    corpus: Corpus, positions: Ints, source: Message, key: str, name: str = "", ranked: bool = False
) -> Corpus:
    """Draws a button that gives these documents one class, and returns the corpus with its present labels.

    `source` names the documents in the history of edits, and `name` is offered as the class. Of a `ranked` list, the
    user can label only the top. A dialog needs the returned corpus, as it is drawn again without its page.
    """
    if not len(positions) or (found := _in_loaded(corpus, positions)) is None:
        return corpus
    loaded, places = found
    now, key = loaded.now()[0], f"label-{key}-{digest(loaded.log.key, corpus.rows[positions])}"
    with st.popover(tr("Label these") if len(positions) > 1 else tr("Label this"), icon=_ICON, key=key):
        st.selectbox(
            tr("Class"),
            list(dict.fromkeys([name, *now.labels.classes] if name else now.labels.classes)),
            0 if name else None,
            class_title,
            key=f"{key}-class",
            placeholder=tr("Choose one, or type a new name"),
            accept_new_options=True,
            width=_WIDTH,
        )
        if ranked and len(places) > 1:
            st.number_input(tr("How many, from the top"), 1, len(places), len(places), key=f"{key}-top", width=_WIDTH)

        def wanted() -> tuple[Ints, Labels]:
            """Reads the widgets at the time of the click, which may bring a new name or number with it."""
            top, chosen = places[: st.session_state.get(f"{key}-top")], st.session_state.get(f"{key}-class")
            return top, Labels(np.zeros(len(top), np.int32), (chosen or "",))

        _confirm(loaded, wanted, source, key)
    return now if corpus.digest_without_labels == now.digest_without_labels else corpus


def label_by_groups(corpus: Corpus, groups: Labels, source: Message, key: str) -> None:
    """Draws a button that labels every document in a group with the name of that group."""
    positions = np.flatnonzero(groups.labelled)
    if not len(positions) or (found := _in_loaded(corpus, positions)) is None:
        return
    loaded, places = found
    with st.popover(tr("Make labels"), icon=_ICON, key=f"label-{key}"):
        with st.container(width=_WIDTH):
            messages.caption(
                tr("Each cluster becomes a class with its name. Clusters with the same name become one class.")
            )
        key = f"label-{key}-{digest(loaded.log.key, groups.codes)}"
        _confirm(loaded, lambda: (places, groups.take(positions)), source, key)


def check_still_loaded(loaded: LoadedCorpus) -> None:
    """Refuses a change from a control that is still on the page after another tab has loaded a different corpus."""
    if (now := session.workspace().loaded) is None or now.log is not loaded.log:
        raise InputError(Message("Another corpus has been loaded since this page was drawn, so nothing was changed."))


def attempt(loaded: LoadedCorpus, place: str, change: Callable[..., Any], *arguments: Any) -> None:
    """Makes a change from a widget's callback. If it is refused, `refusal(place)` shows why."""
    try:
        check_still_loaded(loaded)
        change(*arguments)
    except InputError as error:
        refuse(place, error)


def refuse(place: str, error: InputError) -> None:
    st.session_state[f"label-refused-{place}"] = error.message


def refusal(place: str) -> None:
    if reason := st.session_state.pop(f"label-refused-{place}", None):
        messages.problem(reason)


def undo_line(loaded: LoadedCorpus, edit: Edit, place: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(width="content"):  # Or Undo would lie where Finish was, under a double click.
            messages.caption(described(loaded.log, edit))
        arguments = (loaded, place, loaded.log.undo, edit.id)
        st.button(tr("Undo"), f"undo-{place}-{edit.id}", icon=":material/undo:", on_click=attempt, args=arguments)


def _in_loaded(corpus: Corpus, positions: Ints) -> tuple[LoadedCorpus, Ints] | None:
    loaded = session.workspace().loaded
    places = None if loaded is None else loaded.positions_of(corpus, positions)
    return None if loaded is None or places is None else (loaded, places)


def _confirm(loaded: LoadedCorpus, wanted: Callable[[], tuple[Ints, Labels]], source: Message, key: str) -> None:
    def label() -> None:
        places, given = wanted()
        overwrite = st.session_state.get(f"{key}-overwrite", len(places) == 1)
        st.session_state[f"{key}-made"] = (
            given.digest,
            label_edits.label_groups(loaded, places, given, source, overwrite),
        )

    places, given = wanted()
    asked_for, edit = st.session_state.get(f"{key}-made", ("", None))
    with st.container(width=_WIDTH):
        if made := edit and asked_for == given.digest and edit.id not in loaded.log.undone:
            undo_line(loaded, edit, key)
        else:
            count = _count_to_label(loaded, places, given, key)
            st.button(
                tr_plural("Label {count:,} document", "Label {count:,} documents", count),
                f"{key}-confirm",
                type="primary",
                disabled=not count or not all(given.classes),
                on_click=attempt,
                args=(loaded, key, label),
            )
        refusal(key)
        if len(places) > 1:
            messages.caption(
                tr("Models learn from such labels, but are not tested on them. To get a score, label a blind sample.")
            )
        with st.container(horizontal=True):
            navigation.link("label")
            if made:
                navigation.link("train")


def _count_to_label(loaded: LoadedCorpus, places: Ints, given: Labels, key: str) -> int:
    """Returns how many labels the button would change, and asks about the documents that have another one."""
    try:
        changed = places[label_edits.changes_by(loaded, places, given, overwrite=True)[1]]
    except InputError:  # There is no usable name yet.
        changed = places
    unlabelled, in_all = int(loaded.now()[1].open[changed].sum()), len(changed)
    if loaded.now()[0].labels.several:
        messages.caption(tr("The documents keep the labels that they have, and get this one too."))
        return in_all
    if len(places) == 1 or in_all == unlabelled:
        return in_all
    label = tr_plural(
        "Also relabel the {count:,} document that has a label",
        "Also relabel the {count:,} documents that have a label",
        in_all - unlabelled,
    )
    help_text = tr("You can undo this, because the uploaded labels are never overwritten. Blind labels do not change.")
    return in_all if st.checkbox(label, key=f"{key}-overwrite", help=help_text) else unlabelled
