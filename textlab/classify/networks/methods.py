"""The declarations of the neural classifiers."""

from dataclasses import dataclass, replace

import numpy as np

from textlab.classify.networks import characters, shapes
from textlab.classify.networks.characters import ALPHABETS, AUTOMATIC
from textlab.classify.networks.settings import (
    AUGMENTING,
    BATCH_SIZE,
    DROPOUT,
    EPOCHS,
    KIM_VARIANT,
    LAYERS,
    LEARNING_RATE,
    MAX_TOKENS,
    PAPER,
    PRESETS,
    QUICK,
    READING_WORDS,
    UNITS,
    VARIANT,
    transformer_epochs,
    unused_source,
)
from textlab.classify.networks.timing import likely_dbn_epochs, likely_kim_epochs, network_seconds
from textlab.core import MATRIX, SPARSE, Capability, Corpus, Kind, Message, Method, Param, Settings, Stage, Step, Target
from textlab.embeddings.methods import english_only
from textlab.embeddings.settings import ENCODER_NAME
from textlab.terms.methods import NGRAMS, TFIDF

_HIDDEN_UNITS = replace(UNITS, default=256, help=Message("The size of each hidden layer."), bounds=(2, 2048))

_TRAINING = (replace(EPOCHS, advanced=True), DROPOUT, replace(LEARNING_RATE, default=0.003), BATCH_SIZE, *READING_WORDS)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Network(Method):
    """A classifier that is one network."""

    layers: shapes.Plan
    """Gives its layers from its settings, for the diagram on the Train page."""


def _automatic_rate(help_text: Message, highest: float) -> Param:
    return replace(LEARNING_RATE, default=None, help=help_text, bounds=(1e-6, highest))


def _characters_unsuitable(corpus: Corpus, settings: Settings) -> Message | None:
    shortest = characters.SHORTEST_PUBLISHED_FRAME
    if settings["architecture"] in characters.PUBLISHED and characters.frame_of(settings) < shortest:
        return Message(
            "Zhang's networks need at least {characters} characters. "
            "Raise the maximum number of characters, or choose the compact network.",
            characters=shortest,
        )
    return unused_source(corpus, settings)


KIM_CNN = Network(
    stage=Stage.CLASSIFY,
    id="kim-cnn",
    title=Message("Kim's CNN"),
    summary=Message(
        "Slides learned filters over the word vectors of a document, and keeps the strongest match of each filter."
    ),
    formula=r"\hat c_j = \max_i \mathrm{ReLU}(w_j \cdot x_{i:i+h-1} + b_j), \quad P = \mathrm{softmax}(W \hat c + b)",
    strengths=Message("It finds informative phrases anywhere in a text, and works well on short texts."),
    limits=Message(
        "It needs thousands of rows, or pretrained word vectors, to match a linear model. It is slow on long documents."
    ),
    citation="Kim 2014",
    takes=(Kind.TOKENS,),
    gives=Kind.CLASSES,
    build="textlab.classify.networks.kim_cnn:KimCnn",
    params=(
        KIM_VARIANT,
        Param(
            "preset",
            QUICK,
            Message("Preset"),
            Message(
                "The quick preset uses the Adam optimiser and stops early. Kim's paper uses Adadelta, vectors of 300 "
                "dimensions and the best of 25 epochs."
            ),
            choices=PRESETS,
            choice_titles={QUICK: Message("Quick"), PAPER: Message("As in Kim's paper")},
        ),
        Param(
            "pooling",
            "max",
            Message("Pooling"),
            Message("Whether a filter gives its strongest match in the document, or the average of all its matches."),
            choices=("max", "average"),
            choice_titles={"max": Message("Maximum"), "average": Message("Average")},
        ),
        replace(
            EPOCHS,
            default=None,
            help=Message(
                "{epochs} Automatic means 12 epochs, or 25 with the settings of Kim's paper.", epochs=EPOCHS.help
            ),
            advanced=True,
        ),
        Param(
            "filters",
            100,
            Message("Filters"),
            Message("The number of filters for each window size. The windows are 3, 4 and 5 words long."),
            bounds=(1, 500),
            advanced=True,
        ),
        DROPOUT,
        _automatic_rate(
            Message("The size of each training step. Automatic means 0.002 for Adam, and 1 for Adadelta."), 1.0
        ),
        BATCH_SIZE,
        *READING_WORDS,
    ),
    uses_labels=True,
    targets=tuple(Target),
    uses_dev=True,
    unsuitable=unused_source,
    capabilities=(Capability.SHOWS_FILTERS,),
    layers=shapes.kim_cnn,
    seconds=network_seconds(shapes.kim_cnn, likely_kim_epochs),
)

