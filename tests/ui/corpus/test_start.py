"""The first screen, the tasks, and the steps that lead through them."""

import pytest

from textlab.core import Corpus
from textlab.corpus.samples import REVIEW_SAMPLES, load_sample
from textlab.ui.components import session


def follow(app, key):
    """Presses a button that leads to another page. AppTest would return to the former page at its next run."""
    app.at.button(key=key).click().run()
    return app.open(app.at.session_state["workspace-page"])


def open_tasks(app):
    return [button.key[5:] for button in app.at.button if str(button.key).startswith("task-") and not button.disabled]


@pytest.mark.parametrize("language", REVIEW_SAMPLES)
def test_the_reviews_have_dates_and_stars_and_no_labels(language):
    corpus = load_sample(REVIEW_SAMPLES[language].id)
    assert (len(corpus), corpus.language, corpus.metadata_columns) == (400, language, ["date", "stars", "platform"])
    assert not corpus.labels.labelled.any() and corpus.texts.n_unique() == 400


def test_a_task_leads_from_the_sample_to_what_is_rising_and_the_overview_says_what_was_done(app):
    app.open("corpus").at.button(key="sample-app-reviews").click()
    assert "2026-01-01 to 2026-12-31" in app.run().html and "tl-box tl-warning" not in app.html
    assert open_tasks(app) == ["themes", "sort", "compare", "learn"] and not app.said("Done so far")
    follow(app, "task-compare")
    assert app.at.title[0].value == "Clusters" and app.at.button(key="guide-here").label.endswith("Compare the themes")
    name, verdict, *_ = app.at.dataframe[0].value.iloc[0]
    assert ("crash" in name or "app" in name) and verdict[0] in "▲★"
    assert follow(app, "guide-go-on").at.button_group(key="terms.view").value == "trends"
    app.at.button(key="guide-end").click()
    assert app.run().at.button(key="guide-go-on").label == "Next: Find themes"
    assert app.open("corpus").said("theme found") and app.said("Done so far")


def test_a_task_is_offered_only_if_the_corpus_allows_it(app):
    assert open_tasks(app.open("corpus", Corpus.from_texts(["good", "bad"]))) == ["themes", "sort", "learn"]
    assert app.said("needs labels")
    app.open("corpus", Corpus.from_texts(["good", "bad", "odd"], ["up", "down", None]))
    assert len(open_tasks(app)) == 5 and app.said("is labelled", labelled=2, count=3)
    assert follow(app, "task-models").at.button_group(key="train.view").value == "compare-all"


def test_a_chosen_language_holds_for_one_person_before_the_servers_and_the_browsers(app, monkeypatch):
    assert [session.locale_of(app.projects, wanted) for wanted in ("fr,zh-CN;q=0.9", "fr")] == ["zh", "en"]
    monkeypatch.setenv("TEXTLAB_LOCALE", "en")
    assert session.locale_of(app.projects, "zh") == "en"
    app.open("corpus").at.menu_button(key="workspace-language").click("ko")
    assert app.run().at.title[0].value == "말뭉치" and app.said("wrote this translation")
    assert type(app)(app.secret).open("corpus").at.title[0].value == "말뭉치"
    assert type(app)().open("corpus").at.title[0].value == "Corpus"
