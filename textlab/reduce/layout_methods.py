"""The layouts that keep neighbours together."""

from dataclasses import replace

from textlab.core import MATRIX, Kind, Method, Param, Stage
from textlab.reduce.linear_methods import DIMENSIONS, LSA

MOST_UNCOMPILED_ROWS = 5_000
"""Up to here UMAP runs in NumPy; beyond, in umap-learn."""

TSNE = Method(
    stage=Stage.REDUCE,
    id="tsne",
    title="t-SNE",
    summary="Moves the documents about until each lies beside those most like it.",
    formula=r"\min_Y \sum_{i \ne j} p_{ij} \log \frac{p_{ij}}{q_{ij}}, \quad q_{ij} \propto \frac{1}{1 + d_{ij}^2}",
    strengths="The clearest picture of small groups.",
    limits="The sizes of groups and the gaps between them mean nothing.",
    citation="van der Maaten & Hinton 2008",
    takes=MATRIX,
    gives=Kind.VECTORS,
    build="textlab.reduce.layouts:Tsne",
    params=(
        replace(DIMENSIONS, default=2, bounds=(2, 3)),
        Param(
            "perplexity",
            15.0,
            "Perplexity",
            "Roughly how many neighbours each document heeds. More gives fewer, larger groups.",
            bounds=(2.0, 200.0),
        ),
        Param(
            "steps",
            None,
            "Steps",
            "How long the layout settles. Automatic: 500, or 225 from 2,500 documents up.",
            bounds=(50, 2000),
            advanced=True,
        ),
    ),
    features=LSA.chain(),
    handles_new=False,
    seconds=lambda corpus, settings: 1 + min(len(corpus), 30_000) / (2000 if settings["dimensions"] == 2 else 400),
)

UMAP = Method(
    stage=Stage.REDUCE,
    id="umap",
    title="UMAP",
    summary="Links each document to its nearest neighbours, and lays that web out flat.",
    formula=r"\min_Y -\sum_{i, j} \big[ p_{ij} \log q_{ij} + (1 - p_{ij}) \log (1 - q_{ij}) \big]",
    strengths="Tight, well-parted groups; a good step before clustering by density.",
    limits="Can split one group in two. Beyond 5,000 documents it compiles itself on first use.",
    citation="McInnes, Healy & Melville 2018",
    takes=MATRIX,
    gives=Kind.VECTORS,
    build="textlab.reduce.layouts:Umap",
    params=(
        replace(DIMENSIONS, default=5, bounds=(2, 50)),
        Param("neighbours", 15, "Neighbours", "More shows the broad shape; fewer, the detail.", bounds=(3, 200)),
        Param("min_distance", 0.3, "Least distance", "How closely points may pack.", bounds=(0.0, 0.99)),
    ),
    features=LSA.chain(),
    seconds=lambda corpus, _: 3 + min(len(corpus), 30_000) / 2000,
)
