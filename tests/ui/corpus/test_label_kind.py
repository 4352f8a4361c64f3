import polars as pl

from textlab.core import Target
from textlab.review.edits import Action, Edit

TEXTS = [f"The parcel number {n} has not arrived yet" for n in range(12)]


def uploaded(app, **columns):
    app.open("corpus").at.file_uploader[0].upload(
        "a.csv", pl.DataFrame({"text": TEXTS, **columns}).write_csv().encode()
    )
    return app.run()


def choose_kind(app, kind, **boxes):
    key = f"kind-{app.workspace.uploaded.digest}"

    def run_with_the_choices_open():
        app.at.session_state[key] = True
        return app.run().at

    run_with_the_choices_open().radio(key=f"{key}-kind").set_value(kind)
    at = run_with_the_choices_open()
    for name, value in boxes.items():
        at.multiselect(key=f"{key}-{name}").set_value(value)
        at = run_with_the_choices_open()
    at.button(key=f"{key}-apply").click()
    return app.run().workspace.corpus.labels


def test_the_page_asks_about_a_separator_and_takes_an_order(app):
    uploaded(app, label=["silver", "silver, plated", "gold"] * 4)
    assert app.said(example="silver, plated") and not app.workspace.corpus.labels.labelled.any()
    labels = app.click("They are several labels").workspace.corpus.labels
    assert labels.several and labels.classes == ("gold", "plated", "silver")
    assert choose_kind(app, Target.ONE).classes == ("gold", "silver", "silver, plated")

    app.workspace.loaded.log.add(Edit(Action.LABEL, rows=app.workspace.corpus.rows[:1], names=("gold",)))
    order = ("silver, plated", "silver", "gold")
    labels = choose_kind(app, Target.ORDERED, order=list(order))
    assert labels.ordered and labels.classes == order and labels.names()[:2].to_list() == ["gold", "silver, plated"]


def test_columns_of_yes_and_no_are_offered_together_and_outlast_another_language(app):
    uploaded(app, channel=["web", "mail"] * 6, post=["yes", "no", "yes"] * 4, pay=["yes", "no", "no"] * 4)
    app.click("Use 2 yes-or-no columns")
    next(box for box in app.at.selectbox if box.label == "Language of the texts").set_value("ko")
    corpus = app.run().workspace.corpus
    assert corpus.language == "ko" and corpus.labels.names()[:3].to_list() == ["pay; post", "", "post"]
