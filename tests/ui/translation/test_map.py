import json

import numpy as np

from tests.support.pseudo_locale import assert_translated, disguised_sample, english_in, in_pseudo_locale
from textlab.reduce.methods import METHODS
from textlab.ui.map.chart import STATE_KEY, Selection
from textlab.ui.map.colours import CLUSTER, LABEL, MISTAKES, REGION, SEARCH


def assert_map_translated(app):
    assert_translated(app)
    sent = [json.loads(element.proto.bytes) for element in app.components("map")]
    looks = [each["look"] for each in sent if "look" in each]
    assert looks
    for look in looks:
        shown = [look["description"], *look["captions"].values(), *(entry["name"] for entry in look["legend"])]
        assert not english_in(" ".join(shown).format(outside=1, total=2))


def test_colours_selections_and_a_typed_text(app):
    corpus = disguised_sample(60)
    in_pseudo_locale(app).workspace.load_corpus(corpus)
    for source in (REGION, CLUSTER, SEARCH, MISTAKES, LABEL):
        assert_map_translated(app.open("map", settings={"map.colour": source, "map.search": corpus.texts[0]}))
    app.at.text_input("map.typed").set_value(corpus.texts[0])
    assert_map_translated(app.run())
    for rows in (0, 1, 20):
        app.at.session_state[STATE_KEY] = Selection(corpus.text_digest, np.arange(rows), clicked=rows == 1)
        assert_map_translated(app.run())


def test_each_kind_of_diagnostic(app):
    in_pseudo_locale(app).workspace.load_corpus(disguised_sample(60))
    for first, second in (("nmf", "sparse-projection"), ("linear-discriminant", "tsne")):
        methods = {"map.first.method": f"reduce/{first}", "map.second.method": f"reduce/{second}"}
        assert_map_translated(app.open("map", settings=methods | {"map.compare": True, "map.view": "3-d"}))


def test_every_method_s_form(app, monkeypatch):
    monkeypatch.setattr("textlab.ui.components.jobs.obtain", lambda *_, **__: None)
    in_pseudo_locale(app).workspace.load_corpus(disguised_sample(60))
    for first, second in zip(METHODS[::2], METHODS[1::2], strict=True):
        methods = {"map.first.method": first.name, "map.second.method": second.name}
        assert_translated(app.open("map", settings=methods | {"map.compare": True}))
