"""Lesson 16: documents as mixtures of topics, and words as a network."""

from dataclasses import replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.optimize import linear_sum_assignment

from textlab.cluster.describing import cluster_corpus
from textlab.cluster.methods import GIBBS_TOPICS
from textlab.cluster.topics.result import NAMING_RELEVANCE
from textlab.core import Corpus, InputError, Message, Recipe
from textlab.core.escaping import display_width, for_chart, for_hover
from textlab.core.messages import tr
from textlab.core.progress import collecting_notices, span
from textlab.figures.theme import class_colour, themed
from textlab.figures.word_networks import network_figure
from textlab.lessons.charts import HEIGHT
from textlab.lessons.experiment import Choice, Experiment, Needs, Number, verbatim
from textlab.lessons.outcome import Cell, Chart, Outcome, Rows, Table, sentences_of
from textlab.lessons.texts import CONTENT_WORDS, on_a_line
from textlab.terms.cooccurrence import DOCUMENT, WEIGHTS, windows_of
from textlab.terms.word_network import NetworkSettings, WordNetwork, word_network

_NUMBERS, _USUAL_NUMBER, _OTHER_SEEDS = verbatim("3", "5", "8"), "5", 3
_TOP_WORDS, _DOCUMENTS, _ITERATIONS = 5, 5, 300
_NEARLY_ALL = 0.9
_MEASURES = {measure: WEIGHTS[measure] for measure in ("count", "jaccard")}
_NETWORK_TERMS, _LINKS, _COMMONEST = 28, 30, 5
_CANVAS = (620, 370)
_MODEL = Message("This is latent Dirichlet allocation by Gibbs sampling, without stop words. It never sees the labels.")

Fitted = dict[tuple[str, int], dict[str, Any]]
"""By the number of topics and the seed: each topic's top "words", and each document's "shares"."""


def fit_topics(corpus: Corpus) -> Fitted:
    settings = [(k, 0) for k in _NUMBERS] + [(_USUAL_NUMBER, seed + 1) for seed in range(_OTHER_SEEDS)]
    fitted: Fitted = {}
    for place, (k, seed) in enumerate(settings):
        recipe = Recipe((*CONTENT_WORDS, *GIBBS_TOPICS.chain(k=int(k), iterations=_ITERATIONS)), seed)
        with span(place / len(settings), (place + 1) / len(settings)), collecting_notices():
            found = cluster_corpus(corpus, recipe)
        assert found.topics is not None
        words = [found.topics.terms.gather(top).to_list() for top in found.topics.ranked(NAMING_RELEVANCE, _TOP_WORDS)]
        fitted[k, seed] = {"words": words, "shares": found.topic_shares}
    return fitted


def mixtures(corpus: Corpus, fitted: Fitted, topics: str) -> Outcome:
    words, shares = fitted[topics, 0]["words"], fitted[topics, 0]["shares"]
    read = np.flatnonzero(~np.isnan(shares[:, 0]))
    largest = shares[read].max(axis=1)
    # Texts that nearly fit on a line, evenly spaced from the purest to the most mixed.
    misfit = np.abs([display_width(text) - 40 for text in corpus.texts.gather(read)])
    short = np.argsort(misfit, kind="stable")[: 10 * _DOCUMENTS]
    short = short[np.argsort(-largest[short], kind="stable")]
    shown = read[short[np.linspace(0, len(short) - 1, _DOCUMENTS).astype(int)]]
    figure, places = go.Figure(), list(range(len(shown)))
    for topic, top in enumerate(words):
        figure.add_bar(
            x=shares[shown, topic],
            y=places,
            orientation="h",
            name=for_chart(on_a_line(", ".join(top[:3]), 30)),
            marker_color=class_colour(topic),
            hovertemplate="%{x:.0%}",
        )
    texts = [for_hover(on_a_line(text, 60), 60, 26) for text in corpus.texts.gather(shown)]
    themed(
        figure,
        HEIGHT,
        barmode="stack",
        xaxis={"tickformat": ".0%", "range": [0, 1], "dtick": 0.5, "tickangle": 0},
        yaxis={"tickvals": places, "ticktext": texts, "autorange": "reversed", "showgrid": False},
        legend={"orientation": "v", "x": 1.04, "y": 1, "yanchor": "top", "traceorder": "normal"},
        showlegend=True,
    )
    return Outcome(
        [Chart.of(figure, tr("Each topic's top words, and the mixtures of a few documents"))],
        Message(
            "In a typical document, the largest topic has {typical:.0%} of the mixture. "
            "In {mixed:.0%} of the documents, no topic reaches {nearly_all:.0%}.",
            typical=np.median(largest),
            mixed=np.mean(largest < _NEARLY_ALL),
            nearly_all=_NEARLY_ALL,
        ),
        sentences_of(_MODEL, Message("The documents shown are short ones, from the purest to the most mixed.")),
    )


