"""Runs on the same rows and split, ranked beside the baseline, with ties called ties."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textlab.core import Recipe, Stage, Step, Steps
from textlab.core.cache import memo
from textlab.core.digest import digest
from textlab.core.literal import counted, numbered_repeats, shortened
from textlab.evaluate.evaluation import Evaluation
from textlab.evaluate.metrics import scores
from textlab.evaluate.uncertainty import FEW_UNITS, LEVEL, Interval, intervals, p_value, unit_count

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

    @property
    def verdict(self) -> str:
        return "Leader" if self.p_value is None else "Tie" if self.tied else "Behind"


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


def baseline_title(run: Evaluation) -> str:
    return f"Baseline: always “{shortened(run.truth.classes[run.majority], 30)}”"


def outcome_in_words(table: Sequence[Standing], titles: Mapping[str, str]) -> str:
    tied = [entry.key for entry in table if entry.tied]
    if BASELINE in (table[0].key, *tied):
        return "On these test rows, no model is clearly better than always giving the commonest label."
    leader = titles[table[0].key]
    if len(table) == 2:
        return f"{leader} clearly beats the baseline. Train another model to compare them."
    if tied:
        level = titles[tied[0]] if len(tied) == 1 else f"{len(tied)} others"
        return f"{leader} leads, but ties with {level}: the gap could be luck."
    return f"{leader} is clearly ahead of the rest on these test rows."


def few_units_notice(run: Evaluation) -> list[str]:
    if (units := unit_count(run)) >= FEW_UNITS:
        return []
    what = counted(units, "group" if run.split.by_group else "different text")
    return [f"The test rows hold only {what}, so intervals are rough and only large gaps can show."]


def has_other_preparation(recipe: Recipe, preparation: Steps) -> bool:
    """False for a recipe that reads the raw text, since preprocessing does not touch it."""
    own = tuple(step for step in recipe.steps if isinstance(step, Step) and step.method.stage is Stage.PREPROCESS)
    return bool(own) and own != tuple(preparation)


def _details(recipe: Recipe) -> list[str]:
    return [*(step.describe() for step in recipe.all_steps()[:-1]), f"seed {recipe.seed}"]
