import json
from dataclasses import replace

import numpy as np
import pytest

from tests.support.corpora import tiny_categories, tiny_corpus
from textlab import catalog
from textlab.core import Corpus, Origin
from textlab.corpus.subset import Subset
from textlab.evaluate.splits import Split
from textlab.review.edits import Action, Edit
from textlab.ui.components.blind_sample import view_key
from textlab.ui.label.page import VIEWS
from textlab.workspace import imports, label_categories, label_edits
from textlab.workspace.label_edits import Decision


@pytest.fixture
def half_labelled():
    full = tiny_corpus()
    return Corpus.from_texts(full.texts, [*full.labels.names()[:30], *[None] * 30], "Half")


def view(app, name):
    return app.open("label", settings={view_key(app.workspace.loaded): name})


def cards(app):
    return json.loads(app.at.get("bidi_component")[0].proto.json)["cards"]


def figure(app):
    return json.loads(app.at.get("plotly_chart")[0].proto.spec)


def is_outdated(app):
    return app.said("Made before an edit") or app.said("made before") or app.said("These predictions")


def press(app, start):
    return app.click(next(button.label for button in app.at.button if button.label.startswith(start)))


def box(app, label, place=0):
    return [widget for widget in [*app.at.text_input, *app.at.text_area] if widget.label.startswith(label)][place]


def open_step(app):
    return app.at.button_group(key=view_key(app.workspace.loaded)).value


def test_from_typed_categories_to_a_labelled_file_and_a_model_for_predict(app):
    full = tiny_corpus(90)
    assert open_step(app.open("label", Corpus.from_texts(full.texts))) == "categories"
    box(app, "Type or paste").set_value(twice := "billing: invoice refund\nparcel\nBilling")
    assert app.click("Label the texts").said("Two categories") and box(app.restart(), "Type or paste").value == twice
    box(app, "Type or paste").set_value("billing: invoice charge refund card\ndelivery: parcel courier late box")
    assert open_step(app.click("Label the texts")) == "first-labels" and app.said("Typical")
    assert app.said("Themes among") and app.click("Add as a category").workspace.corpus.labels.classes[2] in app.html
    box(app, "Name", 2).set_value("technical")
    box(app, "Keywords", 2).set_value("app, crash, error, screen, login")
    assert app.run().html.count("30 texts") == 3
    view(app, "label-the-rest").click("Label the rest")
    assert app.workspace.corpus.labels.names().equals(full.labels.names()) and app.said("you can report", count=30)
    app.click("Label another file").open(
        "predict", settings={"predict.view": "type-a-text", "predict.text": "app crash"}
    )
    assert app.said("confidence", name="technical") and app.problems == []


def test_a_codebook_the_clusters_and_the_preset_give_categories(app):
    def names():
        found = [category.name for category in app.workspace.loaded.now()[1].categories]
        app.workspace.loaded.log.undo(app.workspace.loaded.log.in_force()[-1].id)
        view(app, "categories")
        return found

    app.open("label", Corpus.from_texts(tiny_corpus().texts)).click("Start from the clusters")
    assert len(clusters := names()) == 3
    app.click("Use your earlier categories")
    assert names() == clusters
    app.at.file_uploader[0].upload("codebook.csv", b"name,keywords\npost,parcel\npay,fee\n")
    app.run()
    assert names() == ["post", "pay"]
    app.workspace.load_corpus(replace(app.workspace.uploaded, language="ko"))
    assert app.run().click("Positive or negative").said("public film reviews") and names() == ["긍정", "부정"]


def test_a_column_of_other_labels_is_set_aside_and_the_typed_categories_come_along(app):
    app.workspace.load_corpus(tiny_corpus())
    box(view(app, "categories"), "Add more").set_value("urgent: today please")
    corpus = app.click("Add them").click("Start without labels").workspace.corpus
    assert corpus.labels.classes == ("urgent", "None of these") and not corpus.labels.labelled.any()


