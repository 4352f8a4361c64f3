"""Lesson 11: k-means, the silhouette, and a network that learns from both."""

from typing import Any

import numpy as np

from textlab import catalog
from textlab.cluster.describing import assign, cluster_corpus
from textlab.cluster.geometry import centres, nearest_centre, sizes_of
from textlab.cluster.methods import KMEANS, LCK_NFC
from textlab.cluster.result import agreement
from textlab.core import Corpus, Floats, InputError, Ints, Message
from textlab.core.messages import tr
from textlab.core.progress import collecting_notices
from textlab.figures.cluster_quality import round_curves, silhouette_plot
from textlab.figures.colours import Colouring
from textlab.figures.theme import MUTED, class_colour
from textlab.lessons.charts import HEIGHT, document_map
from textlab.lessons.experiment import Choice, Experiment, Needs, Number, Text, verbatim
from textlab.lessons.experiments.bag_of_words import MIRRORED
from textlab.lessons.experiments.reduction import reduced
from textlab.lessons.outcome import Beside, Chart, Numbers, Outcome, Rows, Table, sentences_of, shaded
from textlab.lessons.texts import on_a_line, typed, typed_lines
from textlab.reduce.methods import LSA, PCA

_K, _STARTS, _MOST_ROUNDS, _MOST_CLUSTERS = 6, 5, 300, 10
_END = "End"
_STEPS = verbatim(*map(str, range(9))) | {_END: Message("End")}
_READERS = {"Without the BiLSTM": Message("Without the BiLSTM"), "With the BiLSTM": Message("With the BiLSTM")}
_FILTERS, _FEEDBACK_ROUNDS = 8, 5


def lloyd(points: Floats, start: Floats) -> list[tuple[Floats, Ints]]:
    """Returns the centres and clusters after each step of Lloyd's algorithm, until no point changes cluster.

    Odd steps assign the points, and even steps move the centres.
    """
    at, clusters = start, np.full(len(points), -1)
    history: list[tuple[Floats, Ints]] = [(at, clusters)]
    for _ in range(_MOST_ROUNDS):
        before, clusters = clusters, nearest_centre(points, at)
        history.append((at, clusters))
        if (clusters == before).all():
            break
        at = np.where(sizes_of(clusters, len(at))[:, None] > 0, centres(points, clusters, len(at)), at)
        history.append((at, clusters))
    return history


def _groups(clusters: Ints) -> frozenset[bytes]:
    """Returns the clusters in a form that does not depend on how they are numbered."""
    return frozenset((clusters == code).tobytes() for code in np.unique(clusters))


def kmeans(corpus: Corpus, step: str, start: int) -> Outcome:
    points = reduced(corpus, LSA.step(dimensions=6), PCA.step(dimensions=2))[1]
    if points.shape[1] < 2 or len(distinct := np.unique(points, axis=0)) < _K:
        raise InputError(Message("These texts are too similar to cluster. Choose a sample as the data."))

    def spread(at: Floats, clusters: Ints) -> str:
        return f"{np.square(points - at[clusters]).sum():.1f}"

    runs = [lloyd(points, np.random.default_rng(n + 1).permutation(distinct)[:_K]) for n in range(_STARTS)]
    history = runs[start - 1][: None if step == _END else int(step) + 1]
    (at, clusters), steps = history[-1], len(history) - 1
    figure = document_map(corpus, points, colouring=Colouring.of_groups(clusters, [""] * _K))
    figure.update_traces(marker_opacity=0.55).update_yaxes(scaleanchor="x")
    marker = {"size": [0] * steps + [24], "symbol": "diamond", "opacity": 1, "line": {"color": "white", "width": 2}}
    for number in range(_K):
        x, y = np.array([places[number] for places, _ in history]).T
        line = {"color": class_colour(number), "width": 3}
        figure.add_scatter(x=x, y=y, mode="lines+markers", marker=marker, line=line, showlegend=False, hoverinfo="skip")
    if not steps:
        title = tr("Step 0: the start")
        finding = Message("{k} documents, picked at random, are the first centres.", k=_K)
    elif len(history) == len(runs[start - 1]):
        title = tr("Step {step}: no document changes cluster", step=steps)
        finding = Message.plural(
            "The final sum of squared distances is {spread}. The {starts} starts all end in {count:,} clustering, "
            "with sums of {spreads}.",
            "The final sum of squared distances is {spread}. The {starts} starts end in {count:,} different "
            "clusterings, with sums of {spreads}.",
            len({_groups(run[-1][1]) for run in runs}),
            spread=spread(at, clusters),
            starts=_STARTS,
            spreads=[spread(*run[-1]) for run in runs],
        )
    else:
        if steps % 2:
            title = tr("Step {step}: assign each document to its nearest centre", step=steps)
        else:
            title = tr("Step {step}: move each centre to the mean of its documents", step=steps)
        finding = Message("The sum of squared distances is {spread}.", spread=spread(at, clusters))
        if steps > 1:
            count = (clusters != history[-2][1]).sum()
            moved = Message.plural("{count:,} document changed cluster.", "{count:,} documents changed cluster.", count)
            fall = Message(
                "The sum of squared distances falls from {before} to {after}.",
                before=spread(*history[-2]),
                after=spread(at, clusters),
            )
            finding = sentences_of(moved if steps % 2 else None, fall)
    method = Message(
        "k-means runs on a flat map of the documents, with k = {k}. "
        "Diamonds are the centres, and lines are their paths.",
        k=_K,
    )
    return Outcome([Chart.of(figure, title)], finding, method)


