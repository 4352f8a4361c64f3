import csv
import json

import pytest

from textlab.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, with_parts_of_speech):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.conll").write_text(with_parts_of_speech)
    (tmp_path / "test.conll").write_text(with_parts_of_speech.replace("Name", "Other"))
    (tmp_path / "texts.csv").write_text("text\nnothing\nwe met Zed in town\n")

    def run(words, status=0):
        assert main(["tag", *words.split()]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "--json" in words else printed.out

    return run


def test_train_evaluate_and_apply(run, tmp_path):
    trained = run("train train.conll -o m.textlab --json")
    assert (trained["f1"], trained["with_columns"]["f1"], trained["lookup_f1"], trained["split"]) == (
        1,
        1,
        0,
        "5 folds",
    )
    assert trained["by_type"][0]["labelled"] == 30
    saved, fresh = (
        run("evaluate test.conll --model m.textlab --json"),
        run("evaluate train.conll --test test.conll --json"),
    )
    assert saved["by_type"] == fresh["by_type"] and saved["scored_sentences"] == 30
    assert "plain tags in column 2" in run("evaluate train.conll --tag-column 2 --set crf.iterations=3")
    found = run("apply m.textlab texts.csv -o spans.csv --json")["spans"]
    assert found[-1] == {"row": 2, "start": 7, "end": 10, "text": "Zed", "type": "PER"}
    assert list(csv.reader((tmp_path / "spans.csv").read_text().splitlines()))[-1] == ["2", "7", "10", "Zed", "PER"]
    assert "also a training sentence" in run("evaluate train.conll --model m.textlab", 2)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train train.conll -o train.conll", "would be overwritten"),
        ("evaluate missing.conll", "no file"),
        ("evaluate . ", "is a folder"),
        ("evaluate train.conll --set crf.l2=-1", "from 0 to 100"),
        ("evaluate train.conll --set svm.c=1", "not a setting of the CRF"),
        ("evaluate train.conll --seed -1", "seed"),
        ("apply train.conll texts.csv", "not saved by TextLab"),
    ],
)
def test_a_mistake_gets_one_sentence(words, message, run):
    assert message in (error := run(words, 2)) and error.count("\n") == 1
