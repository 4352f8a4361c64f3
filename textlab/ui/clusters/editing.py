"""The switch between levels, and the controls that rename, merge and split a theme, with their Undo."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from textlab.cluster.hierarchy import Change, ThemeEdit
from textlab.cluster.result import Clustering
from textlab.cluster.themes import LONGEST_NAME, ThemeLevels
from textlab.core.digest import digest
from textlab.core.escaping import for_html, shortened
from textlab.core.messages import tr, tr_plural
from textlab.ui.clusters.state import ShownClustering
from textlab.ui.components import controls, messages, session
from textlab.workspace import label_edits
from textlab.workspace.clusterings import add_edit, level_key, undo_edit, with_edits

_PARTS_LISTED = 5
_WIDTH = 340


def level_switch(levels: ThemeLevels) -> int:
    """Draws the switch, if there are several levels, and returns the level to show."""
    if len(levels.counts) < 2:
        return levels.hierarchy.found
    help_text = tr(
        "The levels go from broad to fine, and each theme lies within one theme of the level before. "
        "The Map, the labels, the report and the downloads use the level that you choose here."
    )
    return controls.choice(
        tr("Number of themes, from broad to fine"),
        level_key(levels.clustering),
        dict(enumerate(levels.counts)),
        levels.hierarchy.found,
        st.segmented_control,
        help=help_text,
    )


def undo_line(shown: ShownClustering) -> None:
    """Says what the last edit did, and offers to undo it."""
    levels = shown.levels
    if not (edits := levels.clustering.edits):
        return
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right", wrap=False):
        with st.container(width="content"):
            messages.caption(_described(levels, edits[-1]))
        st.button(
            tr("Undo"),
            "clusters-undo",
            icon=":material/undo:",
            on_click=_keeping_labels_in_step,
            args=(shown, lambda: undo_edit(session.workspace(), levels.clustering)),
        )


def edit_menu(shown: ShownClustering, cluster: int) -> None:
    """Draws a card's menu. After a merge or a split it gets a new key, which closes it."""
    key, is_topic = f"clusters-edit-{shown.key}-{cluster}", shown.clustering.topic_shares is not None
    label = tr("Rename") if is_topic else tr("Edit")
    with st.popover(label, type="tertiary", icon=":material/edit:", key=key), st.container(width=_WIDTH):
        _name_input(shown, cluster)
        if not is_topic:
            _merge_input(shown, cluster)
            _split_button(shown, cluster)


def _name_input(shown: ShownClustering, cluster: int) -> None:
    # A closed menu misses a new value, and would send its old one back as a renaming. So each name has its own key.
    name = shown.clustering.names[cluster]
    key = f"clusters-name-{cluster}-{digest(shown.key, name)}"
    st.text_input(
        tr("Name"),
        name,
        key=key,
        max_chars=LONGEST_NAME,
        on_change=_saving(
            shown, lambda: shown.levels.renaming(shown.level, shown.themes[cluster], st.session_state[key])
        ),
        placeholder=tr("Leave empty to use the default name"),
        help=tr(
            "Press Enter to save the name. Labels that you made from this theme get the new name too. "
            "Themes with the same name become one class when you make labels."
        ),
    )


def _merge_input(shown: ShownClustering, cluster: int) -> None:
    names, key = shown.clustering.names, f"clusters-merge-{shown.key}-{cluster}"
    others = [int(other) for other in np.argsort(-shown.clustering.likeness[cluster]) if other != cluster]
    if not others:
        return

    def merging() -> ThemeEdit:
        return shown.levels.merging(shown.level, [shown.themes[cluster], shown.themes[st.session_state[key]]])

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        titles = {other: f"{other + 1}. {shortened(names[other], 60)}" for other in others}
        help_text = tr("The most similar themes come first.")
        st.selectbox(tr("Merge with"), others, format_func=titles.__getitem__, key=key, help=help_text)
        st.button(tr("Merge"), f"clusters-merge-{cluster}", on_click=_saving(shown, merging))


def _split_button(shown: ShownClustering, cluster: int) -> None:
    levels, theme = shown.levels, shown.themes[cluster]
    if not (parts := [part for part in levels.parts(shown.level, theme) if levels.size(part)]):
        messages.caption(tr("This theme has no finer parts. To divide it, ask for a higher number of clusters."))
        return
    items = "".join(
        f"<li>{for_html(shortened(levels.name(part), 60))} <small>{levels.size(part):,}</small></li>"
        for part in parts[:_PARTS_LISTED]
    )
    st.html(f'<ul class="tl-cluster-parts">{items}{"<li>…</li>" * (len(parts) > _PARTS_LISTED)}</ul>')
    st.button(
        tr_plural("Split into this {count} theme", "Split into these {count} themes", len(parts)),
        f"clusters-split-{cluster}",
        icon=":material/call_split:",
        width="stretch",
        on_click=_saving(shown, lambda: levels.splitting(shown.level, theme)),
    )


def _saving(shown: ShownClustering, edit: Callable[[], ThemeEdit]) -> Callable[[], None]:
    """Returns a widget's callback. The edit is made only then, from what the widgets hold."""
    return lambda: _keeping_labels_in_step(
        shown, lambda: add_edit(session.workspace(), shown.levels.clustering, edit())
    )


def _keeping_labels_in_step(shown: ShownClustering, change: Callable[[], None]) -> None:
    """Makes a change to the themes. If that renames one, the labels that were made from it follow."""
    workspace = session.workspace()

    def themes() -> Clustering:
        return ThemeLevels(with_edits(workspace, shown.levels.clustering)).at(shown.level)

    before = themes()
    change()
    after = themes()
    if (loaded := workspace.loaded) is None or not np.array_equal(before.assignments, after.assignments):
        return
    for cluster, (old, new) in enumerate(zip(before.names, after.names, strict=True)):
        if old != new and (positions := loaded.positions_of(shown.corpus, after.members(cluster))) is not None:
            label_edits.follow_renamed_group(loaded, positions, old, new, shared=old in after.names)


def _described(levels: ThemeLevels, edit: ThemeEdit) -> str:
    if edit.change == Change.RENAME and edit.name:
        return tr("Renamed a theme to “{name}”.", name=shortened(edit.name, 40))
    if edit.change == Change.RENAME:
        return tr("Brought back a default name.")
    first, last = (shortened(levels.name(edit.themes[place]), 30) for place in (0, -1))
    if edit.change == Change.MERGE:
        return tr("Merged “{first}” with “{second}”.", first=first, second=last)
    return tr("Split “{name}”.", name=first)
