"""What a reader may change in an experiment. All but typed text can be written in an address and read back."""

from collections.abc import Mapping
from dataclasses import dataclass

from textlab.core import Corpus

MOST_IN_A_CELL = 1_000_000


@dataclass(frozen=True)
class Choice:
    name: str
    title: str
    options: tuple[str, ...]
    default: str = ""
    """Without one, the first option."""
    ordered: bool = False
    """Whether the options lie on a scale."""

    def value(self, written: str | None, corpus: Corpus) -> str:
        return written if written in self.options else self.default or self.options[0]


@dataclass(frozen=True)
class Number:
    name: str
    title: str
    low: int
    high: int
    default: int

    def value(self, written: str | None, corpus: Corpus) -> int:
        return _whole(written, self.low, self.high, self.default)


@dataclass(frozen=True)
class OneClass:
    """Its value is the class's code."""

    name: str = "code"
    title: str = "Class"

    def value(self, written: str | None, corpus: Corpus) -> int:
        return _whole(written, 0, len(corpus.labels.classes) - 1, 0)


@dataclass(frozen=True)
class Cells:
    """A square of counts, row by row."""

    name: str
    title: str
    classes: tuple[str, ...]
    default: tuple[int, ...]

    def value(self, written: str | None, corpus: Corpus) -> tuple[int, ...]:
        counts = tuple(_whole(cell, 0, MOST_IN_A_CELL, -1) for cell in (written or "").split("-"))
        return counts if len(counts) == len(self.default) and min(counts) >= 0 else self.default


@dataclass(frozen=True)
class Text:
    name: str
    title: str
    examples: Mapping[str, str]
    """By language. English serves for any other; with none, the experiment chooses."""
    lines: int = 1
    longest: int = 160

    def value(self, written: str | None, corpus: Corpus) -> str:
        return in_language(self.examples, corpus) if written is None else written[: self.longest]


Control = Choice | Number | OneClass | Cells | Text


def in_language(examples: Mapping[str, str], corpus: Corpus) -> str:
    return examples.get(corpus.language, examples.get("en", ""))


def as_written(value: object) -> str:
    return "-".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _whole(written: str | None, low: int, high: int, default: int) -> int:
    is_number = written is not None and written.isdecimal() and len(written) < 10
    return int(str(written)) if is_number and low <= int(str(written)) <= high else default
