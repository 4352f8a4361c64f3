"""One server for a home folder. Two would overwrite each other's settings and miss each other's edits."""

from contextlib import suppress

import psutil

from textlab.core import InputError
from textlab.workspace.people import people_folder
from textlab.workspace.settings import StoredSettings


def check_unclaimed() -> None:
    note = _note()
    with suppress(psutil.Error):
        process = psutil.Process(note.get("pid"))
        if process.create_time() == note.get("started") and process.status() != psutil.STATUS_ZOMBIE:
            raise InputError(
                f"TextLab is already running, at {note.get('url')}; use that one, or stop it (process {process.pid}). "
                "A second needs a folder of its own in TEXTLAB_HOME."
            )


def claim(url: str) -> None:
    """Until this process ends. On a full disk the server must start all the same, so that projects can be deleted."""
    with suppress(InputError):
        process = psutil.Process()
        _note().update({"pid": process.pid, "started": process.create_time(), "url": url})


def _note() -> StoredSettings:
    return StoredSettings(people_folder() / "server.json")
