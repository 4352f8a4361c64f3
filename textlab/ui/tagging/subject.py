"""What the Tagging page's views look at."""

from dataclasses import dataclass
from functools import cached_property

from textlab.figures.theme import class_colour
from textlab.tagging.crf import Crf
from textlab.tagging.evaluation import HeldOut
from textlab.tagging.scoring import Scoring
from textlab.tagging.sentences import Sentences
from textlab.tagging.tagger import Tagger


@dataclass(frozen=True)
class Subject:
    key: str
    """Names the tagger, for caches."""
    tagger: Tagger
    train: Sentences | None = None
    """A model opened from a file has neither these nor `held_out`."""
    held_out: HeldOut | None = None
    example: str = ""
    with_columns: bool = False
    """Whether the scores and weights on show are those that read the extra columns."""

    @property
    def crf(self) -> Crf:
        return self.tagger.with_columns if self.with_columns and self.tagger.with_columns else self.tagger.crf

    @property
    def tag_key(self) -> str:
        """To follow a sentence."""
        return " B- begins a span, I- continues it, and O is outside any." * self.tagger.has_spans

    def scoring(self, held_out: HeldOut) -> Scoring:
        return held_out.with_columns if self.with_columns and held_out.with_columns else held_out.words_alone

    def colour(self, name: str) -> str:
        """Of a type, or of one of its tags."""
        return class_colour(self._codes.get(name, self._codes.get(name[2:], -1) if self.tagger.has_spans else -1))

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.tagger.types)}
