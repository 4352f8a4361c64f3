"""The CRF at its defaults, beside a plain CRFsuite script and the task's published baseline.

Run as `python -m benchmarks.tagging [conll2000] [samples] [wnut17]`, with TEXTLAB_CORPORA set. WNUT-17 must have been
downloaded on the Word tagging page: nothing is fetched here.
"""

import os
import sys
import tempfile
from itertools import pairwise
from pathlib import Path
from time import process_time

import numpy as np
import polars as pl
import pycrfsuite

from benchmarks.common import heading, row
from textlab.tagging.evaluation import evaluate_tagger, score_tagger
from textlab.tagging.method import CRF
from textlab.tagging.scores import f1_score, score
from textlab.tagging.sentences import Sentences
from textlab.tagging.sources import SAMPLES, WNUT, TaggedData, TaggedFiles, fetch_wnut, read_data


def with_interval(scores: dict[str, float | None]) -> str:
    f1, low, high = (100 * (scores[name] or 0) for name in ("f1", "f1_low", "f1_high"))
    return f"{f1:.1f} ({low:.1f}–{high:.1f})"


def plain_script(train: Sentences, test: Sentences) -> pl.Series:
    """Words and parts of speech at ±2, as in CRFsuite's tutorials, with TextLab's penalties and iterations."""

    def sequences(sentences: Sentences) -> list[tuple[list[list[str]], list[str]]]:
        rows, found = sentences.tokens.rows(), []
        for start, end in pairwise(sentences.offsets):
            features = []
            for here in range(start, end):
                near = [(at - here, rows[at]) for at in range(max(here - 2, start), min(here + 3, end))]
                features.append([f"w{d}={r[0].lower()}" for d, r in near] + [f"p{d}={r[2]}" for d, r in near])
            found.append((features, [tag for _, tag, _ in rows[start:end]]))
        return found

    settings = CRF.step().settings
    options = {"c1": settings["l1"], "c2": settings["l2"], "max_iterations": settings["iterations"]}
    trainer, tagger = pycrfsuite.Trainer(params=options, verbose=False), pycrfsuite.Tagger()
    for features, tags in sequences(train):
        trainer.append(features, tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        with tagger.open(f"{folder}/model"):
            return pl.Series([tag for features, _ in sequences(test) for tag in tagger.tag(features)])


def conll2000() -> None:
    folder = Path(os.environ["TEXTLAB_CORPORA"])
    contents = [(folder / f"conll2000_{part}.conll.gz").read_bytes() for part in ("train", "test")]
    data = read_data(TaggedFiles("train.gz", contents[0], "test.gz", contents[1]))
    train, test = data.train, data.test
    assert test is not None

    def scored(predicted: pl.Series) -> str:
        return with_interval(score(test, predicted, np.arange(len(test))).overall)

    heading("Tagger", f"Chunk F1 on all {len(test):,} test sentences", "Processor seconds")
    usual = train.tokens.group_by("extra1").agg(pl.col("tag").mode().sort().first())
    guessed = test.tokens.drop("tag").join(usual, on="extra1", how="left", maintain_order="left")["tag"].fill_null("O")
    row("The commonest tag for each part of speech", f"{100 * f1_score(test, guessed):.2f}", "")
    started = process_time()
    predicted = plain_script(train, test)
    seconds = process_time() - started
    row("A plain CRFsuite script", scored(predicted), f"{seconds:.0f}")
    started = process_time()
    tagger = CRF.step().estimator(0).fit(train)
    both = [crf.tag(test.tokens, test.offsets) for crf in (tagger.with_columns, tagger.crf)]
    seconds = process_time() - started
    row("TextLab, with parts of speech", scored(both[0]), f"{seconds:.0f} for both")
    row("TextLab, from words alone", scored(both[1]), "")
    blanked = test.tokens.with_columns(extra1=pl.lit("?"))
    row("The weights with parts of speech, given none", scored(tagger.with_columns.tag(blanked, test.offsets)), "")
    shown = score_tagger(tagger, test)
    assert shown.with_columns
    print(f"\nAs the app scores it: {with_interval(shown.with_columns.overall)}, and from words alone", end=" ")
    print(with_interval(shown.words_alone.overall), *shown.notices)


def held_out_table(sets: list[TaggedData]) -> None:
    heading("Data", "Held out by", "F1", "Lookup alone", "Processor seconds")
    for data in sets:
        started = process_time()
        found = evaluate_tagger(data, CRF.step())
        scores = with_interval(found.words_alone.overall), f"{100 * (found.lookup_f1 or 0):.1f}"
        row(data.name, str(found.split), *scores, f"{process_time() - started:.0f}")


def samples() -> None:
    held_out_table([read_data(sample.files()) for sample in SAMPLES])


def wnut17() -> None:
    if WNUT.is_downloaded:
        held_out_table([read_data(fetch_wnut())])
    else:
        print("\nWNUT-17 is left out: download it on the Word tagging page first.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (conll2000, samples, wnut17)}
    for name in sys.argv[1:] or parts:
        parts[name]()
