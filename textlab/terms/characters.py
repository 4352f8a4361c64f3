"""Counts character n-grams, by treating each character as a token."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from textlab.core import Matrix, Tokens
from textlab.core.fitting import check_has_tokens
from textlab.core.progress import notice
from textlab.core.tokens import offsets_of
from textlab.terms.ngrams import NgramCounter

SPACE_MARK = "␣"
"""Stands for a space in a term's name."""

_SCRIPTS = (("Korean", r"\p{Hangul}", (1, 3)), ("Chinese", r"[\p{Han}\p{Hiragana}\p{Katakana}]", (1, 2)))
_ALPHABETIC_LENGTHS = (2, 5)
_SCRIPT_SHARE = 0.3
"""Of the letters. Under half, since one syllable says as much as several Latin letters."""


@dataclass
class CharacterCounter(NgramCounter):
    """Any run of white space is one space, and a document has one at each end."""

    lowercase: bool = True

    def fit_transform(self, tokens: Tokens | pl.Series, y: object = None) -> Matrix:
        characters = characters_of(tokens, self.lowercase)
        check_has_tokens(characters)
        return super().fit_transform(characters)

    def transform(self, tokens: Tokens | pl.Series) -> Matrix:
        return super().transform(characters_of(tokens, self.lowercase))

    def term_names(self, _before: object) -> pl.Series:
        return self._names(self.vocabulary_.replace(" ", SPACE_MARK), "")

    def _lengths_for(self, tokens: Tokens) -> tuple[int, int]:
        if self.shortest is not None and self.longest is not None:
            return self.shortest, self.longest
        script, (shortest, longest) = _suited_lengths(tokens)
        shortest = self.shortest or min(shortest, self.longest or shortest)
        longest = self.longest or max(longest, shortest)
        notice(f"Character n-grams are {shortest} to {longest} long, to suit {script} text.")
        return shortest, longest


def characters_of(documents: Tokens | pl.Series, lowercase: bool) -> Tokens:
    texts = _joined(documents) if isinstance(documents, Tokens) else documents
    # The pattern skips lone spaces, which are most of the white space and need no change.
    texts = texts.str.replace_all(r"\s{2,}|[\s&&[^ ]]", " ").str.strip_chars(" ")
    texts = (" " + (texts.str.to_lowercase() if lowercase else texts) + " ").set(texts == "", "")
    points = np.frombuffer(texts.str.join("").item().encode("utf-32-le"), np.dtype("<u4"))
    used = np.zeros(int(points.max(initial=0)) + 1, bool)
    used[points] = True
    alphabet = pl.Series("word", [chr(point) for point in np.flatnonzero(used).tolist()], pl.String)
    ids = (np.cumsum(used, dtype=np.int32) - 1)[points]
    return Tokens(ids, offsets_of(texts.str.len_chars().to_numpy()), alphabet)


def _joined(tokens: Tokens) -> pl.Series:
    return pl.Series([" ".join(words) for words in tokens.to_lists()], dtype=pl.String)


def _suited_lengths(characters: Tokens) -> tuple[str, tuple[int, int]]:
    counts = np.bincount(characters.ids, minlength=len(characters.vocabulary))

    def letters(pattern: str) -> int:
        return int(counts[characters.vocabulary.str.contains(pattern).to_numpy()].sum())

    script, pattern, lengths = max(_SCRIPTS, key=lambda entry: letters(entry[1]))
    if letters(pattern) > _SCRIPT_SHARE * letters(r"\p{L}"):
        return script, lengths
    return "alphabetic", _ALPHABETIC_LENGTHS