CHAR_CNN = Network(
    stage=Stage.CLASSIFY,
    id="char-cnn",
    title=Message("Character CNN"),
    summary=Message(
        "Layers of filters read a text character by character, without dividing it into words. The compact network "
        "also normalises each batch before the ReLU."
    ),
    formula=r"h^{l+1}_{j,t} = \mathrm{ReLU}\Big(\sum_i \sum_{x=1}^{k} f_{ji}(x)\, h^l_{i,\,t+x-1} + b_j\Big)",
    strengths=Message("It needs no tokeniser, and handles typing mistakes, slang and any writing system."),
    limits=Message("It beats word models only with hundreds of thousands of rows. The published sizes need a GPU."),
    citation="Zhang, Zhao & LeCun 2015; Le, Cerisara & Denis 2018",
    takes=(Kind.TEXT,),
    gives=Kind.CLASSES,
    build="textlab.classify.networks.char_cnn:CharCnn",
    params=(
        Param(
            "architecture",
            characters.COMPACT,
            Message("Architecture"),
            Message(
                "The compact network trains in minutes on a laptop. The small and large networks are the ones that "
                "Zhang published. DenseNet is deep and narrow, and each of its layers reads all the earlier ones."
            ),
            choices=characters.ARCHITECTURES,
            choice_titles={
                characters.COMPACT: Message("Compact"),
                characters.SMALL: Message("Zhang's small network"),
                characters.LARGE: Message("Zhang's large network"),
                characters.DENSENET: Message("DenseNet"),
            },
        ),
        Param(
            "alphabet",
            AUTOMATIC,
            Message("Alphabet"),
            Message(
                "Zhang's alphabet has English letters, digits and punctuation. A learned alphabet has the characters "
                "of the training rows, which Korean and Chinese need. Automatic uses Zhang's alphabet if it covers "
                "98% of the characters."
            ),
            choices=ALPHABETS,
            choice_titles={
                AUTOMATIC: Message("Automatic"),
                characters.ZHANG: Message("Zhang's alphabet"),
                characters.LEARNED: Message("Learned from the rows"),
            },
        ),
        EPOCHS,
        Param(
            "max_characters",
            None,
            Message("Maximum number of characters"),
            Message(
                "Longer documents are cut to this length. Automatic means 500, or 1,014 for Zhang's small and large "
                "networks."
            ),
            bounds=(16, 4000),
            advanced=True,
        ),
        DROPOUT,
        _automatic_rate(
            Message(
                "The size of each training step. Automatic means 0.002 for Adam, "
                "and 0.01 for the SGD of Zhang's networks."
            ),
            1.0,
        ),
        BATCH_SIZE,
        *AUGMENTING,
    ),
    uses_labels=True,
    targets=tuple(Target),
    uses_dev=True,
    unsuitable=_characters_unsuitable,
    layers=shapes.char_cnn,
    seconds=network_seconds(shapes.char_cnn, lambda settings, rows: settings["epochs"]),
)

DNN = Network(
    stage=Stage.CLASSIFY,
    id="dnn",
    title=Message("Deep neural network"),
    summary=Message("Passes the TF-IDF weights of a document through fully connected layers."),
    formula=r"h^{l+1} = \mathrm{ReLU}(W^l h^l + b^l), \quad h^0 = x, \quad P = \mathrm{softmax}(W h^L + b)",
    strengths=Message("It is the fastest network, and the best one for finding the topics of long documents."),
    limits=Message("It ignores word order, and is rarely much better than a linear model."),
    citation="Kowsari et al. 2019",
    takes=MATRIX,
    gives=Kind.CLASSES,
    build="textlab.classify.networks.dense:Dnn",
    params=(replace(LAYERS, default=2), _HIDDEN_UNITS, EPOCHS, DROPOUT, LEARNING_RATE, BATCH_SIZE),
    features=(NGRAMS.step(min_documents=2), TFIDF.step()),
    uses_labels=True,
    targets=tuple(Target),
    uses_dev=True,
    layers=shapes.dnn,
    seconds=network_seconds(shapes.dnn),
)

