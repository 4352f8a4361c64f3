"""Every embedding can be chosen under “Text as” on Map, Clusters and Train, and gives a result there."""

import pytest

from tests.support.corpora import tiny_corpus
from tests.support.vectors import tiny_vectors
from textlab.embeddings.library import Loaded
from textlab.embeddings.methods import METHODS
from textlab.jobs import pretrained
from textlab.jobs.runs import runs_of

CHOICES = {
    "map.first.method": "reduce/pca",
    "clusters.method": "cluster/kmeans",
    "train.model": "classify/linear-svm",
}
FORMS = ("map.first.pca", "clusters.kmeans", "train.linear-svm")


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.id)
def test_an_embedding_feeds_map_clusters_and_train(app, method):
    corpus, settings = tiny_corpus(30), dict(CHOICES)
    pretrained.keep(app.workspace, Loaded.of("tiny", tiny_vectors()))
    for form in FORMS:
        settings[f"{form}.features"] = method.name
        settings[f"{form}.{method.name}.{method.id}.epochs"] = 1

    app.open("map", corpus, settings)
    assert app.problems == [] and app.at.get("plotly_chart") and f"<span>{method.title}" in app.html
    app.open("clusters")
    assert app.problems == [] and app.at.metric and f"<span>{method.title}" in app.html
    app.open("train").click("Train")
    (run,) = runs_of(app.workspace, corpus).values()
    assert app.problems == [] and run.recipe.steps[-2].method == method
