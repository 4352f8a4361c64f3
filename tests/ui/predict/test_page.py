import json
from dataclasses import replace

import numpy as np
import pytest
import streamlit as st

from tests.support.corpora import tiny_corpus
from tests.workspace.test_project_file import item
from textlab import catalog
from textlab.classroom import participants
from textlab.core import UNLABELLED, Corpus, Labels, Origin, Recipe
from textlab.jobs.runs import remove_run, runs_of
from textlab.predict.final_model import train_final_model
from textlab.preprocess.methods import DEFAULT_PREPARATION, STEM
from textlab.storage.model_files import model_bytes


def test_a_run_is_refitted_on_every_row_and_labels_a_typed_text(app):
    app.open("train", tiny_corpus(), {"train.model": "classify/linear-svm"}).click("Train")
    app.open("predict", settings={"predict.view": "type-a-text", "predict.text": "the courier left my parcel"})
    assert app.said("trained on", count=60) and app.said("confidence", name="delivery")


def test_a_model_file_labels_a_file_with_no_corpus_loaded(app, monkeypatch):
    downloads = {}
    monkeypatch.setattr(st, "download_button", lambda _, make, name, *__, **___: downloads.update({name: make}))
    saved = train_final_model(tiny_corpus(), catalog.recipe_for(catalog.find("classify/linear-svm").step()))
    app.open("predict").at.file_uploader(key="model-file").upload("tiny.textlab", model_bytes(saved))
    content = b"id,text,note\n1,invoice fee,parcel\n\n3,app crash,parcel\n"
    app.run().at.file_uploader(key="file-to-label").upload("new.csv", content)
    table = app.run().at.dataframe[0].value
    assert table["prediction"].fillna("").tolist() == ["billing", "", "technical"]
    assert (
        table["status"].tolist() == ["To review", "No usable text", "To review"] and app.html.count("been tested") == 1
    )
    lines = downloads["new-predictions.csv"]().decode().splitlines()
    assert [line.split(",")[3] for line in lines] == ["prediction", "billing", "", "technical"]
    app.at.multiselect(key="predict.file.text_columns").set_value(["note"])
    assert app.run().at.dataframe[0].value["prediction"].dropna().tolist() == ["delivery"] * 2
    next(box for box in app.at.selectbox if box.label == "Header row").set_value(0)
    assert app.run().at.dataframe[0].value["text"].tolist() == ["text", "invoice fee", "", "app crash"]
    app.click("Another file")
    assert {path.parent.name for path in app.workspace.folder.glob("*/*/*")} == {"model-files"}


def metrics(app):
    return {metric.label: int(metric.value) for metric in app.at.metric}


def test_a_half_labelled_corpus_is_finished_and_counted(app, sample):
    codes = np.where(np.arange(600) % 2, UNLABELLED, sample.labels.codes)
    half = replace(sample, labels=Labels(codes, sample.labels.classes))
    strict = metrics(app.open("predict", half, {"train.model": "classify/linear-svm"}).click("Train"))
    assert strict["Known"] == 300 and sum(strict.values()) == 600 and not app.said("unlike")
    assert metrics(app.open("predict", settings={"predict.precision": 80}))["Automatic"] > strict["Automatic"]
    shares = app.open("predict", settings={"predict.result": "class-shares"}).at.dataframe[0].value
    truth = dict(zip(sample.labels.classes, sample.labels.sizes() / 6, strict=True))
    assert shares["rows"].sum() == 600 - strict["No usable text"]
    assert (shares["corrected"] - shares["class"].map(truth)).abs().max() < 3
    for column, tick in (("channel", "email"), ("date", "2026")):
        chart = app.open("predict", settings={"predict.by": column}).at.get("plotly_chart")[-1]
        assert tick in json.dumps(json.loads(chart.proto.spec)["layout"], ensure_ascii=False) and not app.problems
        assert app.said("errors that it made on held-out")


def with_a_changed_label(corpus):
    return replace(corpus, labels=Labels(np.r_[1, corpus.labels.codes[1:]], corpus.labels.classes))


