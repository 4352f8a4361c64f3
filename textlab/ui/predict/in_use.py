"""What the page's views work with."""

from collections.abc import Sequence
from dataclasses import dataclass

from textlab.core.digest import digest
from textlab.jobs.task import Supply
from textlab.ui import session
from textlab.workspace.model_file import SavedModel

CHOICE_KEY = "predict.model"


@dataclass(frozen=True)
class ModelInUse:
    key: str
    saved: SavedModel

    @classmethod
    def kept(cls, shelf: str, key: str) -> "ModelInUse | None":
        """Known to caches by its file, since a project from elsewhere can hold any model under any key."""
        folder = session.workspace().saved(shelf)
        return None if (saved := folder.get(key)) is None else cls(digest(folder.version(key)), saved)

    @property
    def supply(self) -> Supply:
        return Supply(f"model-{self.key}", lambda: self.saved)


def palette_for(classes: Sequence[str]) -> Sequence[str]:
    """The corpus's classes where they cover these, so that colours match the other pages."""
    corpus = session.workspace().corpus
    return corpus.labels.classes if corpus and set(classes) <= set(corpus.labels.classes) else classes
