"""What goes into reading: the files, and the user's overrides of what would be guessed."""

from dataclasses import dataclass
from enum import Enum
from pathlib import PurePosixPath
from typing import Literal


class Guess(Enum):
    GUESS = "guess"


GUESS = Guess.GUESS

SEPARATORS = {"\t": "Tab", ",": "Comma", ";": "Semicolon", "|": "Vertical bar"}
LAYOUTS = {"table": "A table", "lines": "One document a line", "files": "One document a file"}


@dataclass(frozen=True)
class InputFile:
    name: str
    """With forward slashes if it lies in a folder. Never used as a path on disk."""
    content: bytes

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left at its default is guessed."""

    text_columns: tuple[str, ...] = ()
    """Several are joined, in this order."""
    label_column: str | Literal[Guess.GUESS] | None = GUESS
    """None reads the texts without labels."""
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    sheet: str | None = None
    language: str | None = None
    layout: str | None = None
    """For plain text: a key of LAYOUTS."""


@dataclass(frozen=True)
class SkippedFile:
    name: str
    reason: str
