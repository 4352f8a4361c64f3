"""The features and models that Auto tries. Only the corpus's size decides which."""

from dataclasses import dataclass

from textlab.classify.base import Classifier
from textlab.classify.linear import LinearSvm, Logistic, NaiveBayes, Nbsvm, WeightedNbsvm
from textlab.classify.timing import affords_characters
from textlab.core import Matrix, Model, Recipe, Steps, fit_transform
from textlab.core.model import Source
from textlab.core.progress import notice, span
from textlab.embeddings.methods import ENCODER
from textlab.preprocess.methods import LOWERCASE, TOKENISE
from textlab.preprocess.preparation import cleaners_of, is_idle, steps_of
from textlab.terms.methods import CHAR_NGRAMS, NGRAMS, TFIDF

_FEW_ROWS = 100
"""So few may share no run of characters, so none is left out for being rare."""


@dataclass(frozen=True, eq=False)
class View:
    """The training rows as one kind of feature."""

    features: Model
    rows: Matrix


@dataclass(frozen=True)
class Candidate:
    title: str
    learner: Classifier
    views: tuple[View, ...]


def views_of(source: Source, classes: int, encoder: str | None, seed: int) -> dict[str, View]:
    """The most readable first."""
    texts, preparation = source.documents.texts, source.preparation
    by_character = affords_characters(int(texts.str.len_chars().to_numpy().sum(dtype=int)), classes)
    # A large corpus has millions of pairs that occur once, which cost much and teach little.
    pairs = NGRAMS.step(longest=2, min_documents=1 if by_character else 2)
    chains = {
        "pairs": (*preparation, pairs, TFIDF.step()),
        "words": (*preparation, NGRAMS.step(longest=1), TFIDF.step()),
    }
    if by_character:
        chains["characters"] = (*_character_counts(preparation, 1 if len(texts) < _FEW_ROWS else 2), TFIDF.step())
    else:
        notice("Auto left out character n-grams, which would be slow on so much text.")
    if encoder:
        chains["encoder"] = (*cleaners_of(preparation), ENCODER.step(model=encoder))
    views, share = {}, 0.02 if encoder else 1 / len(chains)
    for place, (name, steps) in enumerate(chains.items()):
        with span(place * share, 1 if name == "encoder" else (place + 1) * share):
            views[name] = View(*fit_transform(Recipe(steps, seed), source.documents))
    return views


def candidates_for(views: dict[str, View], seed: int) -> list[Candidate]:
    """The first is the safest choice when there are too few rows to judge by."""
    words, pairs = (views["words"],), (views["pairs"],)
    rich = (*pairs, views["characters"]) if "characters" in views else pairs
    named = "words, pairs and characters" if "characters" in views else "words and pairs"
    # Each view's rows have length 1, so this is the same penalty as C = 1 on one view.
    c = 1 / len(rich)
    candidates = [
        Candidate(f"Linear SVM on {named}", LinearSvm(seed=seed, c=c), rich),
        Candidate(f"Naive Bayes on {named}", NaiveBayes(seed=seed, smoothing=0.05), rich),
        Candidate(f"Bayes-weighted SVM on {named}", WeightedNbsvm(seed=seed, c=c, svm_share=1.0), rich),
        Candidate("NBSVM on words and pairs", Nbsvm(seed=seed, c=1.0, svm_share=None), pairs),
        Candidate("Linear SVM on words", LinearSvm(seed=seed, c=1.0), words),
        Candidate("Naive Bayes on words", NaiveBayes(seed=seed, smoothing=0.01), words),
    ]
    if encoded := views.get("encoder"):
        candidates += [
            Candidate("Logistic regression on the encoder's vectors", Logistic(seed=seed, c=30.0), (encoded,)),
            Candidate("Linear SVM on words, pairs and the vectors", LinearSvm(seed=seed, c=1.0), (*pairs, encoded)),
        ]
    return candidates


def _character_counts(preparation: Steps, least: int) -> Steps:
    """From the text as written, unless the user's steps remove or change words: those must stay in force."""
    cleaners = cleaners_of(preparation)
    later = [step for step in steps_of(preparation) if step not in cleaners and not is_idle(step)]
    if all(step in (TOKENISE.step(), LOWERCASE.step()) for step in later):
        return (*cleaners, CHAR_NGRAMS.step(min_documents=least, lowercase=LOWERCASE.step() in later))
    return (*preparation, CHAR_NGRAMS.step(min_documents=least, lowercase=False))
