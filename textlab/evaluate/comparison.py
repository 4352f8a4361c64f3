"""The quick classifiers, one after another on one split."""

from collections.abc import Mapping

from textlab.classify.methods import AUTO, CLASSICAL
from textlab.core import Corpus, InputError, Method, Recipe
from textlab.core.progress import report, span
from textlab.evaluate.evaluation import Evaluation, evaluate
from textlab.evaluate.splits import Split

COMPARED: tuple[Method, ...] = (*CLASSICAL, AUTO)
QUICK_SECONDS = 20
_FEWEST = 4


def quick_ones(corpus: Corpus, recipes: list[Recipe], split: Split) -> list[Recipe]:
    """Quickest first. Even a large corpus gets a few."""
    ordered = sorted(recipes, key=lambda recipe: recipe.estimated_seconds(corpus, split.fits))
    most = QUICK_SECONDS + ordered[0].estimated_seconds(corpus, split.fits)  # They all share the preprocessing.
    quick = sum(recipe.estimated_seconds(corpus, split.fits) <= most for recipe in ordered)
    return ordered[: max(quick, _FEWEST)]


def compare(corpus: Corpus, recipes: Mapping[str, Recipe], split: Split) -> dict[str, Evaluation | str]:
    """Each recipe's run, or why it gave none. Those with the same features fit them once, through the cache."""
    split.make_folds(corpus)  # A split that cannot be made is one problem, not one for each model.
    costs = {key: 0.2 + recipe.estimated_seconds(corpus) for key, recipe in recipes.items()}
    outcomes: dict[str, Evaluation | str] = {}
    accuracies: dict[str, float] = {}
    done = 0.0
    for key, recipe in recipes.items():
        start, done = done, done + costs[key] / sum(costs.values())
        with span(start, done, recipe.method.title):
            try:
                outcomes[key] = run = evaluate(corpus, recipe, split)
            except InputError as error:
                outcomes[key] = f"{recipe.method.title} gave no result. {error}"
                continue
            accuracies[recipe.method.title] = run.accuracy
            report(1, "Done", accuracies=dict(accuracies))
    return outcomes
