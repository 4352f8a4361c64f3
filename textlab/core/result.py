"""What every finished piece of work carries."""

from dataclasses import dataclass

from textlab.core.recipe import Recipe


@dataclass(frozen=True, kw_only=True, eq=False)
class Result:
    recipe: Recipe
    text_digest: str
    """The corpus that it describes; positions in a result are positions in that corpus."""
    seconds: float
    notices: tuple[str, ...] = ()
