"""Traces terms back to the words of a document as it was written."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import polars as pl

from textlab.core import Floats, Ints, Tokens
from textlab.preprocess import chinese
from textlab.preprocess.scripts import HAN, change_where
from textlab.preprocess.tokenisers import WORDS
from textlab.terms.characters import SPACE_MARK

NOWHERE = -1
_MOST_TOKENS_A_WORD = 8

Span = tuple[int, int]


def word_spans(text: str) -> list[Span]:
    """Where each word and symbol starts and ends. A Korean word keeps its particles."""
    spans, end = [], 0
    for word in change_where(pl.Series([text]), HAN, chinese.segment).str.extract_all(WORDS)[0]:
        start = text.index(word, end)
        spans.append((start, end := start + len(word)))
    return spans


def token_owners(tokens: Sequence[str], alone: Sequence[Sequence[str]]) -> Ints:
    """The word that each token came from. `alone` is what each word gives by itself, which context may change."""
    expected = [token for own in alone for token in own]
    words = np.repeat(np.arange(len(alone)), [len(own) for own in alone])
    owners = np.full(len(tokens), NOWHERE)
    compared = list(tokens[: 2 * len(expected)])
    for _, start, end, first, last in SequenceMatcher(None, expected, compared, autojunk=False).get_opcodes():
        if len(words) and last - first <= _MOST_TOKENS_A_WORD * max(end - start, 0.5):
            # A token that no word gives alone, such as a Korean ending, goes with the word before it.
            places = start + np.arange(last - first) * (end - start) // max(last - first, 1)
            owners[first:last] = words[np.maximum(places - (start == end), 0)]
    return owners


def units_of(counted: Any, alone: Any, by_character: bool) -> tuple[list[str], Ints]:
    """What a counter read, as tokens or characters, and the word behind each.

    `counted` is its input for the document, and `alone` its input for each word: both Tokens, or both text.
    """
    if isinstance(counted, Tokens):
        tokens = counted.words(0)
        owners = token_owners(tokens, alone.to_lists())
        if not by_character:
            return tokens, owners
        text, ends = " ".join(tokens), np.cumsum([len(token) + 1 for token in tokens])
        spans = [(int(end) - 1 - len(token), int(end) - 1) for token, end in zip(tokens, ends, strict=True)]
    else:
        text = " ".join(counted[0].split())
        spans = word_spans(text)
        owners = token_owners([text[start:end] for start, end in spans], [word.split() for word in alone])
    by_place = np.full(len(text) + 2, NOWHERE)
    for (start, end), owner in zip(spans, owners, strict=True):
        by_place[start + 1 : end + 1] = owner
    return list(f" {text} ".replace(" ", SPACE_MARK)), by_place


def spread(contributions: Mapping[str, float], units: Sequence[str], owners: Ints, words: int, joint: str) -> Floats:
    """Each word's total, when a term's contribution is shared evenly among its occurrences and their words."""
    lengths = {term.count(joint) + 1 if joint else len(term) for term in contributions}
    occurrences = defaultdict(list)
    for length in range(1, max(lengths, default=0) + 1):
        for start in range(len(units) - length + 1):
            if (term := joint.join(units[start : start + length])) in contributions:
                occurrences[term].append((start, start + length))
    totals, owner_list = [0.0] * words, owners.tolist()
    for term, spans in occurrences.items():
        for start, end in spans:
            touched = {owner for owner in owner_list[start:end] if owner != NOWHERE}
            for word in touched:
                totals[word] += contributions[term] / len(spans) / len(touched)
    return np.array(totals)
