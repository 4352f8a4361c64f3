"""The Report page: the button that writes the default report, the downloads, and the list of items."""

from pathlib import Path
from typing import Any

import streamlit as st

from textlab.core import Corpus, Message
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.escaping import for_html
from textlab.core.messages import current_locale, quoted, tr
from textlab.corpus.dates import date_columns
from textlab.export.findings.default import FEWEST_TERMS, Findings, default_findings
from textlab.export.findings.files import WRITERS
from textlab.export.findings.items import MOST_ROWS, Report
from textlab.export.findings.methods import methods_of
from textlab.export.findings.saved import SavedReport
from textlab.export.findings.study import PARTS, USUAL_TOP, Plan
from textlab.jobs.explore import latest_clustering, placing_task
from textlab.jobs.task import Task
from textlab.predict.changes.sources import countable_rows
from textlab.preprocess.noise import needed_cleaners
from textlab.preprocess.preparation import NOUN_LANGUAGES, steps_of
from textlab.ui.components import controls, encoders, jobs, layout, messages, navigation, session
from textlab.ui.components.blind_sample import random_sample
from textlab.ui.components.changes import ways_to_group
from textlab.ui.components.take_away import file_stem, for_this_reader
from textlab.ui.report import outline
from textlab.workspace.workspace import Workspace

_SHELF, _KEY = "findings", "default"
_BENEFIT = Message("With encoders, texts that say the same thing in other words can share a theme.")


def report_page() -> None:
    workspace = session.workspace()
    saved = SavedReport(workspace)
    # A report outlasts its corpus, and may hold only results from the lessons or from tagging.
    corpus = workspace.corpus if saved.items() else layout.require_corpus()
    st.html(Path(__file__).with_name("style.css"))
    card, result = layout.settings_and_result()
    with result:  # Rows that were added first need a place in the user's themes.
        is_placed = not corpus or not (placing := placing_task(workspace, corpus)) or bool(jobs.obtain(placing))
    with card:
        task = _form(corpus, not saved.items(), is_placed) if corpus else None
    with result:
        if task:
            _work(task)
        outline.offer_undo(saved)
        keys, report = list(saved.items()), saved.whole(bool(workspace.settings.get("report.greyscale")))
        if report.items and len(keys) == len(report.items):  # A job may have added some in between.
            _report(saved, keys, report)
        elif not jobs.active(_SHELF):
            _empty()


def _form(corpus: Corpus, is_first: bool, is_ready: bool) -> Task:
    workspace, top = session.workspace(), st.container()
    dates = memo(digest("date-columns", corpus.digest_without_labels), lambda: date_columns(corpus))
    none: dict[str, object] = {"": Message("None")}
    date, order = "", None
    if dates:
        date = controls.choice(tr("Dates"), "report.date", none | {name: name for name in dates}, dates[0])
        order = controls.date_order(corpus, date) if date else ""
    label = (corpus.label_column or "label") if corpus.labels.classes else ""
    columns = [*filter(None, [label]), *(name for name in corpus.metadata_columns if name not in dates)]
    assert workspace.loaded is not None
    sample = random_sample(workspace.loaded)
    # A model's labels make no groups to compare, since only people's labels can be counted.
    usual = (
        label if countable_rows(sample).any() else next((way for way in ways_to_group(corpus) if way in columns), "")
    )
    by = controls.choice(tr("Compare the groups in"), "report.by", none | {name: name for name in columns}, usual)
    own = latest_clustering(workspace, corpus)
    own_topics, own_themes = bool(own and own.topics is not None), bool(own and own.topics is None)
    preparation = session.preparation()
    with st.expander(tr("Parts and settings")):
        with st.container(gap=None):
            parts = [
                part
                for part in PARTS
                if controls.remembered(st.checkbox, str(PARTS[part]), f"report.{part}-part", True)
            ]
        limits: dict[str, Any] = {"min_value": FEWEST_TERMS, "max_value": MOST_ROWS, "step": 5}
        bars = controls.remembered(st.number_input, tr("Terms in each ranking"), "report.top", USUAL_TOP, **limits)
        limits = {"min_value": 2, "max_value": 100, "placeholder": tr("The most coherent")}
        title = tr("Number of topics")
        topics = None if own_topics else controls.remembered(st.number_input, title, "report.topics", None, **limits)
        key = digest("needed-cleaners", corpus.text_digest, [step.method.id for step in steps_of(preparation)])
        needed = [quoted(method.title) for method in memo(key, lambda: needed_cleaners(corpus, preparation))]
        about = tr("Adds these steps to those of the Preprocess page: {steps}.", steps=needed)
        cleans = bool(needed) and controls.remembered(
            st.toggle, tr("Clean the texts"), "report.cleans", True, help=about
        )
        has_nouns = corpus.language in NOUN_LANGUAGES
        nouns = has_nouns and controls.remembered(st.toggle, tr("Nouns only"), "report.nouns", True)
        chosen = () if own_themes else tuple(encoders.switch(corpus.language, str(_BENEFIT)))
    plan = Plan(
        preparation=preparation,
        parts=tuple(parts),
        by=by,
        date=date,
        date_order=order or "",
        top=bars,
        nouns=nouns,
        cleans=cleans,
        topics=topics,
        encoders=chosen,
        seed=session.seed(),
        clustering=own,
        sample=sample,
    )
    task = Task(Message("Writing the report"), _SHELF, _KEY, default_findings, (corpus, plan), before_keeping=_keep)
    with top:
        st.button(
            tr("Write the default report") if is_first else tr("Write the default parts"),
            key="start-findings",
            type="primary" if is_first else "secondary",
            disabled=bool(jobs.active(_SHELF)) or not (parts and is_ready) or (bool(date) and order is None),
            on_click=_start,
            args=(task,),
            width="stretch",
        )
        if not is_first:
            messages.caption(tr("They replace the default parts from before. What you added or edited stays."))
    if own_themes:
        messages.caption(tr("The themes are those on the Clusters page, with your names."))
    if own_topics:
        messages.caption(tr("The topics are those on the Clusters page, with your names."))
    return task


