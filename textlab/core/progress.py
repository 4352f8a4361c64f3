"""How running work talks to whoever started it: progress, stopping and notices.

The listener is ambient, so estimators keep scikit-learn's plain `fit(X, y)`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    fraction: float = 0.0
    message: str = ""
    live: dict[str, Any] = field(default_factory=dict)
    """Things to draw while waiting, such as a loss curve. The latest value of each name is kept."""


Listener = Callable[[Progress], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_span: ContextVar[tuple[float, float, str]] = ContextVar("span", default=(0.0, 1.0, ""))
_notices: ContextVar[list[str] | None] = ContextVar("notices", default=None)


@contextmanager
def holding(variable: ContextVar[T], value: T) -> Iterator[T]:
    token = variable.set(value)
    try:
        yield value
    finally:
        variable.reset(token)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send progress to `listener`, which stops the work by raising Cancelled."""
    with holding(_listener, listener):
        yield


def report(fraction: float, message: str, **live: Any) -> None:
    """Say how far the current span is, from 0 to 1. Call it often: it is where Cancel takes effect."""
    if listener := _listener.get():
        start, width, prefix = _span.get()
        listener(Progress(start + width * min(max(fraction, 0.0), 1.0), prefix + message, live))


@contextmanager
def span(start: float, end: float, title: str = "") -> Iterator[None]:
    """Let the enclosed work report 0 to 1 while it fills `start` to `end` of the current span."""
    outer_start, width, prefix = _span.get()
    inner = (outer_start + width * start, width * (end - start), f"{prefix}{title} · " if title else prefix)
    with holding(_span, inner):
        yield


def notice(text: str) -> None:
    """Tell the user about a sample, cap or automatic adjustment. It is kept with the result."""
    collected = _notices.get()
    if collected is not None and text not in collected:
        collected.append(text)


@contextmanager
def collecting_notices() -> Iterator[list[str]]:
    """Gather the enclosed work's notices, which then go no further."""
    collected: list[str] = []
    with holding(_notices, collected):
        yield collected
