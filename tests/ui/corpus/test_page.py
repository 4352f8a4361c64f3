from pathlib import Path

import numpy as np
import pytest

from tests.workspace.test_kept_home import KeptHome
from textlab.core import Corpus, Labels
from textlab.corpus import imports
from textlab.corpus.subset import subset_notices
from textlab.corpus.table import InputFile
from textlab.review.edits import Action, Edit
from textlab.ui.corpus import actions
from textlab.workspace.imports import current, original_of, subset_in_use

IMPORTS = Path(__file__).parents[2] / "corpus" / "imports"
TICKETS = b"""subject,body,desk,urgent
Late,Where is my parcel,post,no
Fee,I was charged twice,pay,no
Lost,It never came at all,post,yes
"""


def upload(app, name, content):
    app.at.file_uploader[0].upload(name, content)
    return app.run()


def box(app, label):
    widgets = [*app.at.selectbox, *app.at.multiselect, *app.at.text_input]
    return next(widget for widget in widgets if widget.label == label)


def test_a_newcomer_opens_a_sample_in_one_click(app):
    app.open("corpus").at.button(key="sample-support").click()
    app.run()
    assert app.workspace.corpus.name == "Support messages"
    assert "model-labelled" in app.html and len(app.at.get("plotly_chart")) == 2


def test_pasted_cells(app):
    app.open("corpus").at.segmented_control[0].set_value("paste")
    app.run().at.text_area[0].set_value("So good\tup\nSo bad\tdown\nQuite good\tup")
    app.click("Use these texts")
    assert app.workspace.corpus.labels.names().to_list() == ["up", "down", "up"]


def test_columns_and_format_can_be_changed_after_a_restart(app):
    upload(app.open("corpus"), "tickets.csv", TICKETS).restart()
    box(app, "Text column").set_value(["subject", "body"])
    box(app.run(), "Label column").set_value("desk")
    corpus = app.run().restart().workspace.corpus
    assert (corpus.texts[0], corpus.labels.classes) == ("Late\nWhere is my parcel", ("pay", "post"))
    box(app, "Header row").set_value(0)
    assert len(app.run().workspace.corpus) == 4


def test_a_failed_import_keeps_the_corpus_and_can_be_corrected(app, sample):
    upload(app.open("corpus", sample), "empty.csv", b"")
    assert app.problems and app.said("is empty") and app.workspace.corpus is sample
    upload(app, "codes.csv", b"x,y\n1,2\n3,4\n")
    assert app.problems and app.said(items=("x", "y")) and app.workspace.corpus is sample
    box(app, "Text column").set_value("y")
    assert app.run().workspace.corpus.texts.to_list() == ["2", "4"]
    assert not app.problems


def test_other_files_start_a_project_and_the_same_ones_do_not(app, monkeypatch):
    first = upload(app.open("corpus"), "tickets.csv", TICKETS).workspace
    first.saved("runs").put("run", 1)
    assert upload(app, "tickets.csv", TICKETS).workspace is first
    assert upload(app, "a.txt", b"Hi").workspace is not first and "“tickets.csv”" in app.html
    monkeypatch.setattr(actions, "_INLINE_BYTES", 0)
    assert len(upload(app, "tickets.csv", TICKETS + b"Fee,Why so high,pay,no\n").workspace.corpus) == 4
    assert [project.name for project in app.projects.all()] == ["tickets.csv (2)", "a.txt", "tickets.csv"]
    assert len(first.corpus) == 3 and first.saved("runs").keys() == ["run"] and not app.workspace.saved("runs").keys()


def test_a_refused_column_changes_nothing(app):
    upload(app.open("corpus"), "a.csv", b"text,note\nSo good,\nSo bad,\n")
    box(app, "Text column").set_value(["note"])
    assert app.run().problems and app.said("is empty", column="note")
    assert box(app, "Text column").value == ["text"] == list(app.workspace.corpus.text_columns)


def test_a_large_file_is_read_by_a_job(app, monkeypatch):
    monkeypatch.setattr(actions, "_INLINE_BYTES", 0)
    upload(app.open("corpus"), "a.zip", (IMPORTS / "mac-folders.zip").read_bytes())
    assert len(app.workspace.corpus) == 8
    assert app.said("skipped file", count=2) and len(app.at.expander[-1].dataframe[0].value) == 2


def test_a_subset_is_applied_and_undone(app, sample):
    box(app.open("corpus", sample, {"corpus.view": "subset"}), "Containing").set_value("refund")
    part = app.run().click("Work on this subset").workspace.corpus
    assert part.rows.tolist() == [row for row, text in enumerate(sample.texts, 1) if "refund" in text.lower()]
    assert app.restart().click("Use all documents").workspace.corpus.digest == sample.digest


@pytest.mark.parametrize("view", ["overview", "health", "subset"])
def test_one_unlabelled_document(view, app):
    upload(app.open("corpus", settings={"corpus.view": view}), "a.txt", b"Hi")
    assert app.said("document", count=1) and not app.problems


def test_an_unclear_label_column_is_asked_for_with_one_click(app):
    assert upload(app.open("corpus"), "tickets.csv", TICKETS).workspace.corpus.label_column is None
    assert app.said("values", count=2) and app.said(items=("post", "pay"))
    assert app.click("Use ` desk `").workspace.corpus.labels.classes == ("pay", "post")
    assert not app.said("hold the labels?")
    upload(app, "more.csv", TICKETS).click("No, there are no labels").restart()
    assert app.workspace.corpus.label_column is None and not app.said("hold the labels?")


