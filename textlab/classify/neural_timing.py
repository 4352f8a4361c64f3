"""A network's rough running time on a laptop's processor, from its layers and the corpus's size."""

import math
from collections.abc import Callable

import numpy as np

from textlab.classify import char_designs
from textlab.classify.neural_layers import PLANS, Layer, Role, Sizes
from textlab.classify.neural_params import reads_vectors
from textlab.classify.timing import Estimate
from textlab.core import Corpus, Settings
from textlab.embeddings import costs
from textlab.neural import sizing

_IMPORTS = 3.0
_LEARNED_SHARE = 0.72
"""Of the labelled rows, after the test and the development rows."""
# Seconds, fitted to the benchmarks' runs.
_A_PRODUCT = 2.5e-11
_AN_OUTPUT = 1.1e-8
_A_LAYER_A_STEP = 9e-4
_A_WEIGHT_A_STEP = 3e-9
_A_TURN_A_STEP = 4e-4
_A_TABLE_CELL = 1.5e-8


def network(method_id: str, epochs: Callable[[Settings, float], float] | None = None) -> Estimate:
    """`epochs` gives the number that it is likely to run, from the settings and the rows."""

    def estimate(corpus: Corpus, settings: Settings) -> float:
        rows = _LEARNED_SHARE * int(corpus.labels.labelled.sum()) * (1 + settings.get("augment", 0))
        sizes = Sizes.of(corpus, _characters_read(corpus, settings))
        steps = rows / (settings["batch_size"] or sizing.automatic_batch_size(rows))
        layers = PLANS[method_id](settings, sizes)
        epoch = sum(rows * _a_document(layer, sizes) + steps * _a_step(layer) for layer in layers)
        likely = epochs(settings, rows) if epochs else until_it_stops(settings["epochs"])
        return float(_IMPORTS + _word_vectors(corpus, settings) + likely * epoch)

    return estimate


def until_it_stops(most_epochs: int) -> float:
    return min(most_epochs, 7 + most_epochs / 4)


def kim_epochs(settings: Settings, rows: float) -> float:
    """The paper's way runs every epoch, and each of its steps moves every word's vector."""
    most = sizing.kim_epochs(settings)
    return 2.5 * most if settings["preset"] == sizing.PAPER else until_it_stops(most)


def dbn_epochs(settings: Settings, rows: float) -> float:
    return float(until_it_stops(settings["epochs"]) + settings["pretraining"])


def _characters_read(corpus: Corpus, settings: Settings) -> float:
    if "max_characters" in settings:
        most: float = char_designs.frame_of(settings)
    else:
        most = settings.get("max_tokens", math.inf) * 1000 / Sizes.of(corpus, 1000).tokens
    return float(np.minimum(corpus.texts.str.len_chars().to_numpy(), most).mean())


def _a_document(layer: Layer, sizes: Sizes) -> float:
    outputs = sum(math.prod(size for size in shape if isinstance(size, int)) for shape in layer.shapes)
    if layer.table:
        outputs_touched = outputs if layer.role is Role.INPUT else layer.table[0] * sizes.tokens**0.85
        return _A_TABLE_CELL * outputs_touched
    return layer.weights * layer.uses * _A_PRODUCT + outputs * _AN_OUTPUT * max(layer.parts / len(layer.shapes), 1)


def _a_step(layer: Layer) -> float:
    weights = layer.weights * _A_WEIGHT_A_STEP * (layer.uses > 0)
    return layer.parts * (_A_LAYER_A_STEP + layer.turns * _A_TURN_A_STEP) + weights


def _word_vectors(corpus: Corpus, settings: Settings) -> float:
    if "vectors" not in settings or settings["vectors"] or not reads_vectors(settings):
        return 0.0
    dimensions = sizing.word_dimensions(settings) if "dimensions" in settings else 64
    return _LEARNED_SHARE * costs.word2vec(
        corpus,
        {"architecture": "skip-gram", "window": sizing.WORD2VEC_WINDOW, "epochs": None, "dimensions": dimensions},
    )
