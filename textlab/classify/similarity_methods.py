"""The classifiers that compare a document with the training documents."""

from dataclasses import replace

from textlab.classify import timing
from textlab.classify.params import BALANCE, SEARCH, C
from textlab.core import MATRIX, Kind, Method, Param, Stage
from textlab.terms.methods import TFIDF

NEIGHBOURS = Method(
    stage=Stage.CLASSIFY,
    id="knn",
    title="k nearest neighbours",
    summary="Lets the most similar training documents vote, the nearer ones with more say.",
    formula=r"P(c \mid x) \propto \sum_{i \in N_k(x),\ y_i = c} \cos^2(x, x_i)",
    strengths="Needs no training, and explains itself by examples.",
    limits="Slow to predict with many rows. A saved model holds the terms of every training document.",
    citation="Cover & Hart 1967",
    takes=MATRIX,
    gives=Kind.CLASSES,
    build="textlab.classify.neighbours:Neighbours",
    params=(Param("k", 15, "Neighbours", "How many documents vote.", bounds=(1, 200)), SEARCH, BALANCE),
    features=TFIDF.chain(),
    uses_labels=True,
    seconds=timing.neighbours,
)

KERNEL_SVM = Method(
    stage=Stage.CLASSIFY,
    id="kernel-svm",
    title="Kernel SVM",
    summary="Draws curved boundaries between classes, from a document's similarity to the hardest training documents.",
    formula=r"f(x) = \sum_i \alpha_i y_i K(x_i, x) + b, \quad K(x, z) = e^{-\gamma \lVert x - z \rVert^2}",
    strengths="Strong on dense vectors, such as an encoder's.",
    limits=f"Seldom beats a linear SVM on terms, and learns from at most {timing.KERNEL_MOST_ROWS:,} rows. "
    "A saved model holds the terms of many training documents.",
    citation="Cortes & Vapnik 1995",
    takes=MATRIX,
    gives=Kind.CLASSES,
    build="textlab.classify.kernel_svm:KernelSvm",
    params=(
        Param(
            "kernel",
            "rbf",
            "Kernel",
            "rbf: similarity fades with distance. quadratic: pairs of features count too.",
            choices=("rbf", "quadratic"),
        ),
        replace(C, default=10.0, advanced=True),
        Param("gamma", 0.3, "Gamma", "Higher lets the boundary bend more.", bounds=(0.001, 100.0), advanced=True),
        SEARCH,
        BALANCE,
    ),
    features=TFIDF.chain(),
    uses_labels=True,
    seconds=timing.kernel_svm,
)
