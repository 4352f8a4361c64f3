"""Which classifiers are quick enough to be compared at one click."""

from textlab.classify.methods import AUTO, CLASSICAL
from textlab.core import Corpus, Method, Recipe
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
