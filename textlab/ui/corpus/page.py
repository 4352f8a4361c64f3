"""The Corpus page: the ways to get a corpus, or the loaded one with its views."""

from pathlib import Path

import streamlit as st

from textlab.core import Corpus
from textlab.core.escaping import for_html
from textlab.core.messages import tr
from textlab.corpus.public import shown_credit, shown_name
from textlab.ui.components import controls, messages, preload, project_switching, session
from textlab.ui.components.changes import label_changes_view, ways_to_group
from textlab.ui.components.ratings import rating_sources
from textlab.ui.corpus import add_rows, batches, columns, overview, passages, preview, sources, start, subset
from textlab.ui.corpus.ratings import ratings_view
from textlab.workspace import imports


def corpus_page() -> None:
    project_switching.switch_to_awaited_project()
    workspace = session.workspace()
    if (loaded := workspace.loaded) is None:
        sources.import_status()
        sources.welcome()
        return

    sources.load_another()
    sources.import_status()
    corpus, (whole, source) = loaded.now()[0], imports.current(workspace)
    # In a container of its own, so that what follows keeps its place when the panel comes and goes.
    with st.container():
        add_rows.add_rows_panel(loaded)
        batches.just_added(loaded)
    st.html(Path(__file__).with_name("style.css"))
    tasks, about = st.columns([1, 2.3], gap="medium")
    with tasks.container(key="corpus-tasks"):
        start.task_menu(corpus)
    with about.container(border=True, key="corpus-card"):
        _headline(corpus)
        start.facts(corpus)
        start.done_so_far(corpus)
        columns.column_choices(whole, source)
        with st.container(key="corpus-questions"):
            columns.label_question(whole, source)
            passages.passages_line(corpus)
        preview.first_rows(whole, source)
        batches.batch_list(loaded)
        messages.notices(corpus.notices)
        columns.skipped_files(source)

    views = {"overview": tr("Overview"), "health": tr("Health"), "subset": tr("Subset")}
    views |= {"changes": tr("Changes")} if corpus.labels.labelled.any() and ways_to_group(corpus) else {}
    views |= {"ratings": tr("Ratings")} if rating_sources(corpus) else {}
    views |= {"together": tr("Labels together")} if corpus.labels.several else {}
    match controls.view("corpus.view", views):
        case "overview":
            overview.overview(corpus)
        case "health":
            overview.health_report(corpus)
        case "subset":
            subset.subset_panel(whole, source)
        case "changes":
            label_changes_view(loaded, "corpus")
        case "together":
            overview.labels_together(corpus)
        case "ratings":
            ratings_view(corpus)
    preload.korean_model(corpus)


def _headline(corpus: Corpus) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        aside = f"<span class='tl-aside'>{for_html(corpus.summary)}</span>"
        credit = f"<p class='tl-caption'>{for_html(shown_credit(corpus.credit))}</p>" if corpus.credit else ""
        st.html(f"<span class='tl-heading'>{for_html(shown_name(corpus.name))}</span>{aside}{credit}")
        add_rows.add_rows_button()
