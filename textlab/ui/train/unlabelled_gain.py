"""A semi-supervised run beside the same model without the unlabelled rows."""

from textlab.evaluate.evaluation import Evaluation


def unlabelled_gain(run: Evaluation) -> None:
    pass
