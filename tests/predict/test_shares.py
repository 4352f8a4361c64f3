from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from tests.support.messages import said
from textlab.core import UNLABELLED, Corpus, Labels
from textlab.core.messages import listed, quoted
from textlab.corpus.dates import parse_dates
from textlab.corpus.groups import by_date, by_value
from textlab.predict.adjusted_count import design_effects
from textlab.predict.answers import Answers
from textlab.predict.held_out import HeldOut
from textlab.predict.prevalence import class_shares
from textlab.predict.statuses import Labelling
from textlab.workspace.predictions import answer_corpus


def named(count):
    return tuple("abcdefghijklmnopqrst"[:count])


def listing(names):
    return listed(map(quoted, names))


def held_out(confusion):
    confusion = np.asarray(confusion)
    truth, predicted = np.divmod(np.repeat(np.arange(confusion.size), confusion.ravel()), len(confusion))
    return HeldOut(named(len(confusion)), truth, predicted, np.ones(len(truth)), "")


def labelling(counts, known=()):
    """So many predictions of each class, after rows with these known labels."""
    predicted = np.r_[np.full(len(known), UNLABELLED), np.repeat(np.arange(len(counts)), counts)]
    zeros = np.zeros(len(predicted))
    answers = Answers(named(len(counts)), predicted, predicted, zeros, zeros, zeros)
    return Labelling(answers, None, Labels.from_names([*known, *[None] * sum(counts)]) if known else None)


def test_two_classes_follow_the_textbook_formula():
    # A recall of 90% and 20% false alarms: (0.41 - 0.2) / (0.9 - 0.2) = 0.3.
    shares = class_shares(labelling([410, 590]), held_out([[9_000, 1_000], [2_000, 8_000]]))
    assert shares.raw.share[0] == pytest.approx([0.41, 0.59])
    assert (shares.raw.low[0, 0], shares.raw.high[0, 0]) == pytest.approx((0.3799, 0.4408), abs=1e-4)
    assert shares.corrected.share[0] == pytest.approx([0.3, 0.7], abs=1e-3)
    # Rogan and Gladen's variance.
    error = np.sqrt(0.41 * 0.59 / 1_000 + (0.3**2 * 0.09 + 0.7**2 * 0.16) / 10_000) / 0.7
    assert shares.corrected.high[0, 0] - shares.corrected.low[0, 0] == pytest.approx(2 * 1.96 * error, rel=0.01)


@pytest.mark.parametrize(
    ("classes", "accuracy", "tested_a_class", "rows"), [(2, 0.8, 60, 5_000), (2, 0.8, 1_000, 100), (6, 0.75, 80, 1_000)]
)
def test_under_shifted_shares_intervals_cover_and_the_error_falls(classes, accuracy, tested_a_class, rows):
    random, results = np.random.default_rng(0), []
    for _ in range(300):
        mistakes = random.dirichlet(np.ones(classes), classes) * (1 - np.eye(classes))
        rates = accuracy * np.eye(classes) + (1 - accuracy) * mistakes / mistakes.sum(axis=1, keepdims=True)
        truth = random.dirichlet(np.ones(classes))
        test = held_out([random.multinomial(tested_a_class, row) for row in rates])
        shares = class_shares(labelling(random.multinomial(rows, truth @ rates)), test)
        assert shares.best.share.sum() == pytest.approx(1) and shares.best.share.min() >= 0
        results.append(
            [
                [np.abs(each.share - truth).mean(), ((each.low <= truth) & (truth <= each.high)).mean()]
                for each in (shares.raw, shares.best)
            ]
        )
    (raw_error, raw_coverage), (error, coverage) = np.mean(results, axis=0)
    assert 0.93 <= coverage <= 0.985 and raw_coverage < 0.6 and error < 0.7 * raw_error


def test_many_thinly_tested_classes_are_not_made_worse_by_the_correction():
    random, errors = np.random.default_rng(0), []
    rates, truth = 0.8 * np.eye(20) + 0.01, np.full(20, 0.05)
    for _ in range(30):
        test = held_out([random.multinomial(15, row) for row in rates])
        shares = class_shares(labelling(random.multinomial(2_000, truth)), test)
        errors.append([np.abs(each.share - truth).mean() for each in (shares.raw, shares.best)])
    raw_error, error = np.mean(errors, axis=0)
    assert error < 1.1 * raw_error


