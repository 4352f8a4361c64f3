"""The convolutional and dense networks, and the fine-tuned transformer."""

from dataclasses import replace

from textlab.classify import char_designs, neural_timing
from textlab.classify.neural_params import (
    AUGMENTING,
    BATCH_SIZE,
    DROPOUT,
    EPOCHS,
    KIM_VARIANT,
    LAYERS,
    LEARNING_RATE,
    MAX_TOKENS,
    READING_WORDS,
    UNITS,
    unused_choice,
)
from textlab.core import MATRIX, SPARSE, Corpus, Kind, Method, Param, Settings, Stage
from textlab.embeddings.methods import english_only
from textlab.embeddings.params import ENCODER_NAME
from textlab.neural import sizing
from textlab.neural.characters import ALPHABETS, AUTOMATIC
from textlab.terms.methods import NGRAMS, TFIDF

_HIDDEN_UNITS = replace(UNITS, default=256, help="Numbers in each hidden layer.", bounds=(2, 2048))


def _automatic_rate(usual: str, most: float) -> Param:
    return replace(LEARNING_RATE, default=None, help=f"The size of each step. Automatic: {usual}.", bounds=(1e-6, most))


def _characters_unsuitable(corpus: Corpus, settings: Settings) -> str | None:
    shortest = char_designs.SHORTEST_PUBLISHED_FRAME
    if settings["architecture"] in char_designs.PUBLISHED and char_designs.frame_of(settings) < shortest:
        return (
            f"Zhang's six convolutions need at least {shortest} characters; read more, or choose the compact network."
        )
    return unused_choice(corpus, settings)


KIM_CNN = Method(
    stage=Stage.CLASSIFY,
    id="kim-cnn",
    title="Kim's CNN",
    summary="Slides learned filters over a document's word vectors, and keeps each filter's strongest match.",
    formula=r"\hat c_j = \max_i \mathrm{ReLU}(w_j \cdot x_{i:i+h-1} + b_j), \quad P = \mathrm{softmax}(W \hat c + b)",
    strengths="Finds telling phrases wherever they stand; strong on short texts.",
    limits="Needs thousands of rows, or pretrained word vectors, to rival a linear model. Slow on long documents.",
    citation="Kim 2014",
    takes=(Kind.TOKENS,),
    gives=Kind.CLASSES,
    build="textlab.classify.kim_cnn:KimCnn",
    params=(
        KIM_VARIANT,
        Param(
            "preset",
            sizing.QUICK,
            "Preset",
            "quick uses Adam and stops early. paper is Kim's own: Adadelta, vectors of 300 and the best of 25 epochs.",
            choices=sizing.PRESETS,
        ),
        Param(
            "pooling",
            "max",
            "Pooling",
            "Whether a filter gives its strongest match in the document, or the average of all.",
            choices=("max", "average"),
        ),
        replace(EPOCHS, default=None, help=f"{EPOCHS.help} Automatic: 12, or the paper's 25.", advanced=True),
        Param("filters", 100, "Filters", "How many of each height: 3, 4 and 5 words.", bounds=(1, 500), advanced=True),
        DROPOUT,
        _automatic_rate("0.002 for Adam, and 1 for the paper's Adadelta", 1.0),
        BATCH_SIZE,
        *READING_WORDS,
    ),
    uses_labels=True,
    uses_dev=True,
    unsuitable=unused_choice,
    seconds=neural_timing.network("kim-cnn", neural_timing.kim_epochs),
)

CHAR_CNN = Method(
    stage=Stage.CLASSIFY,
    id="char-cnn",
    title="Character CNN",
    summary="Layers of filters read a text letter by letter, with no idea of a word.",
    formula=r"h^{l+1}_{j,t} = \mathrm{ReLU}\Big(\sum_i \sum_{x=1}^{k} f_{ji}(x)\, h^l_{i,\,t+x-1} + b_j\Big)",
    strengths="Needs no tokeniser, and copes with typos, slang and any script.",
    limits="Beats word models only with hundreds of thousands of rows. The published sizes want a GPU.",
    citation="Zhang, Zhao & LeCun 2015; Le, Cerisara & Denis 2018",
    takes=(Kind.TEXT,),
    gives=Kind.CLASSES,
    build="textlab.classify.char_cnn:CharCnn",
    params=(
        Param(
            "architecture",
            char_designs.COMPACT,
            "Architecture",
            "compact trains in minutes on a laptop. small and large are Zhang's, as published. densenet is deep and "
            "narrow, and each of its layers reads all those before it.",
            choices=char_designs.ARCHITECTURES,
        ),
        Param(
            "alphabet",
            AUTOMATIC,
            "Alphabet",
            "Zhang's has English letters, digits and punctuation. A learned one has the training rows' own characters, "
            "as Korean and Chinese need. Automatic: Zhang's if it has 98% of the characters.",
            choices=ALPHABETS,
        ),
        EPOCHS,
        Param(
            "max_characters",
            None,
            "Most characters",
            "Longer documents are cut to this length. Automatic: 500, or the published 1,014 for small and large.",
            bounds=(16, 4000),
            advanced=True,
        ),
        DROPOUT,
        _automatic_rate("0.002 for Adam, and 0.01 for the published networks' SGD", 1.0),
        BATCH_SIZE,
        *AUGMENTING,
    ),
    uses_labels=True,
    uses_dev=True,
    unsuitable=_characters_unsuitable,
    seconds=neural_timing.network("char-cnn", lambda settings, rows: settings["epochs"]),
)

