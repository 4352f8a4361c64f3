"""Autoencoders as estimators. They import torch only to run, so the app can hold a fitted one without it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from textlab.core import Floats, Matrix, Message, Tokens
from textlab.core.linalg import column_means, commonest_columns, some_rows, total_variance, with_columns
from textlab.core.progress import notice, report
from textlab.reduce.diagnostics import AxisTerms, Diagnostic

if TYPE_CHECKING:
    from textlab.reduce.autoencoder_networks import Network

MOST_WORDS = 2_000
MOST_ROWS = 30_000
_ROWS_AT_ONCE = 512


def batch_size(rows: int) -> int:
    return min(max(rows // 30, 16), 128)


def usual_epochs(rows: int) -> int:
    """Returns enough epochs for about 1,200 steps, but from 5 to 25."""
    return min(max(1200 * batch_size(rows) // max(rows, 1), 5), 25)


@dataclass
class Autoencoder:
    dimensions: int
    epochs: int | None
    learning_rate: float
    seed: int

    def fit_transform(self, data: Any, y: object = None) -> Floats:
        import torch

        from textlab.neural.hardware import best_device
        from textlab.neural.training import seeded, train, weights_of

        self._prepare(data)
        inputs, count = self._inputs(data), _count(data)
        rows = some_rows(count, MOST_ROWS, self.seed)
        if len(rows) < count:
            notice(
                Message(
                    "The autoencoder learned from a sample of {sample:,} of the {total:,} documents.",
                    sample=len(rows),
                    total=count,
                )
            )
        parts = -(-len(rows) // batch_size(len(rows)))
        with seeded(self.seed) as random:
            network = self._network().to(best_device())
            self.curves_ = train(
                network,
                lambda: np.array_split(random.permutation(rows), parts),
                lambda batch: network.error(inputs, batch),
                epochs=self.epochs or usual_epochs(len(rows)),
                learning_rate=self.learning_rate,
            )
        with torch.no_grad():
            self.error_ = network.error(inputs, rows[some_rows(len(rows), _ROWS_AT_ONCE, self.seed)]).item()
        self.weights_ = weights_of(network)
        return self.transform(data)

    def transform(self, data: Any) -> Floats:
        import torch

        from textlab.neural.hardware import best_device
        from textlab.neural.training import load_weights

        inputs, count = self._inputs(data), _count(data)
        network = self._network()
        load_weights(network, self.weights_).to(best_device())
        codes = np.empty((count, self.dimensions), np.float32)
        with torch.no_grad():
            for start in range(0, count, _ROWS_AT_ONCE):
                report(1, Message("Encoding the documents"))
                batch = np.arange(start, min(start + _ROWS_AT_ONCE, count))
                codes[batch] = network.code(inputs, batch).cpu().numpy()
        return codes

    def diagnose(self, inputs: Any, axis_terms: AxisTerms) -> Diagnostic:
        return Diagnostic(error=self.error_, losses=self.curves_["training loss"])

    def _prepare(self, data: Any) -> None:
        raise NotImplementedError

    def _inputs(self, data: Any) -> Any:
        raise NotImplementedError

    def _network(self) -> "Network":
        raise NotImplementedError


@dataclass
class DenseAutoencoder(Autoencoder):
    def _prepare(self, data: Matrix) -> None:
        self.columns_ = commonest_columns(data, 1, MOST_WORDS)
        self.means_, self.variance_ = column_means(self._inputs(data)), total_variance(self._inputs(data))

    def _inputs(self, data: Matrix) -> Matrix:
        return with_columns(data, self.columns_)

    def _network(self) -> "Network":
        from textlab.reduce.autoencoder_networks import Dense

        return Dense(self.means_, self.variance_, self.dimensions)


@dataclass
class SequenceAutoencoder(Autoencoder):
    """Reads and rebuilds a document's first `max_tokens` words, skipping those outside the commonest."""

    max_tokens: int

    def _prepare(self, data: Tokens) -> None:
        counts = np.bincount(data.ids)
        common = np.sort(np.argsort(-counts, kind="stable")[:MOST_WORDS])
        self.vocabulary_ = data.vocabulary.gather(common)
        if len(common) < len(counts):
            notice(
                Message(
                    "The autoencoder reads only the {kept:,} most frequent of the {total:,} words.",
                    kept=len(common),
                    total=len(counts),
                )
            )
        known = self._known(data)
        if (known.lengths > self.max_tokens).any():
            notice(Message("The autoencoder reads only the first {most} words of each document.", most=self.max_tokens))
        read = np.arange(len(known.ids)) - np.repeat(known.offsets[:-1], known.lengths) < self.max_tokens
        self.shares_ = np.bincount(known.ids[read], minlength=len(common)) / read.sum()

    def _known(self, data: Tokens) -> Tokens:
        return data.keep(data.ids_in(self.vocabulary_) >= 0)

    def _inputs(self, data: Tokens) -> Any:
        from textlab.neural.batches import Sequences

        return Sequences.of(self._known(data), self.vocabulary_, self.max_tokens)


class ConvolutionalAutoencoder(SequenceAutoencoder):
    def _network(self) -> "Network":
        from textlab.reduce.autoencoder_networks import Convolutional

        return Convolutional(self.shares_, self.dimensions, self.max_tokens)


class RecurrentAutoencoder(SequenceAutoencoder):
    def _network(self) -> "Network":
        from textlab.reduce.autoencoder_networks import Recurrent

        return Recurrent(self.shares_, self.dimensions)


def _count(data: Any) -> int:
    return len(data) if isinstance(data, Tokens) else int(data.shape[0])
