import json
from dataclasses import replace

import numpy as np
import pytest

from tests.support.corpora import tiny_corpus
from textlab.core import UNLABELLED, Corpus, Labels, Origin
from textlab.evaluate.metrics import scores
from textlab.evaluate.splits import Split
from textlab.export.report import report_page
from textlab.jobs.runs import runs_of
from textlab.ui.components.documents import export_table
from textlab.ui.evaluate.page import VIEWS


def test_every_view_works_on_twelve_rows(app, train):
    corpus = tiny_corpus(12)
    train(corpus), train(corpus, "linear-svm")
    for view in VIEWS:
        assert not app.open("evaluate", corpus, {"evaluate.view": view}).problems, view
    assert app.said("Baseline", name="billing") and app.said("different text", count=12)


@pytest.mark.parametrize(
    ("model", "split"), [("em-naive-bayes", Split(labels_per_class=3)), ("label-spreading", Split("blind"))]
)
def test_every_view_works_on_labels_of_every_origin(app, train, model, split):
    corpus = tiny_corpus(180)
    origins, codes = np.arange(180) // 3 % len(Origin), corpus.labels.codes
    unaided = np.select([origins == Origin.SUGGESTED, origins > Origin.SUGGESTED], [(codes + 1) % 3, UNLABELLED], codes)
    corpus = corpus.with_labels(Labels(codes, corpus.labels.classes, origins, unaided))
    train(corpus, model, split)
    for view in VIEWS:
        assert not app.open("evaluate", corpus, {"evaluate.view": view}).problems, view
        assert view != "report-and-code" or (app.at.code and not app.said("before an edit"))
    if split.kind != "blind":
        listed = app.open("evaluate", settings={"evaluate.view": "mistakes-and-why"}).at.dataframe[0].value
        assert all(listed["Label"] != listed["Predicted"]) and listed["Confidence"].max() < 1
        assert all(listed["Label now"] == listed["Predicted"]) and app.said("earlier label", count=len(listed))


def test_with_many_classes_the_worst_come_first_and_long_names_stay_apart(app, train):
    names = [f"balance_not_updated_after_a_transfer_of_kind_{row % 22}" for row in range(132)]
    texts = [f"w{3 if row in (7, 29) else row % 22} n{row}" for row in range(132)]
    train(corpus := Corpus.from_texts(texts, names))
    app.open("evaluate", corpus, {"evaluate.view": "scores"})
    assert app.at.dataframe[1].value["class"][0] == names[7]
    mix_ups, documents = (
        each.value for each in app.open("evaluate", None, {"evaluate.view": "confusion"}).at.dataframe
    )
    assert mix_ups.iloc[0].tolist() == [2, names[7], names[3], pytest.approx(100 / 3)]
    assert sorted(documents["Row"]) == [8, 30]
    axes = json.loads(app.at.get("plotly_chart")[0].proto.spec)["layout"]
    assert len(set(axes["xaxis"]["ticktext"])) == len(set(axes["yaxis"]["ticktext"])) == 20


def test_train_says_what_the_edits_did_and_leads_to_the_confusions(app, train):
    corpus = tiny_corpus()
    codes = corpus.labels.codes
    train(corpus, split=Split("folds"))
    edited = corpus.with_labels(
        Labels(np.append(codes[1], codes[1:]), corpus.labels.classes, np.eye(60, dtype=int)[0] * 3, codes)
    )
    train(edited, split=Split("folds"))
    app.open("train", edited, {"train.model": "classify/naive-bayes"})
    assert app.said("label edits", count=60, before=1.0)
    app.click("See where it goes wrong").open("evaluate")
    assert app.at.button_group(key="evaluate.view").value == "confusion" and app.said("Blue cells")


@pytest.mark.parametrize("page", ["train", "evaluate"])
def test_without_labels_the_page_leads_to_the_ways_of_making_them(app, page):
    assert app.open(page, Corpus.from_texts(tiny_corpus().texts)).problems and app.said("No row has a label")
    links = [link.proto.label for link in app.at.main.get("page_link")]
    assert links == ["Label some rows", "Find clusters to use as labels"]


