"""The neural classifiers."""

from textlab.core import Corpus, Kind, Method, Param, Settings, Stage

EPOCHS = Param(
    "epochs",
    12,
    "Most epochs",
    "Passes over the training rows. It stops early once it no longer improves.",
    bounds=(1, 100),
)
DROPOUT = Param(
    "dropout",
    0.5,
    "Dropout",
    "The share of features hidden at each step, against over-fitting.",
    bounds=(0.0, 0.9),
    advanced=True,
)
LEARNING_RATE = Param(
    "learning_rate", 0.002, "Learning rate", "The size of each of Adam's steps.", bounds=(0.00001, 0.1), advanced=True
)
BATCH_SIZE = Param("batch_size", 50, "Batch size", "Documents in each step.", bounds=(2, 512), advanced=True)
MAX_TOKENS = Param(
    "max_tokens", 300, "Most tokens", "Longer documents are cut to this length.", bounds=(5, 5000), advanced=True
)


def _kim_seconds(corpus: Corpus, settings: Settings) -> float:
    tokens = min(corpus.characters / 4, len(corpus) * settings["max_tokens"])
    work = settings["dimensions"] * settings["filters"] / (128 * 100)
    return float(2 + 0.7 * settings["epochs"] * (len(corpus) / 12_000 + work * tokens / 80_000))


KIM_CNN = Method(
    stage=Stage.CLASSIFY,
    id="kim-cnn",
    title="Kim's CNN",
    summary="Slides learned filters over a document's word vectors, and keeps each filter's strongest match.",
    formula=r"\hat c_j = \max_i \mathrm{ReLU}(w_j \cdot x_{i:i+h-1} + b_j), \quad P = \mathrm{softmax}(W \hat c + b)",
    strengths="Finds telling phrases wherever they stand; strong on short texts.",
    limits="Needs thousands of rows to rival a linear model, and is slow on long documents.",
    citation="Kim 2014",
    takes=(Kind.TOKENS,),
    gives=Kind.CLASSES,
    build="textlab.classify.kim_cnn:KimCnn",
    params=(
        EPOCHS,
        Param("filters", 100, "Filters", "How many filters of each height: 3, 4 and 5 words.", bounds=(1, 500)),
        Param("dimensions", 128, "Word vector size", "Numbers in each word's vector.", bounds=(4, 600), advanced=True),
        DROPOUT,
        LEARNING_RATE,
        BATCH_SIZE,
        MAX_TOKENS,
    ),
    uses_labels=True,
    uses_dev=True,
    seconds=_kim_seconds,
)