def seeds(corpus: Corpus, fitted: Fitted, seed: int) -> Outcome:
    first, second = (fitted[_USUAL_NUMBER, each]["words"] for each in (0, seed))
    shared = np.array([[len(set(one) & set(other)) for other in second] for one in first])
    pairs = sorted(zip(*linear_sum_assignment(shared, maximize=True), strict=True), key=lambda pair: -shared[pair])
    rows: Rows = []
    for one, other in pairs:
        both = [word for word in first[one] if word in second[other]]
        only = ([word for word in words if word not in both] for words in (first[one], second[other]))
        left, right = (_in_two_lines(words) for words in only)
        rows.append([left, Cell(_in_two_lines(both), 0.7 * len(both) / _TOP_WORDS), right])
    head = [tr("Only with seed {seed}", seed=0), tr("With both"), tr("Only with seed {seed}", seed=seed)]
    return Outcome(
        [Table(head, rows, tr("The top words of each topic, and of its best match in the other run"), 0)],
        Message(
            "Only the seed has changed. The matched topics share {shared} of their {words} top words.",
            shared=int(sum(shared[pair] for pair in pairs)),
            words=sum(map(len, first)),
        ),
        sentences_of(_MODEL, Message("Longer texts, and more of them, give steadier topics.")),
    )


def _in_two_lines(words: list[str]) -> str:
    return ",\n".join(", ".join(line) for line in (words[:3], words[3:]) if line) or "–"


def network(corpus: Corpus, links: str) -> Outcome:
    windows = windows_of(corpus, CONTENT_WORDS, DOCUMENT)
    settings = NetworkSettings(_NETWORK_TERMS, strongest_overall=True)
    # If every possible link were drawn, the measure would have nothing to choose.
    kept = min(_LINKS, word_network(windows, settings).possible_links // 2 + 1)
    found = {measure: word_network(windows, replace(settings, weight=measure, links=kept)) for measure in _MEASURES}
    if not len(found[links].pairs):
        raise InputError(Message("No two common words share a text here. Choose a sample as the data."))
    return Outcome(
        [
            Chart.of(
                network_figure(found[links], _CANVAS), tr("The strongest links ({measure})", measure=_MEASURES[links])
            )
        ],
        Message(
            "Take the {commonest} most frequent words. By count, they are in {by_count:.0%} of the links. "
            "By Jaccard, they are in {by_jaccard:.0%}.",
            commonest=_COMMONEST,
            by_count=_share_of_commonest(found["count"]),
            by_jaccard=_share_of_commonest(found["jaccard"]),
        ),
        Message(
            "These are the {links} strongest links among the {words} most frequent words, without stop words. "
            "A larger circle is a more frequent word, and each colour is a community.",
            links=len(found[links].pairs),
            words=len(found[links].terms),
        ),
    )


def _share_of_commonest(found: WordNetwork) -> float:
    return float((found.pairs < _COMMONEST).any(axis=1).mean())


EXPERIMENTS = {
    "mixtures": Experiment(
        mixtures,
        (Choice("topics", Message("Number of topics"), _NUMBERS, _USUAL_NUMBER, ordered=True),),
        "clusters",
        needs=Needs.TEXTS,
        slow=fit_topics,
    ),
    "seeds": Experiment(
        seeds,
        (Number("seed", Message("Seed of the second run"), 1, _OTHER_SEEDS, 1),),
        "clusters",
        needs=Needs.TEXTS,
        slow=fit_topics,
    ),
    "network": Experiment(network, (Choice("links", Message("Link words by"), _MEASURES),), "terms", needs=Needs.TEXTS),
}
