"""Clusterings as tasks, their names, and finding the latest again."""

from dataclasses import replace

from textlab.cluster.describing import cluster_corpus
from textlab.cluster.experiments import run_experiments
from textlab.cluster.result import Clustering
from textlab.core import Corpus, Recipe
from textlab.core.digest import digest
from textlab.jobs.task import Task
from textlab.workspace.workspace import Workspace

CLUSTERINGS_SHELF = "clusterings"
EXPERIMENTS_SHELF = "cluster-experiments"


def clustering_task(corpus: Corpus, recipe: Recipe) -> Task:
    return Task("Finding clusters", CLUSTERINGS_SHELF, recipe.key_on(corpus), cluster_corpus, (corpus, recipe))


def experiments_task(corpus: Corpus, recipe: Recipe) -> Task:
    recipe = recipe.updated(recipe.method.id, k=None)  # Each run takes its number of clusters from its classes.
    key = digest(recipe.key_on(corpus), corpus.labels.digest)
    return Task("LCK-NFC's experiments", EXPERIMENTS_SHELF, key, run_experiments, (corpus, recipe))


def latest_clustering(workspace: Workspace, corpus: Corpus) -> Clustering | None:
    """The clustering that the Clusters page last showed for these texts, under the user's names."""
    key = workspace.settings.get(f"clusters.latest.{corpus.text_digest}")
    clustering = workspace.cached(CLUSTERINGS_SHELF).get(key) if key else None
    return None if clustering is None else with_users_names(workspace, clustering)


def note_latest(workspace: Workspace, corpus: Corpus, key: str) -> None:
    workspace.settings.set(f"clusters.latest.{corpus.text_digest}", key)


def with_users_names(workspace: Workspace, clustering: Clustering) -> Clustering:
    given = workspace.settings.get(names_key(clustering), {})
    return replace(clustering, names=tuple(given.get(str(place), name) for place, name in enumerate(clustering.names)))


def rename(workspace: Workspace, clustering: Clustering, cluster: int, name: str) -> None:
    """A blank name brings back the one made from the cluster's terms."""
    given = workspace.settings.get(names_key(clustering), {}) | {str(cluster): " ".join(name.split())}
    workspace.settings.set(names_key(clustering), {place: text for place, text in given.items() if text})


def names_key(clustering: Clustering) -> str:
    """Names belong to the groups themselves, so they can never pass to other groups of the same number."""
    return f"clusters.names.{digest(clustering.text_digest, clustering.assignments)}"