def test_predictions_for_training_texts_are_counted_as_they_are_and_the_others_corrected():
    test, rows = held_out([[9_000, 1_000], [2_000, 8_000]]), labelling([1_410, 590])
    mixed = class_shares(Labelling(replace(rows.answers, in_training=np.arange(2_000) < 1_000), None), test)
    # 1,000 rows are "a" for certain. Of the others, 41% are predicted as "a", which the textbook formula makes 30%.
    assert mixed.corrected.share[0] == pytest.approx([0.65, 0.35], abs=1e-3) and said(mixed.notices, count=1_000)
    assert 0.6 < mixed.corrected.low[0, 0] < 0.64 and 0.66 < mixed.corrected.high[0, 0] < 0.7


def test_a_models_own_training_file_keeps_its_true_shares(tested, sample):
    """With two classes the correction is never shrunk, so it shows wherever it is applied."""
    is_billing = sample.labels.names()[:200].is_in(["billing", "account"])
    training = Corpus.from_texts(sample.texts[:200], is_billing.cast(pl.String))
    saved, true = tested(training), training.labels.sizes() / 200

    def shares_by(saved):
        file = Corpus.from_texts([f" {text.upper()}" for text in training.texts])
        return class_shares(Labelling(answer_corpus(saved, file, None), None), saved.held_out)

    shares = shares_by(saved)
    assert shares.corrected.share[0] == pytest.approx(true) and said(shares.notices, count=200)
    without_hashes = replace(saved, familiarity=replace(saved.familiarity, text_hashes=None))
    assert np.abs(shares_by(without_hashes).corrected.share[0] - true).max() > 0.01
    new = sample.texts[200:].filter(~sample.texts[200:].is_in(training.texts.implode()))
    assert not saved.familiarity.was_trained_on(new).any()


def test_the_stored_hash_of_a_text_never_changes(tested):
    familiarity = replace(tested().familiarity, text_hashes=np.array([0xCBF43926], np.uint32))  # CRC-32's check value.
    assert familiarity.was_trained_on(pl.Series(["123456789 ", "12345678"])).tolist() == [True, False]


def test_known_labels_are_not_corrected_and_narrow_the_interval():
    test = held_out([[900, 100], [200, 800]])
    shares = class_shares(labelling([410, 590], ["a"] * 900 + ["other"] * 100), test)
    assert shares.classes == ("a", "b", "other") and shares.counts.tolist() == [[1_310, 590, 100]]
    assert shares.corrected.share[0] == pytest.approx([0.6, 0.35, 0.05], abs=1e-3)
    alone = class_shares(labelling([820, 1_180]), test).corrected
    assert (shares.corrected.high - shares.corrected.low)[0, 1] < (alone.high - alone.low)[0, 1]
    all_known = class_shares(labelling([0, 0], ["a", "b", "b", "b"]), None)
    assert all_known.corrected.share.tolist() == [[0.25, 0.75]] and not all_known.notices


@pytest.mark.parametrize(
    ("test", "cause", "values"),
    [
        (None, "without a test", {}),
        (held_out([[20, 1], [1, 20]]), "", {"count": 42, "fewest": 50}),
        (held_out([[550, 450], [450, 550]]), "too many mistakes", {"classes": listing("ab")}),
        (held_out([[300, 0], [0, 4]]), "too few", {"classes": listing("b")}),
        (replace(held_out([[90, 10], [10, 90]]), learned_share=0.1), "", {"share": 0.1}),
    ],
)
def test_no_correction_is_made_up(test, cause, values):
    shares = class_shares(labelling([30, 70]), test)
    assert not shares.is_corrected and said(shares.notices, cause, **values)
    assert shares.table().select("raw_share", "corrected_share").rows() == [(0.3, None), (0.7, None)]


def test_a_few_small_classes_do_not_stop_the_correction_of_the_rest():
    rare = class_shares(labelling([410, 585, 5]), held_out([[900, 100, 0], [200, 800, 0], [1, 0, 2]]))
    assert rare.corrected.share[0, 0] == pytest.approx(0.3, abs=0.01) and rare.corrected.low[0, 2] == 0
    assert said(rare.notices, "too few", classes=listing("c"))
    twins = [[900, 100, 0, 0], [200, 800, 0, 0], [0, 0, 29, 30], [0, 0, 30, 29]]
    notices = class_shares(labelling([400, 550, 20, 30]), held_out(twins)).notices
    assert said(notices, "too many mistakes", classes=listing("cd"))