def test_a_small_file_is_not_read_in_the_server(app, monkeypatch):
    monkeypatch.setattr(imports, "read_table", None)
    assert len(upload(app.open("corpus"), "tickets.csv", TICKETS).workspace.corpus) == 3


def test_reading_again_keeps_the_subset_and_the_edits(app):
    content = "text,label\nThe café is late,post\nSo dear,pay\nLate again,post\n".encode("cp1252")
    upload(app.open("corpus", settings={"corpus.view": "subset"}), "a.csv", content)
    box(app, "Labels").set_value(["post"])
    first = app.run().click("Work on this subset").workspace
    first.loaded.log.add(Edit(Action.LABEL, np.array([3]), ("pay",)))
    box(app.run(), "Encoding").set_value("cp1251")
    corpus = app.run().restart().workspace.corpus
    assert (corpus.rows.tolist(), corpus.labels.names().to_list()) == ([1, 3], ["post", "pay"])
    assert corpus.texts[0] == "The cafй is late" and app.said(subset_size=2)
    assert len(upload(app, "a.csv", content).workspace.corpus) == 3 and app.workspace.id != first.id


def test_what_another_reading_cannot_keep_is_named(app):
    upload(app.open("corpus", settings={"corpus.view": "subset"}), "tickets.csv", TICKETS).click("Use ` desk `")
    box(app, "Labels").set_value(["post"])
    app.run().click("Work on this subset").workspace.loaded.log.add(Edit(Action.LABEL, np.array([3]), ("pay",)))
    box(app.run(), "Label column").set_value("urgent")
    assert app.run().said("all documents are in use") and app.said("Change back")
    box(app, "Label column").set_value("desk")
    assert app.run().workspace.corpus.labels.names()[2] == "pay" and not app.said("Change back")


def test_labels_that_are_in_no_column_outlast_another_language(app):
    offered = Corpus.from_texts(["So good", "So bad"]).with_labels(Labels.from_names(["up", "down"]))
    box(app.open("corpus", offered), "Language of the texts").set_value("de")
    corpus = app.run().workspace.corpus
    assert (corpus.language, corpus.labels.names().to_list()) == ("de", ["up", "down"])
    assert original_of(app.workspace) is None


def test_a_label_column_that_was_once_guessed_outlasts_reading_again():
    files = imports.Upload.of([InputFile("tickets.csv", TICKETS)])
    roles = imports.Roles(("subject", "body", "desk", "urgent"), ("subject",), "urgent")
    corpus = imports.attempt_import(files, {"encoding": "cp1252"}, {}, roles).corpus
    assert (corpus.text_columns, corpus.label_column) == (("subject",), "urgent")


def test_reading_again_keeps_the_choices_whose_columns_remain(app):
    upload(app.open("corpus"), "tickets.csv", TICKETS)
    box(app, "Text column").set_value(["subject"])
    box(app.run(), "Label column").set_value("desk")
    box(app.run(), "Language of the texts").set_value("de")
    box(app.run().restart(), "Encoding").set_value("cp1252")
    corpus = app.run().workspace.corpus
    assert (corpus.text_columns, corpus.label_column, corpus.language) == (("subject",), "desk", "de")
    box(app, "Header row").set_value(0)
    corpus = app.run().workspace.corpus
    assert (corpus.text_columns, corpus.language, app.problems) == (("column 2",), "de", [])


def test_a_notice_that_another_reading_removes_stays_away_after_a_restart(app):
    rows = "".join(f"The parcel number {n} has not arrived yet,{'ab'[n % 2]}\n" for n in range(6))
    assert upload(app.open("corpus"), "a.csv", f"Awful,other\n{rows}".encode()).said(row="Awful, other")
    box(app, "Header row").set_value(0)
    assert not app.run().restart().workspace.corpus.notices


def test_a_released_project_with_notices_can_be_read_again(board, tmp_path):
    app = KeptHome(1, tmp_path).app_in("Support").open("corpus")
    whole, before = app.workspace.uploaded, app.workspace.corpus
    assert whole.notices and len(before) < len(whole) and subset_in_use(app.workspace).conditions()
    box(app, "Quotation marks").set_value(True)
    after = app.run().restart().workspace.corpus
    assert current(app.workspace)[1].overrides == {"quotes": True} and not app.problems
    assert after.rows.tolist() == before.rows.tolist() and after.labels.names().equals(before.labels.names())
    assert len(subset_notices(after)) == 1 and original_of(app.workspace).suffix == ".csv"


def test_the_first_rows_follow_the_chosen_header_row(app):
    def first_text():
        return app.at.expander[-1].dataframe[0].value.iloc[0, 0]

    upload(app.open("corpus"), "a.csv", b"text,label\nTo come,later\n\nSaid,Desk\nSo good,up\nSo bad,down\n")
    assert first_text() == "To come" and box(app, "Header row").value == 1
    box(app, "Header row").set_value(4)
    assert app.run().workspace.corpus.table.columns == ["Said", "Desk"] and first_text() == "So good"
    assert original_of(app.workspace).options.header_row == 4
    assert len(app.click("Guess again").workspace.corpus) == 4