def silhouette(corpus: Corpus, k: int) -> Outcome:
    found = cluster_corpus(corpus, catalog.recipe_for(KMEANS.step(k=k)))
    measured = found.silhouettes[np.isfinite(found.silhouettes)]
    finding = Message(
        "With k = {k}, the mean silhouette is {mean:.2f}, and {negative:.0%} of the documents are below 0.",
        k=k,
        mean=found.silhouette,
        negative=np.mean(measured < 0),
    )
    if agreed := agreement(found.assignments, corpus.labels):
        finding = sentences_of(
            finding, Message("Agreement with the labels (NMI) is {nmi:.2f}.", nmi=agreed.scores["nmi"])
        )
    if k < _MOST_CLUSTERS:
        with collecting_notices():
            most = cluster_corpus(corpus, catalog.recipe_for(KMEANS.step(k=_MOST_CLUSTERS)), with_levels=False)
        beside = Message("With k = {k}, the silhouette is {mean:.2f}.", k=_MOST_CLUSTERS, mean=most.silhouette)
        finding = sentences_of(finding, beside)
    return Outcome(
        [Chart.of(silhouette_plot(found), tr("Each cluster's documents, from the best placed to the worst"), HEIGHT)],
        finding,
        Message("This is k-means on 30 LSA dimensions, with cosine distance. The dashed line is the mean."),
        found.notices,
    )


def bilstm(corpus: Corpus, sentences: str, reader: str) -> Outcome:
    import torch

    from textlab.cluster.lck_nfc import TextEncoder
    from textlab.neural.training import seeded

    lines = typed_lines(sentences)[:2]
    tokens = typed(*lines)
    with seeded(0) as random, torch.no_grad():
        words = random.normal(size=(len(tokens.vocabulary), 16)).astype(np.float32)
        network = TextEncoder(words, 32, _FILTERS, recurrent=reader == "With the BiLSTM").eval()
        read = np.split(tokens.ids.astype(np.int64), tokens.offsets[1:-1])
        vectors = np.vstack([network(torch.tensor(ids[None]), torch.tensor([len(ids)])).numpy() for ids in read])
    gaps = vectors[0] - vectors[1]
    rows: Rows = [
        [on_a_line(line, 22), *(shaded(value, "z.2f") for value in row)]
        for line, row in zip(lines, vectors, strict=True)
    ]
    rows.append([tr("Difference"), *(shaded(gap, "z.2f", 0.1) for gap in gaps)])
    distance = float(np.linalg.norm(gaps))
    if distance > 1e-5:
        finding = Message("The two sentences get different vectors, so training can learn to tell them apart.")
    elif reader != "With the BiLSTM" and set(read[0]) == set(read[1]):
        finding = Message(
            "The two sentences get the same vector. They have the same words, so no training could separate them."
        )
    else:
        finding = Message("The two sentences get the same vector.")
    return Outcome(
        [
            Numbers([(f"{distance:.3f}", tr("distance between the two vectors"))]),
            Table([tr("Filter"), *(str(n + 1) for n in range(_FILTERS))], rows, tr("Each sentence's vector")),
        ],
        finding,
        Message(
            "This is LCK-NFC's network before training, on random word vectors. "
            "It shows what the network can tell apart, and not what it learns."
        ),
    )


