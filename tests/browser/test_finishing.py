"""From a half-labelled Korean workbook to a labelled one, with a restart of the server."""

from collections import Counter

import openpyxl
import polars as pl
import pytest

from tests.support.browser import Server, Tab
from textlab.corpus.samples import load_sample

FORMULA, BLANK_ROW = "=1+1", 300


def workbook(path):
    """Every other label is blank, the first is wrong, and the last row has no text. Gives the true labels too."""
    sample = load_sample("korean")
    texts, truth = sample.texts.to_list(), sample.labels.names().to_list()
    labels = [None if row % 2 else name for row, name in enumerate(truth)]
    texts[0], truth[0], labels[0] = "정말 좋아요 너무 만족해요 잘 샀어요 추천합니다", "긍정", "부정"
    texts[BLANK_ROW - 1] = None
    table = pl.DataFrame({"번호": [f"{row:03}" for row in range(300)], "리뷰": texts, "감성": labels, "메모": FORMULA})
    table.write_excel(path)
    return table, truth


def labelled_cells(tab, path):
    tab.click("Download the labelled file")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Excel").first.click()
    download.value.save_as(path)
    tab.page.keyboard.press("Escape")
    sheet = openpyxl.load_workbook(path).active
    assert not any(cell.data_type == "f" for row in sheet.rows for cell in row)
    return list(sheet.values)


def figures(tab):
    return tab.page.get_by_test_id("stMetricValue").all_inner_texts()


@pytest.mark.journey
def test_a_half_labelled_korean_workbook_is_finished_and_found_again(browser, tmp_path):
    table, truth = workbook(path := tmp_path / "리뷰.xlsx")
    with Server(tmp_path / "home") as server:
        tab = Tab(browser, server)
        page = tab.load_corpus(path).go("Train").select("Model", "Linear SVM").click("Train").page
        assert "Tested on 150 rows" in tab.text

        tab.go("Label").click("More", "radio")
        if page.locator(".tl-annotator-text").inner_text() != table["리뷰"][0]:  # One right label is about as doubtful.
            page.keyboard.press("s")
        assert page.locator(".tl-annotator-text").inner_text() == table["리뷰"][0]
        page.keyboard.press("Enter")
        page.locator(".tl-annotator-status", has_text="Row 1 labelled “긍정”. Saved.").wait_for()
        tab.click("4 Finish", "radio").click("Label the rest")
        page.get_by_text("The model “Linear SVM”").wait_for()
        header, *rows = before = labelled_cells(tab, tmp_path / "before.xlsx")
        tab.click("Corrected shares").page.get_by_text("Known labels count as they are").wait_for()
        tally, scores = figures(tab.settle()), figures(tab.go("Train"))

    assert header == (*table.columns, "final_label", "label_origin", "confidence")
    assert [row[:4] for row in rows] == table.rows()
    assert rows[0][4:] == ("긍정", "accepted suggestion", None) and rows[BLANK_ROW - 1][4:] == (None, None, None)
    assert all(row[4:] == (row[2], "uploaded", None) for row in rows[2::2])
    predicted = [(row[4] == name, row[6]) for row, name in zip(rows, truth, strict=True) if row[5] == "predicted"]
    assert len(predicted) > 140 and all(0.5 <= confidence <= 1 for _, confidence in predicted)
    assert sum(right for right, _ in predicted) > 0.7 * len(predicted)
    origins, (known, automatic, to_review, no_text) = Counter(row[5] for row in rows), map(int, tally)
    assert (known, automatic + to_review, no_text) == (150, origins["predicted"], origins[None])

    with Server(tmp_path / "home") as restarted:
        tab.server = restarted
        assert "리뷰.xlsx" in tab.open("train").page.locator(".tl-badge").inner_text()
        assert figures(tab) == scores and len(scores) > 2
        assert labelled_cells(tab.go("Label"), tmp_path / "after.xlsx") == before
        assert "2 edits, 0 undone" in tab.click("More", "radio").click("History", "radio").text
        assert figures(tab.go("Predict")) == tally
        tab.context.close()
    assert tab.outside_requests == [] and "Traceback" not in server.log + restarted.log
