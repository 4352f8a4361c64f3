"""Raw text to TF-IDF on 20 Newsgroups beside scikit-learn, and the one-document preview.

Run as `python -m benchmarks.preprocessing`, with TEXTLAB_CORPORA set.
"""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import polars as pl
import Stemmer
from sklearn.feature_extraction.text import TfidfVectorizer

from textlab.core import Documents, Matrix, Recipe, Steps, cache, fit_transform
from textlab.preprocess.methods import DEFAULT_PREPARATION, METHODS, STEM, STOP_WORDS, for_exploring
from textlab.preprocess.stop_words import stop_list
from textlab.preprocess.tracing import trace
from textlab.terms.methods import NGRAMS, TFIDF

ROUNDS = 3
PREVIEWS = 60
# TextLab's default tokens, in Python's dialect and without the rules for emoji.
SAME_TOKENS = r"[0-9]+(?:[.,][0-9]+)+|(?:[a-z]\.){2,}|\w+(?:'\w+)*|-+|\.+|=+|\*+|~+|#+|\^+|[^\w\s\x00-\x1f\x7f-\x9f]"


@dataclass(frozen=True)
class Case:
    title: str
    options: Callable[[str], dict[str, Any]]
    """For TfidfVectorizer, given the pattern of its tokens."""
    switched_on: Steps = ()
    longest: int = 1


def _stemming(pattern: str) -> dict[str, Any]:
    find, stemmer = re.compile(pattern).findall, Stemmer.Stemmer("english")
    return {"tokenizer": lambda text: stemmer.stemWords(find(text)), "token_pattern": None}


CASES = (
    Case("Raw text to TF-IDF", lambda pattern: {"token_pattern": pattern}),
    Case("The same with bigrams", lambda pattern: {"token_pattern": pattern, "ngram_range": (1, 2)}, longest=2),
    Case("Switching stemming on", _stemming, (STEM.step(),)),
    Case(
        "Switching stop words on",
        lambda pattern: {"token_pattern": pattern, "stop_words": list(stop_list("english"))},
        (STOP_WORDS.step(lists=["english"]),),
    ),
)


def read_texts(name: str) -> pl.Series:
    return pl.read_csv(Path(os.environ["TEXTLAB_CORPORA"]) / f"{name}.csv.gz", infer_schema=False)["text"].fill_null("")


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    started = perf_counter()
    result = work(*arguments)
    return perf_counter() - started, result


def time_ours(case: Case, texts: pl.Series) -> tuple[float, Matrix]:
    def weights(preparation: Steps, documents: Documents) -> Matrix:
        return fit_transform(Recipe((*preparation, NGRAMS.step(longest=case.longest), TFIDF.step())), documents)[1]

    cache.clear()
    if not case.switched_on:
        return timed(lambda: weights(DEFAULT_PREPARATION, Documents.of(texts)))
    documents = Documents.of(texts)
    weights(DEFAULT_PREPARATION, documents)
    return timed(weights, (*DEFAULT_PREPARATION, *case.switched_on), documents)


def time_theirs(case: Case, texts: list[str], pattern: str) -> tuple[float, Matrix]:
    return timed(TfidfVectorizer(sublinear_tf=True, dtype=np.float32, **case.options(pattern)).fit_transform, texts)


def compare_speed(texts: pl.Series) -> None:
    print("| Work | TextLab s | scikit-learn s | Times as fast | Non-zero weights: TextLab | scikit-learn ", end="")
    print("| scikit-learn on its own tokens s | Times as fast |\n|---|---|---|---|---|---|---|---|")
    listed = texts.to_list()
    for case in CASES:
        rounds = []
        for _ in range(ROUNDS):
            ours, our_weights = time_ours(case, texts)
            theirs, their_weights = time_theirs(case, listed, SAME_TOKENS)
            rounds.append((ours, theirs, time_theirs(case, listed, TfidfVectorizer().token_pattern)[0]))
        ours, theirs, fewer_tokens = np.min(rounds, axis=0)
        print(f"| {case.title} | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} | {our_weights.nnz:,} ", end="")
        print(f"| {their_weights.nnz:,} | {fewer_tokens:.2f} | {fewer_tokens / ours:.1f} |", flush=True)


def time_previews() -> None:
    common = (*for_exploring(DEFAULT_PREPARATION), STEM.step())
    every = tuple(method.step() for method in METHODS)
    print("\n| Corpus | Steps | First preview ms | Later: median ms | Slowest ms |\n|---|---|---|---|---|")
    for name in ("20ng", "nsmc", "chnsenticorp"):
        texts = read_texts(name)
        chosen = [*texts.sample(PREVIEWS, seed=0), texts[int(texts.str.len_chars().arg_max() or 0)]]
        for title, steps in (("The four common switches", common), (f"All {len(every)}", every)):
            first, *later = (1000 * timed(trace, steps, text)[0] for text in chosen)
            print(f"| `{name}` | {title} | {first:.0f} | {np.median(later):.0f} | {max(later):.0f} |", flush=True)


if __name__ == "__main__":
    compare_speed(read_texts("20ng"))
    time_previews()
