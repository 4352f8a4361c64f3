"""The themes as bubbles and cards, and the drawer that lists the documents behind any click."""

from functools import partial

import numpy as np
import streamlit as st

from textlab.cluster.result import NO_CLUSTER
from textlab.cluster.themes import themes_table
from textlab.core import Message
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.escaping import for_html, shortened
from textlab.core.messages import tr, tr_plural
from textlab.figures.clusters import bubble_places, bubbles, bubbles_width
from textlab.figures.theme import class_colour
from textlab.ui.clusters.editing import edit_menu
from textlab.ui.clusters.state import Listing, ShownClustering, forget_click
from textlab.ui.components import documents, layout, messages, navigation, reader
from textlab.ui.components.label_these import label_these
from textlab.ui.components.ratings import mean_html
from textlab.ui.components.term_actions import term_actions

_CARDS_PER_PAGE = 12
_TERMS = 8
_EXAMPLES = 3


def cards_view(shown: ShownClustering) -> Listing | None:
    clustering, sizes = shown.clustering, shown.clustering.sizes()
    places = memo(digest("bubbles", sizes, clustering.likeness), lambda: bubble_places(sizes, clustering.likeness))
    st.html(f"<style>.st-key-clusters-frame {{ --width: {bubbles_width(sizes, places)}px; }}</style>")
    with st.container(key="clusters-frame"):
        point = shown.clicked(
            bubbles(clustering, places),
            "bubbles",
            tr("The themes and their sizes"),
            data=partial(themes_table, clustering),
        )
    opened = point["point_index"] if point else None
    with st.container(horizontal=True, vertical_alignment="center"):
        messages.caption(
            tr("A larger bubble has more documents. Similar themes are usually close together. Click one to read it.")
        )
        left_out = len(shown.corpus) - int(sizes.sum())
        label = tr_plural("{count:,} document in no cluster", "{count:,} documents in no cluster", left_out)
        if left_out and st.button(label, key="clusters-open-none", type="tertiary", icon=":material/article:"):
            opened = NO_CLUSTER
        navigation.link("map", tr("Open the map"))
        if len(shown.levels.counts) > 1:
            layout.table_download(shown.levels.outline, "themes", tr("All levels"))
    parents = _parent_names(shown)
    on_page = _page_of_cards(shown)
    grid = st.grid(4, min_column_width=290, key="clusters-cards")
    for cluster in on_page:
        with grid.container(border=True, height="stretch", vertical_alignment="distribute", gap="xsmall"):
            if _card(shown, cluster, int(sizes[cluster]), parents[cluster]):
                opened = cluster
    if not shown.corpus.labels.labelled.any():
        messages.caption(tr("Edit the themes until they suit you. Then use “Make labels”, to train a model on them."))
    return None if opened is None else shown.whole(opened)


def open_drawer(shown: ShownClustering, listing: Listing) -> None:
    st.dialog(tr("Documents"), width="medium", position="right", on_dismiss=forget_click)(_drawer)(shown, listing)


def _parent_names(shown: ShownClustering) -> list[str]:
    """Returns the name of the broader theme that each theme is a part of, or "" if it has none."""
    if not shown.level:
        return [""] * len(shown.themes)
    levels, above = shown.levels, shown.levels.of_level(shown.level - 1)
    return [
        levels.name(above[parent]) if set(theme) < set(above[parent]) else ""
        for theme, parent in zip(shown.themes, levels.parents(shown.level), strict=True)
    ]


