from tests.support.corpora import tiny_corpus
from textlab import catalog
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
