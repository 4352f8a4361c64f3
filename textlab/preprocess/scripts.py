"""Writing systems as regex classes, spelled so that Python and Polars read them alike."""

from collections.abc import Callable

import polars as pl

HANGUL = "[\uac00-\ud7a3\u1100-\u11ff\u3131-\u318e]"
HAN = "[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af]"
HANGUL_OR_HAN = HANGUL[:-1] + HAN[1:]


def change_beyond_ascii(texts: pl.Series, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Change only the texts that are not pure ASCII, which are quicker to find than any pattern."""
    return _change_at(texts, (texts.str.len_bytes() != texts.str.len_chars()).arg_true(), change)


def change_where(texts: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Change only the texts in which the pattern occurs, so that the others cost next to nothing."""
    return _change_at(texts, texts.str.contains(pattern).arg_true(), change)


def _change_at(texts: pl.Series, places: pl.Series, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    return texts.clone().scatter(places, change(texts.gather(places))) if len(places) else texts
