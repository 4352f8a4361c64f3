"""Text as characters of an alphabet (Zhang, Zhao & LeCun 2015). Nothing here imports torch."""

import string

import numpy as np
import polars as pl

from textlab.core import Floats, InputError, Ints
from textlab.core.progress import notice
from textlab.preprocess.normalising import standard

AUTOMATIC, ZHANG, LEARNED = ALPHABETS = ("automatic", "zhang", "learned")
ZHANG_ALPHABET = string.ascii_lowercase + string.digits + string.punctuation + "-\n"
"""70 rows, as published. The paper lists the hyphen twice, so one row is never used."""
MOST_LEARNED = 4_000
_ENOUGH_COVERED = 0.98


def as_read(texts: pl.Series, length: int) -> pl.Series:
    return standard(texts.str.strip_chars().str.head(4 * length)).str.to_lowercase().str.head(length)


def alphabet_for(texts: pl.Series, choice: str) -> str:
    """Zhang's, or the characters that these texts repeat. Automatic is Zhang's if that covers them."""
    counts = np.bincount(_code_points(texts.str.replace_all(r"\s", "")))
    if not counts.any():
        raise InputError("Every document is empty but for invisible characters; choose another text column.")
    covered = sum(counts[ord(one)] for one in set(ZHANG_ALPHABET) if ord(one) < len(counts)) / counts.sum()
    if choice == ZHANG or (choice == AUTOMATIC and covered >= _ENOUGH_COVERED):
        if covered < _ENOUGH_COVERED:
            notice(f"Zhang's alphabet has only {covered:.0%} of these texts' characters; choose a learned one.")
        return ZHANG_ALPHABET
    commonest = np.argsort(-counts, kind="stable")[: min(max((counts > 1).sum(), 1), MOST_LEARNED)]
    notice("The alphabet is learned: it holds the characters that the training rows repeat.")
    return "".join(map(chr, commonest.tolist()))


def character_ids(texts: pl.Series, alphabet: str) -> tuple[Ints, Ints]:
    """Every text's ids from its last character to its first, and the texts' lengths.

    An id is a place in the alphabet, from 1. A space or any other character is 0, and becomes a column of zeros.
    """
    points, lengths = _code_points(texts.reverse())[::-1], texts.str.len_chars().to_numpy().astype(np.int64)
    ids = np.zeros(max(points.max(initial=0), *map(ord, alphabet)) + 1, np.int16)
    for place, character in reversed(list(enumerate(alphabet, start=1))):
        ids[ord(character)] = place
    return ids[points], lengths


def one_hot(text: str, alphabet: str = ZHANG_ALPHABET, length: int = 1014) -> tuple[str, Floats]:
    """The characters in the order that the network reads them, and their alphabet × characters matrix."""
    texts = as_read(pl.Series([text]), length)
    return texts[0][::-1], (np.arange(1, len(alphabet) + 1)[:, None] == character_ids(texts, alphabet)[0]).astype("f4")


def _code_points(texts: pl.Series) -> Ints:
    return np.frombuffer("".join(texts.to_list()).encode("utf-32-le"), np.uint32)
