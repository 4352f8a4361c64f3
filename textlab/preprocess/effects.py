"""What each step of a preparation does to the whole corpus."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from textlab.core import Corpus, Documents, Ints, Recipe, Step, Steps, Tokens
from textlab.core.progress import report, span
from textlab.preprocess.methods import SPELLING, TOKENISE, UNICODE
from textlab.preprocess.preparation import cleaners_of, is_idle, output_of, steps_of, tokens_of


@dataclass(frozen=True)
class Size:
    tokens: int
    vocabulary: int
    empty: int
    """Documents without a token."""

    @classmethod
    def of(cls, tokens: Tokens) -> "Size":
        return cls(len(tokens.ids), len(tokens.vocabulary), int((tokens.lengths == 0).sum()))


@dataclass(frozen=True)
class Effect:
    title: str
    after: Size
    """After a cleaner: what the tokeniser would make of the text so far."""
    changed: Ints
    """The positions of the documents that the step changed; none for the tokeniser."""


@dataclass(frozen=True)
class Effects:
    raw: Size
    """What the tokeniser would make of the text as read."""
    steps: tuple[Effect, ...]
    emptied: Ints
    """The positions of the documents that end with no token."""
    corrections: pl.DataFrame
    """Spelling: typed, corrected and times, commonest first."""

    @property
    def final(self) -> Size:
        return self.steps[-1].after


def measure_effects(corpus: Corpus, preparation: Steps) -> Effects:
    documents = corpus.documents
    steps, cleaners = steps_of(preparation), len(cleaners_of(preparation))
    outputs: list[Any] = [documents.texts]
    for place, step in enumerate(steps):
        start, end = _share(place, cleaners, len(steps)), _share(place + 1, cleaners, len(steps))
        with span(start, end):
            report(0, step.method.title)
            outputs.append(output_of(preparation[: place + 1], documents))
    tokenised: Tokens = outputs[cleaners + 1]
    with span(0.85, 1):
        raw, effects = _cleaners_effects(steps[:cleaners], outputs, steps[cleaners], tokenised)
    effects.append(Effect(TOKENISE.title, Size.of(tokenised), np.zeros(0, np.int64)))
    corrections = pl.DataFrame(schema={"typed": pl.String, "corrected": pl.String, "times": pl.UInt32})
    for place in range(cleaners + 1, len(steps)):
        before, after = outputs[place], outputs[place + 1]
        if not is_idle(steps[place]):
            effects.append(Effect(steps[place].method.title, Size.of(after), _changed_documents(before, after)))
        if steps[place].method == SPELLING:
            corrections = _corrections(before, after)
    return Effects(raw, tuple(effects), np.flatnonzero(outputs[-1].lengths == 0), corrections)


def effects_seconds(corpus: Corpus, preparation: Steps) -> float:
    """A rough running time: the documents that a cleaner changes are tokenised once more."""
    steps = steps_of(preparation)
    tokenising = Recipe(tuple(step for step in steps if step.method == TOKENISE)).estimated_seconds(corpus)
    cleaners = sum(step.method != UNICODE for step in steps_of(cleaners_of(preparation)))
    return Recipe(preparation).estimated_seconds(corpus) + tokenising * cleaners / 2


def _share(done: int, cleaners: int, steps: int) -> float:
    """Of the progress bar, after so many steps. Tokenising is the slow one."""
    return 0.35 * done / steps + (0.5 if done > cleaners else 0)


def _cleaners_effects(
    cleaners: list[Step], texts: list[pl.Series], tokeniser: Step, tokens: Tokens
) -> tuple[Size, list[Effect]]:
    """Undoes the cleaners one by one, tokenising again only the documents that each changed."""
    effects: list[Effect] = []
    for place in reversed(range(len(cleaners))):
        changed = (texts[place] != texts[place + 1]).arg_true().to_numpy()
        effects.insert(0, Effect(cleaners[place].method.title, Size.of(tokens), changed))
        if len(changed):
            with span(1 - (place + 1) / len(cleaners), 1 - place / len(cleaners)):
                earlier = tokens_of((tokeniser,), Documents.of(texts[place].gather(changed)))
            positions = np.arange(len(tokens))
            positions[changed] = len(tokens) + np.arange(len(changed))
            tokens = Tokens.concatenated([tokens, earlier]).take(positions)
    return Size.of(tokens), effects


def _changed_documents(before: Tokens, after: Tokens) -> Ints:
    changed = before.lengths != after.lengths
    old_ids, new_ids = before.ids, after.ids_in(before.vocabulary)
    if changed.any():
        old_ids, new_ids = old_ids[np.repeat(~changed, before.lengths)], new_ids[np.repeat(~changed, after.lengths)]
    ends = np.cumsum(np.where(changed, 0, before.lengths))
    differences_so_far = np.searchsorted(np.flatnonzero(old_ids != new_ids), ends)
    return np.flatnonzero(changed | (np.diff(differences_so_far, prepend=0) > 0))


def _corrections(before: Tokens, after: Tokens) -> pl.DataFrame:
    places = np.flatnonzero(before.ids != after.ids_in(before.vocabulary))
    pairs = {
        "typed": before.vocabulary.gather(before.ids[places]),
        "corrected": after.vocabulary.gather(after.ids[places]),
    }
    counted = pl.DataFrame(pairs).select(pl.all().str.to_lowercase()).group_by("typed", "corrected").len("times")
    return counted.sort("times", "typed", "corrected", descending=[True, False, False])
