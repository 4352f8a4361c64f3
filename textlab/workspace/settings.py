"""A person's choices, as one JSON file."""

import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from textlab.workspace.files import make_folder, replacing


class StoredSettings:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._values = _read(path)

    def get(self, name: str, default: Any = None) -> Any:
        """Tuples come back as lists. Where the default is a list or a dict, so is the answer."""
        value = self._values.get(name, default)
        return default if isinstance(default, dict | list | tuple) and not is_like(value, default) else value

    def all(self) -> dict[str, Any]:
        return dict(self._values)

    def set(self, name: str, value: Any) -> None:
        self.update({name: value})

    def update(self, values: dict[str, Any]) -> None:
        """Several in one write."""
        with self._lock:
            self._write(self._values | json.loads(json.dumps(values)))

    def forget(self, prefix: str) -> None:
        """Return every setting whose name starts with `prefix` to its default."""
        with self._lock:
            self._write({name: value for name, value in self._values.items() if not name.startswith(prefix)})

    def _write(self, values: dict[str, Any]) -> None:
        if values != self._values:
            make_folder(self._path.parent)
            with replacing(self._path) as file:
                file.write(json.dumps(values, indent=1).encode())
            self._values = values


def is_like(value: Any, example: Any) -> bool:
    """Whether a stored value, which may come from another's project file, has the JSON type of `example`."""
    return _json_type(value) is _json_type(example)


def _json_type(value: Any) -> type:
    kinds = {bool: bool, int: float, float: float, str: str, list: list, tuple: list, dict: dict}
    return next((kind for python_type, kind in kinds.items() if isinstance(value, python_type)), type(value))


def _read(path: Path) -> dict[str, Any]:
    """A damaged file gives the defaults, so that it does not lock its owner out."""
    with suppress(FileNotFoundError, ValueError):
        if isinstance(values := json.loads(path.read_bytes()), dict):
            return values
    return {}
