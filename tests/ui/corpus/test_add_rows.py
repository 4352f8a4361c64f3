from tests.ui.corpus.test_page import box
from tests.workspace.test_batches import add, answer_random_rows, load, table
from textlab.core import Origin
from textlab.core.escaping import for_markdown
from textlab.ui.components.blind_sample import BLIND_VIEW, view_key

FIRST = "text,label\n" + "".join(
    f"my parcel is late again {word},post\nthe bill is too high {word},pay\n"
    for word in (f"{first}{second}x" for first in "abcdef" for second in "klmno")
)
LATER = b"message,label,city\nmy parcel is late again akx,post,\nwhere is the parcel,post,Busan\nwhy this bill,,Seoul\n"


def loaded(app):
    app.open("corpus").at.file_uploader[0].upload("may.csv", FIRST.encode())
    return app.run()


def test_rows_are_matched_checked_added_and_removed(app):
    loaded(app).click("Add rows").at.file_uploader(key="add-rows-files").upload("june.csv", LATER)
    assert box(app.run(), f"“{for_markdown('message')}” is").value == 0 and app.said("Leave out", count=1)
    box(app, "Name of the batch").set_value("June")
    corpus = app.click("Add 2 rows").workspace.corpus
    assert corpus.table[-2:].rows() == [
        ("where is the parcel", "post", "Busan", "June"),
        ("why this bill", "", "Seoul", "June"),
    ]
    (key,) = app.workspace.batches()
    for click in (False, True):
        app.at.session_state["batches-open"] = app.at.session_state[f"remove-{key}"] = True
        app.click("Remove 2 rows") if click else app.run()
    assert len(app.workspace.corpus) == 60


def test_rows_from_predict_bring_their_answers_and_those_to_review_lead_the_queue(app):
    loaded(app).open("train", settings={"train.model": "classify/linear-svm"}).click("Train")
    content = b"text,city\nmy parcel is late again,Busan\n,\nzebra crossing,Seoul\nthe bill is too high,Daegu\n"
    app.open("predict", settings={"predict.precision": 50}).at.file_uploader(key="file-to-label").upload(
        "j.csv", content
    )
    app.run().click("Add rows").open("corpus").click("Add 3 rows")
    labels = app.workspace.corpus.labels
    assert labels.names()[60:].to_list() == ["post", None, "pay"]
    assert labels.came_from(Origin.PREDICTED).sum() == 2
    assert app.workspace.loaded.to_review.tolist() == [61]
    assert app.open("evaluate").said("Rows have been added")
    assert app.open("predict").said("before rows were added")


def test_the_label_page_leads_to_the_random_rows_that_added_rows_need(app):
    project = load(app.workspace, table([f"old text number {number}" for number in range(100)]))
    answer_random_rows(project, 10)
    add(project, table([f"new text number {number}" for number in range(100)]))
    app.open("label", settings={view_key(project.loaded): BLIND_VIEW})
    assert app.said("must also come from", total=10)
    waiting = app.click("Label them now").workspace.loaded.now()[1].awaiting_blind_label()
    assert len(waiting) in (9, 10) and (waiting >= 100).all()
