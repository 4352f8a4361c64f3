"""Each network's layers and their shapes, from its settings alone: what its diagram and its time estimate rest on."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from textlab.classify import char_designs as designs
from textlab.classify.transformer_config import BERT_BASE, shape_named
from textlab.core import Corpus, Settings
from textlab.neural import sizing
from textlab.neural.characters import AUTOMATIC, ZHANG, ZHANG_ALPHABET

_GATES = {"rnn": 1, "lstm": 4, "gru": 3}
_USUAL_SENTENCE = 15
Shape = tuple[int | str, ...]


class Role(StrEnum):
    INPUT = "input"
    CONVOLUTION = "convolution"
    RECURRENT = "recurrent"
    ATTENTION = "attention"
    POOLING = "pooling"
    DENSE = "dense"


@dataclass(frozen=True)
class Layer:
    title: str
    role: Role
    shapes: tuple[Shape, ...]
    """What it gives for one document; several where it has branches."""
    weights: int = 0
    uses: int = 1
    """How often the weights are applied to one document."""
    table: tuple[int, str] | None = None
    """More weights, so many for each word, term or character that the training rows turn out to have."""
    parts: int = 1
    """How many layers it stands for."""
    turns: int = 0
    """Positions that it takes one at a time. torch has a fused routine for the LSTM alone."""


@dataclass(frozen=True)
class Sizes:
    classes: int
    tokens: int
    """In the document that the shapes are for, before it is cut."""
    characters: int
    latin: bool = True
    pretrained_dimensions: int = 300

    @classmethod
    def of(cls, corpus: Corpus, characters: float, pretrained_dimensions: int = 300) -> "Sizes":
        tokens = characters / {"zh": 1.7, "ko": 2.0}.get(corpus.language, 4.5)
        classes, latin = int((corpus.labels.sizes() > 0).sum()), corpus.language == "en"
        return cls(classes, max(round(tokens), 1), max(round(characters), 1), latin, pretrained_dimensions)


Plan = Callable[[Settings, Sizes], list[Layer]]


def kim(settings: Settings, sizes: Sizes) -> list[Layer]:
    words, length, width = _words(settings, sizes)
    filters, heights = settings["filters"], sizing.HEIGHTS
    shapes = tuple((length + height - 1, filters) for height in heights)
    weights = sum(_linear(height * width, filters) for height in heights)
    pooling = "Maximum over time" if settings["pooling"] == "max" else "Mean over time"
    return [
        words,
        Layer("Filters of 3, 4 and 5 words, ReLU", Role.CONVOLUTION, shapes, weights, length + 3, parts=3),
        Layer(pooling, Role.POOLING, ((filters,),) * len(heights)),
        _output(filters * len(heights), sizes),
    ]


def recurrent(cell: str, settings: Settings, sizes: Sizes) -> list[Layer]:
    words, length, width = _words(settings, sizes)
    layers, directions = [words], 1 + settings["bidirectional"]
    for _ in range(settings["layers"]):
        layers.append(_cells(cell, (length,), width, settings["units"], directions))
        width = directions * settings["units"]
    readout = {"max": "Maximum over time", "mean": "Mean over time", "last": "The last state"}[settings["readout"]]
    return [*layers, Layer(readout, Role.POOLING, ((width,),)), _output(width, sizes)]


def rcnn(settings: Settings, sizes: Sizes) -> list[Layer]:
    (words, length, width), units = _words(settings, sizes), settings["units"]
    joined = ((length, units), (length, width), (length, units))
    return [
        words,
        _cells("lstm", (length,), width, units, 2),
        Layer("Left context, word, right context", Role.POOLING, joined),
        Layer(
            "Dense at each word, tanh",
            Role.DENSE,
            ((length, 2 * units),),
            _linear(width + 2 * units, 2 * units),
            length,
        ),
        Layer("Maximum over time", Role.POOLING, ((2 * units,),)),
        _output(2 * units, sizes),
    ]


def han(settings: Settings, sizes: Sizes) -> list[Layer]:
    (words, length, width), units = _words(settings, sizes), settings["units"]
    sentences = max(round(length / _USUAL_SENTENCE), 1)
    each, attention = -(-length // sentences), _linear(2 * units, 2 * units) + 2 * units
    return [
        words,
        _cells("gru", (sentences, each), width, units, 2, " in each sentence"),
        Layer("Attention over words", Role.ATTENTION, ((sentences, 2 * units),), attention, sentences * each),
        _cells("gru", (sentences,), 2 * units, units, 2, " over sentences"),
        Layer("Attention over sentences", Role.ATTENTION, ((2 * units,),), attention, sentences),
        _output(2 * units, sizes),
    ]


def dnn(settings: Settings, sizes: Sizes) -> list[Layer]:
    units = settings["units"]
    return [
        Layer("The document's features", Role.INPUT, (("features",),)),
        Layer("Dense, ReLU", Role.DENSE, ((units,),), units, table=(units, "feature")),
        *[Layer("Dense, ReLU", Role.DENSE, ((units,),), _linear(units, units))] * (settings["layers"] - 1),
        _output(units, sizes),
    ]


def dbn(settings: Settings, sizes: Sizes) -> list[Layer]:
    units, terms = settings["units"], settings["terms"]
    title = "Boltzmann machine, sigmoid" if settings["pretraining"] else "Dense, sigmoid"
    widths = [terms, *[units] * (settings["layers"] - 1)]
    return [
        Layer("Presence of the commonest terms, at most", Role.INPUT, ((terms,),)),
        *(Layer(title, Role.DENSE, ((units,),), _linear(width, units)) for width in widths),
        _output(units, sizes),
    ]


def characters(settings: Settings, sizes: Sizes) -> list[Layer]:
    frame, published = designs.frame_of(settings), designs.PUBLISHED.get(settings["architecture"])
    length = frame if published else min(sizes.characters, frame)
    if settings["alphabet"] == ZHANG or (settings["alphabet"] == AUTOMATIC and sizes.latin):
        width = len(ZHANG_ALPHABET)
        first = Layer("One-hot characters, last first", Role.INPUT, ((length, width),))
    else:
        width = designs.CHARACTER_VECTOR
        first = Layer("Character vectors, last first", Role.INPUT, ((length, width),), table=(width, "character"))
    if published:
        return [first, *_published(published, length, width), _output(published.units, sizes)]
    layers = (_dense_blocks if settings["architecture"] == designs.DENSENET else _compact)(length, width)
    width = int(layers[-1].shapes[0][-1])
    return [first, *layers, Layer("Maximum over time", Role.POOLING, ((width,),)), _output(width, sizes)]


def transformer(settings: Settings, sizes: Sizes) -> list[Layer]:
    depth, width, inner, pieces = shape_named(settings["model"]) or BERT_BASE
    length = min(round(1.15 * sizes.tokens) + 2, settings["max_tokens"])
    block = 4 * _linear(width, width) + _linear(width, inner) + _linear(inner, width) + 4 * width
    title = f"{depth} × self-attention and feed-forward"
    return [
        Layer("Word pieces' vectors, frozen", Role.INPUT, ((length, width),), pieces * width, uses=0),
        Layer(title, Role.ATTENTION, ((length, width),), depth * block, length, parts=4 * depth),
        Layer("Mean over pieces", Role.POOLING, ((width,),)),
        _output(width, sizes),
    ]


PLANS: dict[str, Plan] = {
    "kim-cnn": kim,
    "char-cnn": characters,
    "dnn": dnn,
    **{cell: partial(recurrent, cell) for cell in _GATES},
    "rcnn": rcnn,
    "han": han,
    "dbn": dbn,
    "transformer": transformer,
}
"""By method id."""


def _words(settings: Settings, sizes: Sizes) -> tuple[Layer, int, int]:
    length, variant = min(sizes.tokens, settings["max_tokens"]), settings["variant"]
    width = sizes.pretrained_dimensions if sizing.starts_pretrained(settings) else sizing.word_dimensions(settings)
    use = dict(zip(sizing.VARIANTS, ("learned", "frozen", "tuned", "frozen and tuned"), strict=True))[variant]
    shapes = ((length, width),) * (1 + (variant == sizing.MULTICHANNEL))
    return Layer(f"Word vectors, {use}", Role.INPUT, shapes, table=(width, "word")), length, width


def _cells(cell: str, steps: tuple[int, ...], width: int, units: int, directions: int, where: str = "") -> Layer:
    title = f"{cell.upper()}, {'both ways' if directions == 2 else 'forwards'}{where}"
    weights, uses = directions * _GATES[cell] * units * (width + units + 2), steps[0] * (*steps, 1)[1]
    turns = steps[-1] * _GATES[cell] // 3 * (cell != "lstm")
    return Layer(title, Role.RECURRENT, ((*steps, directions * units),), weights, uses, None, directions, turns)


def _published(size: designs.Published, length: int, width: int) -> list[Layer]:
    layers = []
    for (kernel, pool), after in zip(designs.PUBLISHED_LAYERS, designs.published_lengths(length), strict=True):
        weights = _linear(kernel * width, size.filters)
        layers.append(Layer(_convolving(kernel, pool), Role.CONVOLUTION, ((after, size.filters),), weights, length))
        length, width = after, size.filters
    inputs = (length * width, size.units)
    return layers + [Layer("Dense, ReLU", Role.DENSE, ((size.units,),), _linear(each, size.units)) for each in inputs]


def _compact(length: int, width: int) -> list[Layer]:
    layers, filters = [], designs.COMPACT_FILTERS
    for kernel, pool in designs.COMPACT_LAYERS:
        weights, after = _linear(kernel * width, filters) + 2 * filters, -(-length // pool)
        layers.append(Layer(_convolving(kernel, pool), Role.CONVOLUTION, ((after, filters),), weights, length, parts=2))
        length, width = after, filters
    return layers


def _dense_blocks(length: int, inputs: int) -> list[Layer]:
    width, growth = designs.DENSE_START, designs.DENSE_GROWTH
    layers = [Layer("Convolution of 3", Role.CONVOLUTION, ((length, width),), _linear(3 * inputs, width), length)]
    for place, count in enumerate(designs.DENSE_BLOCKS):
        if place:
            length, weights, width = -(-length // 2), _linear(width, width // 2), width // 2
            layers.append(Layer("Transition: pool 2, narrow", Role.POOLING, ((length, width),), weights, length))
        *widths, width = (width + step * growth for step in range(count + 1))
        weights = sum(2 * each + _linear(3 * each, growth) for each in widths) + 2 * width
        title = f"Dense block of {count} convolutions"
        layers.append(Layer(title, Role.CONVOLUTION, ((length, width),), weights, length, parts=count + 1))
    return layers


def _convolving(kernel: int, pool: int) -> str:
    return f"Convolution of {kernel}, ReLU" + f", pool {pool}" * (pool > 1)


def _output(width: int, sizes: Sizes) -> Layer:
    return Layer("Dropout, dense, softmax", Role.DENSE, ((sizes.classes,),), _linear(width, sizes.classes))


def _linear(inputs: int, outputs: int) -> int:
    return (inputs + 1) * outputs
