"""The last step of labelling: a final model, its test, and its answers for the rows that no person has labelled."""

from dataclasses import dataclass, replace

import numpy as np

from textlab.core import (
    UNLABELLED,
    Capability,
    Corpus,
    Floats,
    InputError,
    Ints,
    Labels,
    Mask,
    Message,
    Model,
    Origin,
    Recipe,
)
from textlab.core.digest import digest
from textlab.core.folds import near_copies_in, tests_by_document
from textlab.core.progress import collecting_notices, span
from textlab.evaluate.splits import FEWEST_TEST_ROWS, Split
from textlab.predict.answers import DECIMALS, Answers, answers_for
from textlab.predict.familiarity import Familiarity, novelty_among
from textlab.predict.final_model import SavedModel, train_final_model
from textlab.predict.held_out import HeldOut, why_untestable
from textlab.review.edits import Action, Edit
from textlab.review.suggestions import decided, fit_and_predict, random_rows, rows_with_words, without_labels_of


@dataclass(frozen=True, eq=False)
class Finished:
    saved: SavedModel
    answers: Answers
    """For the rows without a label."""


def finish(corpus: Corpus, recipe: Recipe) -> Finished:
    """Learns from every label that a person gave, and answers for the other rows.

    A model that starts from categories is tested first, if there are enough rows to test it on. Any other model has
    had its test on the Train page.
    """
    corpus = corpus.with_labels(corpus.labels.checked)
    is_open = ~corpus.labels.labelled
    if not recipe.method.has(Capability.NEEDS_NO_LABELS):
        with span(0, 0.85):
            saved = train_final_model(corpus, recipe)
        with span(0.85, 1):
            return Finished(saved, answers_for(saved.model, saved.familiarity, corpus.texts, is_open))
    with collecting_notices() as notices, span(0, 0.8):
        model, probabilities = fit_and_predict(corpus, corpus.labels.only(corpus.has_text), recipe)
    with collecting_notices(), span(0.8, 1):
        saved = _tested(corpus, recipe, _saved(corpus, model, tuple(notices)))
        return Finished(saved, _answers(corpus, model, probabilities, is_open))


def label_the_rest(corpus: Corpus, labels: Labels, recipe: Recipe) -> tuple[Edit, SavedModel]:
    """Returns the edit that labels the open rows, and the model. `labels` are used in place of the corpus's own."""
    finished = finish(corpus.with_labels(labels), recipe)
    answers, is_open = finished.answers, corpus.has_text & ~labels.checked.labelled
    if is_open.any() and not answers.answered.any():
        raise InputError(Message("The model finds no usable text in the unlabelled rows. Label some of them yourself."))
    answered = np.flatnonzero(answers.answered)
    edit = Edit.giving(
        Action.LABEL,
        corpus.rows[answered],
        answers.prediction.take(answered),
        Origin.PREDICTED,
        source=Message("The model “{method}”", method=recipe.method.title),
        confidence=answers.confidence[answered],
        unread=corpus.rows[is_open & ~answers.answered],
        made_from=predictions_digest(labels, recipe),
    )
    return edit, finished.saved


def predictions_digest(labels: Labels, recipe: Recipe) -> str:
    return digest(labels.checked.digest, recipe.digest)


def _saved(corpus: Corpus, model: Model, notices: tuple[Message, ...]) -> SavedModel:
    """The model knows the words of every row. But it has been told the answer only for those with a label."""
    labelled = np.flatnonzero(corpus.labels.labelled & corpus.has_text)
    familiarity = Familiarity.of(corpus, model.recipe, rows_with_words(corpus))
    hashes = Familiarity.of(corpus, model.recipe, labelled).text_hashes if len(labelled) else np.zeros(0, np.uint32)
    familiarity = replace(familiarity, text_hashes=hashes)
    return SavedModel.of(corpus, model, len(labelled), familiarity, notices)


