"""Times work as if nothing had been in the cache, so that the order of runs does not decide which looks quick."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from textlab.core.costs import Cost, billing


class Clock:
    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self._charged: dict[str, Cost] = {}

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        """Cached work is charged once, to the first phase that needs it."""
        started = perf_counter()
        with billing() as bill:
            yield
        saved = sum(cost.seconds or 0 for key, cost in bill.saved.items() if key not in self._charged)
        self.seconds[phase] += perf_counter() - started + saved
        self._charged |= bill.reused | bill.done

    @property
    def unlearned_seconds(self) -> float:
        return sum(cost.seconds or 0 for cost in self._charged.values() if cost.unlearned)

    @property
    def knows_all(self) -> bool:
        return all(cost.seconds is not None for cost in self._charged.values())
