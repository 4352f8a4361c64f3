"""The field's terms in English, Korean and Chinese."""

from functools import cache
from pathlib import Path

import polars as pl


@cache
def glossary() -> pl.DataFrame:
    table = pl.read_csv(Path(__file__).with_name("glossary.tsv"), separator="\t", quote_char=None)
    return table.sort(pl.col("Term").str.to_lowercase())


def terms_matching(words: str) -> pl.DataFrame:
    """The entries that hold the words in any language, those that are named by them first."""
    wanted = words.strip().lower()
    named = pl.any_horizontal(pl.exclude("Meaning").str.to_lowercase().str.contains(wanted, literal=True))
    mentioned = pl.col("Meaning").str.to_lowercase().str.contains(wanted, literal=True)
    return glossary().filter(named | mentioned).sort(~named, maintain_order=True)
