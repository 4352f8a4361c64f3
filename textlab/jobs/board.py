"""Every job of this server. Jobs belong to workspaces, not to browser tabs, so they outlive a refresh."""

import logging
import threading
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar, cast

from textlab.core import Cancelled, Corpus, InputError, cache, scope
from textlab.core.progress import Listener, Progress
from textlab.jobs.pretrained import supplies_for
from textlab.jobs.task import Batch, Supply, Task
from textlab.workspace.projects import scope_of
from textlab.workspace.workspace import Workspace

if TYPE_CHECKING:
    from textlab.jobs.workers import Workers

T = TypeVar("T")

COSTLY_SHELF = "steps"
COSTLY_OFFERED = 6
"""How many of a corpus's slow step results, newest first, go along with a job."""

log = logging.getLogger("textlab")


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
    address: str = ""
    """Of the worker that it last ran on."""
    automatic: bool = False
    """Started by opening a page rather than by a button, so a change of settings may replace it."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    started: float = field(default_factory=monotonic)
    stop: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    def cancel(self) -> None:
        """Shows at once; `ended` is set when the work has really stopped."""
        if self.active:
            self.state = State.CANCELLED
            self.stop.set()

    def hear(self, progress: Progress) -> None:
        self.progress = replace(progress, live=self.progress.live | progress.live)


class JobBoard:
    def __init__(self, scheduler: str | None = None, memory_limit: int | None = None) -> None:
        self._starter = ThreadPoolExecutor(1, "textlab-workers")
        self._starting = self._starter.submit(_start_workers, scheduler, memory_limit)
        self._jobs: list[Job] = []
        self._busy: set[str] = set()
        self._changed = threading.Condition()

    def submit(self, workspace: Workspace, task: Task | Batch) -> Job:
        """Start a task, unless it is under way already."""
        with self._changed:
            earlier = self.find(workspace, task)
            if earlier and earlier.active:
                return earlier
            job = Job(workspace, task.title, task.shelf, task.key)
            self._jobs = [other for other in self._jobs if other is not earlier and other.state is not State.DONE]
            self._jobs.append(job)
        threading.Thread(target=self._see_through, args=(job, task), daemon=True).start()
        return job

    def find(self, workspace: Workspace, task: Task | Batch) -> Job | None:
        return next((job for job in self.jobs_of(workspace, task.shelf) if job.key == task.key), None)

    def jobs_of(self, workspace: Workspace, shelf: str | None = None) -> list[Job]:
        return [job for job in self._jobs if job.workspace.folder == workspace.folder and shelf in (None, job.shelf)]

    def dismiss(self, job: Job) -> None:
        """Cancel a job and forget it."""
        job.cancel()
        with self._changed:
            self._jobs = [other for other in self._jobs if other is not job]

    def forget(self, workspace: Workspace) -> threading.Thread:
        """Stop a workspace's jobs, and clear it from every process's memory. The thread ends when that is done."""
        jobs = self.jobs_of(workspace)
        for job in jobs:
            self.dismiss(job)

        def clear() -> None:
            for job in jobs:
                job.ended.wait()
            cache.forget(str(workspace.folder))
            with suppress(InputError, OSError, RuntimeError):  # Workers that are gone remember nothing.
                self._workers().forget(str(workspace.folder))

        clearing = threading.Thread(target=clear, daemon=True)
        clearing.start()
        return clearing

    def call(self, function: Callable[..., T], *arguments: Any, supplies: Sequence[Supply] = ()) -> T:
        """Run something short, such as a typed prediction, on a worker that no job can block."""
        return cast(T, self._workers().call(function, arguments, supplies))

    def close(self) -> None:
        jobs = list(self._jobs)
        for job in jobs:
            job.cancel()
        if self._starting.exception() is None:
            for job in jobs:
                job.ended.wait(5)
            self._workers().close()
        self._starter.shutdown()

    def _workers(self) -> "Workers":
        if error := self._starting.exception():
            raise InputError(f"The workers could not be reached ({error}); check the scheduler and restart TextLab.")
        return self._starting.result()

    def _see_through(self, job: Job, task: Task | Batch) -> None:
        scope.enter(scope_of(job.workspace))
        try:
            if isinstance(task, Batch):
                self._run_in_turn(job, task)
            else:
                self._run(job, task, job.hear)
            job.state = State.DONE
        except Cancelled:
            job.state = State.CANCELLED
        except InputError as error:
            job.problem, job.state = str(error), State.FAILED
        except Exception:
            if job.stop.is_set():  # The cluster may have closed under a job that was slow to stop.
                job.state = State.CANCELLED
            else:
                log.exception("A job failed")
                job.problem, job.state = "The result could not be kept; the terminal has the details.", State.FAILED
        finally:
            job.progress = Progress()
            job.ended.set()

    def _run_in_turn(self, job: Job, batch: Batch) -> None:
        problems = {}
        for place, task in enumerate(batch.tasks):

            def hear(progress: Progress, place: int = place, title: str = task.title) -> None:
                job.hear(Progress((place + progress.fraction) / len(batch.tasks), title, {"done": place}))

            hear(Progress())
            try:
                self._run(job, task, hear)
            except InputError as error:
                problems[task.key] = f"{task.title} gave no result. {error}"
        batch.shelf_in(job.workspace).put(batch.key, problems)

    def _run(self, job: Job, task: Task, listener: Listener) -> None:
        workspace, costly = job.workspace, job.workspace.cached(COSTLY_SHELF)
        prefix = next((f"{item.text_digest}-" for item in task.arguments if isinstance(item, Corpus)), None)
        kept = costly.keys(prefix)[-COSTLY_OFFERED:] if prefix else []
        supplies = [Supply(key.partition("-")[2], partial(costly.get, key), with_notices=True) for key in kept]
        supplies += [*task.supplies, *supplies_for(workspace, task.arguments)]
        address = self._claim_worker(job)
        try:
            outcome = self._workers().run(
                address, task.function, task.arguments, supplies, job_id=job.id, listener=listener, stop=job.stop
            )
        finally:
            with self._changed:
                self._busy.discard(address)
                self._changed.notify_all()
        for key, entry in outcome.costly.items() if prefix else ():
            costly.put(f"{prefix}{key}", entry)
        result = task.before_keeping(workspace, outcome.result) if task.before_keeping else outcome.result
        task.shelf_in(workspace).put(task.key, result)
        workspace.trim_cache()

    def _claim_worker(self, job: Job) -> str:
        """Wait for this job's turn and for a free worker: if it can be had, the one that it last used."""
        while not job.stop.is_set():
            addresses = self._workers().job_addresses()
            with self._changed:
                free = [address for address in addresses if address not in self._busy]
                first = next((other for other in self._jobs if other.state is State.QUEUED), None)
                if free and (job is first or job.state is State.RUNNING):
                    if job is first:
                        job.state, job.started = State.RUNNING, monotonic()
                    job.address = job.address if job.address in free else free[0]
                    self._busy.add(job.address)
                    self._changed.notify_all()
                    return job.address
                self._changed.wait(0.25)
        raise Cancelled


def _start_workers(scheduler: str | None, memory_limit: int | None) -> "Workers":
    from textlab.jobs.workers import Workers  # Dask is slow to import, and the first page need not wait for it.

    return Workers(scheduler, memory_limit)
