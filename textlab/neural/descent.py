"""One step of gradient descent, by any of the optimisers that the papers use."""

from collections import defaultdict
from typing import Any, Literal

import torch
from torch import nn

Optimiser = Literal["adam", "adadelta", "sgd"]


class Descent:
    """A network may have `constrain()`, which runs after each step.

    Any of its modules may have `paces`: factors on the learning rates of its children, by their names.
    """

    def __init__(self, network: nn.Module, optimiser: Optimiser, learning_rate: float, clip: float | None) -> None:
        self._network, self._clip = network, clip
        tables = [layer for layer in network.modules() if isinstance(layer, nn.Embedding) and layer.sparse]
        for table in tables:
            table.sparse = optimiser == "adam"
        # Sparse embeddings update only the words in a batch, which is most of the speed on a large vocabulary.
        in_tables = {id(table.weight) for table in tables if table.sparse}
        paces = {
            id(weight): pace
            for module in network.modules()
            for name, pace in getattr(module, "paces", {}).items()
            for weight in module.get_submodule(name).parameters()
        }
        dense: dict[float, list[nn.Parameter]] = defaultdict(list)
        sparse: dict[float, list[nn.Parameter]] = defaultdict(list)
        for weight in network.parameters():
            if weight.requires_grad:
                rate = learning_rate * paces.get(id(weight), 1)
                (sparse if id(weight) in in_tables else dense)[rate].append(weight)
        self._dense = [weight for weights in dense.values() for weight in weights]
        self._optimisers = [_dense_optimiser(optimiser, _groups(dense))] if dense else []
        self._optimisers += [torch.optim.SparseAdam(_groups(sparse))] if sparse else []

    def step(self, loss: torch.Tensor, pace: float = 1.0) -> None:
        self._network.zero_grad()
        loss.backward()
        if self._clip:
            nn.utils.clip_grad_norm_(self._dense, self._clip)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = pace * group["full_rate"]
            optimiser.step()
        getattr(self._network, "constrain", lambda: None)()


def _groups(by_rate: dict[float, list[nn.Parameter]]) -> list[dict[str, Any]]:
    return [{"params": weights, "lr": rate, "full_rate": rate} for rate, weights in by_rate.items()]


def _dense_optimiser(name: Optimiser, groups: list[dict[str, Any]]) -> torch.optim.Optimizer:
    if name == "adadelta":
        return torch.optim.Adadelta(groups, rho=0.95, eps=1e-6)
    return torch.optim.SGD(groups, momentum=0.9) if name == "sgd" else torch.optim.Adam(groups, fused=True)
