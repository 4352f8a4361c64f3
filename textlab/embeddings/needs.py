"""What a piece of work needs from outside the corpus: pretrained word vectors and encoders."""

from collections.abc import Iterable, Iterator

from textlab.core import Join, Model, Param, Recipe, Step
from textlab.embeddings import encoder_store
from textlab.embeddings.params import ENCODER_NAME


def named_by(param: Param, arguments: Iterable[object]) -> list[str]:
    """The word vectors, encoders or thesauri that the steps with this setting name."""
    names = (step.settings[param.name] for step in _steps_among(arguments) if param in step.method.params)
    return [name for name in dict.fromkeys(names) if name]


def missing_encoders(arguments: Iterable[object]) -> list[str]:
    return [name for name in named_by(ENCODER_NAME, arguments) if not encoder_store.is_here(name)]


def _steps_among(values: Iterable[object]) -> Iterator[Step]:
    """In recipes, chains, and whatever has a recipe, such as a model or a result."""
    for value in values:
        if isinstance(value, Step):
            yield value
        elif isinstance(value, Join):
            yield from _steps_among(value.branches)
        elif isinstance(value, list | tuple):
            yield from _steps_among(value)
        elif isinstance(value, Model) and getattr(value.estimator, "self_contained", False):
            yield from value.recipe.all_steps()[:-1]
        elif isinstance(recipe := getattr(value, "recipe", value), Recipe):
            yield from recipe.all_steps()
