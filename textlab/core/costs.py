"""What cached work cost when it was done, so that a timing need not be flattered by the cache."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import perf_counter

from cachetools import LRUCache

from textlab.core.progress import holding


@dataclass(frozen=True)
class Cost:
    seconds: float | None
    """Without the cached work inside it. None if another process did the work."""
    unlearned: bool
    """Whether it ran on every row of the corpus, as tokenising does."""


@dataclass
class Bill:
    """The cached work that a stretch of code needed, by key."""

    done: dict[str, Cost] = field(default_factory=dict)
    reused: dict[str, Cost] = field(default_factory=dict)

    @property
    def saved(self) -> dict[str, Cost]:
        """The work that had been done before the stretch began."""
        return {key: cost for key, cost in self.reused.items() if key not in self.done}


_known: LRUCache[str, dict[str, Cost]] = LRUCache(100_000, getsizeof=len)
_lock = threading.Lock()
_bill: ContextVar[Bill | None] = ContextVar("bill", default=None)


@contextmanager
def billing() -> Iterator[Bill]:
    outer = _bill.get()
    with holding(_bill, bill := Bill()):
        yield bill
    if outer:
        outer.done |= bill.done
        outer.reused |= bill.reused


@contextmanager
def doing(key: str, unlearned: bool) -> Iterator[None]:
    started = perf_counter()
    with billing() as bill:
        yield
        inside = sum(cost.seconds or 0 for cost in bill.done.values())
        bill.done[key] = Cost(max(perf_counter() - started - inside, 0), unlearned)
    with _lock:
        _known[key] = bill.reused | bill.done


def reusing(key: str, unlearned: bool) -> None:
    if bill := _bill.get():
        with _lock:
            bill.reused |= _known.get(key) or {key: Cost(None, unlearned)}