def test_a_view_that_a_released_version_stored_opens(app, half_labelled):
    app.workspace.load_corpus(half_labelled)
    app.open("label", settings={f"review.view.{app.workspace.loaded.log.key[:8]}": "History"})
    assert open_step(app) == "more" and app.said("no edit yet")


def test_two_coders_get_their_agreement_and_a_queue_of_their_disagreements(app):
    corpus = tiny_corpus()
    second = corpus.labels.names().scatter([0, 1, 2], ["DELIVERY", "technical", None]).rename("second")
    app.workspace.load_corpus(replace(corpus, table=corpus.table.with_columns(second)))
    app.workspace.settings.set("label.coder", "second")
    assert [metric.value for metric in view(app, "two-coders").at.metric] == ["96.6%", "0.949", "0.950"]
    assert [(card["label"], card["suggested"]) for card in cards(app)] == [
        (["billing"], ["delivery"]),
        (["delivery"], ["technical"]),
    ]
    label_edits.label_row(app.workspace.loaded, Decision("kept", 1, "billing", name="billing"), Action.FIX)
    assert [card["row"] for card in cards(app.run())] == [2]


def test_every_view_works_with_several_labels(app):
    app.workspace.load_corpus(Corpus.from_texts(tiny_corpus(90).texts))
    loaded, truth = app.workspace.loaded, tiny_corpus(90).labels.names()
    label_categories.add_categories(app.workspace, loaded, tiny_categories())
    view(app, "categories").at.toggle[0].set_value(True)
    assert app.run().workspace.corpus.labels.several
    label_edits.draw_blind_sample(loaded, 30)
    for position in loaded.now()[1].awaiting_blind_label().tolist():
        label_edits.label_blind(loaded, Decision(str(position), position + 1, name=(truth[position],)))
    for position in np.flatnonzero(loaded.now()[1].open)[:20].tolist():
        label_edits.label_row(loaded, Decision(str(position), position + 1, name=(truth[position],)))
    for name in VIEWS:
        assert view(app, name).problems == [], name
    assert view(app, "label-the-rest").click("Label the rest").said("estimate uses", count=30)
    assert app.workspace.corpus.labels.names().equals(truth) and app.at.metric[0].value == "100.0%"


@pytest.mark.parametrize("labelled", [0, 1, 12])
def test_every_view_of_a_tiny_corpus_gives_a_result_or_a_reason(app, labelled):
    tiny = tiny_corpus(12)
    app.workspace.load_corpus(
        Corpus.from_texts(tiny.texts, [*tiny.labels.names()[:labelled], *[None] * (12 - labelled)])
    )
    for name in VIEWS:
        assert view(app, name).problems == []
    assert view(app, "likely-wrong").said("two rows each") == (labelled < 12)


def test_a_run_outlasts_predicted_labels_and_is_marked_after_an_edit(app, half_labelled):
    app.open("train", half_labelled, {"train.model": "classify/linear-svm"}).click("Train")
    view(app, "label-the-rest").click("Label the rest")
    assert app.workspace.corpus.labels.came_from(Origin.PREDICTED).sum() == 30 and "<b>30</b> predicted" in app.html
    for page in ("train", "evaluate"):
        assert not is_outdated(app.open(page))
    label_edits.label_row(app.workspace.loaded, Decision("fix", 1, "billing", name="delivery"))
    for page in ("train", "evaluate"):
        assert is_outdated(app.open(page))
    assert is_outdated(view(app, "label-the-rest"))
    view(app, "history").click("Undo the latest")
    assert not is_outdated(app.open("evaluate"))
    assert view(app, "history").click("Undo the latest").workspace.corpus is half_labelled


def test_the_rest_is_labelled_by_the_model_of_predict_and_leads_to_its_shares(app):
    full = tiny_corpus(120)
    half_labelled = Corpus.from_texts(full.texts, [*full.labels.names()[:60], *[None] * 60])
    app.open("train", half_labelled, {"train.model": "classify/rocchio"}).click("Train")
    rocchio = catalog.find("classify/rocchio").title
    assert view(app, "label-the-rest").click("Label the rest").said("The model", method=rocchio)
    assert app.said(split=Split("folds").describe())
    sizes = app.workspace.corpus.labels.sizes().tolist()
    shares = app.click("Corrected shares, with intervals").open("predict").at.dataframe[0].value
    assert shares.sort_values("class")["rows"].tolist() == sizes and app.said("trained on", method=rocchio)


