"""The Clusters page: the method's controls, the menu of saved clusterings, the level and one view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import streamlit as st

from textlab import catalog
from textlab.cluster.result import Clustering
from textlab.cluster.themes import ThemeLevels
from textlab.core import Corpus, Labels, Message, Recipe, Stage, Steps
from textlab.core.digest import digest
from textlab.core.escaping import numbered_repeats, shortened
from textlab.core.messages import tr, tr_plural
from textlab.embeddings.settings import ENCODERS
from textlab.jobs.explore import clustering_task, placing_task
from textlab.jobs.task import Task
from textlab.predict.placement import placement_in_words
from textlab.ui.clusters import comparison, editing, lck_nfc, quality, topics
from textlab.ui.clusters.cards import cards_view, open_drawer
from textlab.ui.clusters.shares import shares_view
from textlab.ui.clusters.state import Listing, ShownClustering, k_key
from textlab.ui.components import controls, encoders, forms, jobs, layout, messages, session
from textlab.ui.components.downloads import rows_download
from textlab.ui.components.label_these import label_by_groups
from textlab.workspace import imports
from textlab.workspace.clusterings import (
    LATEST,
    assignments_table,
    has_named_elsewhere,
    named_clusterings,
    save_if_edited,
    unsaved_named_groups,
    with_edits,
)

_CONTROLS = "clusters.controls."
_MENU = "clusters-named"
_FROM_SETTINGS = ""

_BENEFIT = Message("With encoders, texts that say the same thing in other words can share a cluster.")

View = Callable[[ShownClustering], Listing | None]


def clusters_page() -> None:
    corpus = layout.require_corpus()
    st.html(Path(__file__).with_name("style.css"))
    with (switches := st.container(key="clusters-switch", horizontal=True, horizontal_alignment="right")):
        preparation = forms.exploring_preparation()
    toolbar = st.container(horizontal=True, vertical_alignment="bottom")
    with toolbar:
        recipe = _method_form(corpus, preparation)
    if takes_encoders := ENCODERS in recipe.method.params:
        with switches:
            recipe = recipe.updated(recipe.method.id, encoders=encoders.switch(corpus.language, str(_BENEFIT)))
    if (placing := placing_task(session.workspace(), corpus)) and not jobs.obtain(placing):
        return
    task = clustering_task(corpus, recipe, preparation, unsaved_named_groups(session.workspace()))
    if (found := _named_on_show(corpus, recipe) or _clustering_for(corpus, recipe, task)) is None:
        layout.recipe_line(recipe)
        return
    levels = ThemeLevels(with_edits(session.workspace(), found))
    _remember_shown(corpus, recipe, task, levels.clustering)
    with st.container(horizontal=True, vertical_alignment="bottom", key="clusters-level"):
        shown = ShownClustering(corpus, preparation, levels, editing.level_switch(levels))
        editing.undo_line(shown)
    if found.found_among is not None:
        messages.caption(placement_in_words(shown.clustering))
    with toolbar:
        themes = Labels(shown.clustering.assignments, shown.clustering.names)
        label_by_groups(corpus, themes, Message("All clusters"), "clusters")
        table = partial(assignments_table, corpus, shown.clustering)
        rows_download(table, corpus, imports.original_of(session.workspace()), "clusters", tr("Export"))
    listing = _chosen_view(shown)(shown)
    if takes_encoders:
        encoders.offer_recommended(corpus.language, str(_BENEFIT))
    messages.notices(found.notices)
    layout.recipe_line(found.recipe)
    if listing:
        open_drawer(shown, listing)


def _method_form(corpus: Corpus, preparation: Steps) -> Recipe:
    method = forms.method_picker(tr("Method"), "clusters.method", catalog.of_stage(Stage.CLUSTER), width=290)
    step = method.step()
    if "k" in step.settings:
        with st.container(width=170):
            step = step.updated(k=forms.param_input(method.param("k"), k_key(corpus), None))
    with st.popover(tr("Settings"), icon=":material/tune:", key="clusters.settings"), st.container(width=380):
        messages.caption(f"{method.summary} {method.strengths} {method.limits}")
        return forms.recipe_form(step, "clusters", preparation, hide=("k", ENCODERS.name))


def _named_on_show(corpus: Corpus, recipe: Recipe) -> Clustering | None:
    """Returns the named clustering to show, if any, and draws the menu of named ones.

    A named clustering stays on show until a control of this page is changed. Other preprocessing does not hide it.
    """
    workspace, controls = session.workspace(), _controls_digest(recipe)
    settings, named = workspace.settings, named_clusterings(workspace, corpus)
    same = [
        key
        for key, clustering in named.items()
        if clustering.recipe.digest == recipe.digest and clustering.found_among is None
    ]
    chosen_key = str(settings.get(LATEST + corpus.text_digest))
    if chosen_key not in named or settings.get(_CONTROLS + corpus.text_digest, controls) != controls:
        chosen_key = same[-1] if same else _FROM_SETTINGS

    def choose() -> None:
        chosen = st.session_state[_MENU]
        settings.update({LATEST + corpus.text_digest: chosen, _CONTROLS + corpus.text_digest: controls})

    titles = {} if same else {_FROM_SETTINGS: tr("The clusters that the settings above give")}
    titles |= numbered_repeats({key: _title(clustering) for key, clustering in reversed(named.items())})
    # In a container of its own, so that what follows keeps its place when the menu comes.
    with st.container():
        if len(titles) > 1:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.session_state[_MENU] = chosen_key
                st.selectbox(
                    tr("Show"), list(titles), format_func=titles.__getitem__, key=_MENU, on_change=choose, width=476
                )
                if chosen_key == _FROM_SETTINGS:
                    messages.caption(tr("The clusters that you edited are saved. Choose them in this menu."))
                elif chosen_key not in same and not named[chosen_key].rows_changed:
                    messages.caption(tr("You edited these clusters under other settings. They are shown as they were."))
        if has_named_elsewhere(workspace, corpus):
            messages.caption(
                tr(
                    "You have also edited clusters of another subset or text column. "
                    "To see them, choose that subset or column again on the Corpus page."
                )
            )
    return named.get(chosen_key)


def _remember_shown(corpus: Corpus, recipe: Recipe, task: Task, clustering: Clustering) -> None:
    """Notes which clustering is on show. `recipe` comes from the controls, and may differ from the clustering's."""
    workspace = session.workspace()
    key = save_if_edited(workspace, clustering) or task.key
    workspace.settings.update(
        {LATEST + corpus.text_digest: key, _CONTROLS + corpus.text_digest: _controls_digest(recipe)}
    )