def test_the_intervals_cover_when_a_quarter_of_the_rows_are_in_classes_of_one_row():
    random, covered = np.random.default_rng(0), []
    classes, sizes = tuple(map(str, range(77))), np.r_[[30] * 7, [1] * 70]
    rates = np.zeros((77, 77))
    rates[:7, :7], rates[7:, :7] = 0.93 * np.eye(7) + 0.01, [0.5, 0.2, 0.1, 0.1, 0.1, 0, 0]
    truth = sizes / sizes.sum()
    for _ in range(40):
        tested = np.repeat(np.arange(77), sizes)
        test = HeldOut(
            classes, tested, np.array([random.choice(77, p=rates[code]) for code in tested]), np.ones(280), ""
        )
        predicted = random.choice(77, 2_000, p=truth @ rates)
        found = class_shares(Labelling(Answers(classes, predicted, predicted, *np.zeros((3, 2_000))), None), test).best
        assert found.share.sum() == pytest.approx(1) and abs(found.share[0, :7] - truth[:7]).mean() < 0.025
        covered.append((found.low[0] <= truth) & (truth <= found.high[0]))
    assert np.mean(covered, axis=0).min() >= 0.9


def test_copies_add_no_evidence_in_the_test_or_in_the_file():
    def width(rows, test, corpus=None):
        found = class_shares(rows, test, corpus=corpus).corrected
        return (found.high - found.low)[0, 0]

    test, copied = held_out([[90, 10], [20, 80]]), held_out([[900, 100], [200, 800]])
    rows, many = labelling([82, 118]), labelling([820, 1_180])
    assert width(rows, replace(copied, units=np.arange(2_000) // 10)) == pytest.approx(width(rows, test), rel=0.03)
    corpus = Corpus.from_texts([f"text w{row // 10}" for row in range(2_000)])
    assert width(many, test, corpus) == pytest.approx(width(rows, test), rel=0.03)
    authors = Corpus.from_texts([f"w{row}" for row in range(2_000)])
    authors = replace(authors, table=authors.table.with_columns(author=corpus.texts))
    assert width(many, replace(test, group_column="author"), authors) == pytest.approx(width(rows, test), rel=0.03)
    assert width(many, test, authors) == pytest.approx(width(many, test)) and width(many, test) < 0.8 * width(
        rows, test
    )


def test_groups_cost_evidence_only_as_far_as_their_rows_are_alike():
    random, units = np.random.default_rng(0), np.arange(10_000) // 20
    unrelated, alike = random.integers(2, size=10_000), random.integers(2, size=500)[units]
    mixed = np.where(random.random(10_000) < 0.5, unrelated, alike)  # Rows of a group correlate by a quarter.
    effects = [design_effects(np.zeros(10_000, int), 1, codes, 2, units)[0, 0] for codes in (unrelated, mixed, alike)]
    assert effects == pytest.approx([1, 1 + 19 / 4, 20], rel=0.12)


def test_each_group_is_corrected_by_itself():
    rows, test = labelling([610, 1_390]), held_out([[9_000, 1_000], [2_000, 8_000]])
    groups = by_value(pl.Series("shop", ["North"] * 400 + [" north "] * 10 + ["South"] * 1_000 + ["North"] * 590), 25)
    assert groups.names == ("North", "South")
    assert class_shares(rows, test, groups).corrected.share[:, 0] == pytest.approx([0.3, 0], abs=1e-3)


def test_blanks_small_groups_and_empty_periods():
    largest = by_value(pl.Series("shop", ["b", "a", "", "b", "c", "c"]), 2)
    assert largest.codes.tolist() == [0, -1, -1, 0, 1, 1] and said(largest.notices, count=2, most=2)
    months = by_date(parse_dates(pl.Series("day", ["2026-01-05", "soon", "2026-03-09"])), "month")
    table = class_shares(labelling([2, 1]), held_out([[90, 10], [10, 90]]), months).table()
    assert months.names == ("Jan 2026", "Feb 2026", "Mar 2026") and table["rows"].to_list() == [1, 0, 0, 0, 0, 1]
    assert table.drop("class", "rows").row(2) == (None,) * 6
