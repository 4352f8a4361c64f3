"""The recurrent classifiers."""

from dataclasses import replace

from textlab.classify import neural_timing
from textlab.classify.neural_params import (
    BATCH_SIZE,
    DROPOUT,
    EPOCHS,
    LAYERS,
    LEARNING_RATE,
    READING_WORDS,
    UNITS,
    VARIANT,
    unused_choice,
)
from textlab.core import Kind, Method, Param, Stage

_TRAINING = (replace(EPOCHS, advanced=True), DROPOUT, replace(LEARNING_RATE, default=0.003), BATCH_SIZE, *READING_WORDS)

RNN = Method(
    stage=Stage.CLASSIFY,
    id="rnn",
    title="Plain RNN",
    summary="Reads a document word by word, and carries a state from each word to the next.",
    formula=r"h_t = \tanh(W x_t + U h_{t-1} + b)",
    strengths="The simplest model that knows word order.",
    limits="Forgets within a few words, because its gradients vanish.",
    citation="Elman 1990",
    takes=(Kind.TOKENS,),
    gives=Kind.CLASSES,
    build="textlab.classify.recurrent:Rnn",
    params=(
        VARIANT,
        Param("bidirectional", True, "Read both ways", "A second pass reads from the last word to the first."),
        UNITS,
        replace(LAYERS, advanced=True),
        Param(
            "readout",
            "max",
            "Document vector",
            "Each unit's maximum or mean over the words, or the last state, which forgets the start of a long text.",
            choices=("max", "mean", "last"),
            advanced=True,
        ),
        *_TRAINING,
    ),
    uses_labels=True,
    uses_dev=True,
    unsuitable=unused_choice,
    seconds=neural_timing.network("rnn"),
)

LSTM = replace(
    RNN,
    id="lstm",
    title="LSTM",
    summary="A recurrent network whose gates decide what to store, what to forget and what to pass on.",
    formula=r"c_t = f_t \odot c_{t-1} + i_t \odot \tanh(W x_t + U h_{t-1} + b), \quad h_t = o_t \odot \tanh c_t",
    strengths="Remembers across a whole sentence, so it can follow negation and contrast.",
    limits="Needs thousands of rows, and is slow on long documents.",
    citation="Hochreiter & Schmidhuber 1997",
    build="textlab.classify.recurrent:Lstm",
    seconds=neural_timing.network("lstm"),
)

GRU = replace(
    LSTM,
    id="gru",
    title="GRU",
    summary="A recurrent network with two gates, which mix its old state with a new one.",
    formula=r"h_t = z_t \odot h_{t-1} + (1 - z_t) \odot \tanh(W x_t + r_t \odot U h_{t-1} + b)",
    strengths="Remembers about as well as an LSTM, with three quarters of the weights.",
    citation="Cho et al. 2014",
    build="textlab.classify.recurrent:Gru",
    seconds=neural_timing.network("gru"),
)

RCNN = replace(
    LSTM,
    id="rcnn",
    title="RCNN",
    summary="Sets each word between an LSTM's summaries of what precedes and follows it, then keeps the strongest.",
    formula=r"y = \max_t \tanh\big(W [\overrightarrow{h}_t;\, x_t;\, \overleftarrow{h}_t] + b\big)",
    strengths="Has a CNN's eye for telling words, with context of any length.",
    citation="Lai et al. 2015",
    build="textlab.classify.recurrent:Rcnn",
    params=(VARIANT, UNITS, *_TRAINING),
    seconds=neural_timing.network("rcnn"),
)

HAN = replace(
    LSTM,
    id="han",
    title="Hierarchical attention",
    summary="Weighs the words of each sentence, then the sentences of the document, and shows where it looked.",
    formula=r"\alpha_t = \mathrm{softmax}_t\big(u^\top \tanh(W h_t + b)\big), \quad s = \sum_t \alpha_t h_t",
    strengths="Suits documents of several sentences, and its attention can be read on the text.",
    limits="Slow. Attention shows where the network looked, which is not proof of why it decided.",
    citation="Yang et al. 2016",
    build="textlab.classify.han:Han",
    params=(VARIANT, replace(UNITS, default=50), *_TRAINING),
    seconds=neural_timing.network("han"),
)
