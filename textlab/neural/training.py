"""The one training loop: Adam, live curves, Cancel and early stopping."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import nn

from textlab.core import InputError, Ints
from textlab.core.progress import notice, report

PATIENCE = 4
_EPOCHS_BEFORE_AVERAGING = 2
_LATEST_SHARE = 0.4
Curves = dict[str, list[float]]
Weights = dict[str, np.ndarray]


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def seeded(seed: int) -> Iterator[np.random.Generator]:
    """Seeds torch for the enclosed work only, and gives a NumPy generator with the same seed."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield np.random.default_rng(seed)


def train(
    network: nn.Module,
    batches: Callable[[], Sequence[Any]],
    loss_of: Callable[[Any], torch.Tensor],
    *,
    epochs: int,
    learning_rate: float,
    validate: Callable[[], tuple[float, float | None]] | None = None,
    averaging: bool = False,
) -> Curves:
    """Run epochs of `batches()`, and end with the weights of the best one.

    `validate` gives the development rows' loss and, if there is one, their accuracy, which then decides.
    With `averaging`, it judges a running mean of the epochs' weights, so that luck matters less in which is best.
    A network's `constrain()`, if it has one, runs after each step.
    """
    optimisers = _optimisers(network, learning_rate)
    constrain = getattr(network, "constrain", lambda: None)
    curves: Curves = {"training loss": []}
    best: tuple[float, float] = (-np.inf, -np.inf)
    best_epoch, best_weights = 0, None
    judged: Weights = {}
    for epoch in range(epochs):
        network.train()
        steps, total = batches(), 0.0
        curves["training loss"].append(0.0)
        for done, batch in enumerate(steps, start=1):
            loss = loss_of(batch)
            network.zero_grad()
            loss.backward()
            for optimiser in optimisers:
                optimiser.step()
            constrain()
            total += loss.item()
            if not np.isfinite(total):
                raise InputError("Training diverged; lower the learning rate and try again.")
            curves["training loss"][-1] = total / done
            report((epoch + done / len(steps)) / epochs, f"Epoch {epoch + 1} of at most {epochs}", curves=curves)
        network.eval()
        if validate is None:
            continue
        latest = weights_of(network)
        judged = _running_mean(judged, latest) if averaging and epoch >= _EPOCHS_BEFORE_AVERAGING else latest
        load_weights(network, judged)
        with torch.no_grad():
            dev_loss, accuracy = validate()
        load_weights(network, latest)
        curves.setdefault("development loss", []).append(dev_loss)
        if accuracy is not None:
            curves.setdefault("development accuracy", []).append(accuracy)
        if (score := (accuracy or 0.0, -dev_loss)) > best:
            best, best_epoch, best_weights = score, epoch, judged
        elif epoch - best_epoch >= PATIENCE:
            break
    if best_weights is not None:
        load_weights(network, best_weights)
        notice("The network keeps the weights of its best epoch on development rows, which are never test rows.")
    return curves


def _running_mean(mean: Weights, latest: Weights) -> Weights:
    return {name: (old + _LATEST_SHARE * (latest[name] - old)).astype(old.dtype) for name, old in mean.items()}


def weights_of(network: nn.Module) -> Weights:
    """Plain arrays, which is how a fitted estimator holds and saves its network."""
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def load_weights(network: nn.Module, weights: Weights) -> nn.Module:
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network.eval()


def as_tensor(codes: Ints, device: torch.device) -> torch.Tensor:
    return torch.tensor(codes, dtype=torch.long, device=device)


def _optimisers(network: nn.Module, learning_rate: float) -> list[torch.optim.Optimizer]:
    """Sparse embeddings update only the words in a batch, which is most of the speed on a large vocabulary."""
    sparse = {id(layer.weight) for layer in network.modules() if isinstance(layer, nn.Embedding) and layer.sparse}
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    optimisers: list[torch.optim.Optimizer] = []
    if dense := [weight for weight in trained if id(weight) not in sparse]:
        optimisers.append(torch.optim.Adam(dense, learning_rate, fused=True))
    if embeddings := [weight for weight in trained if id(weight) in sparse]:
        optimisers.append(torch.optim.SparseAdam(embeddings, learning_rate))
    return optimisers
