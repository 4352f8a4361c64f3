"""Stop lists, and the step that applies them."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import polars as pl

from textlab.core import Tokens
from textlab.preprocess.korean import BOUND_MORPHEME
from textlab.preprocess.normalising import standard

OWN_LISTS = ("english", "korean", "chinese")
SMALL_NUMBERS = "small numbers"
LONG_ENGLISH = "english (long)"
OTHER_LANGUAGES = (
    *("arabic", "bulgarian", "catalan", "czech", "danish", "dutch", "finnish", "french", "german", "greek"),
    *("hebrew", "hindi", "hungarian", "indonesian", "italian", "japanese", "norwegian", "persian", "polish"),
    *("portuguese", "romanian", "russian", "slovak", "spanish", "swedish", "turkish", "ukrainian", "vietnamese"),
)
LISTS = (*OWN_LISTS, SMALL_NUMBERS, LONG_ENGLISH, *OTHER_LANGUAGES)


@cache
def stop_list(name: str) -> tuple[str, ...]:
    if name == SMALL_NUMBERS:
        return tuple(dict.fromkeys(f"{number:0{width}}" for width in (1, 2) for number in range(100)))
    if name in OWN_LISTS:
        return tuple(files("textlab.preprocess").joinpath("stop_lists", f"{name}.txt").read_text("utf-8").split())
    from stop_words import get_stop_words

    return tuple(get_stop_words("english" if name == LONG_ENGLISH else name))


@dataclass
class StopWordRemover:
    lists: tuple[str, ...]
    added: tuple[str, ...]
    kept: tuple[str, ...]
    baidu: tuple[str, ...]
    hit: tuple[str, ...]
    sichuan: tuple[str, ...]
    exploring_only: bool

    def transform(self, tokens: Tokens) -> Tokens:
        return tokens if self.exploring_only else tokens.without_words(self.stops(tokens.vocabulary).to_numpy())

    def stops(self, words: pl.Series) -> pl.Series:
        """Whether each word is a stop word, in any letter case."""
        listed = [word for name in self.lists for word in stop_list(name)]
        folded = words.str.to_lowercase().str.replace_all("’", "'", literal=True)
        stopped = folded.is_in(_as_tokens([*listed, *self.added, *self.baidu, *self.hit, *self.sichuan]))
        if "korean" in self.lists:
            stopped |= folded.str.contains(f"^{BOUND_MORPHEME}$")
        return stopped & ~folded.is_in(_as_tokens(list(self.kept)))


def _as_tokens(entries: list[str]) -> list[str]:
    """Every token that the entries may stand for: users write the particle -은 as 은, and new_york as New York."""
    words = standard(entries).str.to_lowercase().str.replace_all(r"\s+", "_").to_list()
    return [*words, *(f"-{word}" for word in words if not word.isascii()), *(entry.lower() for entry in entries)]
