from tests.support.corpora import tiny_corpus
from textlab import catalog
from textlab.core import cache
from textlab.evaluate.comparison import COMPARED, compare
from textlab.evaluate.splits import Split
from textlab.jobs.runs import remove_run, runs_of
from textlab.terms.methods import DELTA_TFIDF
from textlab.terms.ngrams import NgramCounter

HOLDOUT = Split("holdout")


def recipe(name, **options):
    return catalog.recipe_for(catalog.find(f"classify/{name}").step(), **options)


def test_models_share_their_features_and_one_failure_spoils_nothing(monkeypatch):
    counted, count = [], NgramCounter.fit_transform
    monkeypatch.setattr(NgramCounter, "fit_transform", lambda *given: counted.append(1) or count(*given))
    cache.clear()
    recipes = {
        "svm": recipe("linear-svm"),
        "unsuited": recipe("naive-bayes", features=DELTA_TFIDF.chain()),
        "rocchio": recipe("rocchio"),
    }
    outcomes = compare(tiny_corpus(), recipes, HOLDOUT)
    assert len(counted) == 1 and "negative weights" in outcomes["unsuited"]
    assert outcomes["svm"].folds_digest == outcomes["rocchio"].folds_digest


def test_compare_all_fills_the_leaderboard_and_makes_only_what_is_missing(app):
    corpus = tiny_corpus()
    settings = {"train.view": "Compare all", f"train.split.{corpus.text_digest[:8]}.kind": "holdout"}
    app.open("train", corpus, settings).click("Compare all")
    runs = runs_of(app.workspace, corpus)
    assert {run.recipe.method for run in runs.values()} == set(COMPARED) and "Accuracy on 12 rows" in app.html
    assert list(runs.values())[-1].accuracy == max(run.accuracy for run in runs.values())

    removed, *others = runs
    remove_run(app.workspace, removed)
    app.run().click("Compare all")
    assert list(runs_of(app.workspace, corpus)) == [*others, removed]
