"""The lessons in order, each read from its Markdown file and joined to its experiments.

A file starts with `# Title` and a summary. Each part starts with `## id | Tab | Title` and its prose, and then has the
sections `### Diagram`, `### Formula` (LaTeX, a blank line, what the symbols mean), `### Question` and `### Answer`.
"""

import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.resources import files

from textlab.lessons.diagrams import diagram
from textlab.lessons.experiment import Experiment

LESSON_IDS = (
    *("pipeline", "cleaning", "bag-of-words", "ngrams", "tfidf", "word-vectors", "reduction", "classifiers"),
    *("sequences", "cnn", "clustering", "evaluation", "leakage"),
)


@dataclass(frozen=True, eq=False)
class Part:
    lesson_id: str
    id: str
    tab: str
    title: str
    prose: str
    diagram: str
    """SVG."""
    formula: str
    symbols: str
    question: str
    answer: str
    experiment: Experiment

    @property
    def name(self) -> str:
        return f"{self.lesson_id}/{self.id}"


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    number: int
    title: str
    summary: str
    parts: tuple[Part, ...]


@cache
def lessons() -> dict[str, Lesson]:
    return {lesson_id: _read(lesson_id, number) for number, lesson_id in enumerate(LESSON_IDS, start=1)}


@cache
def parts() -> dict[str, Part]:
    """By name, in the order of the course."""
    return {part.name: part for lesson in lessons().values() for part in lesson.parts}


def _read(lesson_id: str, number: int) -> Lesson:
    text = files("textlab.lessons").joinpath("text", f"{lesson_id}.md").read_text("utf-8")
    experiments = import_module(f"textlab.lessons.experiments.{lesson_id.replace('-', '_')}").EXPERIMENTS
    opening, *written = re.split(r"^## ", text, flags=re.MULTILINE)
    title, summary = _headed(opening.removeprefix("# "))
    return Lesson(lesson_id, number, title, summary, tuple(_part(lesson_id, each, experiments) for each in written))


def _part(lesson_id: str, text: str, experiments: dict[str, Experiment]) -> Part:
    (heading, prose), *rest = map(_headed, re.split(r"^### ", text, flags=re.MULTILINE))
    part_id, tab, title = heading.split(" | ")
    sections = dict(rest)
    formula, _, symbols = sections["Formula"].partition("\n\n")
    return Part(
        lesson_id=lesson_id,
        id=part_id,
        tab=tab,
        title=title,
        prose=prose,
        diagram=diagram(sections["Diagram"].strip("`\n"), title),
        formula=formula.strip("$\n"),
        symbols=symbols,
        question=sections["Question"],
        answer=sections["Answer"],
        experiment=experiments[part_id],
    )


def _headed(text: str) -> tuple[str, str]:
    heading, _, body = text.partition("\n")
    return heading.strip(), body.strip()
