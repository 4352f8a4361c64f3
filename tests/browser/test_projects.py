import pytest

from tests.support.browser import Tab
from tests.workspace.test_project_file import CORPUS, item, well_formed


@pytest.mark.journey
def test_a_project_goes_to_another_person_as_a_file_and_is_deleted(tab, browser, server, tmp_path):
    tab.open("train").click("Use the sample").select("Model", "Linear SVM").click("Train")
    accuracy = tab.page.get_by_test_id("stMetricValue").first.inner_text()
    tab.go("Projects").click("Rename").page.get_by_label("Name", exact=True).fill("__고객__ $a$")
    assert "__고객__ $a$" in tab.click("Save the name").text
    with tab.page.expect_download() as download:
        tab.click("Download")
    download.value.save_as(path := tmp_path / download.value.suggested_filename)

    other = Tab(browser, server).open("projects")
    assert "고객" not in other.text
    other.upload(path).page.locator(".tl-badge", has_text="__고객__ $a$").wait_for()
    assert other.go("Train").page.get_by_test_id("stMetricValue").first.inner_text() == accuracy
    other.context.close()

    assert "고객" not in tab.click("Delete").click("Delete permanently").text
    assert "No corpus yet" in tab.go("Train").text


def test_a_setting_that_breaks_its_page_can_be_reset(browser, server, sample, tmp_path):
    path = tmp_path / "odd.textlab-project"
    path.write_bytes(
        well_formed({CORPUS: item(sample)}, settings={"preprocess.view": "Compare", "preprocess.typed": 3})
    )
    tab = Tab(browser, server).open("projects")
    tab.upload(path).page.locator(".tl-badge", has_text="Made up").wait_for()
    assert "Something went wrong" in tab.go("Preprocess").problems[0]
    assert not tab.click("Reset this page's settings").problems and "Vocabulary" in tab.text
