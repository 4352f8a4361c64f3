"""Cleaners that take addresses, numbers, emoji and the user's own patterns out of text."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import polars as pl

from textlab.core import InputError
from textlab.preprocess.dictionary import CLOSE, OPEN
from textlab.preprocess.patterns import check_pattern

_LETTER = r"[\p{Latin}\p{Greek}\p{Cyrillic}0-9_]"
_WORD_WITH_DIGITS = rf"{_LETTER}*[0-9]{_LETTER}*(?:[.,:][0-9]{_LETTER}*)*"

_PICTURE = r"[\p{Extended_Pictographic}--[©®™]][\ufe0f\p{Emoji_Modifier}\x{e0020}-\x{e007f}]*"
_EMOJI = rf"\p{{Regional_Indicator}}{{2}}|[0-9#*]\ufe0f?\u20e3|{_PICTURE}(?:\u200d{_PICTURE})*"


def replace_matches(texts: pl.Series, pattern: str, replacement: Callable[[str], str]) -> pl.Series:
    """Like `re.sub` with a function, which is called once for each distinct match."""
    found = texts.str.extract_all(pattern).list.explode().drop_nulls().unique()
    longest_first = sorted(found, key=len, reverse=True)
    if not longest_first:
        return texts
    return texts.str.replace_many(longest_first, [replacement(match) for match in longest_first], leftmost=True)


@dataclass
class _Remover:
    pattern: ClassVar[str]
    word: ClassVar[str]

    placeholder: bool

    def transform(self, texts: pl.Series) -> pl.Series:
        return texts.str.replace_all(self.pattern, f" _{self.word}_ " if self.placeholder else " ")


class UrlRemover(_Remover):
    # ASCII only: Korean and Chinese sentences go on straight after an address.
    pattern = r"(?i-u:\b(?:(?:https?|ftp)://|www\.)[!#-;=?-~]*[a-z0-9/=_#~-])"
    word = "url"


class EmailRemover(_Remover):
    pattern = r"[\p{Latin}0-9._%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
    word = "email"


class NumberRemover(_Remover):
    pattern = f"{OPEN}[0-9.,:]+{CLOSE}"
    word = "number"

    def transform(self, texts: pl.Series) -> pl.Series:
        # Whole words are marked first, or the "3" of "3.5kg" would pass for a number.
        marked = texts.str.replace_all(_WORD_WITH_DIGITS, f"{OPEN}${{0}}{CLOSE}")
        return super().transform(marked).str.replace_many([OPEN, CLOSE], [""])


@dataclass
class EmojiRemover:
    named: bool

    def transform(self, texts: pl.Series) -> pl.Series:
        return replace_matches(texts, _EMOJI, _emoji_name) if self.named else texts.str.replace_all(_EMOJI, " ")


def _emoji_name(emoji: str) -> str:
    name = "keycap" if emoji[0].isascii() else unicodedata.name(emoji[0], "emoji").lower()
    if name.startswith("regional indicator"):
        name = "flag " + "".join(unicodedata.name(letter)[-1].lower() for letter in emoji)
    return f" _{name.replace(' ', '_').replace('-', '_')}_ "


@dataclass
class PatternRemover:
    patterns: tuple[str, ...]
    replacement: str

    def transform(self, texts: pl.Series) -> pl.Series:
        replacement = f" {self.replacement.replace('$', '$$')} " if self.replacement else " "
        for pattern in self.patterns:
            check_pattern(pattern)
            if pl.Series([""]).str.contains(pattern).item():
                raise InputError(f"The pattern “{pattern}” also matches empty text; use + in place of * or ?.")
            texts = texts.str.replace_all(f"(?mR){pattern}", replacement)
        return texts
