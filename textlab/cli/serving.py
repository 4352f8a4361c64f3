"""`textlab serve`."""

import argparse

from textlab.cli.output import Commands


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="open the app (the default)")
    parser.add_argument("--host", default="127.0.0.1", help="a loopback address")
    parser.add_argument("--port", type=int, help="by default, the first free one from 8501")
    parser.add_argument("--no-browser", action="store_true", help="print the link without opening it")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run jobs on this Dask scheduler")
    parser.set_defaults(run=_serve)


def _serve(arguments: argparse.Namespace) -> None:
    from textlab.ui.server import serve

    serve(arguments.host, arguments.port, not arguments.no_browser, arguments.scheduler)
