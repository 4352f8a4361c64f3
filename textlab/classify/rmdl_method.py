"""RMDL's declaration, and the randomly shaped members of its vote."""

import numpy as np

from textlab.classify.neural_methods import DNN, KIM_CNN
from textlab.classify.neural_params import EPOCHS
from textlab.classify.recurrent_methods import GRU, LSTM
from textlab.core import Corpus, Kind, Method, Param, Settings, Stage, Step


def draw_members(count: int, epochs: int, seed: int) -> list[Step]:
    """A DNN, a CNN and a recurrent network in turn."""
    random, members = np.random.default_rng(seed), []

    def between(low: int, high: int, step: int = 1) -> int:
        return step * int(random.integers(low // step, high // step + 1))

    for place in range(count):
        if place % 3 == 0:
            step = DNN.step(layers=between(1, 3), units=between(128, 384, 32))
        elif place % 3 == 1:
            step = KIM_CNN.step(filters=between(48, 144, 16), dimensions=between(64, 160, 32))
        else:
            step = (GRU, LSTM)[between(0, 1)].step(layers=between(1, 2), units=between(48, 128, 16))
        members.append(step.updated(epochs=epochs))
    return members


def _seconds(corpus: Corpus, settings: Settings) -> float:
    members = draw_members(settings["models"], settings["epochs"], seed=0)
    return sum(step.method.seconds(corpus, step.settings) for step in members if step.method.seconds)


RMDL = Method(
    stage=Stage.CLASSIFY,
    id="rmdl",
    title="RMDL",
    summary="Random multimodel deep learning: dense, convolutional and recurrent networks of random shapes vote.",
    formula=r"P(c \mid d) = \frac{1}{n} \sum_{m=1}^{n} P_m(c \mid d)",
    strengths="Steadier than any one network, with no architecture to choose.",
    limits="Takes as long as all its members together.",
    citation="Kowsari et al. 2018",
    takes=(Kind.SOURCE,),
    gives=Kind.CLASSES,
    build="textlab.classify.rmdl:Rmdl",
    params=(Param("models", 3, "Models", "A DNN, a CNN and a recurrent network in turn.", bounds=(3, 30)), EPOCHS),
    uses_labels=True,
    uses_dev=True,
    seconds=_seconds,
)
