"""A classifier around a network that reads word ids."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy

from textlab.core import Floats, Ints, Tokens
from textlab.core.progress import notice, report
from textlab.evaluate.splits import stratified_folds
from textlab.neural.batches import RESERVED_IDS, Sequences, similar_length_batches
from textlab.neural.training import as_tensor, best_device, load_weights, seeded, train, weights_of

DEV_FOLDS = 10
FEWEST_ROWS_FOR_DEV = 200
PREDICTION_BATCH = 128


@dataclass
class WordNetworkClassifier(ABC):
    epochs: int
    learning_rate: float
    batch_size: int
    max_tokens: int
    seed: int

    @abstractmethod
    def build_network(self, words: int, classes: int) -> nn.Module:
        """A module from (ids, lengths) to one logit a class."""

    def fit(self, tokens: Tokens, codes: Ints, dev: tuple[Tokens, Ints] | None = None) -> Self:
        self.class_count_ = int(codes.max()) + 1
        if cut := int((tokens.lengths > self.max_tokens).sum()):
            notice(f"Only the first {self.max_tokens} tokens are read; {cut / len(tokens):.0%} of texts are longer.")
        if dev is None and len(tokens) >= FEWEST_ROWS_FOR_DEV:
            held = stratified_folds(codes, _copies(tokens), DEV_FOLDS, self.seed) == 0
            if held.any():
                dev = (tokens.take(np.flatnonzero(held)), codes[held])
                notice(f"{held.mean():.0%} of the training rows only tell the network when to stop learning.")
            tokens, codes = tokens.take(np.flatnonzero(~held)), codes[~held]
        # Words seen once are read as UNKNOWN, which is how the network learns what to make of a new word.
        repeated = np.bincount(tokens.ids, minlength=len(tokens.vocabulary)) > 1
        self.vocabulary_ = tokens.vocabulary.filter(repeated)
        sequences, device = self._sequences(tokens), best_device()
        targets = as_tensor(codes, device)
        with seeded(self.seed) as random:
            network = self._new_network().to(device)

            def validate() -> tuple[float, float]:
                assert dev is not None
                logits, truth = _logits(network, self._sequences(dev[0])), torch.tensor(dev[1]).long()
                return cross_entropy(logits, truth).item(), (logits.argmax(dim=1) == truth).float().mean().item()

            self.curves_ = train(
                network,
                lambda: similar_length_batches(sequences.lengths, self.batch_size, random),
                lambda batch: cross_entropy(network(*sequences.padded(batch, device)), targets[batch]),
                epochs=self.epochs,
                learning_rate=self.learning_rate,
                validate=validate if dev else None,
                averaging=True,
            )
        self.weights_ = weights_of(network)
        return self

    def predict_proba(self, tokens: Tokens) -> Floats:
        network = load_weights(self._new_network(), self.weights_).to(best_device())
        with torch.no_grad():
            return _logits(network, self._sequences(tokens), "Reading documents").double().softmax(dim=1).numpy()

    def _new_network(self) -> nn.Module:
        return self.build_network(len(self.vocabulary_) + RESERVED_IDS, self.class_count_)

    def _sequences(self, tokens: Tokens) -> Sequences:
        return Sequences.of(tokens, self.vocabulary_, self.max_tokens)


def _copies(tokens: Tokens) -> Ints:
    """One number for documents with the same words."""
    marks = np.random.default_rng(0).integers(2**63, size=len(tokens.vocabulary))[tokens.ids]
    return np.unique(np.diff(np.append(0, np.cumsum(marks))[tokens.offsets]), return_inverse=True)[1]


def _logits(network: nn.Module, sequences: Sequences, message: str = "") -> torch.Tensor:
    device = next(network.parameters()).device
    batches = similar_length_batches(sequences.lengths, PREDICTION_BATCH)
    outputs = []
    for done, batch in enumerate(batches):
        if message:
            report(done / len(batches), message)
        outputs.append(network(*sequences.padded(batch, device)).cpu())
    return torch.cat(outputs)[np.argsort(np.concatenate(batches))]
