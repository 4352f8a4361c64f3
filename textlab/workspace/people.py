"""Whose folder is whose. A person is the secret in their cookie, and the owner is whoever started TextLab."""

import hashlib
import secrets
from functools import cache
from pathlib import Path

from textlab.core.home import home_folder
from textlab.workspace.files import make_folder, replacing


def people_folder() -> Path:
    return home_folder() / "workspaces"


def folder_of(secret: str) -> Path:
    """Its name does not reveal the secret."""
    return people_folder() / hashlib.sha256(secret.encode()).hexdigest()[:32]


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def owner_secret() -> str:
    return _kept_secret(people_folder() / "owner")


@cache
def _kept_secret(path: Path) -> str:
    if not path.exists():
        make_folder(path.parent)
        with replacing(path) as file:
            file.write(new_secret().encode())
    return path.read_text(encoding="ascii")
