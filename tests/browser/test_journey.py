"""From an upload to a labelled file, through every page."""

import csv

import polars as pl
import pytest

from tests.support.corpora import tiny_corpus
from tests.support.maps import plot_of

MARKUP = '![x](/fetched.png) <img src="/fetched.png"> <a href="/fetched">link</a> **bold** $x^2$'
LABELS = {"billing": "![b](/fetched.png) $b$", "delivery": '<a href="/fetched">**d**</a>', "technical": "=1+1"}
SMALL_NETWORK = {"Maximum number of epochs": "2", "Filters": "8", "Learning rate": "0.01"}


def downloaded(tab, button, folder):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=button).last.click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def labelled_file(tab, folder):
    tab.click("Download the rows")
    path = downloaded(tab, "CSV", folder)
    tab.page.keyboard.press("Escape")
    return pl.read_csv(path)


@pytest.mark.journey
def test_banking77_from_upload_to_a_saved_model(tab, corpora, tmp_path):
    tab.load_corpus(corpora / "banking77.csv.gz")
    assert "13,083 documents · 77 classes" in tab.page.locator(".tl-badge").inner_text()
    assert "Vocabulary" in tab.go("Preprocess").text
    assert "card" in tab.go("Terms").page.locator(".ytick").all_text_contents()
    assert plot_of(tab.go("Map")).is_visible() and not tab.problems
    tab.go("Clusters").select("Method", "k-means")
    assert "NMI" in tab.click("Compare with a column", "radio").text and not tab.problems

    tab.go("Train").select("Model", "Linear SVM").click("Train")
    assert float(tab.page.get_by_test_id("stMetricValue").first.inner_text().rstrip("%")) > 88
    tab.click("See where it goes wrong").page.get_by_text("The confusion matrix").wait_for()
    assert "Baseline: always" in tab.settle().text and "”, predicted “" in tab.text
    tab.page.locator(".barlayer .point").first.click(force=True)
    dialog = tab.page.get_by_role("dialog")
    dialog.get_by_text("and predicted correctly").wait_for()
    dialog.get_by_role("button", name="Close").click()
    tab.settle().page.get_by_test_id("stDataFrame").last.hover()
    own_export = tab.page.locator("button[aria-label='Download as CSV']")
    assert own_export.count() and not own_export.filter(visible=True).count()

    tab.go("Predict").click("Type a text", "radio").page.get_by_label("Text to label").fill(
        "My new card still has not arrived"
    )
    assert "card_arrival ·" in tab.click("Label it").text
    assert downloaded(tab, "Save the model", tmp_path).name == "linear-svm.textlab"


@pytest.fixture
def marked_up(tmp_path):
    corpus, path = tiny_corpus(600), tmp_path / "__a__ $b$.csv"
    rows = [(f"{MARKUP} {text}", LABELS[name]) for text, name in zip(corpus.texts, corpus.labels.names(), strict=True)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return path


def test_a_network_outlives_the_page_and_users_text_stays_text(tab, marked_up, tmp_path):
    fetched = []
    tab.context.on("request", lambda request: "fetched" in request.url and fetched.append(request.url))

    def check_literal():
        main = tab.page.get_by_test_id("stMain")
        assert not main.locator("img, .katex, a[*|href*=fetched]").count() and not tab.problems and not fetched
        assert any(label in main.text_content() for label in list(LABELS.values())[:2])

    tab.load_corpus(marked_up).go("Train").select("Model", "Kim's CNN").click("Train", jobs=False)
    tab.page.get_by_text("Training loss").wait_for()
    assert "Training Kim's CNN" in tab.go("Corpus").page.get_by_test_id("stSidebar").inner_text()
    tab.open("train", jobs=False).page.get_by_role("button", name="Cancel").click()
    tab.page.get_by_text("Training Kim's CNN was cancelled.").wait_for()
    tab.settle().page.locator("summary", has_text="Advanced").click()
    for setting, value in SMALL_NETWORK.items():
        tab.page.get_by_role("spinbutton", name=setting).fill(value)
        tab.page.keyboard.press("Enter")
        tab.settle()
    tab.click("Train", jobs=False).go("Corpus")
    assert "Tested on 600 rows (5 folds)" in tab.open("train").text

    tab.go("Evaluate")
    for view in ("Confusion", "ROC curves", "Threshold", "Mistakes and why", "What it learned"):
        tab.view(view)
        check_literal()
    tab.go("Predict").click("Type a text", "radio").page.get_by_label("Text to label").fill("courier parcel")
    tab.click("Label it")
    check_literal()

    model = downloaded(tab, "Save the model", tmp_path)
    before = labelled_file(tab.click("Label a file", "radio").upload(marked_up, 1), tmp_path)
    tab.upload(model).page.get_by_text("600 of 600 rows labelled").wait_for()
    assert tab.page.get_by_test_id("stSelectbox").locator("input").input_value() == "File: kim-cnn.textlab"
    assert labelled_file(tab, tmp_path).equals(before) and "'=1+1" in before["prediction"]
    assert (before["prediction"] == before["label"]).mean() > 0.95
    tab.click("Class shares", "radio").page.locator(".barlayer .point").first.click(force=True)
    assert "Tick a row" in tab.settle().text
    check_literal()
