"""On whose behalf the running code works: which remembered work it may see, and what it may fetch or open."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass

from textlab.core.errors import InputError
from textlab.core.progress import holding


@dataclass(frozen=True)
class Scope:
    project: str = ""
    """What is remembered for a project is forgotten with it."""
    space: str = ""
    """Cache keys are shared within a space, and mean nothing outside it."""
    allowed: frozenset[str] | None = None
    """The only encoders and downloads that may be used; None for any."""


_scope: ContextVar[Scope | None] = ContextVar("scope", default=None)
_find: Callable[[], Scope] = Scope


def current() -> Scope:
    return _scope.get() or _find()


def within(scope: Scope) -> AbstractContextManager[Scope | None]:
    return holding(_scope, scope)


def enter(scope: Scope) -> None:
    """For the rest of this thread."""
    _scope.set(scope)


def find_by(find: Callable[[], Scope]) -> None:
    """How a thread that was given no scope finds its own."""
    global _find
    _find = find


def allows(name: str) -> bool:
    allowed = current().allowed
    return allowed is None or name in allowed


def check_allowed(name: str, title: str) -> None:
    if not allows(name):
        raise InputError(f"The host of this server has not allowed {title}; ask them, or choose something else.")
