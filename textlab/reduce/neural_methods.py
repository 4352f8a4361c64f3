"""The autoencoders."""

from dataclasses import replace

from textlab.core import MATRIX, Corpus, Kind, Method, Param, Settings, Stage
from textlab.reduce.linear_methods import DIMENSIONS, WEIGHTED_WORDS

_PARAMS = (
    replace(DIMENSIONS, default=32, bounds=(1, 128)),
    Param("epochs", None, "Epochs", "Passes over the documents. Automatic: 25 for few, 5 for many.", bounds=(1, 200)),
    Param("learning_rate", 0.003, "Learning rate", "The size of Adam's steps.", bounds=(0.00001, 0.1), advanced=True),
)
_MAX_TOKENS = Param("max_tokens", 30, "Most tokens", "Longer documents are cut.", bounds=(3, 300), advanced=True)


def _documents_read(corpus: Corpus, settings: Settings) -> float:
    rows = min(len(corpus), 30_000)
    return float(settings["epochs"] * rows if settings["epochs"] else min(25 * rows, 150_000))


def _sequence_seconds(corpus: Corpus, settings: Settings) -> float:
    words = min(corpus.characters / max(len(corpus), 1) / 8, settings["max_tokens"])
    return float(4 + _documents_read(corpus, settings) * (words + 4) / 50_000)


DENSE_AUTOENCODER = Method(
    stage=Stage.REDUCE,
    id="dense-autoencoder",
    title="Dense autoencoder",
    summary="A network learns to squeeze each document's features through a narrow layer and rebuild them.",
    formula=r"\min_{f, g} \sum_x \lVert x - g(f(x)) \rVert^2, \quad z = f(x)",
    strengths="Its axes can bend, so a few of them can hold more than PCA's.",
    limits="Reads the 2,000 most widespread terms, and its axes have no fixed meaning.",
    citation="Hinton & Salakhutdinov 2006",
    takes=MATRIX,
    gives=Kind.VECTORS,
    build="textlab.reduce.autoencoders:DenseAutoencoder",
    params=_PARAMS,
    features=WEIGHTED_WORDS,
    seconds=lambda corpus, settings: 4 + _documents_read(corpus, settings) / 10_000,
)

CONVOLUTIONAL_AUTOENCODER = Method(
    stage=Stage.REDUCE,
    id="convolutional-autoencoder",
    title="Convolutional autoencoder",
    summary="Filters read three words at a time, and other filters rebuild the words from a short code.",
    formula=r"z = W \, \mathrm{mean}_i \, \mathrm{conv}(x)_i, \quad \min \, -\sum_i \log P(x_i \mid z, i)",
    strengths="Sees short phrases as well as words.",
    limits="Reads only the start of a long document, and needs thousands of rows.",
    citation="Masci et al. 2011",
    takes=(Kind.TOKENS,),
    gives=Kind.VECTORS,
    build="textlab.reduce.autoencoders:ConvolutionalAutoencoder",
    params=(*_PARAMS, _MAX_TOKENS),
    seconds=_sequence_seconds,
)

RECURRENT_AUTOENCODER = replace(
    CONVOLUTIONAL_AUTOENCODER,
    id="recurrent-autoencoder",
    title="Recurrent autoencoder",
    summary="One LSTM reads the words in order, and another rebuilds them from a short code.",
    formula=r"z = W \, \mathrm{mean}_i \, \mathrm{LSTM}(x)_i, \quad \min \, -\sum_i \log P(x_i \mid z, i)",
    strengths="Sees word order, so it groups documents by how they are phrased too.",
    citation="Sutskever, Vinyals & Le 2014; Dai & Le 2015",
    build="textlab.reduce.autoencoders:RecurrentAutoencoder",
)