def _controls_digest(recipe: Recipe) -> str:
    """Returns a digest of what this page's controls set. What is set on Preprocess is not in it."""
    own = [(step.method.name, step.settings) for step in recipe.all_steps() if step.method.stage != Stage.PREPROCESS]
    return digest(own, recipe.seed, forms.hides_stop_words())


def _title(clustering: Clustering) -> str:
    names = shortened(", ".join(ThemeLevels(clustering).given_names.values()) or clustering.names[0], 36)
    size = tr_plural("{count:,} cluster", "{count:,} clusters", len(clustering.names))
    return f"{names} · {size} · {clustering.recipe.method.title}"


def _clustering_for(corpus: Corpus, recipe: Recipe, task: Task) -> Clustering | None:
    recipe.check_suits(corpus)
    seconds = recipe.estimated_seconds(corpus)
    button = tr("Find clusters") if seconds > jobs.UNASKED_SECONDS else None
    found: Clustering | None = jobs.obtain(task, button=button, live=lck_nfc.live_rounds)
    if found is None and button:
        messages.caption(
            tr("This takes {duration}. You can use other pages meanwhile.", duration=jobs.duration(seconds))
        )
    return found


def _chosen_view(shown: ShownClustering) -> View:
    """Draws the tabs of the views that apply, and returns the open one."""
    clustering = shown.clustering
    has_silhouettes = len(clustering.names) > 1 and np.isfinite(clustering.silhouette)
    main = (
        ("topics", tr("Topics"), topics.topics_view, clustering.topic_shares is not None),
        ("cards", tr("Themes") if clustering.topic_shares is None else tr("Cards"), cards_view, True),
        ("by-group-or-date", tr("Changes"), shares_view, shown.corpus.metadata_columns),
        ("ratings", tr("Ratings"), quality.ratings_view, shown.ratings),
        (
            "against-labels",
            tr("Compare with a column"),
            comparison.comparison_view,
            comparison.columns_to_compare(shown),
        ),
    )
    more = (
        ("how-many", tr("How many?"), quality.number_view, clustering.scan),
        ("silhouettes", tr("Silhouettes"), quality.silhouette_view, has_silhouettes),
        ("dendrogram", tr("Dendrogram"), quality.tree_view, clustering.tree),
        ("round-by-round", tr("Round by round"), lck_nfc.rounds_view, clustering.rounds),
        ("experiments", tr("Experiments"), lck_nfc.experiments_view, clustering.rounds),
    )
    titles = ({view: title for view, title, _, applies in views if applies} for views in (main, more))
    draws: dict[str, View] = {view: draw for view, _, draw, _ in (*main, *more)}
    return draws[controls.view("clusters.view", *titles)]
