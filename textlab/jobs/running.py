"""Takes one task to a worker in its turn, or finds that someone else has done or is doing the same."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from textlab.core import Cancelled, Corpus, InputError, scope
from textlab.core.progress import Listener
from textlab.jobs import common
from textlab.jobs.job import Audience, Job
from textlab.jobs.pretrained import supplies_for
from textlab.jobs.task import Supply, Task
from textlab.jobs.turns import Turns
from textlab.workspace import offers
from textlab.workspace.projects import scope_of
from textlab.workspace.workspace import Workspace

if TYPE_CHECKING:
    from textlab.jobs.workers import Workers

COSTLY_SHELF = "steps"
COSTLY_OFFERED = 6
"""How many of a corpus's slow step results, newest first, go along with a job."""


class Runner:
    def __init__(self, workers: Callable[[], "Workers"]) -> None:
        self._workers = workers
        self._turns = Turns(lambda: workers().job_addresses())
        self._under_way: dict[str, tuple[Audience, Future[Any]]] = {}
        self._lock = threading.Lock()

    def result(self, job: Job, task: Task, listener: Listener) -> Any:
        """Raises InputError if the work fails, and Cancelled if the job was stopped."""
        if shared := common.common_task(task):
            commons = replace(scope_of(offers.commons()), allowed=scope.current().allowed)
            with scope.within(commons):
                result = self._once_for_all(job, shared, listener)
        else:
            with self._turns.worker(job.ticket, job.stop.is_set) as address:
                if address is None:
                    raise Cancelled
                audience = Audience()
                audience.join(job, listener)
                result = self._on_worker(address, job.workspace, task, audience)
        if job.stop.is_set():
            raise Cancelled
        return result

    def _once_for_all(self, job: Job, task: Task, listener: Listener) -> Any:
        """Everyone who wants it queues. The first to get a worker does it, and the others then only listen."""

        def need_not_queue() -> bool:
            return job.stop.is_set() or task.key in self._under_way or task.key in common.results()

        while not job.stop.is_set():
            if (under_way := self._under_way.get(task.key)) is not None:
                audience, outcome = under_way
                joined = audience.join(job, listener)
                while not wait([outcome], 0.25).done:
                    if job.stop.is_set():
                        raise Cancelled
                if joined:
                    return outcome.result()
            elif (result := common.results().get(task.key)) is not None:
                return result
            else:
                with self._turns.worker(job.ticket, need_not_queue) as address:
                    audience, outcome = Audience(), Future()
                    with self._lock:
                        if address is None or need_not_queue():
                            continue
                        audience.join(job, listener)
                        self._under_way[task.key] = audience, outcome
                    self._lead(address, task, audience, outcome)
                return outcome.result()
        raise Cancelled

    def _lead(self, address: str, task: Task, audience: Audience, outcome: Future[Any]) -> None:
        try:
            try:
                result = self._on_worker(address, offers.commons(), task, audience)
                # TypeError: some results can be stored only after their task's `before_keeping`.
                with suppress(InputError, TypeError):
                    if result is not None:
                        common.results().put(task.key, result)
                offers.commons().trim_cache()
            finally:
                del self._under_way[task.key]
        except (Exception, Cancelled) as error:
            outcome.set_exception(error)
        else:
            outcome.set_result(result)

    def _on_worker(self, address: str, workspace: Workspace, task: Task, audience: Audience) -> Any:
        costly = workspace.cached(COSTLY_SHELF)
        prefix = next((f"{item.text_digest}-" for item in task.arguments if isinstance(item, Corpus)), None)
        kept = costly.keys(prefix)[-COSTLY_OFFERED:] if prefix else []
        supplies = [Supply(key.partition("-")[2], partial(costly.get, key), with_notices=True) for key in kept]
        supplies += [*task.supplies, *supplies_for(workspace, task.arguments)]
        outcome = self._workers().run(address, task.function, task.arguments, supplies, audience.is_gone, audience.hear)
        for key, entry in outcome.costly.items() if prefix else ():
            with suppress(InputError):  # With little room left, the result itself matters more.
                costly.put(f"{prefix}{key}", entry)
        return outcome.result
