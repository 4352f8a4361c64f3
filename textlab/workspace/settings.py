"""A person's choices, as one JSON file."""

import json
import threading
from pathlib import Path
from typing import Any

from textlab.workspace.files import replacing


class StoredSettings:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._values: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {}

    def get(self, name: str, default: Any = None) -> Any:
        """Tuples come back as lists."""
        return self._values.get(name, default)

    def set(self, name: str, value: Any) -> None:
        with self._lock:
            self._write(self._values | {name: json.loads(json.dumps(value))})

    def forget(self, prefix: str) -> None:
        """Return every setting whose name starts with `prefix` to its default."""
        with self._lock:
            self._write({name: value for name, value in self._values.items() if not name.startswith(prefix)})

    def _write(self, values: dict[str, Any]) -> None:
        if values != self._values:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self._path) as file:
                file.write(json.dumps(values, indent=1).encode())
            self._values = values
