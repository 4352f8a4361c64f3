import numpy as np
import pytest

from textlab import catalog
from textlab.core import Labels
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.splits import Split


@pytest.fixture(scope="session")
def recipe():
    return lambda model="naive-bayes", **settings: catalog.recipe_for(
        catalog.find(f"classify/{model}").step(**settings)
    )


@pytest.fixture(scope="session")
def made_run(recipe):
    """A run with given labels and either probabilities or predicted classes."""

    def make(truth, given, units=None):
        truth, given = np.asarray(truth), np.asarray(given)
        probabilities = given if given.ndim == 2 else np.eye(max(truth.max(), given.max()) + 1)[given]
        rows = np.arange(len(truth))
        return Evaluation(
            recipe=recipe(),
            text_digest="texts",
            seconds=1.0,
            split=Split(),
            label_digest="labels",
            folds_digest="folds",
            positions=rows,
            fold_numbers=np.zeros_like(rows),
            units=rows if units is None else np.asarray(units),
            overlap=np.zeros(len(rows), bool),
            truth=Labels(truth, tuple(f"c{code}" for code in range(probabilities.shape[1]))),
            probabilities=probabilities,
            majority=int(np.bincount(truth).argmax()),
            train_seconds=1.0,
            predict_seconds=0.1,
        )

    return make
