"""fastText (Bojanowski et al. 2017), by gensim."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from textlab.core import Floats, InputError
from textlab.embeddings.gensim_training import Plan
from textlab.embeddings.subwords import Subwords, subwords_of
from textlab.embeddings.vectors import WordVectors
from textlab.embeddings.word2vec import Word2Vec

MOST_BUCKETS = 200_000
_BUCKETS_A_WORD = 40
_SHORT_WORDS = 3.5
"""Korean and Chinese words average fewer characters than this, and few have a piece of three."""


@dataclass
class FastText(Word2Vec):
    shortest: int | None
    longest: int | None

    def new_model(self, plan: Plan, options: dict[str, Any]) -> Any:
        from gensim import models

        short_words = plan.vocabulary.words.str.len_chars().to_numpy().mean() < _SHORT_WORDS
        shortest = self.shortest or min(2 if short_words else 3, self.longest or 3)
        longest = self.longest or max(4 if short_words else 6, shortest)
        if shortest > longest:
            raise InputError("The shortest subword is set longer than the longest; change one of them.")
        buckets = min(_BUCKETS_A_WORD * len(plan.vocabulary), MOST_BUCKETS)
        return models.FastText(min_n=shortest, max_n=longest, bucket=buckets, **options)

    def words_of(self, model: Any, plan: Plan) -> WordVectors:
        from gensim.models.fasttext_inner import ft_hash_bytes

        learned = model.wv
        pieces = sorted({p for word in plan.vocabulary.words for p in subwords_of(word, learned.min_n, learned.max_n)})
        buckets = np.array([ft_hash_bytes(piece.encode()) % learned.bucket for piece in pieces], np.int64)
        used, rows = np.unique(buckets, return_inverse=True)
        self.subwords_ = Subwords(
            pl.Series(pieces, dtype=pl.String), rows, learned.vectors_ngrams[used], learned.min_n, learned.max_n
        )
        return super().words_of(model, plan)

    def vectors_of(self, words: pl.Series) -> Floats:
        vectors = super().vectors_of(words)
        unknown = np.flatnonzero(~vectors.any(axis=1))
        vectors[unknown] = self.subwords_.compose(words.gather(unknown).to_list())
        return vectors