def test_a_model_from_before_an_edit_is_marked_works_and_can_be_trained_again(app):
    settings = {"train.model": "classify/linear-svm", "predict.view": "type-a-text", "predict.text": "parcel"}
    app.open("predict", tiny_corpus(), settings).click("Train")
    app.open("predict", with_a_changed_label(tiny_corpus()))
    assert app.said("before an edit") and app.said("confidence", name="delivery") and app.said(accuracy=1)
    assert "made before" not in app.click("Train it again").html and app.said(accuracy=pytest.approx(59 / 60))
    assert "before an edit" in app.at.selectbox(key="predict.model").options[1]


def test_a_run_that_was_never_used_follows_the_edit(app):
    app.open("train", tiny_corpus(), {"train.model": "classify/linear-svm"}).click("Train")
    assert app.open("predict", with_a_changed_label(tiny_corpus())).said(accuracy=pytest.approx(59 / 60))
    assert len(app.at.selectbox(key="predict.model").options) == 1


def test_labels_from_clusters_give_a_model_without_scores(app):
    corpus = Corpus.from_texts(tiny_corpus().texts)
    assert app.open("predict", corpus).said("needs labels")
    labels = replace(tiny_corpus().labels, origins=np.full(60, Origin.GROUPED), unaided=np.full(60, UNLABELLED))
    settings = {"train.model": "classify/linear-svm", "predict.view": "type-a-text", "predict.text": "parcel"}
    app.open("train", replace(corpus, labels=labels), settings).click("Train without a test").open("predict")
    assert (
        app.html.count("been tested") == 1
        and app.said("confidence", name="delivery")
        and app.said("would be marked for review")
    )
    assert not app.said("Held-out") and not runs_of(app.workspace, corpus)


def test_a_damaged_model_file_gets_a_sentence(app):
    app.open("predict").at.file_uploader(key="model-file").upload("bad.textlab", b"not a zip")
    assert app.run().problems and app.said("damaged", name="bad.textlab")


def test_a_participants_model_file_may_not_unpack_past_their_disk(app, in_class):
    participants.set_limit(participants.DISK, 1)
    app.open("predict").at.file_uploader(key="model-file").upload("large.textlab", item(bytes(2**21), compress=True))
    assert "1 MB" in app.run().problems[0] and app.said(name="large.textlab")


def title_of(model):
    return catalog.find(f"classify/{model}").title


def two_runs(app, sample):
    for model in ("linear-svm", "decision-tree"):
        app.open("train", sample, {"train.model": f"classify/{model}"}).click("Train")
    return app


def test_the_best_run_is_offered_first_and_a_link_opens_its_own(app, sample):
    assert two_runs(app, sample).open("predict").said("trained on", method=title_of("linear-svm"))
    app.open("train").click("Label new texts")
    assert app.open("predict").said("trained on", method=title_of("decision-tree"))
    app.open("train").click("See where it goes wrong").open("evaluate")
    assert app.at.selectbox(key="evaluate.shown.run").value == list(runs_of(app.workspace, sample))[-1]


def test_a_model_from_before_a_change_of_preprocessing_is_marked(app):
    app.open("train", tiny_corpus(), {"train.model": "classify/rocchio"}).click("Train")
    app.open("predict", settings={"predict.view": "type-a-text", "predict.text": "zzqq."})
    assert app.said("No usable text") and not app.said("other preprocessing")
    stemming = Recipe((*DEFAULT_PREPARATION, STEM.step())).to_json()
    assert app.open("predict", settings={"preparation": stemming}).said("other preprocessing")


def test_a_damaged_run_blocks_nothing_and_a_removed_one_leaves_nothing(app, sample):
    good, bad = runs_of(two_runs(app, sample).open("predict").workspace, sample)
    (app.workspace.folder / "saved" / "runs" / f"{bad}.textlab").write_bytes(b"cut short")
    assert app.open("evaluate").said("clearly") and app.said(folders=("runs",))
    app.click("Delete what cannot be opened")
    remove_run(app.workspace, good)
    assert [path.parent.name for path in app.workspace.folder.glob("saved/*/*")] == ["corpus"]
