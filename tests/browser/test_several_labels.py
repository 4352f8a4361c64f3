"""From a file with one 0/1 column for each label to a new file with its labels."""

import polars as pl
import pytest

from tests.support.targets import TOPICS, topics


@pytest.mark.journey
def test_a_model_learns_from_0_1_columns_and_labels_a_new_file(tab, tmp_path):
    known, new = topics(), topics(60, seed=1)
    columns = dict(zip(TOPICS, known.labels.values.T, strict=True))
    pl.DataFrame({"text": known.texts} | columns).write_csv(tmp_path / "reviews.csv")
    pl.DataFrame({"id": new.rows, "text": new.texts}).write_csv(tmp_path / "new.csv")

    tab.load_corpus(tmp_path / "reviews.csv").go("Train").select("Model", "Linear SVM").click("Train")
    assert tab.page.get_by_test_id("stMetricLabel").all_inner_texts()[:3] == ["Micro F1", "Macro F1", "Exact match"]
    tab.click("Label new texts").page.get_by_text("File to label").wait_for()
    tab.page.get_by_test_id("stFileUploader").filter(has_text="File to label").locator("input").set_input_files(
        tmp_path / "new.csv"
    )
    tab.click("Download the rows")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="CSV").first.click()

    labelled = pl.read_csv(download.value.path())
    assert labelled["id"].to_list() == new.rows.tolist() and tab.problems == []
    right = labelled["prediction"].fill_null("") == new.labels.names()
    assert right.mean() > 0.9 and labelled["prediction"].str.contains("; ").any()
