from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from tests.support.corpora import tiny_corpus
from tests.support.messages import refuses, said
from textlab.core import Corpus
from textlab.core.copies import copy_groups
from textlab.core.folds import folds_with_every_class
from textlab.core.messages import listed, quoted
from textlab.core.progress import collecting_notices
from textlab.evaluate.evaluation import evaluate
from textlab.evaluate.metrics import scores
from textlab.evaluate.splits import Split

DAYS = [date(2025, 1, 1) + timedelta(days=3 * (row * 7 % 30)) for row in range(60)]


def with_column(corpus, name, values):
    return replace(corpus, table=corpus.table.with_columns(pl.Series(name, list(values), pl.String)))


def repeated(corpus, rows):
    """With shouted copies of some rows added."""
    texts, labels = corpus.texts.to_list(), corpus.labels.names().to_list()
    return Corpus.from_texts(texts + [texts[row].upper() for row in rows], labels + [labels[row] for row in rows])


def test_copies_differ_only_in_case_spacing_or_form():
    texts = ["Café  au lait", "other", " cafe\u0301 AU\nlait", "café au lait!", "ｏｔｈｅｒ"]
    assert copy_groups(pl.Series(texts)).tolist() == [0, 1, 0, 2, 1]


@pytest.mark.parametrize(
    "split", [Split(), Split("folds"), Split("folds", column="author"), Split("time", 0.4, column="sent")]
)
def test_no_generated_split_tests_a_text_that_it_learns_from(split):
    corpus = with_column(repeated(tiny_corpus(40), range(20)), "author", (f"a{row % 7}" for row in range(60)))
    corpus = with_column(corpus, "sent", map(str, DAYS))
    texts = corpus.texts.str.to_lowercase()
    for fold in split.make_folds(corpus):
        assert len(fold.test) and len(fold.train) > 20
        assert not set(texts.gather(fold.train)) & set(texts.gather(fold.test))


def test_holdout_and_folds_keep_the_class_shares():
    corpus = Corpus.from_texts(map(str, range(100)), ["a"] * 80 + ["b"] * 20)
    folds = Split("folds").make_folds(corpus)
    assert [corpus.labels.take(fold.test).sizes().tolist() for fold in folds + Split().make_folds(corpus)] == [
        [16, 4]
    ] * 6
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(100))
    assert set(Split(seed=1).make_folds(corpus)[0].test) != set(Split().make_folds(corpus)[0].test)


def test_groups_stay_whole_in_any_spelling_and_are_the_units():
    authors = [(" Ann{}" if row % 2 else "ann{}").format(row // 6) for row in range(60)]
    corpus, split = with_column(tiny_corpus(), "Author", authors), Split("folds", column="author")
    folds = split.make_folds(corpus)
    assert [len(fold.test) for fold in folds] == [12] * 5
    assert all(not set(fold.train // 6) & set(fold.test // 6) for fold in folds)
    assert split.units(corpus, np.arange(60)).tolist() == [row // 6 for row in range(60)]


def test_spaces_inside_a_groups_name_count_only_for_a_run_of_format_1():
    authors = [("Ann  Lee {}" if row % 2 else "Ann Lee {}").format(row // 6) for row in range(60)]
    corpus, rows = with_column(tiny_corpus(), "author", authors), np.arange(60)
    counts = [Split("folds", column="author", format_1=old).units(corpus, rows).max() + 1 for old in (False, True)]
    assert counts == [10, 20]


def test_a_class_that_copies_put_in_one_fold_is_never_held_out():
    # Both rows of class 2 are copies of one row of class 0.
    codes, groups = np.array([0, 0, 0, 1, 1, 1, 2, 2]), np.array([0, 1, 2, 3, 4, 5, 0, 0])
    assert (folds_with_every_class(codes, groups, 2, 0) < 0).tolist() == (groups == 0).tolist()
    assert not len(folds_with_every_class(codes[:0], groups[:0], 2, 0))


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%B %d, %Y", "%Y년 %m월 %d일"])
def test_the_latest_rows_are_tested_however_dates_are_spelled(spelling):
    corpus = with_column(tiny_corpus(), "sent", (day.strftime(spelling) for day in DAYS))
    (fold,) = Split("time", column="sent").make_folds(corpus)
    assert fold.test.tolist() == [row for row, day in enumerate(DAYS) if day >= date(2025, 3, 14)]
    assert (len(fold.train), len(fold.test)) == (48, 12)


@pytest.mark.parametrize(
    ("split", "values", "cause", "named"),
    [
        (Split("time", column="x"), ["01/02/2025", "02/01/2025"], "could be", {"column": "x"}),
        (Split("time", column="x"), ["soon", "2025-01-01"], "two different dates", {"column": "x"}),
        (Split("folds", column="x"), ["ann", ""], "two groups", {"column": "x"}),
        (Split("column", column="x"), ["train", "dev"], "", {"column": "x", "role": "test"}),
        (Split("folds", column="y"), ["a", "b"], "no column", {"name": "y"}),
        (Split(test_share=1.5), ["a", "b"], "", {"share": 1.5}),
    ],
)
def test_a_split_that_cannot_be_made_says_why(split, values, cause, named):
    with refuses(cause, **named):
        split.make_folds(with_column(tiny_corpus(), "x", values * 30))


def test_the_files_own_split_reports_its_overlap(recipe):
    texts = ["aa bb", "cc dd", "aa ee", "cc ff", "AA bb", "cc gg", "aa hh", "aa ii"]
    corpus = with_column(Corpus.from_texts(texts, "xyxyxxxy"), "split", ["train"] * 4 + [" Test"] * 4)
    run = evaluate(corpus, recipe(), Split("column", column="split"))
    assert run.overlap.tolist() == [True, False, False, False]
    assert (scores(run)["accuracy"], scores(run.without_overlap())["accuracy"]) == (2 / 4, 1 / 3)
    assert said(run.notices, count=1, total=4, accuracy=1 / 3)


def test_classes_absent_from_one_side_get_a_notice(recipe):
    tiny = tiny_corpus()
    corpus = Corpus.from_texts(["old thing", *tiny.texts, "new thing"], ["gone", *tiny.labels.names(), "fresh"])
    run = evaluate(with_column(corpus, "s", ["train"] * 40 + ["test"] * 22), recipe(), Split("column", column="s"))
    assert said(run.notices, "no score", classes=listed([quoted("gone")]))
    assert said(run.notices, "count as mistakes", classes=listed([quoted("fresh")]))
    assert scores(run)["accuracy"] == pytest.approx(21 / 22)
    with collecting_notices() as generated:
        folds = Split("folds").make_folds(corpus)
    assert said(generated[0], "count as mistakes", classes=listed([quoted("fresh"), quoted("gone")]))
    assert sum(len(fold.test) for fold in folds) == 62


@pytest.mark.parametrize("seed", range(8))
def test_a_much_repeated_text_does_not_swamp_the_hold_out(seed):
    corpus = repeated(tiny_corpus(200), [0] * 300)
    assert len(Split(seed=seed).make_folds(corpus)[0].test) in range(85, 101)


def test_a_hold_out_that_cannot_keep_its_share_says_so():
    with collecting_notices() as notices:
        Split().make_folds(tiny_corpus(9))
    assert said(notices, held=1 / 3, share=0.2)


def test_a_run_is_named_for_the_folds_that_two_groups_allowed(recipe):
    corpus = with_column(tiny_corpus(), "author", ["ann"] * 30 + ["bo"] * 30)
    run = evaluate(corpus, recipe(), Split("folds", column="author"))
    assert str(run.split_title) == "2 folds, grouped by “author”" and run.split.folds == 5
