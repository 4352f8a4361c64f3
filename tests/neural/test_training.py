import pytest
import torch
from pytest import approx

from textlab.core import InputError
from textlab.neural.training import PATIENCE, Style, train


def climb(target, **options):
    """Adam raises one weight from 0 by 1 an epoch; the best value on development rows is `target`."""
    network = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.zeros_(network.weight)
    curves = train(
        network,
        lambda: [None],
        lambda _: -network.weight.sum(),
        epochs=20,
        learning_rate=1.0,
        validate=lambda: (abs(network.weight.item() - target), None),
        **options,
    )
    return network.weight.item(), curves


def test_training_stops_early_and_keeps_the_best_epoch():
    weight, curves = climb(3)
    assert weight == approx(3) and len(curves["training loss"]) == 3 + PATIENCE


def test_averaging_keeps_the_mean_and_leaves_the_descent_alone():
    weight, curves = climb(3, style=Style(averaging=True))
    assert weight == approx(0.6 * (0.6 * 2 + 0.4 * 3) + 0.4 * 4)
    assert curves["training loss"][:6] == approx([0, -1, -2, -3, -4, -5])


def test_a_loss_that_is_not_finite_gets_a_sentence():
    network = torch.nn.Linear(1, 1)
    with pytest.raises(InputError, match="diverged"):
        train(network, lambda: [None], lambda _: network.weight.sum() / 0, epochs=1, learning_rate=0.1)