def test_labelling_the_rest_tests_its_model_and_leads_to_the_rows_that_it_left(app, half_labelled):
    corpus = Corpus.from_texts([*half_labelled.texts, "?!"], [*half_labelled.labels.names(), None])
    app.workspace.load_corpus(corpus)
    view(app, "label-the-rest").click("Label the rest")
    assert app.at.metric[0].label == "Right in its test" and app.said("no usable text", count=1)
    assert app.click("Label by hand").said("no label", count=1) and app.said("predicted label", count=30)
    assert cards(app)[0]["row"] == 61


def test_a_predicted_label_is_shown_when_it_is_checked_and_a_random_row_shows_none(app, half_labelled):
    app.workspace.load_corpus(half_labelled)
    predicted = {"origin": Origin.PREDICTED, "confidence": np.full(30, 0.62)}
    label_edits.keep_predictions(app.workspace.loaded, Edit(Action.LABEL, np.arange(31, 61), ("billing",), **predicted))
    shown = cards(view(app, "unlabelled"))
    assert [bool(card.get("blind")) for card in shown[:10]] == [False, False, True] * 3 + [False]
    for card in shown:
        expected = (None, None) if card.get("blind") else (["billing"], [tiny_corpus().labels.names()[card["row"] - 1]])
        assert (card.get("predicted"), card["suggested"]) == expected


def test_a_row_whose_label_was_undone_is_not_called_unreadable(app, half_labelled):
    app.workspace.load_corpus(half_labelled)
    label_edits.label_row(app.workspace.loaded, Decision("blank", 31, name="billing"))
    label_edits.label_row(app.workspace.loaded, Decision("changed", 1, "billing", name="delivery"))
    view(app, "label-the-rest").click("Label the rest")
    app.workspace.loaded.log.undo("changed")
    assert app.run().said("These predictions")
    app.workspace.loaded.log.undo("blank")
    assert app.run().said("These predictions") and not app.said("no usable text")


def test_both_pages_give_no_shares_from_picked_rows_and_then_the_same_estimate(app):
    full = tiny_corpus(240)
    app.workspace.load_corpus(Corpus.from_texts(full.texts))
    loaded, names = app.workspace.loaded, full.labels.names()
    for position in [*range(0, 90, 3), 1, 2]:
        label_edits.label_row(loaded, Decision(str(position), position + 1, name=names[position], is_new=True))
    assert view(app, "classes").said("To estimate", count=30)
    assert "%" not in str([trace.get("text") for trace in figure(app)["data"]])
    settings = {"train.model": "classify/linear-svm", "predict.result": "class-shares"}
    app.open("predict", settings=settings).click("Train without a test")
    assert app.said("To estimate", count=30) and not app.at.dataframe and not app.at.get("plotly_chart")
    app.click("Label them now")
    for position in loaded.now()[1].awaiting_blind_label().tolist():
        label_edits.label_blind(loaded, Decision(f"blind {position}", position + 1, name=names[position]))
    written = figure(view(app, "classes"))["data"][1]["text"]
    table = app.open("predict").at.dataframe[0].value
    assert [text.split("%")[0].strip() for text in written] == [f"{share:.1f}" for share in table["corrected"]]
    assert table["corrected"].tolist() == pytest.approx([33.3] * 3, abs=3) and app.said("estimate uses", count=30)


def test_a_subset_chosen_by_label_shows_no_estimate_from_the_blind_rows_that_it_selected(app):
    full = tiny_corpus(240)
    app.workspace.load_corpus(Corpus.from_texts(full.texts))
    label_edits.draw_blind_sample(loaded := app.workspace.loaded, 60)
    blind = loaded.now()[1].in_sample
    for rows, origin in ((blind, Origin.BLIND), (~blind, Origin.PREDICTED)):
        loaded.log.add(Edit(Action.LABEL, full.rows[rows], full.labels.classes, full.labels.codes[rows], origin))
    assert view(app, "classes").said("estimate uses", count=60)
    imports.change_subset(app.workspace, Subset(labels=("billing", "delivery")))
    selected = int((full.labels.codes[blind] < 2).sum())
    assert selected >= 30 and app.run().said("chosen by label", count=selected) and not app.said("estimate uses")
    app.click("Label them now")
    assert len(app.workspace.loaded.now()[1].awaiting_blind_label()) == 30


