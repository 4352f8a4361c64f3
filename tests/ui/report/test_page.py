import io
import secrets
import zipfile

import polars as pl
import pytest
import streamlit as st

from tests.support.corpora import tiny_corpus
from textlab.classroom import participants
from textlab.core import Corpus
from textlab.export.findings.items import Item
from textlab.export.findings.methods import methods_of
from textlab.export.findings.saved import SavedReport
from textlab.export.findings.study import PARTS
from textlab.ui.components.session import LOCALE_KEY
from textlab.workspace.project_file import check_project_file, project_bytes, unpack_project_file

ONLY_TF_IDF = {f"report.{part}-part": part == "tf-idf" for part in PARTS}


@pytest.fixture
def offered(monkeypatch):
    """The content of each download, by its label."""
    found = {}
    monkeypatch.setattr(st, "download_button", lambda label, content, *_, **__: found.update({label: content}))
    return found


def titles(app):
    return [item.title for item in SavedReport(app.workspace).items().values()]


def test_a_figure_is_added_once_with_its_methods_and_goes_into_the_project_file(app):
    app.open("terms", tiny_corpus()).click("Add to report").click("Add to report")
    assert app.said("Already in the report")
    (item,) = (report := SavedReport(app.restart().workspace).whole()).items
    assert "Remove stop words" in methods_of(report).paragraphs[1][1]
    check_project_file(content := project_bytes(app.workspace), "copy")
    (copy,) = SavedReport(unpack_project_file(content, "copy", app.projects)).whole().items
    assert (copy.key, copy.procedures, copy.versions) == (item.key, item.procedures, item.versions)


def test_a_figure_is_drawn_for_print_only_in_its_menu_and_its_data_runs_no_formula(app, offered):
    app.open("corpus", Corpus.from_texts(["late", "lost", "bill"], ["=1+1", "=1+1", "pay"]))
    assert "SVG" not in offered
    menu = next(button.key for button in app.at.button if button.label == "Add to report").removesuffix(".add")
    app.at.session_state[f"{menu}.open"] = True
    app.run()
    assert ">=1+1<" in offered["SVG"]()
    assert pl.read_csv(offered["Data (CSV)"]())["name", "value"].rows() == [("'=1+1", 2), ("pay", 1)]
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(offered["Data (Excel)"]())).read("xl/worksheets/sheet1.xml")


def test_writing_again_keeps_what_was_added_or_edited_and_removing_has_an_undo(app):
    app.open("report", tiny_corpus(), ONLY_TF_IDF).click("Write the default report")
    (saved := SavedReport(app.workspace)).add(Item("Notes", "Mine"))
    saved.edit(next(iter(saved.items())), title="Edited")
    app.open("report", settings={"report.top": 5}).click("Write the default parts")
    written = titles(app)
    assert {"Mine", "Edited"} < set(written) and [each for each in written if "highest" in each] == [
        "The 5 terms with the highest TF-IDF"
    ]
    assert titles(app.click("Empty the report")) == [] and titles(app.click("Undo")) == written


def test_in_a_class_the_download_is_a_job_and_the_report_counts_towards_the_disk(app, in_class, offered):
    app.open("terms", tiny_corpus())
    (saved := SavedReport(app.workspace)).add(Item("Notes", caption="First words"))
    assert app.open("report") and "HTML" not in offered
    assert app.click("Write as HTML") and b"First words" in offered.pop("HTML")
    saved.set_text("introduction", "More words")
    assert app.run() and "HTML" not in offered
    app.workspace.saved("filler").put("a", secrets.token_bytes(2**20))
    participants.set_limit(participants.DISK, 1)
    assert app.open("terms").click("Add to report").said(megabytes=1) and len(saved.items()) == 1


def test_the_default_parts_in_another_language_replace_those_from_before(app):
    settings = {f"report.{part}-part": part == "frequencies" for part in PARTS}
    app.open("report", tiny_corpus(), settings).click("Write the default report")
    english = list(SavedReport(app.workspace).items().values())
    app.at.session_state[LOCALE_KEY] = "zh"
    app.run().at.button(key="start-findings").click()
    chinese = list(SavedReport(app.run().workspace).items().values())
    assert len(chinese) == len(english) > 1 and not any(item.section.isascii() for item in chinese)
