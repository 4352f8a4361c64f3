"""LCK-NFC's network and its loss."""

import torch
from torch import nn
from torch.nn.functional import normalize, one_hot

from textlab.core import Floats


class TextEncoder(nn.Module):
    """Each word as [forward state; vector; backward state], filters one word high, then the maximum over the words."""

    def __init__(self, word_vectors: Floats, hidden: int, filters: int, recurrent: bool) -> None:
        super().__init__()
        width = word_vectors.shape[1]
        self.words = nn.Embedding.from_pretrained(torch.tensor(word_vectors), freeze=True)
        # Two one-way LSTMs on padded rows are several times as quick on a CPU as one two-way LSTM on packed rows.
        self.readers = nn.ModuleList(nn.LSTM(width, hidden, batch_first=True) for _ in range(2 * recurrent))
        self.filters = nn.Linear(width + hidden * len(self.readers), filters)
        # Maxima are mostly positive: uncentred, all texts would point the same way.
        self.centring = nn.BatchNorm1d(filters, affine=False)

    def forward(self, ids: torch.Tensor, lengths: torch.Tensor, word_dropout: float = 0.0) -> torch.Tensor:
        steps = torch.arange(ids.shape[1], device=ids.device)
        present = steps < lengths[:, None]
        if word_dropout:
            kept = present & (torch.rand(ids.shape, device=ids.device) >= word_dropout)
            kept = torch.where(kept.any(dim=1, keepdim=True), kept, present)
            ids, lengths = ids.gather(1, (~kept).byte().argsort(dim=1, stable=True)), kept.sum(dim=1)
            steps = steps[: int(lengths.max())]
            ids, present = ids[:, : len(steps)], steps < lengths[:, None]
        words = self.words(ids)
        if len(self.readers):
            mirrored = torch.where(present, lengths[:, None] - 1 - steps, steps)
            forward = self.readers[0](words)[0]
            backward = self.readers[1](self.words(ids.gather(1, mirrored)))[0]
            words = torch.cat([forward, words, backward.gather(1, mirrored[..., None].expand_as(backward))], dim=2)
        strongest = self.filters(words).masked_fill(~present[..., None], -torch.inf).max(dim=1).values
        return normalize(self.centring(strongest.tanh()), dim=1)


def inverted_silhouette(vectors: torch.Tensor, clusters: torch.Tensor) -> torch.Tensor:
    """1 - the mean silhouette of unit vectors, by cosine distance. A row alone in its cluster has silhouette 0."""
    clusters = clusters.unique(return_inverse=True)[1]
    own = one_hot(clusters).to(vectors.dtype)
    if own.shape[1] < 2:
        return 1 + 0 * vectors.sum()
    sizes = own.sum(dim=0)
    summed_distances = sizes - vectors @ (own.T @ vectors).T
    within = (summed_distances * own).sum(dim=1) / (sizes[clusters] - 1).clamp(min=1)
    between = (summed_distances / sizes).masked_fill(own.bool(), torch.inf).min(dim=1).values
    silhouettes = (between - within) / torch.maximum(within, between).clamp(min=1e-6)
    return 1 - (silhouettes * (sizes[clusters] > 1)).mean()


def similarity_gap(vectors: torch.Tensor, guides: torch.Tensor) -> torch.Tensor:
    """The warm start's loss: how far the rows' cosines are from those of their mean word vectors."""
    return (vectors @ vectors.T - guides @ guides.T).square().mean()