def _summary_html(shown: ShownClustering, cluster: int, size: int, terms: int, examples: int, parent: str = "") -> str:
    """Returns a cluster's name, size, terms and typical documents."""
    clustering, corpus = shown.clustering, shown.corpus
    share = size / len(corpus)
    percentage = f"{share:.{int(share < 0.1)}%}"
    if shown.corpus.owners is None:
        facts = [tr_plural("{count:,} document ({share})", "{count:,} documents ({share})", size, share=percentage)]
    else:
        facts = [tr_plural("{count:,} passage ({share})", "{count:,} passages ({share})", size, share=percentage)]
    if parent and parent != clustering.names[cluster]:
        facts.append(tr("Part of “{name}”", name=shortened(parent, 40)))
    if not clustering.terms[cluster]:
        facts.append(tr("No words of its own"))
    rated = f"<br>{mean_html(*shown.ratings, cluster)}" if shown.ratings else ""
    chips = "".join(f"<span>{for_html(shortened(term, 30))}</span>" for term in clustering.terms[cluster][:terms])
    positions = clustering.examples(corpus, cluster, examples) if examples else []
    quotes = "".join(f"<li>{for_html(shortened(corpus.texts[position], 200))}</li>" for position in positions)
    return (
        f'<div class="tl-cluster" style="--cluster: {class_colour(cluster)}">'
        f"<h4><i>{cluster + 1}</i><span>{for_html(clustering.names[cluster])}</span></h4>"
        f"<small>{for_html(' · '.join(facts))}{rated}</small>"
        f'<div class="tl-cluster-terms">{chips}</div><ul>{quotes}</ul></div>'
    )


def _page_of_cards(shown: ShownClustering) -> list[int]:
    clustering = shown.clustering
    clusters = list(range(len(clustering.names)))
    if len(clusters) <= _CARDS_PER_PAGE:
        return clusters
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        hint, key = tr("Find a theme by its name or terms"), f"clusters-find-{shown.key}"
        typed = st.text_input(hint, key=key, placeholder=hint, label_visibility="collapsed", type="search", width=320)
        wanted = typed.strip().casefold()
        clusters = [c for c in clusters if wanted in " ".join((clustering.names[c], *clustering.terms[c])).casefold()]
        if not clusters:
            messages.caption(tr("No theme has that in its name or terms."))
        pages = -(-len(clusters) // _CARDS_PER_PAGE)
        page = st.pagination(pages, key=f"clusters-page-{digest(shown.key, wanted)}") if pages > 1 else 1
    return clusters[(page - 1) * _CARDS_PER_PAGE : page * _CARDS_PER_PAGE]


def _card(shown: ShownClustering, cluster: int, size: int, parent: str) -> bool:
    """Draws a card, and returns whether the user asked for its documents."""
    st.html(_summary_html(shown, cluster, size, _TERMS, _EXAMPLES, parent))
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        asked = st.button(tr("Documents"), key=f"clusters-open-{cluster}", type="tertiary", icon=":material/article:")
        edit_menu(shown, cluster)
    return asked


def _drawer(shown: ShownClustering, listing: Listing) -> None:
    clustering, positions = shown.clustering, listing.positions
    if (cluster := listing.cluster) is None:
        messages.heading(listing.title)
    else:
        st.html(_summary_html(shown, cluster, len(positions), len(clustering.terms[cluster]), 0))
        others = [other for other in np.argsort(-clustering.likeness[cluster]) if other != cluster]
        sentences = [tr("The most typical documents come first.")]
        if others:
            sentences.append(tr("The most similar theme is “{name}”.", name=clustering.names[others[0]]))
        messages.caption(" ".join(sentences))
    name = "" if cluster is None else clustering.names[cluster]
    source = listing.title if cluster is None else Message("Cluster {number}", number=cluster + 1)
    with st.container(horizontal=True):
        corpus = label_these(shown.corpus, positions, source, "cluster", name, ranked=True)
        if cluster is not None:
            term_actions(corpus, shown.preparation, clustering.terms[cluster], "theme")
    extra = {Message("Silhouette"): clustering.silhouettes[positions]}
    if clustering.topic_shares is not None:
        extra = {Message("Topic share"): clustering.typicality[positions]}
    elif cluster is not None:
        extra = {Message("Typicality"): clustering.typicality[positions]}
    placed = np.isfinite(clustering.typicality[positions]).any()
    key = "cluster-documents"
    chosen = documents.document_list(corpus, positions, key, extra if placed else None, show_chosen=False)
    if len(positions):
        reader.document(corpus, int(positions[0]) if chosen is None else chosen)
