"""Reads a lesson's Markdown file, for the course and for the catalogue of messages.

A file starts with `# Title` and a summary. Each part starts with `## id | Tab | Title` and its prose, and then has the
sections `### Diagram`, `### Formula` (LaTeX, a blank line, what the symbols mean), `### Question`, `### Choices` and
`### Answer`. Each choice is a line that starts with `- [ ]`, or with `- [x]` if it is the right one.
Each title, paragraph, choice and diagram label is translated by itself.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

from textlab.lessons.diagrams import diagram
from textlab.locale import LATEX_NOTE

Translate = Callable[[str, str], str]
"""Takes an English text and a note for its translator, and returns the text to show."""

_MARKDOWN = "Markdown. Keep **bold** words bold, and leave $mathematics$ as it is."
_LABEL = 'A label in a diagram; keep it short. " // " starts a second line. Text in "quotes" is an example.'


@dataclass(frozen=True)
class PartText:
    tab: str
    title: str
    prose: str
    diagram: str
    """SVG."""
    formula: str
    symbols: str
    question: str
    choices: tuple[str, ...]
    right_choice: int
    answer: str
    words: int
    """How many the prose, the question and the answer have in English."""


@dataclass(frozen=True)
class LessonText:
    title: str
    summary: str
    parts: dict[str, PartText]
    """By id."""


def parse(source: str, translate: Translate) -> LessonText:
    opening, *parts = re.split(r"^## ", source, flags=re.MULTILINE)
    title, summary = _heading_and_body(opening.removeprefix("# "))
    return LessonText(
        translate(title, "The title of a lesson."),
        translate(summary, "The summary of a lesson."),
        dict(_part(part, translate) for part in parts),
    )


def extract(
    file: IO[bytes], keywords: object, comment_tags: object, options: object
) -> Iterator[tuple[int, None, str, list[str]]]:
    """Babel's extraction method for a lesson. Yields each text that `parse` translates, with its line and its note."""
    source, notes = file.read().decode("utf-8"), dict[str, str]()

    def collect(text: str, note: str) -> str:
        notes.setdefault(text, note)
        return text

    parse(source, collect)
    for text, note in notes.items():
        yield source.count("\n", 0, source.index(text)) + 1, None, text, [note]


def _part(source: str, translate: Translate) -> tuple[str, PartText]:
    (heading, prose), *rest = map(_heading_and_body, re.split(r"^### ", source, flags=re.MULTILINE))
    part_id, tab, english_title = heading.split(" | ")
    sections, title = dict(rest), translate(english_title, "The title of a part of a lesson.")
    formula, _, symbols = sections["Formula"].partition("\n\n")
    if r"\text{" in formula:
        formula = translate(f"${formula.strip('$')}$", LATEX_NOTE)
    choices = re.findall(r"^- \[([ x])\] (.+)", sections["Choices"], flags=re.MULTILINE)
    return part_id, PartText(
        tab=translate(tab, "The name of a tab in a lesson; keep it short."),
        title=title,
        prose="\n\n".join(translate(paragraph, _MARKDOWN) for paragraph in prose.split("\n\n")),
        diagram=diagram(sections["Diagram"].strip("`\n"), title, lambda label: translate(label, _LABEL)),
        formula=formula.strip("$"),
        symbols=translate(symbols, _MARKDOWN),
        question=translate(sections["Question"], "A question for the class."),
        choices=tuple(translate(choice, "A possible answer, right or wrong, to a question.") for _, choice in choices),
        right_choice=[mark for mark, _ in choices].index("x"),
        answer=translate(sections["Answer"], "The answer to the question for the class."),
        words=sum(len(text.split()) for text in (prose, sections["Question"], sections["Answer"])),
    )


def _heading_and_body(text: str) -> tuple[str, str]:
    heading, _, body = text.partition("\n")
    return heading.strip(), body.strip()
