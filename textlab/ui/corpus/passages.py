"""Offers to split long documents into passages, and leads from the passages back to the whole documents."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from textlab.core import Corpus, Message
from textlab.core.digest import digest
from textlab.core.escaping import for_markdown, shortened
from textlab.core.messages import tr, tr_plural
from textlab.corpus.boundaries import FEWEST_WORDS, HEADING, MOST_WORDS, PARAGRAPH, SENTENCE, split_text
from textlab.corpus.passages import LONG_CHARACTERS, USUAL_WORDS, has_long_documents, unit_in_words
from textlab.jobs.task import Task
from textlab.ui.components import controls, messages, project_switching, reader, session
from textlab.ui.components.imports import IMPORTS_SHELF, dismiss_import
from textlab.workspace import imports, passages

_WORDS = "words"
_UNITS = {
    _WORDS: Message("Number of words"),
    PARAGRAPH: Message("Paragraph"),
    SENTENCE: Message("Sentence"),
    HEADING: Message("Heading"),
}
_SHORTEST_TO_SPLIT = 300
_PREVIEWED_CHARACTERS, _PREVIEWED_PASSAGES = 30_000, 3


def passages_line(corpus: Corpus) -> None:
    """Says how the documents were split, or suggests splitting long ones. Shorter ones get only the button."""
    workspace = session.workspace()
    if corpus.owners is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            rule = tr("In every test, the passages of one document stay on one side.")
            messages.caption(f"{unit_in_words(corpus.passages)} {rule}")
            if whole := passages.split_from(workspace):
                help_text = tr("Opens the project with the whole documents. This project stays as it is.")
                _project_button(tr("Back to whole documents"), ":material/undo:", whole, help_text)
        return
    in_rows = passages.is_prose_in_rows(workspace)
    if corpus.longest_text < _SHORTEST_TO_SPLIT and not in_rows:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_long := has_long_documents(corpus):
            messages.notices([_suggestion(corpus)])
        kind: Any = "primary" if is_long else "tertiary"
        with st.popover(tr("Split into passages"), icon=":material/content_cut:", type=kind), st.container(width=520):
            _form(corpus, in_rows)
        for project in passages.splits_of(workspace)[:1]:
            label = tr("Open “{name}”", name=for_markdown(shortened(project.name, 36)))
            _project_button(label, ":material/folder_open:", project, None)


def _project_button(label: str, icon: str, project: Any, help_text: str | None) -> None:
    st.button(label, icon=icon, help=help_text, on_click=session.switch_to, args=(project,))


def _suggestion(corpus: Corpus) -> str:
    return tr_plural(
        "{count:,} document is long. Labels, search and clusters work better on passages.",
        "{count:,} documents are long. Labels, search and clusters work better on passages.",
        int((corpus.texts.str.len_chars() > LONG_CHARACTERS).sum()),
    )


def _form(corpus: Corpus, in_rows: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        unit = controls.choice(tr("Split by"), "corpus.passages.unit", _UNITS, width=190)
        if unit == _WORDS:
            options = {"min_value": FEWEST_WORDS, "max_value": MOST_WORDS, "step": 50, "width": 140}
            options_help = tr("Passages end with a sentence, so their lengths vary around this number.")
            words = controls.remembered(
                st.number_input,
                tr("Number of words"),
                "corpus.passages.words",
                USUAL_WORDS,
                help=options_help,
                **options,
            )
            unit = str(words or USUAL_WORDS)
        st.button(
            str(Message.in_context("into passages", "Split")),
            type="primary",
            on_click=_split,
            args=(corpus, unit, in_rows),
        )
    messages.caption(
        tr("The passages go into a new project, each with its document's columns. This one stays as it is.")
    )
    longest = int(corpus.texts.str.len_bytes().arg_max() or 0)
    text = "\n\n".join(corpus.texts.head(300)) if in_rows else corpus.texts[longest]
    found = split_text(text[:_PREVIEWED_CHARACTERS], unit, corpus.language)
    if len(found) == 1:
        messages.caption(tr("No place to split was found at the start of the longest document. Try another way."))
        return
    for number, passage in enumerate(found[:_PREVIEWED_PASSAGES], start=1):
        flat = " ".join(passage.split())
        start, end = flat[:70].rsplit(" ", 1)[0], flat[-50:].split(" ", 1)[-1]
        shown = flat if len(flat) <= 130 else f"{start} … {end}"
        reader.marked_text([(shown, None)], tr("Passage {number:,}", number=number))


def _split(corpus: Corpus, unit: str, in_rows: bool) -> None:
    workspace = session.workspace()
    if workspace.corpus is None or workspace.corpus.text_digest != corpus.text_digest:
        return  # Another tab has changed the corpus.
    dismiss_import()
    source, key = imports.current(workspace)[1], digest("passages", workspace.corpus.digest, unit)
    work: Callable[..., Corpus] = passages.passages_of
    arguments: tuple[Any, ...] = (workspace.corpus, unit)
    if in_rows and (upload := imports.stored_upload(workspace, source.upload_key)):
        work, arguments = passages.passages_in_files, (upload, source.overrides, unit)
    title = Message("Splitting into passages")
    project_switching.start(Task(title, IMPORTS_SHELF, key, work, arguments, before_keeping=passages.keep_passages))