DBN = replace(
    DNN,
    id="dbn",
    title=Message("Deep belief network"),
    summary=Message(
        "Each layer first learns, without labels, to reproduce the layer below it. Then all the layers are "
        "tuned with the labels."
    ),
    formula=r"\Delta W \propto \langle v h^\top \rangle_{\text{data}} - \langle v h^\top \rangle_{\text{model}}",
    strengths=Message("It shows how deep networks were first trained successfully."),
    limits=Message(
        "It reads only whether the most common terms are present, and this kind of pretraining rarely helps today."
    ),
    citation="Hinton, Osindero & Teh 2006",
    takes=SPARSE,
    build="textlab.classify.networks.dense:Dbn",
    params=(
        replace(LAYERS, default=2),
        _HIDDEN_UNITS,
        Param(
            "pretraining",
            3,
            Message("Pretraining epochs"),
            Message("The number of passes over the rows that each layer makes without the labels."),
            bounds=(0, 50),
        ),
        replace(EPOCHS, default=20),
        Param(
            "terms",
            3000,
            Message("Number of terms"),
            Message("The network reads this many of the most common terms."),
            bounds=(10, 50_000),
            advanced=True,
        ),
        replace(DROPOUT, default=0.2),
        replace(LEARNING_RATE, default=0.005),
        BATCH_SIZE,
    ),
    features=NGRAMS.chain(min_documents=2),
    layers=shapes.dbn,
    seconds=network_seconds(shapes.dbn, likely_dbn_epochs),
)

TRANSFORMER = Network(
    stage=Stage.CLASSIFY,
    id="transformer",
    title=Message("Fine-tuned transformer"),
    summary=Message(
        "Takes a transformer that already knows the language, such as BERT, and trains it further on your labels."
    ),
    formula=r"A = \mathrm{softmax}\big(Q K^\top / \sqrt d\big) V, \quad P = \mathrm{softmax}(W \bar h + b)",
    strengths=Message(
        "It is usually the most accurate network. A saved model contains the whole transformer, so it needs "
        "no download to make predictions."
    ),
    limits=Message("It needs a download, is slow without a GPU, and reads only the start of a long text."),
    citation="Vaswani et al. 2017; Devlin et al. 2019",
    takes=(Kind.TEXT,),
    gives=Kind.CLASSES,
    build="textlab.classify.networks.transformer:FineTuned",
    params=(
        ENCODER_NAME,
        replace(
            EPOCHS,
            default=None,
            help=Message(
                "An epoch is one pass over the training rows. Automatic means 2 to 8 epochs, with more epochs for "
                "fewer rows."
            ),
        ),
        replace(MAX_TOKENS, default=128, title=Message("Maximum number of word pieces"), bounds=(8, 512)),
        _automatic_rate(
            Message("The size of each training step. Automatic means 0.0001 for MiniLM, and less for a wider model."),
            0.01,
        ),
        BATCH_SIZE,
        *AUGMENTING,
    ),
    uses_labels=True,
    targets=tuple(Target),
    uses_dev=True,
    unsuitable=lambda corpus, settings: english_only(corpus, settings) or unused_source(corpus, settings),
    layers=shapes.transformer,
    seconds=network_seconds(shapes.transformer, transformer_epochs),
)

RNN = Network(
    stage=Stage.CLASSIFY,
    id="rnn",
    title=Message("Plain RNN"),
    summary=Message("Reads a document word by word, and carries a state from each word to the next."),
    formula=r"h_t = \tanh(W x_t + U h_{t-1} + b)",
    strengths=Message("It is the simplest model that uses word order."),
    limits=Message("It forgets after a few words, because its gradients vanish."),
    citation="Elman 1990",
    takes=(Kind.TOKENS,),
    gives=Kind.CLASSES,
    build="textlab.classify.networks.recurrent:Rnn",
    params=(
        VARIANT,
        Param(
            "bidirectional",
            True,
            Message("Read both ways"),
            Message("A second pass reads from the last word to the first."),
        ),
        UNITS,
        replace(LAYERS, advanced=True),
        Param(
            "readout",
            "max",
            Message("Document vector"),
            Message(
                "How the states at all the words become one vector: their maximum, their mean, or the last state. The "
                "last state forgets the start of a long text."
            ),
            choices=("max", "mean", "last"),
            choice_titles={"max": Message("Maximum"), "mean": Message("Mean"), "last": Message("Last state")},
            advanced=True,
        ),
        *_TRAINING,
    ),
    uses_labels=True,
    targets=tuple(Target),
    uses_dev=True,
    unsuitable=unused_source,
    layers=shapes.rnn,
    seconds=network_seconds(shapes.rnn),
)

LSTM = replace(
    RNN,
    id="lstm",
    title=Message("LSTM"),
    summary=Message("A recurrent network whose gates decide what to store, what to forget and what to pass on."),
    formula=r"c_t = f_t \odot c_{t-1} + i_t \odot \tanh(W x_t + U h_{t-1} + b), \quad h_t = o_t \odot \tanh c_t",
    strengths=Message("It remembers across a whole sentence, so it can follow negation and contrast."),
    limits=Message("It needs thousands of rows, and is slow on long documents."),
    citation="Hochreiter & Schmidhuber 1997; Gers, Schmidhuber & Cummins 2000",
    build="textlab.classify.networks.recurrent:Lstm",
    layers=shapes.lstm,
    seconds=network_seconds(shapes.lstm),
)

