"""Runs a clustering recipe on a corpus, and names what it finds."""

from dataclasses import replace
from time import perf_counter

import numpy as np

from textlab.cluster.choosing import scan
from textlab.cluster.clusterer import Clusterer
from textlab.cluster.geometry import likeness_of_centres, renumbered, silhouettes_and_closeness
from textlab.cluster.result import NO_CLUSTER, Clustering, Rounds, Tree
from textlab.cluster.topics import TOP_TERMS
from textlab.cluster.word_pieces import STEM_LETTERS
from textlab.core import Corpus, InputError, Ints, Model, Recipe, Stage, Step, Steps, fit_transform
from textlab.core.literal import counted
from textlab.core.progress import collecting_notices, report, span
from textlab.preprocess.methods import DEFAULT_PREPARATION, TOKENISE, for_exploring
from textlab.terms.counting import corpus_counts
from textlab.terms.counts import TermCounts
from textlab.terms.distinctive import distinctive_terms
from textlab.terms.methods import NGRAMS

_TERMS_IN_A_NAME = 3


def cluster_corpus(corpus: Corpus, recipe: Recipe) -> Clustering:
    started = perf_counter()
    with collecting_notices() as notices, span(0.0, 0.93):
        model, assignments = assign(corpus, recipe)
    report(0.93, "Naming the clusters")
    clusterer: Clusterer = model.estimator
    found, order = clusterer.grouping_, clusterer.order_
    silhouettes, typicality = silhouettes_and_closeness(found.vectors, assignments[clusterer.present_])
    shares = None
    if found.topic_shares is not None:
        minor = np.setdiff1d(np.arange(found.topic_shares.shape[1]), order)
        shares = clusterer.for_every_document(found.topic_shares[:, np.append(order, minor)], np.nan)
        if len(minor):
            notices.append(f"The export also has the shares of {counted(len(minor), 'topic')} with no cluster.")
        typicality = found.topic_shares.max(axis=1)
    words = corpus_counts(corpus, (*naming_preparation(recipe), NGRAMS.step(longest=1)))
    terms = _topic_terms(model) or _terms(words, assignments)
    with span(0.95, 1.0):
        tried = None if found.scanned is None else scan(found.scanned, recipe.seed)
    return Clustering(
        recipe=recipe,
        text_digest=corpus.text_digest,
        seconds=perf_counter() - started,
        notices=tuple(notices),
        assignments=assignments,
        names=names_from(terms),
        terms=terms,
        typicality=clusterer.for_every_document(typicality, np.nan),
        silhouettes=clusterer.for_every_document(silhouettes, np.nan),
        likeness=likeness_of_centres(found.vectors, assignments[clusterer.present_]),
        scan=tried,
        topic_shares=shares,
        tree=found.tree and _whole_tree(found.tree, clusterer, words),
        rounds=found.rounds and _whole_rounds(found.rounds, clusterer),
    )


def assign(corpus: Corpus, recipe: Recipe) -> tuple[Model, Ints]:
    """Each document's cluster. No step is ever handed a label."""
    check_blind(recipe)
    recipe.check_suits(corpus)
    return fit_transform(recipe, corpus.documents)


def check_blind(recipe: Recipe) -> None:
    for step in recipe.all_steps():
        if step.method.uses_labels:
            raise InputError(f"{step.method.title} reads the labels, and clustering must not; choose another step.")


def naming_preparation(recipe: Recipe) -> Steps:
    """The recipe's own words, or the usual ones if it reads raw text. A name never holds a stop word."""
    own = tuple(step for step in recipe.steps if isinstance(step, Step) and step.method.stage is Stage.PREPROCESS)
    return for_exploring(own if any(step.method == TOKENISE for step in own) else DEFAULT_PREPARATION)


def names_from(terms: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    """The first few terms of each, and a number where two would be named alike.

    Other forms of a word are skipped. Numbers and lone characters, which say little by themselves, come last.
    """
    names: list[str] = []
    for number, words in enumerate(terms, start=1):
        forms: dict[str, str] = {}
        for word in sorted(words, key=lambda word: len(word) == 1 or word.isdigit()):
            forms.setdefault(word.casefold().removesuffix("s")[:STEM_LETTERS], word)
        name = ", ".join(list(forms.values())[:_TERMS_IN_A_NAME]) or "No words of its own"
        names.append(f"{name} ({number})" if name in names else name)
    return tuple(names)


def _terms(words: TermCounts, groups: Ints) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(terms) for terms in distinctive_terms(words.counts, words.names, groups, TOP_TERMS).values())


def _topic_terms(model: Model) -> tuple[tuple[str, ...], ...]:
    columns = model.estimator.grouping_.topic_columns
    if columns is None or (names := model.last_input_names()) is None:
        return ()
    return tuple(tuple(names.gather(row[row >= 0])) for row in columns[model.estimator.order_])


def _whole_tree(tree: Tree, clusterer: Clusterer, words: TermCounts) -> Tree:
    branches = clusterer.for_every_document(tree.branches, NO_CLUSTER)
    return replace(tree, branches=branches, names=names_from(_terms(words, branches)))


def _whole_rounds(rounds: Rounds, clusterer: Clusterer) -> Rounds:
    clusters = renumbered(rounds.clusters, clusterer.order_).astype(np.int16)
    drawn = np.flatnonzero(clusterer.present_)[rounds.drawn]
    return replace(rounds, clusters=clusterer.for_every_document(clusters, NO_CLUSTER), drawn=drawn)
