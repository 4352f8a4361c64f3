"""A job: one person's wish for a task's result, and how far it has come."""

import threading
import uuid
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from pathlib import Path
from time import monotonic

from textlab.core.progress import Listener, Progress
from textlab.jobs.turns import Ticket
from textlab.workspace import classroom
from textlab.workspace.workspace import Workspace


class State(Enum):
    QUEUED = auto()
    RUNNING = auto()
    DONE = auto()
    FAILED = auto()
    CANCELLED = auto()


@dataclass(eq=False)
class Job:
    workspace: Workspace
    title: str
    shelf: str
    key: str
    state: State = State.QUEUED
    progress: Progress = field(default_factory=Progress)
    problem: str = ""
    automatic: bool = False
    """Started by opening a page rather than by a button, so a change of settings may replace it."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    started: float = field(default_factory=monotonic)
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)
    ticket: Ticket = field(init=False)

    def __post_init__(self) -> None:
        self.ticket = Ticket(self.person, classroom.is_participant(self.person))

    @property
    def person(self) -> Path:
        return self.workspace.folder.parent

    @property
    def active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    def cancel(self) -> None:
        """Shows at once; `ended` is set when the work has really stopped."""
        if self.active:
            self.state = State.CANCELLED
            self.stop.set()

    def fail(self, problem: str) -> None:
        self.problem, self.state = problem, State.FAILED
        self.stop.set()

    def hear(self, progress: Progress) -> None:
        self.progress = replace(progress, live=self.progress.live | progress.live)


class Audience:
    """The jobs that wait for one piece of running work. It goes on for as long as any of them wants it."""

    def __init__(self) -> None:
        self._listeners: dict[Job, Listener] = {}
        self._started = monotonic()
        self._gone = False
        self._lock = threading.Lock()

    def join(self, job: Job, listener: Listener) -> bool:
        """False if the work has been told to stop already."""
        with self._lock:
            if self._gone:
                return False
            self._listeners = self._listeners | {job: listener}
        if job.state is State.QUEUED:
            job.state, job.started = State.RUNNING, monotonic()
        return True

    def hear(self, progress: Progress) -> None:
        for listener in self._listeners.values():
            listener(progress)

    def is_gone(self) -> bool:
        with self._lock:
            for job in self._listeners:
                if job.active and job.ticket.participant:
                    self._check_time(job)
            self._gone = all(job.stop.is_set() for job in self._listeners)
            return self._gone

    def _check_time(self, job: Job) -> None:
        minutes = classroom.limit(classroom.MINUTES)
        if monotonic() - self._started > 60 * minutes:
            job.fail(f"This passed the {minutes:g}-minute limit on a job here; try a subset or smaller settings.")
