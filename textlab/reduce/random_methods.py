"""The reductions by random weights, and kernel PCA, whose kernel one of them approximates."""

from dataclasses import replace

from textlab.core import MATRIX, Corpus, Kind, Method, Param, Settings, Stage
from textlab.reduce.linear_methods import DIMENSIONS, WEIGHTED_WORDS

_MANY_DIMENSIONS = replace(DIMENSIONS, default=512, bounds=(1, 4096))
_MOST_NUMBERS = 250_000_000
_GAMMA = Param(
    "gamma",
    None,
    "Gamma",
    "How quickly similarity falls with distance. Automatic: one over the mean squared distance.",
    bounds=(0.0001, 100.0),
    advanced=True,
)


def _too_large(corpus: Corpus, settings: Settings) -> str | None:
    if len(corpus) * settings["dimensions"] <= _MOST_NUMBERS:
        return None
    return f"So many dimensions would take over 1 GB; choose at most {_MOST_NUMBERS // len(corpus):,}."


GAUSSIAN_PROJECTION = Method(
    stage=Stage.REDUCE,
    id="gaussian-projection",
    title="Gaussian random projection",
    summary="Multiplies by random numbers, which keeps distances nearly unchanged given a few hundred dimensions.",
    formula=r"Z = X R / \sqrt D, \quad R_{ij} \sim N(0, 1)",
    strengths="Needs no training, and its distortion has a proven bound.",
    limits="Finds no structure, so in two dimensions it is mostly noise.",
    citation="Johnson & Lindenstrauss 1984",
    takes=MATRIX,
    gives=Kind.VECTORS,
    build="textlab.reduce.random_maps:GaussianProjection",
    params=(_MANY_DIMENSIONS,),
    features=WEIGHTED_WORDS,
    unsuitable=_too_large,
)

SPARSE_PROJECTION = replace(
    GAUSSIAN_PROJECTION,
    id="sparse-projection",
    title="Sparse random projection",
    summary="Adds each term, with a random sign, to a few of the dimensions.",
    formula=r"Z = X R / \sqrt s, \quad \text{each row of } R \text{ has } s = 8 \text{ entries of } \pm 1",
    strengths="Keeps distances as well as the Gaussian kind, for far less work.",
    citation="Achlioptas 2003; Kane & Nelson 2014",
    build="textlab.reduce.random_maps:SparseProjection",
)

KITCHEN_SINKS = Method(
    stage=Stage.REDUCE,
    id="kitchen-sinks",
    title="Random kitchen sinks",
    summary="Turns each document into random waves, whose products imitate the RBF kernel.",
    formula=r"z(x) = \sqrt{2 / D} \, \cos(W x + u), \quad z(x) \cdot z(y) \approx e^{-\gamma \lVert x - y \rVert^2}",
    strengths="Lets a linear model draw curved boundaries.",
    limits="Needs hundreds or thousands of dimensions; in two it is mostly noise.",
    citation="Rahimi & Recht 2007",
    takes=MATRIX,
    gives=Kind.VECTORS,
    build="textlab.reduce.random_maps:KitchenSinks",
    params=(replace(_MANY_DIMENSIONS, default=1024), _GAMMA),
    features=WEIGHTED_WORDS,
    unsuitable=_too_large,
)

KERNEL_PCA = Method(
    stage=Stage.REDUCE,
    id="kernel-pca",
    title="Kernel PCA",
    summary="PCA on the similarities between documents, which lets its axes bend.",
    formula=r"\tilde K \alpha = \lambda \alpha, \quad z(x) = \sum_i \alpha_i \, \tilde k(x_i, x) / \sqrt \lambda",
    strengths="Can part groups that no straight axis parts.",
    limits="Learns from at most 2,500 documents, and on term weights it often differs little from PCA.",
    citation="Schölkopf, Smola & Müller 1998",
    takes=MATRIX,
    gives=Kind.VECTORS,
    build="textlab.reduce.kernel:KernelPca",
    params=(
        replace(DIMENSIONS, default=50, bounds=(1, 500)),
        Param(
            "kernel", "rbf", "Kernel", "How the similarity of two documents is measured.", choices=("rbf", "polynomial")
        ),
        _GAMMA,
    ),
    features=WEIGHTED_WORDS,
    seconds=lambda corpus, _: min(len(corpus) / 1000, 3) + corpus.characters / 5e6,
)
