"""How well n-gram models of each order predict documents that they have not seen."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from textlab.core import Floats, InputError, Ints, Tokens
from textlab.terms.language_model import MARKS, LanguageModel, Smoothing

MOST_TOKENS = 1_000_000
HELD_OUT_SHARE = 0.1
LEAST_COUNT = 2
"""Rarer words become one unknown word, from which the model learns how often to expect a new one."""


@dataclass(frozen=True)
class Perplexities:
    """Each list has one entry an order, from 1."""

    kneser_ney: list[float]
    add_k: list[float]
    on_training: list[float]
    """Unsmoothed, on documents that the model learned from."""
    unseen_shares: list[float]
    """The held-out words to which an unsmoothed model gives no chance."""
    training_documents: int
    held_out_documents: int
    unknown_share: float


def modelled_documents(tokens: Tokens, seed: int) -> Ints:
    """The documents that have words; a random choice of them if they hold more than MOST_TOKENS."""
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(tokens.lengths))
    fitting = np.searchsorted(np.cumsum(tokens.lengths[shuffled]), MOST_TOKENS, "right")
    return np.sort(shuffled[: max(int(fitting), 2)])


def held_out(tokens: Tokens, seed: int) -> tuple[Ints, Ints]:
    """Training and held-out documents. Copies stay on one side, or long n-grams would seem to predict them."""
    by_document = pl.DataFrame({"document": tokens.document_of_each_token(), "id": tokens.ids})
    documents = by_document.group_by("document", maintain_order=True).agg("id")
    firsts = documents.select(pl.col("document").first().over("id"))["document"].to_numpy()
    originals = np.unique(firsts)
    if len(originals) < 2:
        raise InputError("Perplexity needs two different documents: one to learn from and one to test on.")
    chosen = np.random.default_rng(seed).permutation(originals)[: max(round(HELD_OUT_SHARE * len(originals)), 1)]
    tested, positions = np.isin(firsts, chosen), documents["document"].to_numpy()
    return positions[~tested], positions[tested]


def perplexities(tokens: Tokens, k: float, seed: int) -> Perplexities:
    training, tested = held_out(tokens, seed)
    model, test = LanguageModel.fit(tokens.take(training), LEAST_COUNT), tokens.take(tested)
    seen = tokens.take(training[:: max(len(training) // len(tested), 1)])
    return Perplexities(
        kneser_ney=[perplexity(chances) for chances in model.scored(test, Smoothing("kneser-ney"))],
        add_k=[perplexity(chances) for chances in model.scored(test, Smoothing("add-k", k))],
        on_training=[perplexity(chances) for chances in model.scored(seen, Smoothing("none"))],
        unseen_shares=[float((chances == 0).mean()) for chances in model.scored(test, Smoothing("none"))],
        training_documents=len(training),
        held_out_documents=len(tested),
        unknown_share=float((test.ids_in(model.words.slice(len(MARKS))) < 0).mean()),
    )


def perplexity(probabilities: Floats) -> float:
    return float(np.exp(-np.log(probabilities).mean()))
