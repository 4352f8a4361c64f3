"""The field's terms in English, Korean and Chinese."""

import re
from functools import cache
from pathlib import Path

import polars as pl

_GAPS = r"[\s-]"


@cache
def glossary() -> pl.DataFrame:
    table = pl.read_csv(Path(__file__).with_name("glossary.tsv"), separator="\t", quote_char=None)
    return table.sort(pl.col("Term").str.to_lowercase())


def terms_matching(words: str) -> pl.DataFrame:
    """The entries that hold the words in any language, those that are named by them first."""
    wanted = words.strip().lower()
    # Names are written with and without their gaps: overfitting, 혼동행렬, F1值.
    names = pl.exclude("Meaning").str.to_lowercase().str.replace_all(_GAPS, "")
    named = pl.any_horizontal(names.str.contains(re.sub(_GAPS, "", wanted) or wanted, literal=True))
    mentioned = pl.col("Meaning").str.to_lowercase().str.contains(wanted, literal=True)
    return glossary().filter(named | mentioned).sort(~named, maintain_order=True)
