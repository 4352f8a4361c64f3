"""Word vectors and the biLM on 20 Newsgroups, and document vectors as input to k-means.

Run as `python -m benchmarks.embeddings [word2vec] [glove] [bilm] [clusters]`, with TEXTLAB_CORPORA set.
"""

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter, process_time
from typing import Any

import numpy as np
import polars as pl
from gensim.models import Word2Vec
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.metrics import confusion_matrix, normalized_mutual_info_score

from textlab import catalog
from textlab.core import Documents, Labels, Method, Tokens, fit, fit_transform
from textlab.embeddings import in_context
from textlab.embeddings.exploring import similarities
from textlab.embeddings.methods import BILM, GLOVE, WORD2VEC
from textlab.embeddings.vectors import WordVectors
from textlab.embeddings.word_similarity import agreement
from textlab.preprocess.methods import DEFAULT_PREPARATION, for_exploring
from textlab.preprocess.preparation import tokens_of

Row = tuple[str, str, str]

DRIVES = (
    "I installed a new hard drive in my computer.",
    "The floppy drive will not read this disk.",
    "I want to drive my car to work.",
    "You should not drive that fast on the highway.",
)


def read(name: str) -> pl.DataFrame:
    return pl.read_csv(Path(os.environ["TEXTLAB_CORPORA"]) / f"{name}.csv.gz", infer_schema=False)


def newsgroup_tokens() -> Tokens:
    return tokens_of(for_exploring(DEFAULT_PREPARATION), Documents.of(read("20ng")["text"]))


def timed(work: Callable[[], Any]) -> tuple[Any, str]:
    wall, cpu = perf_counter(), process_time()
    return work(), f"{process_time() - cpu:.1f} ({perf_counter() - wall:.0f})"


def word_similarity(vectors: WordVectors) -> str:
    found = agreement(vectors, "WordSim-353")
    return f"WordSim-353 {found.spearman:.3f}, {len(found.pairs)} pairs"


def trained(method: Method, tokens: Tokens) -> Row:
    """With the document vectors, as on the page."""
    estimator = method.step().estimator(0)
    _, seconds = timed(lambda: estimator.fit(tokens).transform(tokens))
    return f"{method.title}, {len(tokens.ids):,} tokens", word_similarity(estimator.word_vectors_), seconds


def word2vec() -> Iterator[Row]:
    tokens = newsgroup_tokens()
    yield trained(WORD2VEC, tokens)
    texts = tokens.to_lists()
    model, seconds = timed(lambda: Word2Vec(texts, sg=1, workers=1, seed=0))
    yield (
        "gensim called directly",
        word_similarity(WordVectors(pl.Series(model.wv.index_to_key), model.wv.vectors)),
        seconds,
    )


def glove() -> Iterator[Row]:
    yield trained(GLOVE, newsgroup_tokens())


def bilm() -> Iterator[Row]:
    documents, recipe = Documents.of(read("20ng")["text"]), catalog.recipe_for(BILM.step())
    model, seconds = timed(lambda: fit(recipe, documents))
    perplexity = model.estimator.perplexity_
    yield "biLM", f"Held-out perplexity {perplexity['biLM']:.0f}; unigram model {perplexity['unigram']:.0f}", seconds
    uses = [use for sentence in DRIVES if (use := in_context.find_use("drive", sentence))]
    cosines = similarities(in_context.by_bilm(model, uses))
    same, other = (cosines[0, 1] + cosines[2, 3]) / 2, cosines[:2, 2:].mean()
    yield "biLM, “drive” in four sentences", f"Cosine {same:.2f} within a sense, {other:.2f} across senses", ""


def clusters() -> Iterator[Row]:
    headlines = read("thucnews_titles").to_pandas()
    headlines = headlines[headlines["label"].isin(sorted(set(headlines["label"]))[:5])].sample(10_000, random_state=0)
    tables = {
        "AG News test rows": read("ag_news_partial").filter(pl.col("split") == "test"),
        "THUCNews, 5 classes": pl.from_pandas(headlines),
        "BBC": read("bbc"),
    }
    for name, table in tables.items():
        yield clustered(name, table)


def clustered(name: str, table: pl.DataFrame) -> Row:
    recipe, labels = catalog.recipe_for(WORD2VEC.step()), Labels.from_names(table["label"])
    (_, vectors), seconds = timed(lambda: fit_transform(recipe, Documents.of(table["text"])))
    found = KMeans(len(labels.classes), n_init=10, random_state=0).fit_predict(vectors)
    matches = np.asarray(confusion_matrix(labels.codes, found))
    accuracy = matches[linear_sum_assignment(-matches)].sum() / len(found)
    scores = f"Accuracy {100 * accuracy:.1f}, NMI {100 * normalized_mutual_info_score(labels.codes, found):.1f}"
    return f"word2vec + k-means, {name}", scores, seconds


def main() -> None:
    parts = {part.__name__: part for part in (word2vec, glove, bilm, clusters)}
    print("| Model | Result | CPU s (wall s) |\n|---|---|---|")
    for name in sys.argv[1:] or parts:
        for row in parts[name]():
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
