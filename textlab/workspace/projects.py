"""A person's projects."""

import hashlib
import threading
from pathlib import Path

from textlab.core.home import home_folder
from textlab.workspace.workspace import Workspace

_open: dict[Path, Workspace] = {}
_opening = threading.Lock()


def workspace_of(secret: str) -> Workspace:
    """The workspace that a cookie's secret opens. The folder's name does not reveal the secret."""
    folder = home_folder() / "workspaces" / hashlib.sha256(secret.encode()).hexdigest()[:32]
    with _opening:
        if folder not in _open:
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _open[folder] = Workspace(folder)
        return _open[folder]
