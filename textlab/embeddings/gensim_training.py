"""Running gensim's models with progress, Cancel and a seed."""

import contextvars
import itertools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textlab.core import Floats, Tokens
from textlab.core.progress import notice, report
from textlab.embeddings import sizing
from textlab.embeddings.sizing import Vocabulary

LONGEST_PIECE = 10_000
"""gensim silently drops whatever follows this many words of a text."""
_TEXTS_BETWEEN_REPORTS = 200


@dataclass(frozen=True, eq=False)
class Plan:
    """What one training reads, and its settings with the automatic ones worked out."""

    vocabulary: Vocabulary
    tokens: Tokens
    dimensions: int
    window: int
    epochs: int

    @classmethod
    def of(
        cls, tokens: Tokens, dimensions: int | None, window: int | None, epochs: int | None, min_count: int | None
    ) -> "Plan":
        size, vocabulary = len(tokens.ids), Vocabulary.of(tokens, min_count)
        return cls(
            vocabulary,
            vocabulary.restrict(tokens),
            dimensions or sizing.automatic_dimensions(size),
            window or sizing.automatic_window(size),
            epochs or sizing.automatic_epochs(size),
        )

    def summary(self) -> dict[str, int]:
        return {"window": self.window, "epochs": self.epochs, "least count": int(self.vocabulary.counts[-1])}

    def gensim_options(self, seed: int, every_core: bool = False) -> dict[str, Any]:
        if every_core:
            notice("On several cores the order of updates varies, so another run gives slightly different vectors.")
        return {
            "vector_size": self.dimensions,
            "window": self.window,
            "min_count": 1,
            "sample": sample_threshold(self.vocabulary),
            "sorted_vocab": 0,
            "seed": seed,
            "workers": (os.cpu_count() or 1) if every_core else 1,
        }


def sample_threshold(vocabulary: Vocabulary) -> float:
    """Words more frequent than this share are thinned. In a tiny vocabulary the usual 0.001 would thin them all."""
    return min(max(1e-3, 1 / len(vocabulary)), 0.5)


def set_vocabulary(model: Any, vocabulary: Vocabulary) -> None:
    """The model's rows are then in the vocabulary's order."""
    model.build_vocab_from_freq(dict(zip(vocabulary.words, vocabulary.counts.tolist(), strict=True)))


def pieces(tokens: Tokens) -> Iterator[tuple[int, list[str]]]:
    """Each document's position and words, a long one in several pieces."""
    for position, words in enumerate(tokens.to_lists()):
        for start in range(0, len(words), LONGEST_PIECE):
            yield position, words if len(words) <= LONGEST_PIECE else words[start : start + LONGEST_PIECE]


def shuffled(texts: Sequence[Any], seed: int) -> list[Any]:
    """Many files are sorted by class, and the last class would otherwise have the last word."""
    return [texts[place] for place in np.random.default_rng(seed).permutation(len(texts))]


def train(model: Any, texts: Sequence[Any], epochs: int, **options: Any) -> None:
    watched = _WatchedTexts(texts, epochs)
    model.train(watched, total_examples=len(texts), epochs=epochs, callbacks=[watched], **options)


def own_copy(array: Floats) -> Floats:
    return np.array(array, np.float32, order="C")


class _WatchedTexts:
    """The texts, and a gensim callback. gensim reads texts on a thread of its own, where raising would hang it."""

    def __init__(self, texts: Sequence[Any], epochs: int) -> None:
        self._texts, self._epochs = texts, epochs
        self._epoch = 0
        self._context = contextvars.copy_context()
        self._stopped: BaseException | None = None

    def __iter__(self) -> Iterator[Any]:
        texts, message = iter(self._texts), f"Epoch {self._epoch + 1} of {self._epochs}"
        for start in range(0, len(self._texts), _TEXTS_BETWEEN_REPORTS):
            try:
                self._context.run(report, (self._epoch + start / len(self._texts)) / self._epochs, message)
            except BaseException as stop:
                self._stopped = stop
                return
            yield from itertools.islice(texts, _TEXTS_BETWEEN_REPORTS)

    def on_epoch_end(self, model: Any) -> None:
        self._epoch += 1
        if self._stopped:
            raise self._stopped

    def _nothing(self, model: Any) -> None:
        """gensim calls these too."""

    on_train_begin = on_epoch_begin = on_train_end = _nothing