def run_rounds(corpus: Corpus) -> dict[str, Any]:
    k = len(corpus.labels.classes) or _K
    model, _ = assign(corpus, catalog.recipe_for(LCK_NFC.step(k=k, rounds=_FEEDBACK_ROUNDS, filters=64, max_tokens=30)))
    clusterer = model.estimator
    found, drawn = clusterer.grouping_.rounds, np.flatnonzero(clusterer.present_)
    clusters = clusterer.for_every_document(found.clusters, -1)
    agreed = [agreement(column, corpus.labels) for column in clusters.T]
    maps = np.zeros((len(found.maps), len(corpus), 2), np.float32)
    maps[:, drawn[found.drawn]] = found.maps
    nmi = [each.scores["nmi"] for each in agreed if each]
    return {
        "k": k,
        "clusters": clusters,
        "maps": maps,
        "drawn": drawn[found.drawn],
        "silhouettes": found.silhouettes,
        "nmi": nmi,
    }


def rounds(corpus: Corpus, found: dict[str, Any], number: int) -> Outcome:
    colouring = Colouring.of_groups(found["clusters"][:, number], [""] * found["k"])
    figure = document_map(corpus, found["maps"][number], found["drawn"], colouring).update_traces(marker_size=7)
    low, high = found["maps"].min(axis=(0, 1)) - 0.05, found["maps"].max(axis=(0, 1)) + 0.05
    figure.update_xaxes(range=[low[0], high[0]]).update_yaxes(range=[low[1], high[1]])
    silhouettes, nmi = found["silhouettes"], found["nmi"]
    scores = {tr("Silhouette"): silhouettes} | ({tr("NMI"): nmi} if nmi else {})
    curves = round_curves(scores, _FEEDBACK_ROUNDS, HEIGHT, ".1f").update_traces(line_width=3, marker_size=9)
    curves.add_vline(number, line={"color": MUTED, "dash": "dash"}).update_yaxes(range=[0, 1])
    if number:
        about_silhouette = Message(
            "The silhouette is {now:.2f}. Before feedback it was {before:.2f}.",
            now=silhouettes[number],
            before=silhouettes[0],
        )
    else:
        about_silhouette = Message("The silhouette is {now:.2f}.", now=silhouettes[0])
    if nmi and number:
        about_nmi: Message | None = Message(
            "Agreement with the labels (NMI) is {nmi:.2f}. Before feedback it was {before:.2f}.",
            nmi=nmi[number],
            before=nmi[0],
        )
    else:
        about_nmi = Message("Agreement with the labels (NMI) is {nmi:.2f}.", nmi=nmi[0]) if nmi else None
    title = tr("Round {number}: the network's vectors, by cluster", number=number)
    return Outcome(
        [Beside(Chart.of(figure, title), Chart.of(curves, tr("Scores")), 0.58)],
        sentences_of(about_silhouette, about_nmi),
        Message("k is {k}. The network never sees a label.", k=found["k"]),
    )


EXPERIMENTS = {
    "kmeans": Experiment(
        kmeans,
        (
            Choice("step", Message("Step"), _STEPS, _END, ordered=True),
            Number("start", Message("Random start"), 1, _STARTS, 1),
        ),
        "clusters",
        needs=Needs.TEXTS,
    ),
    "silhouette": Experiment(
        silhouette,
        (Number("k", Message("Number of clusters"), 2, _MOST_CLUSTERS, 5, follows_classes=True),),
        "clusters",
        needs=Needs.TEXTS,
    ),
    "bilstm": Experiment(
        bilstm,
        (
            Text("sentences", Message("Two sentences"), MIRRORED, 3),
            Choice("reader", Message("One-word filters"), _READERS),
        ),
        "clusters",
        needs=Needs.LANGUAGE,
    ),
    "rounds": Experiment(
        rounds,
        (Number("number", Message("Round"), 0, _FEEDBACK_ROUNDS, _FEEDBACK_ROUNDS),),
        "clusters",
        needs=Needs.TEXTS,
        slow=run_rounds,
    ),
}
