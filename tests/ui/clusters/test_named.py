"""A clustering in which the user has named a cluster is saved work."""

import pytest

from tests.support.corpora import tiny_corpus
from textlab import catalog
from textlab.cluster import choice_of_k
from textlab.cluster.describing import cluster_corpus
from textlab.cluster.methods import AUTO, KMEANS
from textlab.core import Corpus, Recipe
from textlab.embeddings.methods import ENCODER
from textlab.jobs.explore import clustering_task, find_named_groups, latest_clustering
from textlab.preprocess.methods import DEFAULT_PREPARATION, STOP_WORDS
from textlab.ui.clusters.state import k_key
from textlab.workspace.clusterings import CLUSTERINGS_SHELF, NAMED_SHELF, groups_digest
from textlab.workspace.project_file import project_bytes, unpack_project_file

MINE = "<span>Mine</span></h4>"
CORPUS = tiny_corpus()


@pytest.fixture
def named(app):
    app.open("clusters", CORPUS, {k_key(CORPUS): 5}).name_input(1).set_value("Mine")
    assert MINE in app.run().html
    return app


def show(app, start):
    menu = app.at.selectbox("clusters-named")
    menu.select_index(next(place for place, title in enumerate(menu.options) if title.startswith(start)))
    return app.run()


def test_it_outlasts_the_cache_and_travels_in_the_project_file(named):
    before = latest_clustering(named.workspace, CORPUS)
    named.workspace.cached(CLUSTERINGS_SHELF).clear()
    named.workspace = copy = unpack_project_file(project_bytes(named.workspace), "copy", named.projects)
    after = latest_clustering(copy, CORPUS)
    assert (after.names, after.assignments.tolist()) == (before.names, before.assignments.tolist())
    assert MINE in named.restart().html and copy.cached(CLUSTERINGS_SHELF).keys() == []
    assert "1 named clustering" in named.open("projects").html


def test_other_preprocessing_does_not_hide_it(named):
    stop_words = STOP_WORDS.step(added=("invoice", "charge", "refund", "parcel", "courier", "late", "app", "crash"))
    named.open("clusters", settings={"preparation": Recipe((*DEFAULT_PREPARATION, stop_words)).to_json()})
    assert MINE in named.html and named.said("under other settings")
    assert MINE not in show(named, "The clusters that the settings").html
    assert MINE not in named.run().html and MINE in show(named, "Mine · 5 clusters").html


def test_it_is_one_choice_away_after_a_control_has_changed(named):
    named.at.number_input(k_key(CORPUS)).set_value(3)
    assert MINE not in named.run().html and named.said("you edited are saved")
    assert MINE in show(named, "Mine").html and MINE in named.restart().html
    assert latest_clustering(named.workspace, CORPUS).names[1] == "Mine"


def test_the_page_points_to_it_from_a_subset(named):
    named.workspace.load_corpus(CORPUS, CORPUS.take(CORPUS.rows[:30]))
    assert named.run().said("another subset")


def test_a_blank_name_can_be_undone_and_without_any_edit_it_is_no_longer_saved(named):
    named.name_input(1).set_value("")
    assert MINE not in named.run().html and MINE in named.click("Undo").html
    assert MINE not in named.click("Undo").html and named.workspace.saved(NAMED_SHELF).keys() == []


def test_few_clusters_that_were_named_in_format_1_are_found_again_where_more_are_now_suggested(monkeypatch):
    monkeypatch.setattr(choice_of_k, "suggested_number", lambda ks, shares: 7)
    corpus, recipe = tiny_corpus(63, seed=63), catalog.recipe_for(AUTO.step())
    named_groups = [groups_digest(cluster_corpus(corpus, recipe.updated(AUTO.id, k=3)))]
    assert len(find_named_groups(corpus, recipe, ["other groups"]).names) == 7
    assert groups_digest(find_named_groups(corpus, recipe, named_groups)) in named_groups


def test_a_hidden_term_leaves_the_names_also_when_an_encoder_reads_the_raw_text():
    recipe = catalog.recipe_for(KMEANS.step(k=3), features=(ENCODER.step(),))

    def terms(*hidden):
        task = clustering_task(CORPUS, recipe, (*DEFAULT_PREPARATION, STOP_WORDS.step(added=hidden)))
        return task.key, {term for terms in task.function(*task.arguments).terms for term in terms}

    key, before = terms()
    other_key, after = terms(term := min(before))
    assert term not in after and other_key != key


def test_labels_that_were_made_from_a_theme_follow_its_name(app):
    def sizes():
        labels = app.workspace.corpus.labels
        return dict(zip(labels.classes, labels.sizes().tolist(), strict=True))

    def rename(cluster, name):
        app.name_input(cluster).set_value(name)
        app.run()

    corpus = Corpus.from_texts(tiny_corpus().texts)
    app.open("clusters", corpus, {f"clusters.k.{corpus.text_digest}": 3})
    for cluster, name in enumerate(["post", "post", "pay"]):
        rename(cluster, name)
    assert app.click("Label 60 documents") and sizes() == {"pay": 20, "post": 40}
    rename(2, "money")
    rename(1, "parcels")
    assert sizes() == {"money": 20, "parcels": 20, "post": 20}
    assert app.said("Label {count:,} document", count=0) and not app.said("Also relabel")
    app.at.button(key="clusters-undo").click()
    assert app.run() and sizes() == {"money": 20, "post": 40}
