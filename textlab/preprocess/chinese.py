"""Puts spaces between Chinese words."""

import re

import polars as pl

from textlab.core.progress import report
from textlab.preprocess.dictionary import MARKED_TERM, OPEN
from textlab.preprocess.scripts import HAN

_RUN = re.compile(f"{MARKED_TERM}|{HAN}+")
_REPORT_EVERY = 2000


def segment(texts: pl.Series) -> pl.Series:
    """Text in other scripts stays as it is."""
    import rjieba

    def spaced(run: re.Match[str]) -> str:
        return run[0] if run[0].startswith(OPEN) else f" {' '.join(rjieba.cut(run[0]))} "

    segmented = []
    for place, text in enumerate(texts):
        if place % _REPORT_EVERY == 0:
            report(place / len(texts), "Finding Chinese words")
        segmented.append(_RUN.sub(spaced, text))
    return pl.Series(segmented, dtype=pl.String)
