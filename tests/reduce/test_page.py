import json
import re
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from tests.support.corpora import tiny_corpus
from textlab import catalog
from textlab.core import Corpus
from textlab.evaluate.splits import Split
from textlab.jobs.maps import MAPS_SHELF
from textlab.jobs.runs import run_task
from textlab.reduce.methods import UMAP
from textlab.ui.map import selection, waiting


def figures(app):
    return [json.loads(chart.proto.spec) for chart in app.at.get("plotly_chart")]


def legend(app):
    return [trace["name"] for trace in figures(app)[0]["data"][1:]]


def mix(app):
    return dict(re.findall(r'<span title="([^"]*)">[^<]*</span><small>(\d+)', app.html))


def latest_map(app):
    shelf = app.workspace.cached(MAPS_SHELF)
    return shelf.get(shelf.keys()[-1])


def test_it_opens_on_pca_and_one_button_leads_to_tsne(app):
    app.open("map", tiny_corpus())
    assert legend(app) == ["billing", "delivery", "technical"] and "Variance explained" in app.html
    app.click("Draw out the groups with t-SNE")
    assert latest_map(app).recipe.method.id == "tsne" and "Only closeness counts" in app.html


def test_two_maps_in_3d_each_have_a_score_and_a_diagnostic(app):
    settings = {"map.compare": True, "map.view": "3-D", "map.first.method": "reduce/nmf"}
    app.open("map", tiny_corpus(), settings | {"map.second.method": "reduce/sparse-projection"})
    first, second, distortion = figures(app)
    assert first["data"][0]["type"] == second["data"][0]["type"] == "scatter3d"
    assert distortion["data"][-1]["name"] == "Johnson-Lindenstrauss"
    assert [metric.label for metric in app.at.metric] == ["Reconstruction error"]
    assert sum(line.value.startswith("Neighbours kept") for line in app.at.markdown) == 2


def test_colouring_by_a_column_a_search_and_a_models_mistakes(app):
    plain = tiny_corpus()
    corpus = Corpus.from_texts(plain.texts, ["delivery", *plain.labels.names()[1:]])
    corpus = replace(corpus, table=corpus.table.with_columns(shop=pl.Series(["north", "south", "south", None] * 15)))
    assert mix(app.open("map", corpus, {"map.colour": "Column: shop"})) == {"south": "30", "north": "15", "Blank": "15"}
    app.open("map", settings={"map.colour": "Search", "map.search": " PARCEL"})
    assert int(mix(app)["Matches"]) == sum("parcel" in text.lower() for text in corpus.texts)

    assert (
        "Train one" in app.open("map", settings={"map.colour": "Model's mistakes"}).at.get("page_link")[0].proto.label
    )
    task = run_task(corpus, catalog.recipe_for(catalog.find("classify/linear-svm").step()), Split("folds", folds=3))
    assert app.board.submit(app.workspace, task).ended.wait(120)
    assert mix(app.run()) == {"Right": "59", "Wrong": "1"}


def test_colouring_by_the_clusters_of_the_clusters_page(app):
    app.open("map", tiny_corpus(), {"map.colour": "Cluster"})
    assert "no clusters" in app.at.get("page_link")[0].proto.label
    sizes = [int(size) for size in mix(app.open("clusters").open("map")).values()]
    assert len(sizes) > 1 and sum(sizes) == 60


def test_a_lasso_takes_in_the_rows_that_are_not_drawn(app):
    corpus = tiny_corpus(300)
    app.open("map", corpus, {"map.most-points": 100})
    assert "100 of 300 documents are drawn" in app.html
    found = latest_map(app)
    billing = found.points[corpus.labels.codes == 0]
    (left, low), (right, high) = billing.min(axis=0) - 1e-4, billing.max(axis=0) + 1e-4
    outline = {"x": [left, right, right, left], "y": [low, low, high, high]}
    for event in ({"lasso": [outline], "box": []}, {"lasso": [], "box": [{"x": [right, left], "y": [high, low]}]}):
        chosen = selection.from_event(event, found, found.drawn, "")
        assert chosen.positions.tolist() == np.flatnonzero(corpus.labels.codes == 0).tolist()
    app.at.session_state[selection.STATE_KEY] = chosen
    assert mix(app.run()) == {"billing": "100"} and "<span>invoice</span>" in app.html


def test_a_typed_text_is_pinned_beside_its_like(app):
    app.open("map", tiny_corpus()).at.text_input(key="map.typed").set_value("courier lost the parcel")
    assert "courier lost the parcel" in figures(app.run())[0]["layout"]["annotations"][-1]["text"]
    assert set(app.at.dataframe[0].value["Label"]) == {"delivery"}
    app.at.text_input(key="map.typed").set_value("zzz")
    assert "knows none of these words" in app.run().html


def test_without_labels_regions_give_the_colours_and_a_discriminant_says_why_not(app):
    app.open("map", Corpus.from_texts(tiny_corpus().texts))
    assert legend(app) == [", ".join(terms) for terms in latest_map(app).region_terms]
    assert "needs labels" in app.open("map", settings={"map.first.method": "reduce/linear-discriminant"}).problems[0]


@pytest.mark.parametrize(("limit", "explained"), [(50, True), (60, False)])
def test_the_wait_for_umap_is_explained_only_where_there_is_one(app, monkeypatch, limit, explained):
    monkeypatch.setattr(waiting, "MOST_UNCOMPILED_ROWS", limit)
    monkeypatch.setattr(waiting.jobs, "obtain", lambda *_, **__: None)
    assert (
        "compiles itself for this" in app.open("map", tiny_corpus(), {"map.first.method": UMAP.name}).html
    ) is explained
