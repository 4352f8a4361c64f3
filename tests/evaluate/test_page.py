import pytest

from tests.support.corpora import tiny_corpus
from textlab.evaluate.evaluation import evaluate
from textlab.evaluate.splits import Split
from textlab.jobs.runs import run_task
from textlab.ui.evaluate.page import VIEWS


@pytest.fixture
def train(app, recipe):
    def keep(corpus, model="naive-bayes", split=Split("folds", folds=3)):
        task = run_task(corpus, recipe(model), split)
        task.shelf_in(app.workspace).put(task.key, task.before_keeping(app.workspace, evaluate(*task.arguments)))
        return task.key

    return keep


def test_every_view_works_on_twelve_rows(app, train):
    corpus = tiny_corpus(12)
    train(corpus), train(corpus, "linear-svm")
    for view in VIEWS:
        assert not app.open("evaluate", corpus, {"evaluate.view": view}).problems, view
    assert "Baseline: always" in app.html and "intervals are rough" in app.html
