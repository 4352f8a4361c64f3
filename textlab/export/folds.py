"""What it takes to make a run's folds again."""

from textlab.core import Corpus, InputError
from textlab.evaluate.evaluation import Evaluation, folds_of
from textlab.evaluate.splits import Fold, Split


def current_folds(corpus: Corpus, run: Evaluation) -> list[Fold] | None:
    """The run's folds; None if the labels, or the column that the split follows, have changed since."""
    if run.text_digest != corpus.text_digest:
        raise ValueError("This run was made on other texts.")
    if run.outdated_for(corpus):
        return None
    try:
        return folds_of(corpus, run.split, run.folds_digest)
    except InputError:
        return None


def is_random(split: Split) -> bool:
    """Whether its seed matters."""
    return split.kind in ("holdout", "folds") or bool(split.labels_per_class)
