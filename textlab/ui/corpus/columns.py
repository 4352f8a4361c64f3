"""Shows how the corpus was read, and lets the user choose other columns, another language or another kind of label."""

from typing import Any

import polars as pl
import streamlit as st

from textlab.core import Corpus, Message
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.escaping import for_markdown, shortened
from textlab.core.messages import listed, tr, tr_plural
from textlab.corpus.columns import unused_candidates, unused_indicators
from textlab.corpus.imports import ImportSource
from textlab.corpus.languages import LANGUAGES
from textlab.corpus.table import ReadOptions
from textlab.ui.components import messages, session
from textlab.ui.components.file_format import NO_LABEL
from textlab.ui.corpus import actions, label_kind
from textlab.workspace import imports

_OFFERED_COLUMNS = 7


def column_choices(whole: Corpus, source: ImportSource) -> None:
    columns = whole.table.columns
    loaded = {"text": list(whole.text_columns), "label": whole.label_column or NO_LABEL, "language": whole.language}
    keys = {role: f"{role}-{whole.digest}" for role in loaded}

    def change(role: str) -> None:
        chosen = loaded | {role: st.session_state.get(keys[role], loaded[role])}
        texts, label, language = tuple(chosen["text"]), str(chosen["label"]), str(chosen["language"])
        # The box is empty for a moment while one text column is swapped for another.
        if texts and chosen != loaded:
            columns = whole.label_source if label == whole.label_column else label
            label_column = None if label in (NO_LABEL, *texts) else columns
            options = ReadOptions(texts, label_column, language=None if role == "text" else language)
            actions.change_columns(whole, options)
            st.session_state[keys[role]] = loaded[role]  # Shown again if the change was refused.

    def wiring(role: str) -> dict[str, Any]:
        return {"key": keys[role], "on_change": change, "args": (role,)}

    text, label, kind, language = st.columns([1.15, 1, 1.15, 1.05], vertical_alignment="bottom")
    hint = tr("Choose several, such as a subject and a body, to join them. The other columns stay as metadata.")
    text.multiselect(tr("Text column"), columns, list(whole.text_columns), help=hint, **wiring("text"))
    labels = [NO_LABEL, *(name for name in columns if name not in whole.text_columns)]
    shown = {name: name for name in labels} | {NO_LABEL: tr("(no labels)")}
    if whole.label_columns and whole.label_column:
        labels.append(whole.label_column)
        shown[whole.label_column] = tr_plural("{count:,} column", "{count:,} columns", len(whole.label_columns))
    label.selectbox(
        tr("Label column"),
        labels,
        labels.index(whole.label_column or NO_LABEL),
        format_func=shown.__getitem__,
        help=tr("The column with each document's class. You need labels only to train a classifier."),
        **wiring("label"),
    )
    with kind:
        label_kind.kind_of_label(whole, source)
    codes = list(LANGUAGES)
    titles = {code: str(title) for code, title in LANGUAGES.items()}
    language.selectbox(
        tr("Language of the texts"), codes, codes.index(whole.language), titles.__getitem__, **wiring("language")
    )


def label_question(whole: Corpus, source: ImportSource) -> None:
    """Asks which column holds the labels, until the user answers or starts labelling."""
    if imports.has_edits(session.workspace()):
        return
    label_kind.separator_choice(whole)
    if "label_column" in source.choices:
        return
    if not (candidates := memo(digest("label-candidates", whole.digest), lambda: _described_candidates(whole))):
        return
    messages.warning(tr("Does one of these columns hold the labels? Until you choose, the texts have no labels."))
    grid = st.grid(min_column_width=170)
    for place, (name, values) in enumerate(candidates.items()):
        options, key = ReadOptions(whole.text_columns, name, language=whole.language), f"use-label-{place}"
        with grid.container(gap="xxsmall"):
            if isinstance(name, str):
                title = tr("Use {column}", column=for_markdown(shortened(name, 30)))
            else:
                title = tr_plural("Use {count:,} yes-or-no column", "Use {count:,} yes-or-no columns", len(name))
            st.button(title, key=key, width="stretch", on_click=actions.change_columns, args=(whole, options))
            messages.caption(values)
    with grid.container(gap="xxsmall"):
        st.button(tr("No, there are no labels"), width="stretch", on_click=actions.choose_no_labels, args=(whole,))
        messages.caption(tr("You can label the texts later."))


def skipped_files(source: ImportSource) -> None:
    if source.skipped:
        with st.expander(tr_plural("{count:,} skipped file", "{count:,} skipped files", len(source.skipped))):
            rows = [{"file": file.name, "reason": str(file.reason)} for file in source.skipped]
            st.dataframe(
                pl.DataFrame(rows), hide_index=True, column_config={"file": tr("File"), "reason": tr("Reason")}
            )


def _described_candidates(whole: Corpus) -> dict[str | tuple[str, ...], Message]:
    """Returns the likeliest label columns, each with its commonest values. The 0/1 columns also come together."""
    described: dict[str | tuple[str, ...], Message] = {}
    if group := unused_indicators(whole):
        described[group] = Message("One for each class: {names}", names=listed([shortened(n, 20) for n in group], 3))
    for name in unused_candidates(whole)[: _OFFERED_COLUMNS - len(described)]:
        cells = whole.table[name].rename("value")
        values = cells.filter(cells != "").value_counts().sort("count", "value", descending=[True, False])["value"]
        examples = listed([shortened(value, 20) for value in values], 3)
        described[name] = Message.plural(
            "{count:,} value: {examples}", "{count:,} values: {examples}", len(values), examples=examples
        )
    return described
