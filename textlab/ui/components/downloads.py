"""The download of a corpus's rows with new columns: the user's own file where there is one, or a new table."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import PurePosixPath

import polars as pl
import streamlit as st

from textlab.core import Corpus
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.escaping import for_markdown, for_spreadsheet, shortened
from textlab.core.messages import tr
from textlab.storage.originals import Original, with_columns_added
from textlab.storage.tables import excel_problem
from textlab.ui.components import layout, messages, session
from textlab.workspace.batches import own_files


def rows_download(
    table: Callable[[], pl.DataFrame],
    corpus: Corpus,
    own: Original | None,
    name: str,
    label: str,
    metadata: Sequence[str] | None = None,
) -> None:
    """`table` gives the corpus's own columns and then the new ones. It runs only on a click, outside the page."""
    metadata = corpus.metadata_columns if metadata is None else metadata
    problem = memo(
        digest("excel-problem", corpus.digest_without_labels), lambda: excel_problem(corpus.table, corpus.rows)
    )
    with st.popover(label, icon=":material/download:", key=f"download-{name}"):
        if own:
            st.download_button(
                tr("Your own file ({format})", format=layout.FORMAT_NAMES.get(own.suffix, own.suffix)),
                partial(_own_file, own, corpus, table, metadata),
                _file_name(corpus.name, name, own.suffix),
                key=f"own-{name}",
                type="primary",
                on_click="ignore",
                width="stretch",
            )
            messages.caption(tr("Your file gets the new columns at the right. The formats below give only the table."))
        elif corpus.batch_starts:
            messages.caption(tr("One table with the rows of all batches:"))
        layout.format_buttons(table, name, problem, metadata, without=own.suffix if own else "")
        if memo(digest("apostrophes", corpus.text_digest), lambda: _gets_apostrophes(corpus.texts)):
            messages.caption(
                tr(
                    "In CSV, a text that starts with =, +, - or @ gets an apostrophe, so that no spreadsheet runs it "
                    "as a formula. Excel and Parquet keep every text exactly."
                )
            )
        if corpus.batch_starts and not own:
            _files_of_batches(table, corpus, name, metadata)


def _gets_apostrophes(texts: pl.Series) -> bool:
    starts = texts.str.head(40)
    return not for_spreadsheet(starts).equals(starts)


def _files_of_batches(table: Callable[[], pl.DataFrame], corpus: Corpus, name: str, metadata: Sequence[str]) -> None:
    if files := own_files(session.workspace(), corpus, metadata):
        messages.caption(tr("Or one batch's own file, with the new columns at the right:"))
    for place, file in enumerate(files):
        st.download_button(
            for_markdown(shortened(file.name, 40)),
            partial(file.content, table),
            _file_name(file.name, name, file.suffix),
            key=f"own-{name}-{place}",
            on_click="ignore",
            width="stretch",
        )


def _file_name(own_name: str, name: str, suffix: str) -> str:
    return f"{PurePosixPath(own_name.removesuffix('.gz')).stem}-{name}{suffix}"


def _own_file(own: Original, corpus: Corpus, table: Callable[[], pl.DataFrame], metadata: Sequence[str]) -> bytes:
    return with_columns_added(own, corpus, table(), metadata)
