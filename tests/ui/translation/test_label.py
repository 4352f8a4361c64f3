import json
from dataclasses import replace

import numpy as np

from tests.support.pseudo_locale import assert_translated, disguised, disguised_sample, english_in, in_pseudo_locale
from textlab.classify.few_labels.categories import Category
from textlab.core import UNLABELLED, Labels, Origin
from textlab.review.edits import Action, Edit
from textlab.ui.components.blind_sample import view_key
from textlab.ui.label.page import VIEWS
from textlab.workspace import label_categories, label_edits

ALLOWED = ("Excel", "Parquet", "name", "description", "keywords", "examples")


def sentences_in(value):
    if isinstance(value, dict | list):
        return [text for item in (value.values() if isinstance(value, dict) else value) for text in sentences_in(item)]
    return [value] if isinstance(value, str) else []


def check(app, view):
    app.open("label", settings={view_key(app.workspace.loaded): view})
    assert_translated(app, ALLOWED)
    for annotator in app.components("annotator"):
        data = json.loads(annotator.proto.json)
        shown = " ".join(sentences_in([data["texts"], data["cards"]])).replace("None of these", "")
        assert not english_in(shown.format(row=1, name="", reason=""))
    return app


def test_label_without_labels(app):
    corpus = disguised_sample()
    in_pseudo_locale(app).workspace.load_corpus(corpus.with_labels(Labels.blank(len(corpus))))
    for view in VIEWS:
        check(app, view)
    categories = [Category(disguised(word)) for word in ("parcel", "refund")]
    label_categories.add_categories(app.workspace, app.workspace.loaded, categories)
    check(app, "categories")
    assert check(app, "first-labels").said("Themes among")


def test_label_with_labels_of_every_origin(app):
    corpus = disguised_sample()
    true, classes = corpus.labels.codes, corpus.labels.classes
    codes = np.where(np.arange(len(corpus)) % 3, true, UNLABELLED)
    codes[1:30:3] = (true[1:30:3] + 1) % len(classes)
    in_pseudo_locale(app).workspace.load_corpus(replace(corpus, labels=Labels(codes, classes)))
    assert check(app, "likely-wrong").said("A model that never saw")
    check(app, "unlabelled")
    check(app, "classes")
    label_edits.draw_missing_rows(loaded := app.workspace.loaded, 31)
    check(app, "blind-sample")
    passed, *drawn = loaded.now()[1].awaiting_blind_label()
    loaded.log.add(Edit(Action.PASS, corpus.rows[[passed]]))
    loaded.log.add(Edit(Action.LABEL, corpus.rows[drawn], classes, true[drawn], Origin.BLIND))
    check(app, "blind-sample").at.button(key="start-runs").click()
    assert app.run().at.metric
    assert_translated(app, ALLOWED)
    check(app, "label-the-rest").at.button(key="label-finish").click()
    assert app.run().said("estimate uses")
    assert_translated(app, ALLOWED)
    check(app, "unlabelled")
    label_edits.rename(loaded, classes[:2], classes[2])
    loaded.log.undo(loaded.log.edits[-1].id)
    check(app, "history")