DNN = Method(
    stage=Stage.CLASSIFY,
    id="dnn",
    title="Deep neural network",
    summary="Fully connected layers on a document's TF-IDF weights.",
    formula=r"h^{l+1} = \mathrm{ReLU}(W^l h^l + b^l), \quad h^0 = x, \quad P = \mathrm{softmax}(W h^L + b)",
    strengths="The quickest network, and the best of them on long documents about topics.",
    limits="Ignores word order, and seldom beats a linear model by much.",
    citation="Kowsari et al. 2019",
    takes=MATRIX,
    gives=Kind.CLASSES,
    build="textlab.classify.dense_networks:Dnn",
    params=(replace(LAYERS, default=2), _HIDDEN_UNITS, EPOCHS, DROPOUT, LEARNING_RATE, BATCH_SIZE),
    features=(NGRAMS.step(min_documents=2), TFIDF.step()),
    uses_labels=True,
    uses_dev=True,
    seconds=neural_timing.network("dnn"),
)

DBN = replace(
    DNN,
    id="dbn",
    title="Deep belief network",
    summary="Each layer first learns, without labels, to reproduce the one below. Then the labels tune them all.",
    formula=r"\Delta W \propto \langle v h^\top \rangle_{\text{data}} - \langle v h^\top \rangle_{\text{model}}",
    strengths="Shows how deep networks were first made to train.",
    limits="Reads only whether the commonest terms are present, and pretraining seldom helps today.",
    citation="Hinton, Osindero & Teh 2006",
    takes=SPARSE,
    build="textlab.classify.dense_networks:Dbn",
    params=(
        replace(LAYERS, default=2),
        _HIDDEN_UNITS,
        Param("pretraining", 3, "Pretraining epochs", "For each layer, without the labels.", bounds=(0, 50)),
        replace(EPOCHS, default=20),
        Param("terms", 3000, "Terms", "It reads this many of the commonest.", bounds=(10, 50_000), advanced=True),
        replace(DROPOUT, default=0.2),
        replace(LEARNING_RATE, default=0.005),
        BATCH_SIZE,
    ),
    features=NGRAMS.chain(min_documents=2),
    seconds=neural_timing.network("dbn", neural_timing.dbn_epochs),
)

TRANSFORMER = Method(
    stage=Stage.CLASSIFY,
    id="transformer",
    title="Fine-tuned transformer",
    summary="Takes a transformer that already knows the language, and goes on training it on your labels.",
    formula=r"A = \mathrm{softmax}\big(Q K^\top / \sqrt d\big) V, \quad P = \mathrm{softmax}(W \bar h + b)",
    strengths="Usually the most accurate network. Its saved model is whole, and needs no download to predict.",
    limits="Needs a download, is slow without a GPU, and reads only the start of a long text.",
    citation="Vaswani et al. 2017; Devlin et al. 2019",
    takes=(Kind.TEXT,),
    gives=Kind.CLASSES,
    build="textlab.classify.transformer:FineTuned",
    params=(
        ENCODER_NAME,
        replace(EPOCHS, default=None, help="Passes over the training rows. Automatic: 2 to 8, more for fewer rows."),
        replace(MAX_TOKENS, default=128, title="Most word pieces", bounds=(8, 512)),
        _automatic_rate("0.0001 for MiniLM, and less for a wider transformer", 0.01),
        BATCH_SIZE,
        *AUGMENTING,
    ),
    uses_labels=True,
    uses_dev=True,
    unsuitable=lambda corpus, settings: english_only(corpus, settings) or unused_choice(corpus, settings),
    seconds=neural_timing.network("transformer", sizing.transformer_epochs),
)
