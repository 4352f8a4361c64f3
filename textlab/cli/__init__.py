"""The `textlab` command. It calls the same functions as the app's jobs, directly."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from textlab import __version__
from textlab.cli import (
    changes,
    download,
    evaluate,
    explore,
    findings,
    inputs,
    label,
    methods,
    output,
    serve,
    tag,
    topics,
    train,
    word_network,
)
from textlab.core import InputError, Message
from textlab.core.messages import LOCALE_VARIABLE, available_locales, tr, translated
from textlab.storage.files import is_disk_full, write_problem

_COMMAND_GROUPS = (
    serve,
    methods,
    inputs,
    explore,
    word_network,
    topics,
    changes,
    findings,
    label,
    evaluate,
    train,
    tag,
    download,
)

ARGPARSE_SENTENCES = (
    Message("usage: "),
    Message("options"),
    Message("positional arguments"),
    Message("show this help message and exit"),
    Message("argument %(argument_name)s: %(message)s"),
    Message("the following arguments are required: %s"),
    Message("one of the arguments %s is required"),
    Message("unrecognized arguments: %s"),
    Message("not allowed with argument %s"),
    Message("ignored explicit argument %r"),
    Message("expected one argument"),
    Message("expected at least one argument"),
    Message("ambiguous option: %(option)s could match %(matches)s"),
    Message("invalid %(type)s value: %(value)r"),
    Message("invalid choice: %(value)r (choose from %(choices)s)"),
)
"""What argparse says by itself. Python has no translations of these, so our catalogues hold them."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(
            Message("{problem}. See “{command} --help”.", problem=message[0].upper() + message[1:], command=self.prog)
        )


def make_parser() -> argparse.ArgumentParser:
    vars(argparse)["_"] = translated
    about = tr("Explore, classify and teach text. With no command, opens the app.")
    parser = _Parser(prog="textlab", description=about)
    _add_locale(parser)
    parser.add_argument(
        "--version",
        action="version",
        version=f"TextLab {__version__}",
        help=tr("show program's version number and exit"),
    )
    commands = parser.add_subparsers(title=tr("commands"), metavar="COMMAND", required=True)
    for group in _COMMAND_GROUPS:
        group.add_commands(commands)
    for command in commands.choices.values():
        _add_locale(command)
    return parser


def _add_locale(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    about = tr("the language of the app and of any command's messages. By default, the app follows each browser")
    parser.add_argument("--locale", choices=available_locales(), help=about)
    return parser


def _parsed(argv: Sequence[str] | None) -> argparse.Namespace:
    """Reads the locale first, since the help and the errors of the other options depend on it."""
    chosen, words = _add_locale(_Parser(prog="textlab", add_help=False, allow_abbrev=False)).parse_known_args(argv)
    if chosen.locale:
        os.environ[LOCALE_VARIABLE] = chosen.locale
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "serve")
    return make_parser().parse_args(words)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A pipe on Windows would get the local code page.
    try:
        arguments = _parsed(argv)
        output.check_outputs(arguments)
        arguments.run(arguments)
        sys.stdout.flush()
        output.print_notices(inputs.column_notices(arguments))
    except InputError as error:
        print(f"textlab: {' '.join(str(error).split())}", file=sys.stderr)
        return 2
    except MemoryError:
        print(
            f"textlab: {tr('There is not enough memory for this. Try fewer rows or smaller settings.')}",
            file=sys.stderr,
        )
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # As after `| head`. Python would complain again while flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        if not is_disk_full(error):
            raise
        print(f"textlab: {write_problem(error)}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 2
    return 0
