"""The translations, and the Babel extractor that collects the templates in Python files.

Babel's own extractor misses a call inside an f-string before Python 3.12.
"""

import ast
from collections.abc import Iterator
from typing import BinaryIO

FUNCTIONS = {
    "tr": "gettext",
    "Message": "gettext",
    "tr_plural": "ngettext",
    "Message.plural": "ngettext",
    "Message.in_context": "pgettext",
}
"""The gettext function that each of ours stands for."""
LATEX_NOTE = r"LaTeX. Translate only the words inside \text{...}."


def message_calls(tree: ast.AST) -> Iterator[tuple[ast.Call, str, list[ast.expr]]]:
    """Yields each call that makes a message, with its gettext function and the arguments that hold its texts."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and (function := FUNCTIONS.get(ast.unparse(node.func))):
            yield node, function, node.args[: 1 if function == "gettext" else 2]


def extract(file: BinaryIO, *_: object, **options: object) -> Iterator[tuple[int, str, tuple[object, ...], list[str]]]:
    """Yields each template with its line, in the form that Babel expects."""
    tree = ast.parse(file.read())
    for call, function, arguments in message_calls(tree):
        if all(isinstance(argument, ast.Constant) for argument in arguments):
            yield call.lineno, function, tuple(map(ast.literal_eval, arguments)), []
    for node in ast.walk(tree):
        if isinstance(node, ast.keyword) and node.arg == "formula" and r"\\text{" in ast.unparse(node):
            yield node.lineno, "gettext", (f"${ast.literal_eval(node.value)}$",), [LATEX_NOTE]
