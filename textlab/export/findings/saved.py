"""A project's report. Each item is a file of saved work, and one more file has their order and the title."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from textlab.core.messages import tr
from textlab.corpus.public import shown_name
from textlab.export.findings.items import Item, Report
from textlab.workspace.workspace import Workspace

REPORT_SHELF = "report"
ITEM = "item-"
_OUTLINE = "outline"


class SavedReport:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._shelf = workspace.saved(REPORT_SHELF)
        self._lock = workspace.settings.lock

    def items(self) -> dict[str, Item]:
        """Returns the items in their order, by key."""
        found = {key: self._shelf.get(key) for key in self._keys()}
        return {key: item for key, item in found.items() if isinstance(item, Item)}

    @property
    def version(self) -> list[str]:
        """Changes with every edit."""
        return [self._shelf.version(key) for key in self._shelf.keys()]  # noqa: SIM118

    def whole(self, greyscale: bool = False) -> Report:
        corpus, items = self._workspace.corpus, list(self.items().values())
        title = self.text("title") or (default_title(corpus.name) if corpus else tr("Findings"))
        return Report(title, items, self.text("introduction"), corpus.language if corpus else "en", greyscale)

    def add(self, item: Item) -> bool:
        """Adds it at the end of its section, or of the report. Returns False if it is there already."""
        with self._lock:
            if (key := ITEM + item.key) in (present := self.items()):
                return False
            self._shelf.put(key, item)
            ends = [place + 1 for place, each in enumerate(present.values()) if each.section == item.section]
            self.move(key, max(ends, default=len(present)))
            return True

    def put_default(self, items: Iterable[Item]) -> None:
        """Puts these in the place of the unedited default items of their parts, whatever language those are in."""
        with self._lock:
            present, new = self.items(), {ITEM + item.key: item for item in items}
            order, old = list(present), []
            for section, part in dict.fromkeys((item.section, item.part) for item in new.values()):
                own = [key for key, item in new.items() if item.section == section]
                same = [key for key, item in present.items() if item.section == section or item.part == part != ""]
                old += [key for key in same if present[key].is_default]
                start = min(map(order.index, same), default=len(order))
                order = [*(key for key in order[:start] if key not in own), *own, *order[start:]]
            for key, item in new.items():
                if key in old or key not in present:
                    self._shelf.put(key, item)
            self._set(order=list(dict.fromkeys(order)))
            self.remove(set(old) - set(new))

    def edit(self, key: str, **texts: Any) -> None:
        with self._lock:
            if isinstance(item := self._shelf.get(key), Item):
                self._set(order=self._keys())  # The age of its file no longer gives its place.
                self._shelf.put(key, replace(item, **texts, is_default=False))

    def move(self, key: str, place: int) -> None:
        with self._lock:
            if key in (order := self._keys()):
                order.remove(key)
                order.insert(max(place, 0), key)
                self._set(order=order)

    def remove(self, keys: Iterable[str]) -> list[tuple[int, str, Item]]:
        """Returns what `restore` needs to undo it."""
        with self._lock:
            gone = set(keys)
            removed = [(place, key, item) for place, (key, item) in enumerate(self.items().items()) if key in gone]
            for _, key, _ in removed:
                self._shelf.remove(key)
            self._set(order=self._keys())
            return removed

    def restore(self, removed: list[tuple[int, str, Item]]) -> None:
        with self._lock:
            for place, key, item in removed:
                self._shelf.put(key, item)
                self.move(key, place)

    def text(self, name: str) -> str:
        """Returns the "title" or the "introduction" that the user has typed."""
        return text if isinstance(text := self._outline().get(name), str) else ""

    def set_text(self, name: str, text: str) -> None:
        with self._lock:
            self._set(**{name: text})

    def _keys(self) -> list[str]:
        """An item that the outline lacks, as after a crash, comes last."""
        stored, order = self._shelf.keys(ITEM), self._outline().get("order")
        listed = [key for key in order if key in stored] if isinstance(order, list) else []
        return list(dict.fromkeys([*listed, *stored]))

    def _outline(self) -> dict[str, Any]:
        return outline if isinstance(outline := self._shelf.get(_OUTLINE), dict) else {}

    def _set(self, **parts: Any) -> None:
        self._shelf.put(_OUTLINE, self._outline() | parts)


def default_title(corpus_name: str) -> str:
    return tr("Findings from “{name}”", name=shown_name(corpus_name))
