"""The Dask workers: a local cluster that TextLab starts, or a scheduler that the user names."""

import logging
import tempfile
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress
from time import monotonic
from typing import Any

import cloudpickle
import dask
import psutil
from distributed import Client, Event, Future, KilledWorker, LocalCluster, fire_and_forget
from distributed.system import MEMORY_LIMIT

from textlab.core import Cancelled, Corpus, InputError, cache, scope
from textlab.core.cache import Entry
from textlab.core.progress import Progress
from textlab.jobs import on_worker
from textlab.jobs.on_worker import Cached, Outcome
from textlab.jobs.task import Supply

LOCAL_WORKERS = 3
"""One for short calls, and two for jobs, so that a long job holds up nothing else."""
MEMORY_SHARE = 0.6
SECONDS_BEFORE_KILLING = 3.0
WORKER_DIED = "The worker running this stopped, most likely out of memory; try a sample or smaller settings."

_LOCAL_SETTINGS: dict[str, Any] = {
    "distributed.scheduler.allowed-failures": 0,
    "distributed.scheduler.worker-ttl": None,  # Compiled code can keep a worker silent for minutes.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.worker.memory.target": False,
    "distributed.worker.memory.spill": False,
    "distributed.worker.memory.pause": False,
    "distributed.admin.low-level-log-length": 5,  # Progress events can carry a whole map.
    "distributed.admin.tick.interval": "1s",
    # In place of Dask's one thread a worker: every core, but little spinning, as two jobs may share them.
    "distributed.nanny.pre-spawn-environ": {
        "GOMP_SPINCOUNT": 10_000,
        "OPENBLAS_THREAD_TIMEOUT": 16,
        "KMP_BLOCKTIME": 1,
    },
}


class Workers:
    def __init__(self, scheduler: str | None = None, memory_limit: int | None = None) -> None:
        self._resources = ExitStack()
        self._cluster = None if scheduler else self._start_local(memory_limit or int(MEMORY_SHARE * MEMORY_LIMIT))
        self._client = self._resources.enter_context(Client(scheduler or self._cluster, set_as_default=False))
        if self._cluster:
            self._client.register_plugin(on_worker.LocalWorkerSetup())
        self._listeners: dict[str, Callable[[Progress], None]] = {}
        self._client.subscribe_topic(on_worker.PROGRESS_TOPIC, self._pass_on)
        self._short_calls = threading.Lock()
        for address in self.job_addresses()[:1]:
            fire_and_forget(self._client.submit(on_worker.warm_up, workers=[address], pure=False))

    def close(self) -> None:
        self._resources.close()

    def forget(self, project: str) -> None:
        """Every worker lets go of what it remembers for a project."""
        self._client.run(cache.forget, project, on_error="ignore")

    def job_addresses(self) -> list[str]:
        """The workers that may take a job: all but the one for short calls, if there are several."""
        short, others = self._addresses()
        return others or short

    def call(self, function: Callable[..., Any], arguments: Sequence[Any], supplies: Sequence[Supply] = ()) -> Any:
        """Run something short on the worker that takes no jobs, and wait for it."""
        with self._short_calls:
            short, others = self._addresses()
            if not short + others:
                raise InputError("No worker is running; wait a moment and try again.")
            return self.run((short + others)[0], function, arguments, supplies).result

    def run(
        self,
        address: str,
        function: Callable[..., Any],
        arguments: Sequence[Any],
        supplies: Sequence[Supply] = (),
        *,
        job_id: str | None = None,
        listener: Callable[[Progress], None] | None = None,
        stop: threading.Event | None = None,
    ) -> Outcome:
        """Raises InputError if the work fails, and Cancelled once `stop` has taken effect."""
        stop = stop or threading.Event()
        if job_id and listener:
            self._listeners[job_id] = listener
        try:
            content = self._payload(address, function, arguments, supplies)
            (payload,) = self._client.scatter([content], workers=[address], direct=bool(self._cluster), hash=False)
            future = self._client.submit(on_worker.run, payload, job_id, workers=[address], pure=False)
            outcome: Outcome = cloudpickle.loads(self._result(future, address, job_id, stop))
        except (KilledWorker, CancelledError, OSError) as error:
            outcome = Outcome(problem=WORKER_DIED, details=repr(error))
        finally:
            self._listeners.pop(job_id or "", None)
        if stop.is_set():
            raise Cancelled
        if outcome.details:
            logging.getLogger("textlab").error(outcome.details)
        if outcome.problem:
            raise InputError(outcome.problem)
        return outcome

    def _payload(
        self, address: str, function: Callable[..., Any], arguments: Sequence[Any], supplies: Sequence[Supply]
    ) -> bytes:
        large = [_as_supply(item) for item in arguments]
        offered = {supply.key: supply for supply in (*large, *supplies) if isinstance(supply, Supply)}
        whose = scope.current()
        asking = (on_worker.missing_keys, list(offered), cloudpickle.dumps(whose))
        lacking = self._client.submit(*asking, workers=[address], pure=False)
        keys = self._result(lacking, address, None, threading.Event())
        loaded = {key: offered[key].load() if offered[key].with_notices else (offered[key].load(), ()) for key in keys}
        sent: dict[str, Entry] = {key: entry for key, entry in loaded.items() if entry}
        small = [Cached(item.key) if isinstance(item, Supply) else item for item in large]
        return bytes(cloudpickle.dumps((whose, function, small, list(offered), sent)))

    def _result(self, future: Future, address: str, job_id: str | None, stop: threading.Event) -> Any:
        asked_to_stop = None
        while not future.done():
            with suppress(TimeoutError):
                future.exception(timeout=0.25)
            if not future.done() and address not in self._client.nthreads():
                future.cancel()
                raise ConnectionError(f"{address} is gone")
            if stop.is_set() and asked_to_stop is None:
                asked_to_stop = monotonic()
                Event(job_id, self._client).set()
            elif asked_to_stop and monotonic() - asked_to_stop > SECONDS_BEFORE_KILLING:
                self._kill(address)
        return future.result()

    def _kill(self, address: str) -> None:
        """For work that never looks at its stop flag. Its nanny starts a new worker. Only ever our own workers."""
        for nanny in self._cluster.workers.values() if self._cluster else ():
            if nanny.worker_address == address and nanny.pid:
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(nanny.pid).kill()

    def _addresses(self) -> tuple[list[str], list[str]]:
        """The worker for short calls, and the others."""
        workers = self._client.scheduler_info(n_workers=-1)["workers"]
        ordered = sorted(workers, key=lambda address: str(workers[address]["name"]))
        return ordered[:1], ordered[1:]

    def _pass_on(self, event: tuple[float, dict[str, Any]]) -> None:
        if listener := self._listeners.get(event[1]["job"]):
            listener(cloudpickle.loads(event[1]["progress"]))

    def _start_local(self, memory_limit: int) -> LocalCluster:
        dask.config.set(_LOCAL_SETTINGS)
        cluster = LocalCluster(
            n_workers=LOCAL_WORKERS,
            threads_per_worker=1,
            host="127.0.0.1",
            security=True,
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            memory_limit=memory_limit,
            local_directory=self._resources.enter_context(tempfile.TemporaryDirectory(prefix="textlab-")),
            silence_logs=logging.CRITICAL,
        )
        self._resources.enter_context(cluster)
        cluster.scheduler.loop.add_callback(cluster.scheduler.http_server.stop)
        return cluster


def _as_supply(argument: Any) -> Any:
    return Supply(f"corpus-{argument.digest}", lambda: argument) if isinstance(argument, Corpus) else argument
