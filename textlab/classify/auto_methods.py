"""The models that choose for themselves."""

from dataclasses import replace

from textlab.classify import timing
from textlab.classify.params import BALANCE
from textlab.core import Kind, Method, Stage
from textlab.embeddings import costs
from textlab.embeddings.encoder_store import STRONG_ENGLISH
from textlab.embeddings.methods import ENCODER
from textlab.embeddings.params import ENCODER_NAME

AUTO = Method(
    stage=Stage.CLASSIFY,
    id="auto",
    title="Auto",
    summary="Tries several strong models on parts of the training rows, and blends those that help.",
    formula=r"P = \mathrm{softmax}\Big(\sum_m w_m\, s_m(x)\Big), \quad w \ge 0 \text{ has the least held-out log loss}",
    strengths="Usually the most accurate model that needs no download, and its confidence can be taken at its word.",
    limits="Takes several times as long as one linear model, and knows only the words of its training rows.",
    citation="Wolpert 1992",
    takes=(Kind.SOURCE,),
    gives=Kind.CLASSES,
    build="textlab.classify.auto:Auto",
    params=(BALANCE,),
    uses_labels=True,
    seconds=timing.auto,
)


AUTO_PRETRAINED = replace(
    AUTO,
    id="auto-pretrained",
    title="Auto with a pretrained encoder",
    summary="Auto, with the help of a transformer that already knows what words mean.",
    strengths="Usually the most accurate model, above all on short texts and with few labels.",
    limits="Needs a download, and is slow: a saved model needs the same encoder to predict.",
    params=(replace(ENCODER_NAME, default=STRONG_ENGLISH), BALANCE),
    unsuitable=ENCODER.unsuitable,
    seconds=lambda corpus, settings: 2 * timing.auto(corpus, settings),
    seconds_once=costs.encoder,
)
