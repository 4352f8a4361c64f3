"""One person's folder: settings, saved work, and a cache of what can be made again."""

from pathlib import Path

from textlab.core import Corpus
from textlab.workspace.settings import StoredSettings
from textlab.workspace.shelf import SUFFIX, Shelf, oldest_first

CACHE_LIMIT_BYTES = 4 * 2**30


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.settings = StoredSettings(folder / "settings.json")
        self._corpus: Corpus | None = None
        self._unreadable: dict[Path, str] = {}

    def saved(self, name: str) -> Shelf:
        """A shelf that only the user empties."""
        return Shelf(self.folder / "saved" / name, self._unreadable.__setitem__)

    def cached(self, name: str) -> Shelf:
        """A shelf whose oldest files go when the cache is full."""
        return Shelf(self.folder / "cache" / name, lambda path, _: path.unlink(missing_ok=True))

    def take_unreadable(self) -> dict[Path, str]:
        """The saved files that failed to open since this was last asked, and why. They stay on disk."""
        return {path: self._unreadable.pop(path, "") for path in list(self._unreadable)}

    @property
    def corpus(self) -> Corpus | None:
        if self._corpus is None:
            self._corpus = self.saved("corpus").get("current")
        return self._corpus

    def load_corpus(self, corpus: Corpus) -> None:
        self.saved("corpus").put("current", corpus)
        self._corpus = corpus

    def trim_cache(self, limit_bytes: int = CACHE_LIMIT_BYTES) -> None:
        files = oldest_first((self.folder / "cache").glob(f"*/*{SUFFIX}"))
        excess = sum(size for _, size in files) - limit_bytes
        for path, size in files[:-1]:
            if excess <= 0:
                break
            path.unlink(missing_ok=True)
            excess -= size