def _start(task: Task) -> None:
    task.shelf_in(session.workspace()).clear()
    jobs.start(task)


def _keep(workspace: Workspace, found: Findings) -> list[Message]:
    SavedReport(workspace).put_default(found.items)
    return [*found.left_out, *found.notices]


def _work(task: Task) -> None:
    """Draws the job's progress, why it failed, or what it left out."""
    job = session.board().find(session.workspace(), task)
    if job and job.active:
        jobs.progress_panel(job)
    elif job:
        jobs.ending(job)
        messages.notices(task.shelf_in(session.workspace()).get(_KEY) or ())


def _empty() -> None:
    with st.container(border=True, key="empty-state"):
        st.subheader(tr("The report is empty"), anchor=False)
        st.write(
            tr(
                "The default report has themes with quotes, what changed, who differs, word frequencies, the word "
                "network, and topics. You can also collect your own: press “Add to report” under any figure or table."
            )
        )
        with st.container(horizontal=True):
            navigation.link("terms", tr("Explore the terms"))
            navigation.link("clusters", tr("Explore the themes"))


def _report(saved: SavedReport, keys: list[str], report: Report) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _text(saved, st.text_input, tr("Title"), "title", placeholder=report.title, max_chars=300)
        controls.remembered(st.toggle, tr("Greyscale"), "report.greyscale", False)
        _download(saved, report, ".docx", str(Message.in_context("the program", "Word")), tr("Write as Word"))
        _download(saved, report, ".html", tr("HTML"), tr("Write as HTML"))
    messages.heading(tr("Summary"))
    if report.summary:
        st.html(f'<ul class="tl-summary">{"".join(f"<li>{for_html(line)}</li>" for line in report.summary)}</ul>')
    hint = tr("Add your own words. They come first in the summary.")
    options = {"placeholder": hint, "label_visibility": "collapsed", "height": "content"}
    _text(saved, st.text_area, tr("Your own summary"), "introduction", **options)
    with st.container(key="report-outline"):
        outline.outline(saved, keys, report)
    with st.expander(tr("Methods")):
        messages.caption(tr("These are written from what was run, and follow the items that are in the report."))
        for users, text in methods_of(report).paragraphs:
            st.html(f"<p>{f'<i>{for_html(users)}.</i> ' if users else ''}{for_html(text)}</p>")
    st.button(
        tr("Empty the report"), type="tertiary", icon=":material/delete:", on_click=outline.remove, args=(saved, keys)
    )


def _download(saved: SavedReport, report: Report, suffix: str, label: str, job_label: str) -> None:
    """Drawing every figure takes seconds. So in a class it is a job, which waits its turn and slows no page."""
    # Read again on the click, which may come straight after the last word of a caption.
    content = for_this_reader(lambda: WRITERS[suffix](saved.whole(report.greyscale)))
    if session.is_participant():
        key = digest(saved.version, report.title, report.greyscale, current_locale())
        task = Task(Message("Drawing the report"), f"report-{suffix[1:]}", key, WRITERS[suffix], (report,))
        if (content := jobs.obtain(task, button=job_label)) is None:
            return
    look: dict[str, Any] = {"type": "primary", "icon": ":material/download:", "on_click": "ignore"}
    st.download_button(label, content, file_stem(report.title) + suffix, key=f"report-download-{suffix[1:]}", **look)


def _text(saved: SavedReport, widget: Any, label: str, name: str, **options: Any) -> None:
    key = f"report-{name}"
    st.session_state[key] = saved.text(name)
    widget(label, key=key, on_change=lambda: saved.set_text(name, st.session_state[key]), **options)
