"""One word in several sentences, and its vector in each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textlab.core import Corpus, Floats, InputError, Ints, Model, Step
from textlab.embeddings import encoder

_CHARACTERS_EACH_SIDE = 70
_DOCUMENTS_SEARCHED = 60


@dataclass(frozen=True)
class Use:
    sentence: str
    start: int
    end: int


def find_use(word: str, sentence: str) -> Use | None:
    """The word itself; failing that, a longer form of it; and in a script without spaces, anywhere."""
    escaped = re.escape(word)
    patterns = [rf"(?<!\w){escaped}(?!\w)", rf"(?<!\w){escaped}[a-z]*"] if word.isascii() else [escaped]
    found = next(filter(None, (re.search(pattern, sentence, re.IGNORECASE) for pattern in patterns)), None)
    return Use(sentence, *found.span()) if found else None


def example_sentences(corpus: Corpus, word: str, positions: Ints, most: int = 5) -> list[str]:
    """The word with its surroundings in some of these documents, from as many classes as possible."""
    spread = positions[np.linspace(0, len(positions) - 1, min(len(positions), _DOCUMENTS_SEARCHED)).astype(int)]
    first_of_class = np.unique(corpus.labels.codes[spread], return_index=True)[1]
    sentences: dict[str, None] = {}
    for position in (*spread[first_of_class], *spread):
        if len(sentences) < most and (use := find_use(word, " ".join(corpus.texts[int(position)].split()))):
            sentences[_around(use)] = None
    return list(sentences)


def by_bilm(model: Model, uses: Sequence[Use]) -> Floats:
    tokens = model.last_input([use.sentence for use in uses])
    before = model.last_input([use.sentence[: use.start] for use in uses]).lengths
    if not model.last_input([use.sentence[use.start : use.end] for use in uses]).lengths.all() or 0 in tokens.lengths:
        raise InputError("Preprocessing removes this word, so the biLM never reads it; choose another.")
    # A tokeniser may cut the start of a sentence otherwise than the whole, so the word is sought near that place.
    places = []
    for position, use in enumerate(uses):
        word, words = use.sentence[use.start : use.end].lower(), tokens.words(position)
        alike = [place for place, token in enumerate(words) if token.lower() == word]
        guess = min(int(before[position]), len(words) - 1)
        places.append(min(alike, key=lambda place: abs(place - guess), default=guess))
    return np.asarray(model.estimator.in_context(tokens, np.array(places)))


def by_encoder(step: Step, uses: Sequence[Use]) -> Floats:
    sentences, spans = [use.sentence for use in uses], [(use.start, use.end) for use in uses]
    return encoder.in_context(step.settings["model"], sentences, spans)


def _around(use: Use) -> str:
    before, after = use.sentence[: use.start], use.sentence[use.end :]
    if len(before) > _CHARACTERS_EACH_SIDE:
        before = before[-_CHARACTERS_EACH_SIDE:].split(" ", 1)[-1]
    if len(after) > _CHARACTERS_EACH_SIDE:
        after = after[:_CHARACTERS_EACH_SIDE].rsplit(" ", 1)[0]
    before, after = re.split(r"[.!?] |[。！？]", before)[-1], re.split(r"(?<=[.!?]) |(?<=[。！？])", after)[0]
    return before + use.sentence[use.start : use.end] + after
