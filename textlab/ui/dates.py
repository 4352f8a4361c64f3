"""Asking whether the day or the month comes first. One answer for a corpus's column holds on every page."""

from typing import Any

import polars as pl
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from textlab.core import Corpus
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.corpus.dates import ORDERS, AmbiguousDates, parse_dates
from textlab.ui import controls, messages

_TITLES = dict(zip(("", *ORDERS), ("Choose…", "Day, month, year", "Month, day, year", "Year, month, day"), strict=True))


def date_order(corpus: Corpus, column: str, problems: DeltaGenerator | None = None, **options: Any) -> str | None:
    """One of ORDERS, or "" where the column leaves no doubt and nothing is asked. None until the user has answered.

    The reason for asking goes into `problems`, or under the question. `options` are the selectbox's.
    """
    if not (doubt := memo(digest("date-doubt", corpus.digest, column), lambda: _doubt(corpus, column))):
        return ""
    possible = [order for order in ORDERS if _read(corpus, column, order).count()]
    key = f"dates.order.{digest(corpus.text_digest, column)}"
    if order := controls.choice("Order of dates", key, ["", *possible], format_func=_TITLES.get, **options):
        return order
    with problems or st.container():
        messages.warning(doubt)
    return None


def dates_in(corpus: Corpus, column: str, problems: DeltaGenerator | None = None, **options: Any) -> pl.Series | None:
    """The column as dates, once `date_order` has its answer."""
    order = date_order(corpus, column, problems, **options)
    return None if order is None else _read(corpus, column, order)


def _read(corpus: Corpus, column: str, order: str) -> pl.Series:
    return memo(digest("dates", corpus.digest, column, order), lambda: parse_dates(corpus.column(column), order))


def _doubt(corpus: Corpus, column: str) -> str:
    try:
        _read(corpus, column, "")
    except AmbiguousDates as error:
        return str(error)
    return ""