def test_a_lists_download_has_the_label_that_it_shows():
    corpus, rows = Corpus.from_texts("xyz", ["a", "b", None]), np.arange(3)
    assert export_table(corpus, rows).columns == ["text", "label", "row"]
    table = export_table(corpus.with_labels(Labels(np.array([1, 1, 0]), ("a", "b"))), rows)
    assert (table["label"].to_list(), table["final_label"].to_list()) == (["a", "b", None], ["b", "b", "a"])


def test_the_threshold_moves_the_scores_together(app, train, sample):
    train(sample)
    settings = {"evaluate.view": "threshold", "evaluate.threshold": 0.0}
    shown = {metric.label: metric.value for metric in app.open("evaluate", sample, settings).at.metric}
    assert (shown["Recall"], shown["Specificity"], shown["MCC"]) == ("100.0%", "0.0%", "0.000")
    app.at.slider(key="evaluate.threshold").set_value(0.5)
    assert float({metric.label: metric.value for metric in app.run().at.metric}["MCC"]) > 0.6


def test_only_runs_on_one_split_share_a_leaderboard(app, train):
    corpus = tiny_corpus()
    train(corpus, "rocchio", Split("holdout"))
    train(corpus), train(corpus, "linear-svm")
    board = app.open("evaluate", corpus).html
    assert "Linear SVM" in board and "naive Bayes" in board and "Rocchio" not in board
    assert board.count("tl-tag tl-best") == board.count("tl-tag tl-tie") == 1 and app.said("Behind")


@pytest.mark.parametrize(("model", "expected"), [("decision-tree", "estimates"), ("knn", "nearest neighbours among")])
def test_other_models_explain_themselves(app, train, sample, model, expected):
    train(sample, model, Split())
    assert app.open("evaluate", sample, {"evaluate.view": "mistakes-and-why"}).said(expected)
    assert not app.open("evaluate", settings={"evaluate.view": "what-it-learned"}).problems
    assert app.at.get("plotly_chart")


@pytest.mark.parametrize(
    ("key", "released", "now"),
    [
        ("evaluate.overlay", "Class", "class"),
        ("evaluate.list", "Most confident and right", "most-confident-and-right"),
    ],
)
def test_choices_that_were_stored_by_their_labels_still_hold(app, train, key, released, now):
    corpus = tiny_corpus()
    train(corpus), train(corpus, "rocchio")
    view = "ROC curves" if key == "evaluate.overlay" else "Mistakes and why"
    assert app.open("evaluate", corpus, {"evaluate.view": view, key: released}).at.button_group(key=key).value == now


def test_macro_f1_comes_first_when_a_rare_class_is_never_found(app, train, sample):
    corpus = Corpus.from_texts(sample.texts[:200], ["rare" if row % 25 == 0 else "usual" for row in range(200)])
    train(corpus, split=Split("folds"))
    (run,) = runs_of(app.workspace, corpus).values()
    assert run.accuracy > 0.9
    page = app.open("evaluate", corpus).at
    assert page.metric[0].label == "Macro F1" and page.session_state["evaluate.score"] == "macro_f1"
    lead = report_page(corpus, run).decode().partition('class="lead"')[2]
    assert lead.index(f"<b>{scores(run)['macro_f1']:.1%}</b>") < lead.index(f"<b>{run.accuracy:.1%}</b>")


def test_after_an_edit_there_is_a_report_but_no_code(app, train, tickets):
    train(tickets)
    app.open("evaluate", tickets, {"evaluate.view": "report-and-code"})
    assert (
        app.at.code[0].value == "textlab evaluate data.parquet --text body --label team --recipe recipe.json --folds 3"
    )
    app.open("evaluate", replace(tickets, labels=Labels(tickets.labels.codes[::-1], tickets.labels.classes)))
    downloads = {button.proto.label for button in app.at.get("download_button")}
    assert not app.at.code and "Report" in downloads and "Code and data" not in downloads
    assert app.said("before the labels were edited") and not app.problems
