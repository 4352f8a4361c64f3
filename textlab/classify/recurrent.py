"""Recurrent classifiers: the plain RNN, the LSTM, the GRU, and Lai et al.'s (2015) RCNN."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from textlab.core import Floats, Model, Tokens
from textlab.neural.classifier import Schedule
from textlab.neural.hardware import best_device
from textlab.neural.layers import FeatureDropout, Recurrent, max_over_time, mean_over_time
from textlab.neural.training import Style
from textlab.neural.words import WordInput, WordNetworkClassifier, words_read

_WORD_DROPOUT = 0.15


class RecurrentNetwork(nn.Module):
    def __init__(self, words: WordInput, classes: int, stack: list[Recurrent], readout: str, dropout: float) -> None:
        super().__init__()
        self.words, self.stack, self.readout = words, nn.ModuleList(stack), readout
        self.between, self.dropout = FeatureDropout(dropout / 2), nn.Dropout(dropout)
        self.output = nn.Linear(stack[-1].width, classes)
        self.units = stack[-1].width // len(stack[-1].cells)

    def states(self, ids: Tensor, lengths: Tensor) -> Tensor:
        values = self.words(ids)
        for layer in self.stack:
            values = layer(self.between(values), lengths)
        return values

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        states = self.states(ids, lengths)
        if self.readout == "last":  # Each direction's own last: the backward one ends at the first word.
            ends = states[torch.arange(len(ids), device=ids.device), lengths - 1, : self.units]
            summary = torch.cat([ends, states[:, 0, self.units :]], dim=1)
        else:
            summary = (max_over_time if self.readout == "max" else mean_over_time)(states, lengths)
        return self.output(self.dropout(summary))


class RcnnNetwork(nn.Module):
    def __init__(self, words: WordInput, classes: int, units: int, dropout: float) -> None:
        super().__init__()
        self.words, self.context = words, Recurrent("lstm", words.dimensions, units, bidirectional=True)
        self.between, self.dropout = FeatureDropout(dropout / 2), nn.Dropout(dropout)
        self.mix = nn.Linear(words.dimensions + 2 * units, 2 * units)
        self.output = nn.Linear(2 * units, classes)

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        vectors = self.between(self.words(ids))
        left, right = self.context(vectors, lengths).chunk(2, dim=2)
        mixed = self.mix(torch.cat([left, vectors.to(left.dtype), right], dim=2))
        return self.output(self.dropout(max_over_time(mixed, lengths).tanh()))


@dataclass(eq=False, kw_only=True)
class RecurrentClassifier(WordNetworkClassifier):
    bfloat16: ClassVar[bool] = True
    units: int
    dropout: float
    epochs: int
    learning_rate: float

    def words(self) -> WordInput:
        return self.word_input(0.1, _WORD_DROPOUT)

    def schedule(self, rows: int) -> Schedule:
        return Schedule(self.epochs, self.learning_rate, Style(clip=5.0, averaging=True, bfloat16=self.bfloat16))


@dataclass(eq=False, kw_only=True)
class Rnn(RecurrentClassifier):
    cell: ClassVar[str] = "rnn"
    bidirectional: bool
    layers: int
    readout: str

    def build_network(self) -> nn.Module:
        widths = [self.width, *[self.units * (1 + self.bidirectional)] * (self.layers - 1)]
        stack = [Recurrent(self.cell, width, self.units, self.bidirectional) for width in widths]
        return RecurrentNetwork(self.words(), self.class_count_, stack, self.readout, self.dropout)


class Lstm(Rnn):
    cell = "lstm"


class Gru(Rnn):
    cell = "gru"


class Rcnn(RecurrentClassifier):
    def build_network(self) -> nn.Module:
        return RcnnNetwork(self.words(), self.class_count_, self.units, self.dropout)


@dataclass(frozen=True, eq=False)
class RecurrentTrace:
    """One text as an RNN, LSTM or GRU reads it."""

    words: list[str]
    states: Floats
    """Words × units, in the last layer: the forward units, then any backward ones."""
    probabilities: Floats
    """Words × classes: the prediction if the text ended at that word."""


def follow(model: Model, text: str) -> RecurrentTrace:
    words, tokens = words_read(model, text)
    with model.estimator.predicting() as network:
        states = network.states(*model.estimator.sequences(tokens).padded(np.array([0]), best_device()))
    beginnings = Tokens.from_lists([words[:end] for end in range(len(words) + 1)])
    return RecurrentTrace(words, states[0, : len(words)].cpu().numpy(), model.estimator.predict_proba(beginnings)[1:])
