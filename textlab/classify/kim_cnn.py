"""Kim's (2014) convolutional network over word vectors.

Unlike the paper, it is trained with Adam on batches of similar length, which is several times quicker. Its
word vectors start smaller, and its weights are averaged over epochs, which steadies the result.
"""

from dataclasses import dataclass

import torch
from torch import nn

from textlab.neural.batches import PADDING, RESERVED_IDS
from textlab.neural.classifier import WordNetworkClassifier

HEIGHTS = (3, 4, 5)
MAX_OUTPUT_NORM = 3.0


class KimNetwork(nn.Module):
    def __init__(self, words: int, classes: int, dimensions: int, filters: int, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, dimensions, padding_idx=PADDING, sparse=True)
        with torch.no_grad():
            self.embedding.weight.uniform_(-0.05, 0.05)[:RESERVED_IDS] = 0
        self.convolutions = nn.ModuleList(
            nn.Conv1d(dimensions, filters, height, padding=height - 1) for height in HEIGHTS
        )
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(filters * len(HEIGHTS), classes)

    def forward(self, ids: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        vectors = self.embedding(ids).transpose(1, 2)
        pooled = []
        for height, convolution in zip(HEIGHTS, self.convolutions, strict=True):
            matches = convolution(vectors)
            # Windows of padding alone are ignored, so a document scores the same in any batch.
            outside = torch.arange(matches.shape[2], device=ids.device) >= (lengths + height - 1)[:, None]
            pooled.append(matches.masked_fill(outside[:, None, :], -torch.inf).max(dim=2).values.relu())
        return self.output(self.dropout(torch.cat(pooled, dim=1)))

    def constrain(self) -> None:
        self.output.weight.data.renorm_(2, 0, MAX_OUTPUT_NORM)


@dataclass
class KimCnn(WordNetworkClassifier):
    filters: int
    dimensions: int
    dropout: float

    def build_network(self, words: int, classes: int) -> nn.Module:
        return KimNetwork(words, classes, self.dimensions, self.filters, self.dropout)
