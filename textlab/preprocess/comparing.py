"""Tokenisers, stemmers and the lemmatiser, side by side on one sentence."""

import polars as pl

from textlab.core import Step, Tokens
from textlab.preprocess.methods import STEM
from textlab.preprocess.normalising import standard
from textlab.preprocess.token_methods import TOKENISERS


def compare_tokenisers(sentence: str, tokeniser: Step) -> dict[str, list[str]]:
    """Each tokeniser's tokens, with this step's pattern and dictionary."""
    return {by: tokeniser.updated(by=by).estimator(0).transform(standard([sentence])).words(0) for by in TOKENISERS}


def compare_word_forms(sentence: str, stem: Step, lemmatise: Step) -> pl.DataFrame:
    """Each distinct alphabetic word with its two stems and its lemma, in the languages of these steps."""
    found = standard([sentence]).str.to_lowercase().str.extract_all(r"[\p{Latin}\p{Cyrillic}']+")[0]
    words = Tokens.from_lists([found.unique(maintain_order=True).to_list()])
    steps = {
        "Porter stem": STEM.step(algorithm="porter"),
        "Snowball stem": stem.updated(algorithm="snowball"),
        "Lemma": lemmatise,
    }
    forms = {title: step.estimator(0).transform(words).words(0) for title, step in steps.items()}
    return pl.DataFrame({"Word": words.words(0), **forms})
