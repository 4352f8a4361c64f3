"""A person's projects: a folder each, side by side in the person's own."""

import os
import re
import secrets
import threading
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from weakref import WeakValueDictionary

from textlab.classroom import participants, quotas
from textlab.core import InputError, Message, cache
from textlab.core.escaping import shortened
from textlab.core.messages import tr
from textlab.core.scope import Scope
from textlab.storage import files, home
from textlab.storage.settings import StoredSettings
from textlab.storage.store import SUFFIX, Store
from textlab.workspace.clusterings import save_from_cache
from textlab.workspace.workspace import Workspace

NOTES = "project.json"
FROM_FILE = "opened-from-file"
LONGEST_NAME = 80
TRUSTED_SPACE = "made here"
"""Of cache keys that TextLab computed from the content itself, and that therefore mean the same to everyone."""

_LAST_USED = "last-used"
_ID = re.compile(r"[0-9a-f]{16}")


class Project(Workspace):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.id = folder.name
        self.notes = StoredSettings(folder / NOTES)
        """What the list of projects shows, so that it need open no corpus."""
        self.from_file = (folder / FROM_FILE).exists()
        """Then anyone may have written its keys, and they name nothing outside it."""
        self._upgraded = False
        self.last_used = 0.0
        with suppress(OSError):
            self.last_used = folder.stat().st_mtime
            self.last_used = (folder / _LAST_USED).stat().st_mtime

    def saved(self, name: str) -> Store:
        """A page left open may hold the label log of an idle project, and there must never be a second log."""
        shelf = super().saved(name)
        shelf.owner = self
        return shelf

    @property
    def name(self) -> str:
        return str(self.notes.get("name") or self.notes.get("corpus") or tr("Untitled project"))

    @property
    def deleted(self) -> bool:
        return files.is_removed(self.folder)

    @property
    def is_empty(self) -> bool:
        """Whether it holds no saved work of any kind. It may hold models or tagged sentences without a corpus."""
        return next((self.folder / "saved").glob(f"*/*{SUFFIX}"), None) is None

    def check_exists(self) -> None:
        if self.deleted:
            raise InputError(Message("That project has been deleted in another tab, so there is nothing to download."))

    def upgrade(self) -> None:
        """Saves the work that an earlier version only cached. With no room on the disk, it is tried again later."""
        if not self._upgraded:
            with suppress(InputError):
                save_from_cache(self)
                self._upgraded = True

    def rename(self, name: str) -> None:
        """A blank name gives the corpus's."""
        self.notes.set("name", shortened(name, LONGEST_NAME))

    def note_use(self) -> None:
        """A full disk must not stop this, or nobody could reach the page on which to free some."""
        if self.deleted:
            return
        self.last_used = time.time()
        with _opening:
            _in_use[self.folder] = self
        self.upgrade()
        with suppress(OSError, InputError):
            (self.folder / _LAST_USED).touch()
            os.utime(self.folder / _LAST_USED, (self.last_used, self.last_used))
            if (corpus := self.uploaded) is not None:
                self.notes.update({"corpus": corpus.name, "documents": len(corpus)})


# One object a folder for as long as anything holds it: two would overwrite each other's settings.
_open: WeakValueDictionary[Path, Project] = WeakValueDictionary()
_in_use: dict[Path, Project] = {}
_opening = threading.RLock()


class Projects:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def of(cls, secret: str) -> "Projects":
        return cls(home.folder_of(secret))

    @property
    def preferences(self) -> StoredSettings:
        """What this person chose for all their projects."""
        return StoredSettings(self.folder / "preferences.json")

    def all(self) -> list[Project]:
        """Those on disk, the last used first."""
        found = [self.open(path.name) for path in self.folder.glob("*") if _ID.fullmatch(path.name)]
        return sorted(found, key=lambda project: -project.last_used)

    def latest(self) -> Project:
        """Where a new tab starts. A newcomer's is not on disk until something is saved in it."""
        with _opening:
            known = self.all() or [self.open(folder.name) for folder in _in_use if folder.parent == self.folder]
            project = known[0] if known else self.open(self.unused_folder().name)
            project.last_used = time.time()
            _in_use[project.folder] = project
            return project

    def open(self, project_id: str) -> Project:
        if not _ID.fullmatch(project_id):
            raise ValueError(f"{project_id!r} is not a project's id.")
        folder = self.folder / project_id
        with _opening:
            if (project := _open.get(folder)) is None:
                project = _open[folder] = Project(folder)
            return project

    def new(self, name: str = "") -> Project:
        """Without a name, it will take that of its corpus."""
        project = self.open(self.unused_folder().name)
        try:
            project.rename(self.free_name(name) if name else "")
        except InputError:
            self.delete(project)
            raise
        return project

    def delete(self, project: Workspace) -> None:
        """From disk and from this process's memory. `JobBoard.forget` sees to its jobs and the workers."""
        files.remove_folder(project.folder)
        with _opening:
            _open.pop(project.folder, None)
        release(project)

    def unused_folder(self) -> Path:
        return self.folder / secrets.token_hex(8)

    def free_name(self, name: str) -> str:
        taken, name = {project.name for project in self.all()}, shortened(name, LONGEST_NAME)
        numbered = (f"{name[: LONGEST_NAME - 7]} ({number})" for number in count(2))
        return next(other for other in numbered if other not in taken) if name in taken else name


def in_use() -> list[Project]:
    """Everyone's projects that are held in memory."""
    with _opening:
        return list(_in_use.values())


def release(project: Workspace) -> None:
    """Let it leave this process's memory. It is read again when it is next used."""
    with _opening:
        _in_use.pop(project.folder, None)
    cache.forget(str(project.folder))


def scope_of(workspace: Workspace) -> Scope:
    name = str(workspace.folder)
    space = name if isinstance(workspace, Project) and workspace.from_file else TRUSTED_SPACE
    return Scope(name, space, quotas.allowed_names() if participants.is_participant(workspace.folder.parent) else None)
