"""What was guessed about the files, with a way to override each guess."""

from typing import Any

import polars as pl
import streamlit as st

from textlab.core import Corpus
from textlab.core.digest import digest
from textlab.core.literal import counted
from textlab.corpus.decoding import ENCODINGS, encoding_title
from textlab.corpus.importing import Origin
from textlab.corpus.inputs import LAYOUTS, SEPARATORS, ReadOptions
from textlab.corpus.languages import LANGUAGES
from textlab.corpus.table import Found
from textlab.ui import messages
from textlab.ui.corpus import loading

_NO_LABEL = ""
_HEADERS = {True: "Yes", False: "No"}
_PREVIEW_ROWS = 8


def column_choices(whole: Corpus, origin: Origin) -> None:
    columns = whole.table.columns
    loaded = {"text": list(whole.text_columns), "label": whole.label_column or _NO_LABEL, "language": whole.language}
    keys = {role: f"{role}-{whole.digest}" for role in loaded}

    def change(role: str) -> None:
        chosen = loaded | {role: st.session_state.get(keys[role], loaded[role])}
        texts, label, language = tuple(chosen["text"]), str(chosen["label"]), str(chosen["language"])
        # The box is empty for a moment while one text column is swapped for another.
        if texts and chosen != loaded:
            label_column = None if label in (_NO_LABEL, *texts) else label
            options = ReadOptions(texts, label_column, language=None if role == "text" else language)
            loading.change_columns(whole, origin, options)
            st.session_state[keys[role]] = loaded[role]  # Shown again if the change was refused.

    def wiring(role: str) -> dict[str, Any]:
        return {"key": keys[role], "on_change": change, "args": (role,)}

    text, label, language, details = st.columns([1.5, 1.1, 0.9, 0.9], vertical_alignment="bottom")
    joined = "Choose several, such as a subject and a body, to join them. The other columns stay as metadata."
    text.multiselect("Text column", columns, list(whole.text_columns), help=joined, **wiring("text"))
    labels = [_NO_LABEL, *(name for name in columns if name not in whole.text_columns)]
    label.selectbox(
        "Label column",
        labels,
        labels.index(whole.label_column or _NO_LABEL),
        format_func=lambda name: name or "(no labels)",
        help="Each document's class. Only training a classifier needs labels.",
        **wiring("label"),
    )
    codes = list(LANGUAGES)
    language.selectbox("Language", codes, codes.index(whole.language), LANGUAGES.__getitem__, **wiring("language"))
    if origin.found:
        with details.popover("File format", icon=":material/tune:", width="stretch", key=f"format-{whole.digest}"):
            _preview(whole)
            format_form(origin, "format")
        messages.caption(f"Read as: {' · '.join(origin.found.in_words())}")


def _preview(whole: Corpus) -> None:
    messages.caption("The first rows, as they were read")
    st.dataframe(whole.table.head(_PREVIEW_ROWS).select(pl.all().str.head(100)), hide_index=True, height=180, width=560)


def format_form(origin: Origin, name: str, with_columns: bool = False) -> None:
    """Each box is empty, and shows the guess, until the user chooses."""
    found = origin.found or Found("", layout="table")
    settings: dict[str, tuple[str, dict[Any, str], str | None]] = {}
    if found.sheets:
        settings["sheet"] = ("Sheet", {sheet: sheet for sheet in found.sheets}, found.sheet)
    if found.encoding or found.layout:
        settings["encoding"] = ("Encoding", ENCODINGS, found.encoding and encoding_title(found.encoding))
    if found.layout:
        settings["layout"] = ("Layout", LAYOUTS, LAYOUTS[found.layout] if origin.found else None)
    if found.layout in ("table", "lines"):
        settings["separator"] = ("Separator", SEPARATORS | {" ": "Space"}, SEPARATORS.get(found.separator or ""))
    if found.layout in ("table", "lines") or found.header is not None:
        settings["header"] = ("Header row", _HEADERS, None if found.header is None else _HEADERS[found.header])
    if with_columns and origin.columns:
        names = {column: column for column in origin.columns}
        settings["text_columns"] = ("Text column", names, None)
        settings["label_column"] = ("Label column", {_NO_LABEL: "(no labels)"} | names, None)
    if not settings:
        messages.caption(f"{found.format} leaves nothing to guess.")
        return
    form = f"{name}-{digest(origin.upload_key, origin.overrides)}"

    def submit() -> None:
        chosen = {key: value for key in settings if (value := st.session_state[f"{form}-{key}"]) is not None}
        if "text_columns" in chosen:
            chosen["text_columns"] = (chosen["text_columns"],)
        if chosen.get("label_column") == _NO_LABEL:
            chosen["label_column"] = None
        loading.read_again(origin, chosen)

    with st.form(form, border=False, width=560):
        grid = st.grid(2)
        for key, (title, choices, guess) in settings.items():
            grid.selectbox(
                title,
                list(choices),
                None,
                choices.__getitem__,
                key=_preset(f"{form}-{key}", origin.overrides.get(key), choices),
                placeholder=f"Guessed: {guess}" if guess and key not in origin.overrides else "Guess",
                accept_new_options=key in ("encoding", "separator"),
            )
        st.form_submit_button("Read again", type="primary", on_click=submit)


def _preset(key: str, override: Any, choices: dict[Any, str]) -> str:
    value = override[0] if isinstance(override, tuple) else override
    if key not in st.session_state and value in choices:
        st.session_state[key] = value
    return key


def skipped_files(origin: Origin) -> None:
    if origin.skipped:
        with st.expander(f"{counted(len(origin.skipped), 'skipped file')}"):
            rows = [{"File": file.name, "Reason": file.reason} for file in origin.skipped]
            st.dataframe(pl.DataFrame(rows), hide_index=True)
