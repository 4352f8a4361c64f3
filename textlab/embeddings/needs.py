"""What a piece of work needs from outside the corpus: pretrained word vectors and encoders."""

from collections.abc import Iterable, Iterator

from textlab.core import Join, Recipe, Step
from textlab.embeddings import encoder_store
from textlab.embeddings.params import ENCODER_NAME, VECTORS


def vectors_needed(arguments: Iterable[object]) -> list[str]:
    steps = (step for step in _steps_among(arguments) if VECTORS in step.method.params)
    return list(dict.fromkeys(step.settings[VECTORS.name] for step in steps if step.settings[VECTORS.name]))


def missing_encoders(arguments: Iterable[object]) -> list[str]:
    names = (step.settings[ENCODER_NAME.name] for step in _steps_among(arguments) if ENCODER_NAME in step.method.params)
    return [name for name in dict.fromkeys(names) if not encoder_store.is_here(name)]


def _steps_among(values: Iterable[object]) -> Iterator[Step]:
    """In recipes, chains, and whatever has a recipe, such as a model or a result."""
    for value in values:
        if isinstance(value, Step):
            yield value
        elif isinstance(value, Join):
            yield from _steps_among(value.branches)
        elif isinstance(value, list | tuple):
            yield from _steps_among(value)
        elif isinstance(recipe := getattr(value, "recipe", value), Recipe):
            yield from recipe.all_steps()
