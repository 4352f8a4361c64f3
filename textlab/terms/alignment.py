"""Where a document's tokens stand in its text, however the later steps reshaped them."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from textlab.core import Ints, Steps, Tokens
from textlab.preprocess.korean import BOUND_MORPHEME
from textlab.preprocess.preparation import steps_of

Span = tuple[int, int]

_LOOK_AHEAD = 200
"""Characters. A tokeniser may skip some text, but a token that is further off is another occurrence."""
_BOUND = re.compile(BOUND_MORPHEME)
_KOREAN = re.compile("([가-힣]*?)([가-힣])(다?)")
_SYLLABLES_WITH_ONE_INITIAL = 588


@dataclass(frozen=True, eq=False)
class Traced:
    texts: pl.Series
    """As the cleaners left them."""
    surface: Tokens
    """As the tokeniser cut them."""
    tokens: Tokens
    origins: Ints
    """Each final token's place among the surface tokens."""


def traced(texts: pl.Series, preparation: Steps) -> Traced:
    estimators = iter([step.estimator(0) for step in steps_of(preparation)])
    while not isinstance(output := next(estimators).transform(texts), Tokens):
        texts = output
    tokens, origins = output, np.arange(len(output.ids))
    for estimator in estimators:
        before, tokens = tokens, estimator.transform(tokens)
        if len(tokens.ids) != len(before.ids):
            # Steps that remove tokens need no context, so each token alone shows its own fate.
            singly = Tokens(before.ids, np.arange(len(before.ids) + 1), before.vocabulary)
            origins = np.repeat(origins, estimator.transform(singly).lengths)
    return Traced(texts, output, tokens, origins)


def spans_of(text: str, words: list[str]) -> list[Span]:
    """Each word's place, left to right. A morpheme that is fused into a syllable gets that syllable."""
    spans, end = [], 0
    for place, word in enumerate(words):
        found = _find(text, word, end)
        # A morpheme that is not written out must not take a later one's place, or all between would lose theirs.
        if found and _KOREAN.fullmatch(word) and _passes_over(text[end : found[0]], words[place + 1 : place + 6]):
            found = None
        start, end = found or (max(end - 1, 0), end)
        spans.append((start, end))
    return spans


def _passes_over(skipped: str, later_words: list[str]) -> bool:
    return any(word in skipped for word in later_words)


def _find(text: str, word: str, start: int) -> Span | None:
    if _BOUND.fullmatch(word):
        form = word[1:] if text.startswith(word[1:], start) else word[1:].removesuffix("다")
        return (start, start + len(form)) if form and text.startswith(form, start) else None
    end = start + _LOOK_AHEAD + len(word)
    if korean := _KOREAN.fullmatch(word):
        return _find_korean(text, korean[1], korean[2], korean[3], start, end)
    place = text.find(word, start, end)
    if place < 0 and not re.search(r"\w", text[start:end]):
        place = text.find(word, start)
    if place >= 0:
        return place, place + len(word)
    # A dictionary term may be written with other spacing.
    found = re.compile(r"[\s_]*".join(map(re.escape, re.split("[ _]", word))), re.I).search(text, start, end)
    return found.span() if found else None


def _find_korean(text: str, opening: str, last: str, verb_ending: str, start: int, end: int) -> Span | None:
    """An inflected word keeps all but its last syllable, and that syllable's first consonant: 보다, 봤다; 나, 내."""
    first = ord(last) - (ord(last) - ord("가")) % _SYLLABLES_WITH_ONE_INITIAL
    stem = "".join(f"{syllable} ?" for syllable in opening)
    inflected = f"{stem}[{chr(first)}-{chr(first + _SYLLABLES_WITH_ONE_INITIAL - 1)}]{verb_ending and '다?'}"
    if next_door := re.compile(rf"\s*({inflected})").match(text, start):
        return next_door.span(1)
    found = re.compile(inflected if verb_ending else stem + last).search(text, start, end)
    return found.span() if found else None
