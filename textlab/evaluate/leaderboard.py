"""Runs on the same rows and split, ranked beside the baseline, with ties called ties."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textlab.core import Recipe, Stage, Step, Steps
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.literal import numbered_repeats
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.metrics import scores
from textlab.evaluate.uncertainty import LEVEL, Interval, intervals, p_value

BASELINE = "baseline"


@dataclass(frozen=True, eq=False)
class Standing:
    key: str
    """The run's, or BASELINE."""
    run: Evaluation
    scores: dict[str, float]
    interval: Interval
    p_value: float | None
    """Against the leader, after Holm's correction for the number of comparisons. None for the leader."""

    @property
    def tied(self) -> bool:
        return self.p_value is not None and self.p_value >= LEVEL


def comparable_sets(runs: Mapping[str, Evaluation]) -> dict[str, dict[str, Evaluation]]:
    """Runs by the rows, labels and split that they share; the set with the last run first."""
    shared = {key: digest(run.folds_digest, run.units) for key, run in runs.items()}
    sets: dict[str, dict[str, Evaluation]] = {rows: {} for rows in reversed(shared.values())}
    for key, run in runs.items():
        sets[shared[key]][key] = run
    return sets


def standings(runs: Mapping[str, Evaluation], score: str) -> list[Standing]:
    """Best first. The baseline goes before a model that only equals it."""
    if len(comparable_sets(runs)) != 1:
        raise ValueError("Only runs on the same rows and split can be compared.")
    first = next(iter(runs.values()))
    entrants = {BASELINE: memo(f"baseline-{first.folds_digest}-{first.digest}", first.baseline), **runs}
    keys = sorted(entrants, key=lambda key: -np.nan_to_num(scores(entrants[key])[score]))
    adjusted = holm([p_value(entrants[keys[0]], entrants[key], score) for key in keys[1:]])
    return [
        Standing(key, entrants[key], scores(entrants[key]), intervals(entrants[key])[score], p)
        for key, p in zip(keys, [None, *adjusted], strict=True)
    ]


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values)
    adjusted = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [float(p) for p in np.minimum(adjusted, 1)[np.argsort(order)]]


def run_names(runs: Mapping[str, Evaluation]) -> dict[str, str]:
    """The model's title, and as much more as tells it from the other runs."""
    names = {}
    for key, run in runs.items():
        title = run.recipe.steps[-1].describe()
        alike = [_details(other.recipe) for other in runs.values() if other.recipe.steps[-1].describe() == title]
        own = [detail for detail in _details(run.recipe) if not all(detail in details for details in alike)]
        names[key] = " · ".join([title, *([", ".join(own)] if own else [])])
    return numbered_repeats(names)


def has_other_preparation(recipe: Recipe, preparation: Steps) -> bool:
    """False for a recipe that reads the raw text, since preprocessing does not touch it."""
    own = tuple(step for step in recipe.steps if isinstance(step, Step) and step.method.stage is Stage.PREPROCESS)
    return bool(own) and own != tuple(preparation)


def _details(recipe: Recipe) -> list[str]:
    return [*(step.describe() for step in recipe.all_steps()[:-1]), f"seed {recipe.seed}"]
