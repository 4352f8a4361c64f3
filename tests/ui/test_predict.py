from tests.support.corpora import tiny_corpus
from textlab import catalog
from textlab.core import Recipe
from textlab.jobs.runs import remove_run, runs_of
from textlab.preprocess.methods import DEFAULT_PREPARATION, STEM
from textlab.workspace.model_file import train_final_model


def test_a_run_is_refitted_on_every_row_and_labels_a_typed_text(app):
    app.open("train", tiny_corpus(), {"train.model": "classify/linear-svm"}).click("Train")
    app.open("predict", settings={"predict.text": "the courier left my parcel"})
    assert "trained on 60 rows" in app.html and "delivery ·" in app.html


def test_a_model_file_labels_a_file_with_no_corpus_loaded(app):
    saved = train_final_model(tiny_corpus(), catalog.recipe_for(catalog.find("classify/linear-svm").step()))
    app.open("predict", settings={"predict.view": "Label a file"})
    app.at.file_uploader(key="model-file").upload("tiny.textlab", saved.to_bytes())
    app.run().at.file_uploader(key="file-to-label").upload("new.csv", b"id,text\n1,invoice fee\n2,\n3,app crash\n")
    table = app.run().at.dataframe[0].value
    assert table["id"].tolist() == ["1", "2", "3"]
    assert table["prediction"].fillna("").tolist() == ["billing", "", "technical"]


def test_a_damaged_model_file_gets_a_sentence(app):
    app.open("predict").at.file_uploader(key="model-file").upload("bad.textlab", b"not a zip")
    assert "damaged" in app.run().problems[0]


def two_runs(app, sample):
    for model in ("linear-svm", "decision-tree"):
        app.open("train", sample, {"train.model": f"classify/{model}"}).click("Train")
    return app


def test_the_best_run_is_offered_first_and_a_link_opens_its_own(app, sample):
    assert "Linear SVM, trained on" in two_runs(app, sample).open("predict").html
    app.open("train").click("Label new texts")
    assert "Decision tree, trained on" in app.open("predict").html
    app.open("train").click("See where it goes wrong").open("evaluate")
    assert app.at.selectbox(key="evaluate.shown.run").value == list(runs_of(app.workspace, sample))[-1]


def test_a_model_from_before_a_change_of_preprocessing_is_marked(app):
    app.open("train", tiny_corpus(), {"train.model": "classify/rocchio"}).click("Train")
    assert "other preprocessing" not in app.open("predict", settings={"predict.text": "zzqq."}).html
    assert "only a guess" in app.html
    stemming = Recipe((*DEFAULT_PREPARATION, STEM.step())).to_json()
    assert "other preprocessing" in app.open("predict", settings={"preparation": stemming}).html


def test_a_damaged_run_blocks_nothing_and_a_removed_one_leaves_nothing(app, sample):
    good, bad = runs_of(two_runs(app, sample).open("predict").workspace, sample)
    (app.workspace.folder / "saved" / "runs" / f"{bad}.textlab").write_bytes(b"cut short")
    assert "Linear SVM clearly beats" in app.open("evaluate").html and "(runs) is left out" in app.html
    app.click("Delete what cannot be opened")
    remove_run(app.workspace, good)
    assert [path.parent.name for path in app.workspace.folder.glob("saved/*/*")] == ["corpus"]
