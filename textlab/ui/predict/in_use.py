"""What the page's views work with."""

from collections.abc import Sequence
from dataclasses import dataclass

from textlab.jobs.task import Supply
from textlab.ui import session
from textlab.workspace.model_file import SavedModel

CHOICE_KEY = "predict.model"


@dataclass(frozen=True)
class ModelInUse:
    key: str
    saved: SavedModel

    @property
    def supply(self) -> Supply:
        return Supply(f"model-{self.key}", lambda: self.saved)


def palette_for(classes: Sequence[str]) -> Sequence[str]:
    """The corpus's classes where they cover these, so that colours match the other pages."""
    corpus = session.workspace().corpus
    return corpus.labels.classes if corpus and set(classes) <= set(corpus.labels.classes) else classes
