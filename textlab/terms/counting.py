"""A whole corpus's tokens or term counts, as one call that a job can make."""

from textlab.core import Corpus, Recipe, Step, Steps, Tokens, fit_transform
from textlab.core.fitting import check_has_tokens
from textlab.terms.counts import TermCounts


def corpus_tokens(corpus: Corpus, preparation: Steps) -> Tokens:
    tokens: Tokens = fit_transform(Recipe(preparation), corpus.documents)[1]
    return tokens


def corpus_counts(corpus: Corpus, steps: Steps) -> TermCounts:
    """`steps` run from the raw text to the counts."""
    model, counts = fit_transform(Recipe(steps), corpus.documents)
    return TermCounts(counts, model.estimator.term_names(None))


def counts_of(tokens: Tokens, counter: Step) -> TermCounts:
    check_has_tokens(tokens)
    estimator = counter.estimator(0)
    return TermCounts(estimator.fit_transform(tokens), estimator.term_names(None))
