"""An exercise, the problem that it poses to one person, and the checking of what that person types."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textlab.core import InputError, Message
from textlab.lessons.outcome import Table

Random = np.random.Generator
LONGEST_ANSWER = 30

_NUMBER = r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
_ANSWER = re.compile(rf"({_NUMBER})(?:/({_NUMBER})|(%))?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+")
_FLOAT32_ERROR = 1e-5


@dataclass(frozen=True)
class Step:
    """One line of a worked solution. If it is `asked`, it is also a blank to fill in."""

    label: Message
    value: float
    """For a choice, the place of the right option."""
    working: str = ""
    """The arithmetic that gives the value, or the things that were counted. It is the same in every language."""
    asked: bool = True
    decimals: int = 2
    options: tuple[str, ...] = ()
    is_share: bool = False

    def is_right(self, typed: str) -> bool:
        """A number may be rounded up or down. What is no answer at all is refused, so that it costs no try."""
        if not typed.strip():
            raise InputError(Message("“{label}” has no answer yet.", label=self.label))
        given = self._number_in(typed)
        if not self.decimals:
            return given == round(self.value)
        return abs(given - self.value) < 10**-self.decimals - _FLOAT32_ERROR

    def _number_in(self, typed: str) -> float:
        text = unicodedata.normalize("NFKC", typed).replace("−", "-").replace("–", "-").strip()
        text = text.replace("。", ".")  # A Chinese keyboard types this for the point.
        text = re.sub(r"\s*([/%])\s*", r"\1", text)
        is_grouped = not self.decimals and _THOUSANDS.fullmatch(text)
        found = _ANSWER.fullmatch(text.replace(",", "" if is_grouped else "."))
        if not found or len(text) > LONGEST_ANSWER or not float(found[2] or 1):
            raise InputError(Message("“{label}” needs a number, such as 12, −0.75 or 2/3.", label=self.label))
        number = float(found[1]) / (100 if found[3] else float(found[2] or 1))
        if self.is_share and not 0 <= number <= 1:
            raise InputError(Message("“{label}” lies between 0 and 1. Write 0.75 or 75%, not 75.", label=self.label))
        return number


@dataclass(frozen=True)
class Problem:
    """Its tables and options are finished in the reader's language."""

    question: Message
    tables: Sequence[Table]
    steps: Sequence[Step]

    @property
    def blanks(self) -> list[Step]:
        return [step for step in self.steps if step.asked]

    def check(self, answers: Sequence[str]) -> list[bool]:
        """Returns whether each blank was filled in correctly. A choice is answered by the place of its option."""
        return [blank.is_right(typed) for blank, typed in zip(self.blanks, answers, strict=True)]


@dataclass(frozen=True)
class Exercise:
    title: Message
    hint: Message
    """The method, without any of the problem's numbers."""
    pose: Callable[[Random], Problem | None]
    """Returns None if the numbers that it drew are unsuitable, as they are with a tie. It is then called again."""
    light: bool = True
    """Whether it loads no large library, so that it can run in the server and not on a worker."""


def whole(label: Message, value: Any, working: str = "") -> Step:
    return Step(label, round(float(value)), working, decimals=0)


def number(label: Message, value: Any, working: str, decimals: int = 2) -> Step:
    return Step(label, float(value), working, decimals=decimals)


def share(label: Message, value: Any, working: str, decimals: int = 2) -> Step:
    return Step(label, float(value), working, decimals=decimals, is_share=True)


def choice(label: Message, place: Any, options: Sequence[str]) -> Step:
    return Step(label, int(place), decimals=0, options=tuple(options))


def on_the_way(label: Message, value: Any, working: str = "") -> Step:
    """Returns a line that only the worked solution shows."""
    return Step(label, float(value), working, asked=False)