def _answers(corpus: Corpus, model: Model, probabilities: Floats, asked: Mask) -> Answers:
    prediction, rows = decided(corpus, model, probabilities).only(asked), rows_with_words(corpus)
    answered, novelty = prediction.labelled, np.full(len(corpus), np.nan)
    novelty[rows] = novelty_among(corpus, model.recipe, rows)
    others = np.where(prediction.membership, -1, probabilities)
    return Answers(
        model.classes,
        prediction.values,
        np.where(answered & (others.max(axis=1) >= 0), others.argmax(axis=1), UNLABELLED),
        np.where(answered, _confidence(model, probabilities), np.nan),
        np.where(answered, novelty, np.nan),
        corpus.texts.str.len_chars().to_numpy(),
        target=model.target,
    )


def _confidence(model: Model, probabilities: Floats) -> Floats:
    return model.target.confidence(probabilities.astype(float), model.decide(probabilities).values).round(DECIMALS)


def _tested(corpus: Corpus, recipe: Recipe, saved: SavedModel) -> SavedModel:
    """Returns the model with the scores of a test in which only labels are hidden.

    The test rows' texts stay among the unlabelled ones, as do those of the rows that the model is to label.
    """
    split, tests = _tests(corpus, recipe.seed)
    classes, truth, parts, learned = saved.model.classes, corpus.labels.testable(), [], []
    for place, test in enumerate(tests):
        known = without_labels_of(corpus, corpus.labels, np.isin(np.arange(len(corpus)), test))
        try:
            with span(place / len(tests), (place + 1) / len(tests), Message("Testing")):
                model, probabilities = fit_and_predict(corpus, known, recipe)
        except InputError:  # Without the test rows' labels, there was nothing to learn from.
            return saved
        predicted = model.decide(probabilities[test]).under_classes(classes)
        parts.append(
            (truth.take(test).under_classes(classes).values, predicted.values, _confidence(model, probabilities[test]))
        )
        learned.append(known.labelled.sum())
    if not parts:
        return saved
    values, answers, confidence = map(np.concatenate, zip(*parts, strict=True))
    held_out = HeldOut(
        classes,
        values,
        answers,
        confidence,
        replace(split, folds=len(tests)).describe(),
        float(np.mean(learned) / saved.training_rows),
        class_sizes=corpus.labels.under_classes(classes).sizes(),
    )
    tested = Labels(values, classes, target=saved.model.target)
    scored = np.flatnonzero(tested.labelled)
    counts = tested.take(scored).counts(tested.with_values(answers).take(scored))
    names = {"accuracy", "macro_f1", *saved.model.target.scores} - {"auc"}
    return replace(saved, scores={name: float(counts.score(name)) for name in sorted(names)}, held_out=held_out)


def _tests(corpus: Corpus, seed: int) -> tuple[Split, list[Ints]]:
    """Returns the blind sample or, if more labels came with the file, the test rows of the default split."""
    readable = np.isin(np.arange(len(corpus)), rows_with_words(corpus))
    drawn, testable = random_rows(corpus.labels) & readable, corpus.labels.testable().labelled & readable
    if 2 * drawn.sum() >= testable.sum() and drawn.sum() >= FEWEST_TEST_ROWS:
        return Split("blind"), tests_by_document(corpus, np.flatnonzero(drawn))
    split = Split.default_for(corpus, seed)
    if testable.sum() < FEWEST_TEST_ROWS or why_untestable(corpus):
        return split, []
    # A text and its copies are one piece of evidence.
    copies, tests = near_copies_in(corpus), [fold.test[readable[fold.test]] for fold in split.make_folds(corpus)]
    if corpus.owners is not None:  # A document's first passage is unlike the rest.
        tests = [np.random.default_rng(seed).permutation(test) for test in tests]
    return split, [test[np.unique(copies[test], return_index=True)[1]] for test in tests if len(test)]