GRU = replace(
    LSTM,
    id="gru",
    title=Message("GRU"),
    summary=Message(
        "The gated recurrent unit has two gates, which mix its old state with a new one. The paper applies the reset "
        "gate before the weights U. TextLab uses PyTorch's variant, which applies it after them."
    ),
    formula=(
        r"\begin{aligned} h_t &= z_t \odot h_{t-1} + (1 - z_t) \odot n_t \\ "
        r"n_t &= \tanh\big(W x_t + U (r_t \odot h_{t-1})\big) && \text{Cho et al.} \\ "
        r"n_t &= \tanh\big(W x_t + b + r_t \odot (U h_{t-1} + b')\big) && \text{PyTorch} \end{aligned}"
    ),
    strengths=Message("It remembers about as well as an LSTM, with three quarters of the weights."),
    citation="Cho et al. 2014",
    build="textlab.classify.networks.recurrent:Gru",
    layers=shapes.gru,
    seconds=network_seconds(shapes.gru),
)

RCNN = replace(
    LSTM,
    id="rcnn",
    title=Message("RCNN"),
    summary=Message(
        "An LSTM summarises the text before and after each word. The network then keeps the strongest "
        "features from all the words. The paper uses a plain RNN where TextLab uses the LSTM."
    ),
    formula=r"y = \max_t \tanh\big(W [\overrightarrow{h}_t;\, x_t;\, \overleftarrow{h}_t] + b\big)",
    strengths=Message("Like a CNN, it finds informative words, but it can use context of any length."),
    citation="Lai et al. 2015",
    build="textlab.classify.networks.recurrent:Rcnn",
    params=(VARIANT, UNITS, *_TRAINING),
    layers=shapes.rcnn,
    seconds=network_seconds(shapes.rcnn),
)

HAN = replace(
    LSTM,
    id="han",
    title=Message("Hierarchical attention"),
    summary=Message(
        "Weights the words in each sentence, then the sentences in the document, and shows which ones it used most."
    ),
    formula=r"\alpha_t = \mathrm{softmax}_t\big(u^\top \tanh(W h_t + b)\big), \quad s = \sum_t \alpha_t h_t",
    strengths=Message("It suits documents with several sentences, and its attention can be shown on the text."),
    limits=Message(
        "It is slow. Attention shows which words the network looked at, but does not prove why it chose a class."
    ),
    citation="Yang et al. 2016",
    build="textlab.classify.networks.recurrent:Han",
    params=(VARIANT, replace(UNITS, default=50), *_TRAINING),
    capabilities=(Capability.SHOWS_ATTENTION,),
    layers=shapes.han,
    seconds=network_seconds(shapes.han),
)


def draw_members(count: int, epochs: int, seed: int) -> list[Step]:
    """Returns RMDL's members, of random sizes: a DNN, a CNN and a recurrent network in turn."""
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


def _rmdl_seconds(corpus: Corpus, settings: Settings) -> float:
    members = draw_members(settings["models"], settings["epochs"], seed=0)
    return sum(step.method.seconds(corpus, step.settings) for step in members if step.method.seconds)


RMDL = Method(
    stage=Stage.CLASSIFY,
    id="rmdl",
    title=Message("RMDL"),
    summary=Message(
        "Random multimodel deep learning: dense, convolutional and recurrent networks of random sizes vote on "
        "the class. The paper counts their votes, and TextLab averages their probabilities."
    ),
    formula=r"P(c \mid d) = \frac{1}{n} \sum_{m=1}^{n} P_m(c \mid d)",
    strengths=Message("Its results are more stable than those of one network, and there is no architecture to choose."),
    limits=Message("It takes as long as all its networks together."),
    citation="Kowsari et al. 2018",
    takes=(Kind.SOURCE,),
    gives=Kind.CLASSES,
    build="textlab.classify.networks.rmdl:Rmdl",
    params=(
        Param(
            "models",
            3,
            Message("Models"),
            Message("The number of networks that vote. They are a DNN, a CNN and a recurrent network in turn."),
            bounds=(3, 30),
        ),
        EPOCHS,
    ),
    uses_labels=True,
    targets=tuple(Target),
    uses_dev=True,
    capabilities=(Capability.RANDOM_ENSEMBLE,),
    seconds=_rmdl_seconds,
)
