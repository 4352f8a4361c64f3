"""The reductions whose axes are weighted sums of the features."""

from dataclasses import replace

from textlab.core import MATRIX, SPARSE, Corpus, Kind, Method, Param, Settings, Stage
from textlab.terms.methods import NGRAMS, TFIDF

WEIGHTED_WORDS = (NGRAMS.step(longest=1), TFIDF.step())
DIMENSIONS = Param("dimensions", 100, "Dimensions", "How many numbers describe each document.", bounds=(1, 1000))


def _factorising_seconds(corpus: Corpus, settings: Settings) -> float:
    return float(corpus.characters / 3e7 + settings["dimensions"] * (corpus.characters / 1e9 + len(corpus) / 2e6))


def _iterating_seconds(corpus: Corpus, settings: Settings) -> float:
    return 4 * _factorising_seconds(corpus, settings)


PCA = Method(
    stage=Stage.REDUCE,
    id="pca",
    title="PCA",
    summary="Principal component analysis finds the directions along which documents differ most.",
    formula=r"Z = (X - \bar X) V_k, \quad V_k = \text{the top eigenvectors of } \mathrm{cov}(X)",
    strengths="Quick and repeatable, and each axis can be read from its terms.",
    limits="Two axes hold little of a text's variance, so unrelated groups overlap.",
    citation="Pearson 1901",
    takes=MATRIX,
    gives=Kind.VECTORS,
    build="textlab.reduce.linear:Pca",
    params=(replace(DIMENSIONS, default=50),),
    features=WEIGHTED_WORDS,
    seconds=_factorising_seconds,
)

LSA = Method(
    stage=Stage.REDUCE,
    id="lsa",
    title="LSA",
    summary="Latent semantic analysis merges terms that occur together into a few shared axes.",
    formula=r"X \approx U_k \Sigma_k V_k^\top, \quad Z = X V_k",
    strengths="Quick on large vocabularies, and a good start for clustering.",
    limits="The first axis mostly measures how ordinary a document's words are.",
    citation="Deerwester et al. 1990",
    takes=MATRIX,
    gives=Kind.VECTORS,
    build="textlab.reduce.linear:Lsa",
    params=(
        DIMENSIONS,
        Param("unit_length", True, "Unit length", "Scales each result to length 1, so that only its direction counts."),
    ),
    features=WEIGHTED_WORDS,
    seconds=_factorising_seconds,
)

NMF = Method(
    stage=Stage.REDUCE,
    id="nmf",
    title="NMF",
    summary="Non-negative matrix factorisation writes each document as a sum of parts, which read like topics.",
    formula=r"\min_{W, H \ge 0} \lVert X - W H \rVert_F^2",
    strengths="Its parts add up and never cancel, so they are easy to name.",
    limits="Takes no negative weights, and slows down with many parts.",
    citation="Lee & Seung 1999",
    takes=SPARSE,
    gives=Kind.VECTORS,
    build="textlab.reduce.nmf:Nmf",
    params=(replace(DIMENSIONS, default=20, bounds=(1, 200)),),
    features=WEIGHTED_WORDS,
    seconds=_iterating_seconds,
)

ICA = Method(
    stage=Stage.REDUCE,
    id="ica",
    title="ICA",
    summary="Independent component analysis turns the principal axes until each follows one separate theme.",
    formula=r"Z = \mathrm{whiten}(X) \, W, \quad W \text{ makes the columns of } Z \text{ least Gaussian}",
    strengths="Axes tend to be single themes, where PCA's are contrasts between themes.",
    limits="It sees no more than PCA with as many axes, and depends on the seed.",
    citation="Hyvärinen 1999",
    takes=MATRIX,
    gives=Kind.VECTORS,
    build="textlab.reduce.linear:Ica",
    params=(replace(DIMENSIONS, default=20, bounds=(1, 300)),),
    features=WEIGHTED_WORDS,
    seconds=_iterating_seconds,
)

DISCRIMINANT = Method(
    stage=Stage.REDUCE,
    id="linear-discriminant",
    title="Linear discriminant analysis",
    summary="Uses the labels to find the directions that part the classes best.",
    formula=r"\max_w \frac{w^\top S_{\text{between}} \, w}{w^\top S_{\text{within}} \, w}",
    strengths="Shows whether the classes can be told apart, and by which terms.",
    limits="Gives one axis fewer than there are classes, and flatters the rows that it learned from.",
    citation="Fisher 1936",
    takes=MATRIX,
    gives=Kind.VECTORS,
    build="textlab.reduce.linear:Discriminant",
    params=(
        replace(DIMENSIONS, default=20, bounds=(1, 300)),
        Param(
            "components",
            100,
            "Principal components",
            "It looks within this many principal components, since with every term it would learn the rows by heart.",
            bounds=(2, 500),
            advanced=True,
        ),
    ),
    features=WEIGHTED_WORDS,
    uses_labels=True,
    seconds=lambda corpus, settings: _factorising_seconds(corpus, {"dimensions": 2 * settings["components"]}),
)
