"""The server around the pages: its start, its workers and its end."""

import asyncio
import logging
import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from ipaddress import ip_address
from typing import Any

# Before any thread starts: Plotly uses pandas if it is in sys.modules, even while another thread is importing it.
import pandas  # noqa: F401
import streamlit as st
from starlette.middleware import Middleware
from streamlit.runtime.scriptrunner import RerunException, StopException, get_script_run_ctx

from textlab.core import InputError
from textlab.core.app_files import APP_FOLDER
from textlab.ui import messages, session
from textlab.ui.access import LAUNCH_TOKEN, AccessMiddleware
from textlab.ui.shell import shell
from textlab.workspace import files, people

OPEN_BROWSER_VARIABLE = "TEXTLAB_OPEN_BROWSER"


def app_options() -> dict[str, Any]:
    try:
        check_loopback(st.get_option("server.address") or "0.0.0.0")
    except InputError as error:
        raise SystemExit(str(error)) from None
    return {"lifespan": _lifespan, "middleware": [Middleware(AccessMiddleware)], "on_script_error": _show_error}


def serve(host: str, port: int | None, open_browser: bool, scheduler: str | None) -> None:
    from streamlit.web import cli

    check_loopback(host)
    os.environ[OPEN_BROWSER_VARIABLE] = "1" if open_browser else ""
    if scheduler:
        os.environ[session.SCHEDULER_VARIABLE] = scheduler
    flags = [f"--server.address={host}", *([f"--server.port={port}"] if port is not None else [])]
    flags += [f"--server.allowedHosts={name}" for name in {host, "localhost", "127.0.0.1"}]
    cli.main(["run", str(APP_FOLDER / "app.py"), *flags], standalone_mode=False)


def check_loopback(host: str) -> None:
    try:
        loopback = host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        loopback = False
    if not loopback:
        raise InputError(f"TextLab has no login, so it will not listen on “{host}”; use 127.0.0.1, or an SSH tunnel.")


@asynccontextmanager
async def _lifespan(_: st.App) -> AsyncIterator[None]:
    people.owner_secret()
    threading.Thread(target=files.tidy, args=(people.people_folder(), True), daemon=True).start()
    board = session.board()
    host = st.get_option("server.address")
    link = f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}/?token={LAUNCH_TOKEN}"
    print(f"\n  TextLab is ready. This link opens your workspace; keep it to yourself:\n\n  {link}\n", flush=True)
    if os.environ.get(OPEN_BROWSER_VARIABLE):
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    try:
        yield
    finally:
        await asyncio.to_thread(board.close)


def _show_error(error: Exception) -> bool:
    """For callbacks and fragments too, which run outside the shell."""
    problem = str(error)
    if not isinstance(error, InputError):
        logging.getLogger("textlab").error("A page failed", exc_info=error)
        problem = "Something went wrong on this page. Your work is safe; the terminal has the details."
    run = get_script_run_ctx()
    if run and not run.has_script_started and not run.fragment_ids_this_run:
        # After a callback fails, as on a full disk, Streamlit would draw no page and no menu.
        with suppress(RerunException, StopException):
            shell(problem)
    else:
        messages.problem(problem)
    return True
