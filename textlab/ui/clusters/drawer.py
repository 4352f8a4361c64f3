"""The documents behind a card, bubble, branch, cell or bar, in a drawer at the side."""

import numpy as np
import streamlit as st

from textlab.ui import documents, messages
from textlab.ui.clusters.cards import summary_html
from textlab.ui.clusters.subject import Listing, Subject, forget_click


def open_drawer(subject: Subject, listing: Listing) -> None:
    st.dialog("Documents", width="medium", position="right", on_dismiss=forget_click)(_contents)(subject, listing)


def _contents(subject: Subject, listing: Listing) -> None:
    clustering, positions = subject.clustering, listing.positions
    if (cluster := listing.cluster) is None:
        messages.heading(listing.title)
    else:
        st.html(summary_html(subject, cluster, len(positions), len(clustering.terms[cluster]), 0))
        others = [other for other in np.argsort(-clustering.likeness[cluster]) if other != cluster]
        nearest = f" The cluster most like it is “{subject.name(others[0])}”." if others else ""
        messages.caption(f"The most typical come first.{nearest}")
    extra = {"Silhouette": clustering.silhouettes[positions]}
    if clustering.topic_shares is not None:
        extra = {"Topic share": clustering.typicality[positions]}
    placed = np.isfinite(clustering.typicality[positions]).any()
    key = "cluster-documents"
    chosen = documents.document_list(subject.corpus, positions, key, extra if placed else None, show_chosen=False)
    if len(positions):
        documents.document(subject.corpus, int(positions[0]) if chosen is None else chosen)
