"""`textlab serve`, which starts the app for one person or for a class."""

import argparse
import os
from pathlib import Path

from textlab.classroom import participants, quotas
from textlab.cli.inputs import columns_in_words
from textlab.cli.output import Commands, print_notices
from textlab.core import InputError, Message, Param
from textlab.core.environment import DEVICE_VARIABLE, DEVICES
from textlab.core.messages import tr
from textlab.corpus.read import files_at, read_corpus
from textlab.storage import home

_WORKERS = Param(
    "workers", 2, Message("Workers"), Message("how many jobs run at once, unless you use --scheduler"), bounds=(1, 64)
)


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("serve", help=tr("open the app (the default command)"))
    add = parser.add_argument
    add("--host", default="127.0.0.1", help=tr("the address to listen on. Any address but loopback serves a class"))
    add("--port", type=int, help=tr("the port to listen on. By default, the first free one from 8501"))
    add("--no-browser", action="store_true", help=tr("print the link, but do not open it"))
    add("--scheduler", metavar="ADDRESS", help=tr("run jobs on this Dask scheduler"))
    add("--workers", metavar="N", help=str(_WORKERS.help))
    add("--device", choices=DEVICES, help=tr("“cpu” keeps networks and encoders off the graphics card"))

    about = tr("Offers and limits are kept until you change them, here or on the Classroom page.")
    add = parser.add_argument_group(tr("for a class"), about).add_argument
    add("--class", action="store_true", dest="for_class", help=tr("ask for a passphrase, even on a loopback address"))
    add("--passphrase", metavar="WORDS", help=tr("what people type to join. By default, TextLab makes one up"))
    add("--public-url", metavar="URL", help=tr("the address of the proxy in front of this server, if there is one"))
    add("--allow-host", metavar="NAME", action="append", default=[], help=tr("another host name of this server"))
    add("--offer", metavar="FILE", type=Path, action="append", default=[], help=tr("offer this corpus to everyone"))
    add("--allow", metavar="NAME", action="append", default=[], help=tr("let everyone use this encoder or download"))
    for limit in participants.LIMITS:
        about = tr("{about} The default is {default}.", about=limit.help, default=limit.default)
        add(f"--{limit.name.replace('_', '-')}", metavar="N", help=about)
    parser.set_defaults(run=_serve)


def _serve(arguments: argparse.Namespace) -> None:
    from textlab.classroom import passphrase
    from textlab.ui.components import session, site
    from textlab.ui.server import app as server

    # Streamlit starts app.py, which reads these whichever way it was started.
    variables = {
        DEVICE_VARIABLE: arguments.device,
        session.SCHEDULER_VARIABLE: arguments.scheduler,
        session.WORKERS_VARIABLE: arguments.workers and _WORKERS.checked(arguments.workers),
        site.CLASS_VARIABLE: arguments.for_class,
        passphrase.PASSPHRASE_VARIABLE: arguments.passphrase,
        site.PUBLIC_URL_VARIABLE: arguments.public_url,
        site.NAMES_VARIABLE: ",".join(arguments.allow_host),
    }
    os.environ.update({name: str(value) for name, value in variables.items() if value})
    limits = {limit: value for limit in participants.LIMITS if (value := getattr(arguments, limit.name)) is not None}
    is_classroom = site.Site.listening_on(arguments.host).is_classroom
    if not is_classroom and (limits or arguments.offer or arguments.allow):
        raise InputError(Message("Offers and limits apply only to a class. Add --host ADDRESS or --class."))
    home.claim()
    if is_classroom:
        passphrase.classroom_passphrase()
        _set_up_class(arguments, limits)
    server.serve(arguments.host, arguments.port, not arguments.no_browser)


def _set_up_class(arguments: argparse.Namespace, limits: dict[Param, str]) -> None:
    from textlab.workspace import offers

    for limit, value in limits.items():
        participants.set_limit(limit, value)
    quotas.choose([*quotas.chosen(), *arguments.allow])
    for path in arguments.offer:
        offers.offer(corpus := read_corpus(files_at(path)))
        print_notices([tr("{name}: {columns}", name=corpus.name, columns=columns_in_words(corpus))])