def test_clusters_become_labels_that_only_a_blind_sample_scores(app):
    tiny = tiny_corpus()
    press(app.open("clusters", Corpus.from_texts(tiny.texts)), "Label 60")
    labels = app.workspace.corpus.labels
    assert labels.came_from(Origin.GROUPED).all() and labels.sizes().tolist() == [20, 20, 20]
    assert "Accuracy" not in [metric.label for metric in app.at.metric]
    assert any(button.label == "Draw the sample" for button in app.open("label").at.button)
    assert not view(app, "history").open("train").problems
    app.click("Label a blind sample").open("label").click("Draw the sample")
    loaded = app.workspace.loaded
    for turn, position in enumerate(loaded.now()[1].awaiting_blind_label().tolist()):
        name = labels.classes[(labels.codes[position] + (turn < 6)) % 3]
        label_edits.label_blind(loaded, Decision(str(turn), position + 1, name=name))
    app.run().click("Score the model")
    assert app.at.metric[0].value == "80.0%" and app.said("labelled blind", count=30) and app.said("95% interval")


def test_a_search_becomes_a_label_and_classes_merge(app, half_labelled):
    app.open("terms", half_labelled, {"terms.view": "search", "terms.query": "refund"})
    next(box for box in app.at.selectbox if box.label == "Class").set_value("technical")
    press(app.run(), "Label ")
    wanted = [row for row, text in enumerate(half_labelled.texts, 1) if row > 30 and "refund" in text.lower()]
    assert wanted and sorted(app.workspace.loaded.log.edits[0].rows) == wanted
    view(app, "classes").at.multiselect[0].set_value(["technical", "billing"])
    assert app.run().click("Merge").workspace.corpus.labels.classes == ("technical", "delivery")
    assert len(app.click("Undo").workspace.corpus.labels.classes) == 3


def test_edits_outlast_a_subset_by_a_new_class_another_label_column_and_a_second_upload(app):
    def box(label):
        return next(widget for widget in [*app.at.selectbox, *app.at.multiselect] if widget.label == label)

    def upload(more=b""):
        content = b"text,label,urgent\nWhere is my parcel,post,no\nI was charged twice,pay,no\nIt never came,post,yes\n"
        app.at.file_uploader[0].upload("tickets.csv", content + more)
        return app.run().workspace.corpus.labels.names().to_list()

    app.open("corpus", settings={"corpus.view": "subset"})
    upload()
    label_edits.label_row(app.workspace.loaded, Decision("one", 3, "post", name="lost", is_new=True))
    app.run()
    box("Labels").set_value(["lost"])
    assert app.run().click("Work on this subset").workspace.corpus.rows.tolist() == [3]
    assert app.restart().click("Use all documents").workspace.uploaded.labels.classes == ("pay", "post")
    for column, names in (("urgent", ["no", "no", "yes"]), ("label", ["post", "pay", "lost"])):
        box("Label column").set_value(column)
        assert app.run().workspace.corpus.labels.names().to_list() == names
    first = app.workspace
    assert upload() == ["post", "pay", "post"] and app.click("Go on in that project").workspace.id == first.id
    assert upload(b"The app crashes,app,no\n") == ["post", "pay", "post", "app"] and app.said("new project")
    assert not app.said("these rows before")
    assert upload() == ["post", "pay", "post"] and app.said(name="tickets.csv") and app.said("label edit", count=1)
    assert app.restart().click("Go on in that project").workspace.id == first.id and not app.said("these rows before")
    assert app.workspace.corpus.labels.names().to_list() == ["post", "pay", "lost"]
