import ast
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.corpora import tiny_corpus
from textlab.core import Corpus
from textlab.core.environment import APP_FOLDER
from textlab.ui.components import controls, encoders
from textlab.ui.components.navigation import MENU, TITLES

PAGES = [page for pages in MENU.values() for page in pages]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page not in ("corpus", "projects", "tagging", "lessons", "homework", "methods")]
)
def test_without_a_corpus_a_page_offers_the_sample_and_then_works(app, page):
    app.open(page).click("Use the sample")
    assert len(app.workspace.corpus) == 600 and app.problems == []
    assert app.at.title[0].value == str(TITLES[page])


def test_one_class_gets_a_sentence_and_the_corpus_stays(app):
    app.open("train", Corpus.from_texts(["late parcel", "lost parcel"], ["post", "post"]))
    assert "only one class" in app.problems[0] and len(app.workspace.corpus) == 2


def test_a_result_made_with_other_settings_is_marked(app):
    app.open("train", tiny_corpus(), {"train.model": "classify/linear-svm"}).click("Train")
    assert app.at.metric[0].value == "100.0%" and "other settings" not in app.html
    app.at.number_input(key="train.linear-svm.c").set_value(0.5)
    assert "other settings" in app.run().html
    app.at.number_input(key="train.linear-svm.c").set_value(1.0)
    assert "other settings" not in app.run().html


def test_a_job_that_ends_while_its_page_is_drawn_shows_its_result(app, monkeypatch):
    app.open("train", tiny_corpus(), {"train.model": "classify/linear-svm"})
    monkeypatch.setattr(
        encoders, "encoders_ready", lambda *_: all(job.ended.wait(120) for job in app.board.active_jobs())
    )
    app.at.button(key="start-runs").click().run()
    assert app.at.metric[0].value == "100.0%" and "other settings" not in app.html


@pytest.mark.parametrize("script", sorted((APP_FOLDER / "pages").glob("*.py")), ids=lambda script: script.stem)
def test_every_page_has_one_pattern_and_a_test_of_its_translation(script):
    calls = [
        ast.unparse(line.value.func) for line in ast.parse(script.read_text("utf-8")).body if isinstance(line, ast.Expr)
    ]
    assert calls[-1] == f"{script.stem}_page" and set(calls[:-1]) <= {"layout.header"}
    assert Path(__file__).with_name("translation").joinpath(f"test_{script.stem}.py").exists()


def test_a_widget_from_the_project_before_changes_no_setting(monkeypatch):
    """A move to another project empties the session's state, but the browser may still send the old widgets."""
    stored, state = {}, {}
    settings = SimpleNamespace(get=stored.get, set=stored.__setitem__, lock=nullcontext())
    monkeypatch.setattr(controls.session, "workspace", lambda: SimpleNamespace(settings=settings))
    monkeypatch.setattr(controls.st, "session_state", state)
    on_change = controls.remembered(lambda label, key, on_change: on_change, "Unit", "corpus.unit", "words")
    state["corpus.unit"] = "sentence"
    on_change()
    state.clear()
    on_change()
    assert stored == {"corpus.unit": "sentence"}
