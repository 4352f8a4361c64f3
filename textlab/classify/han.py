"""The hierarchical attention network (Yang et al. 2016): words make sentences, and sentences make a document."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from textlab.classify.recurrent import RecurrentClassifier
from textlab.core import Floats, Ints, Tokens
from textlab.core.tokens import offsets_of
from textlab.neural.batches import Sequences
from textlab.neural.hardware import best_device
from textlab.neural.layers import Attention, FeatureDropout, Recurrent
from textlab.neural.sizing import LONGEST_SENTENCE
from textlab.neural.training import as_tensor
from textlab.neural.words import WordInput

_SENTENCE_END = r"^[.!?。！？…]+$"
_SHORTEST_SENTENCE = 4
"""A full stop sooner than this is more often an abbreviation's or a number's."""


@dataclass(frozen=True, eq=False)
class Sentences:
    sentences: Sequences
    counts: Ints
    """Each document's number of sentences. An empty document has one, with no words."""
    firsts: Ints
    lengths: Ints

    @classmethod
    def of(cls, documents: Sequences, is_end: list[bool]) -> "Sentences":
        """`is_end` says of each token whether it may end a sentence."""
        starts, lengths, counts = list[int](), list[int](), []
        for first, length in zip(documents.starts.tolist(), documents.lengths.tolist(), strict=True):
            start, before = first, len(starts)
            for end in range(first + 1, first + length):
                size = end - start
                if size == LONGEST_SENTENCE or (is_end[end - 1] and not is_end[end] and size >= _SHORTEST_SENTENCE):
                    starts.append(start)
                    lengths.append(size)
                    start = end
            starts.append(start)
            lengths.append(first + length - start)
            counts.append(len(starts) - before)
        sentences = Sequences(documents.ids, np.array(starts), np.array(lengths))
        return cls(sentences, np.array(counts), offsets_of(np.array(counts))[:-1], documents.lengths)

    def padded(self, positions: Ints, device: torch.device) -> tuple[Tensor, ...]:
        """The sentences' ids and lengths, each document's places among them, and its number of them."""
        counts = self.counts[positions]
        starts = offsets_of(counts)[:-1]
        chosen = np.arange(counts.sum()) + np.repeat(self.firsts[positions] - starts, counts)
        places = starts[:, None] + np.minimum(np.arange(counts.max()), counts[:, None] - 1)
        return *self.sentences.padded(chosen, device), as_tensor(places, device), as_tensor(counts, device)


class HanNetwork(nn.Module):
    def __init__(self, words: WordInput, classes: int, units: int, dropout: float) -> None:
        super().__init__()
        self.words, self.between, self.dropout = words, FeatureDropout(dropout / 2), nn.Dropout(dropout)
        self.word_reader, self.word_attention = Recurrent("gru", words.dimensions, units, True), Attention(2 * units)
        self.sentence_reader, self.sentence_attention = Recurrent("gru", 2 * units, units, True), Attention(2 * units)
        self.output = nn.Linear(2 * units, classes)

    def attend(self, ids: Tensor, lengths: Tensor, places: Tensor, counts: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Document vectors, the words' weights within their sentences, and the sentences' within their documents."""
        sentences, of_words = self.word_attention(self.word_reader(self.between(self.words(ids)), lengths), lengths)
        in_order = sentences.index_select(0, places.flatten()).unflatten(0, places.shape)
        documents, of_sentences = self.sentence_attention(self.sentence_reader(in_order, counts), counts)
        return documents, of_words, of_sentences

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.output(self.dropout(self.attend(*inputs)[0]))


class Han(RecurrentClassifier):
    bfloat16 = False  # Every batch has another number of sentences, and each new shape costs more than it saves.

    def read(self, tokens: Tokens) -> Sentences:
        is_end = tokens.vocabulary.str.contains(_SENTENCE_END).to_numpy()[tokens.ids]
        return Sentences.of(self.sequences(tokens), is_end.tolist())

    def build_network(self) -> nn.Module:
        return HanNetwork(self.words(), self.class_count_, self.units, self.dropout)

    def attention(self, tokens: Tokens) -> Floats:
        """For each token read of the first document, its weight in its sentence times the sentence's. They sum to 1."""
        inputs = self.read(tokens)
        with self.predicting() as network:
            _, of_words, of_sentences = network.attend(*inputs.padded(np.array([0]), best_device()))
        weights = (of_words * of_sentences[0, :, None]).cpu().numpy()
        return weights[np.arange(weights.shape[1]) < inputs.sentences.lengths[: len(weights), None]]
