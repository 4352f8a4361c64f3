"""`textlab methods`: every method as a table, as JSON, or as the Markdown page that is docs/methods.md."""

import argparse
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from textlab import catalog
from textlab.cli.output import Commands, add_json_option, print_json, print_rows
from textlab.core import Message, Method
from textlab.core.messages import tr, translated_formula
from textlab.reference.glossary import COLUMN_TITLES, GLOSSARY
from textlab.reference.methods import (
    REFERENCE_COSTS,
    STAGE_TITLES,
    cost,
    default_of,
    input_of,
    labels_of,
    methods_of,
    reference_corpus,
)

_METHOD_FIELDS = ("id", "stage", "title", "summary", "formula", "strengths", "limits", "citation", "takes", "gives")
_PARAM_FIELDS = ("name", "title", "help", "default", "bounds", "choices")


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("methods", help=tr("list every method and its settings"))
    add_json_option(parser)
    parser.add_argument(
        "--markdown", action="store_true", help=tr("print the whole reference, with formulas and a glossary")
    )
    parser.set_defaults(run=_list)


def _list(arguments: argparse.Namespace) -> None:
    if arguments.json:
        print_json(
            [
                _fields(method, _METHOD_FIELDS) | {"params": [_fields(param, _PARAM_FIELDS) for param in method.params]}
                for method in catalog.LISTED
            ]
        )
    elif arguments.markdown:
        print("\n\n".join(_markdown_blocks()))
    else:
        rows = [(m.stage, m.id, m.title, ", ".join(param.name for param in m.params)) for m in catalog.LISTED]
        print_rows([(tr("stage"), tr("id"), tr("title"), tr("settings")), *rows])


def _fields(declaration: object, names: Iterable[str]) -> dict[str, Any]:
    values = {name: getattr(declaration, name) for name in names}
    return {name: str(value) if isinstance(value, Message) else value for name, value in values.items()}


def _markdown_blocks() -> Iterator[str]:
    glossary_title = tr("Glossary")
    yield "# " + tr("Methods")
    yield tr("This page is made by `textlab methods --markdown`. The app's Methods page shows the same information.")
    yield str(REFERENCE_COSTS)
    yield tr("[The benchmarks](benchmarks.md) have measured times.")
    yield " · ".join(f"[{title}](#{_anchor(title)})" for title in (*STAGE_TITLES.values(), glossary_title))
    for stage, title in STAGE_TITLES.items():
        yield f"## {title}"
        rows = [
            (m.title, input_of(m), labels_of(m) or "–", m.strengths, m.limits, cost(m, reference_corpus()))
            for m in methods_of(stage)
        ]
        yield _table((tr("Method"), tr("Input"), tr("Labels"), tr("Strengths"), tr("Limits"), tr("Cost")), rows)
        for method in methods_of(stage):
            yield from _method_blocks(method)
    yield f"## {glossary_title}"
    yield tr("The Korean and Chinese terms were written by a language model.")
    yield _table(COLUMN_TITLES, GLOSSARY)


def _method_blocks(method: Method) -> Iterator[str]:
    yield f"### {method.title} (`{method.id}`)"
    yield _escaped(method.summary) + (f" ({method.citation})" if method.citation else "")
    if method.formula:
        yield f"```math\n{translated_formula(method.formula)}\n```"
    if method.params:
        yield tr(
            "Settings: {settings}.",
            settings=[f"`{param.name}` ({_escaped(default_of(param))})" for param in method.params],
        )


def _table(titles: Sequence[object], rows: Iterable[Iterable[object]]) -> str:
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join(f"| {' | '.join(map(_escaped, cells))} |" for cells in lines)


def _anchor(heading: object) -> str:
    return str(heading).lower().replace(" ", "-")


def _escaped(text: object) -> str:
    return re.sub(r"([\\|<*$]|&(?=\w+;))", r"\\\1", str(text))
