"""Work units on joblib's workers: other processes, or a Dask cluster."""

from __future__ import annotations

import pickle
import threading
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from joblib import Parallel, delayed, effective_n_jobs, wrap_non_picklable_objects
from joblib.parallel import LokyBackend, get_active_backend

from regretless import _core
from regretless._frames import Frame
from regretless._options import threads

if TYPE_CHECKING:
    from regretless._outside import Learner

_UNITS_PER_ROUND = 4
"""For each worker, where results only come once a whole round is done."""

Splits = list[tuple[list[int], list[int]]]
Workers = Callable[[list[int]], Iterator[bytes]]
"""Gives the results of the work units with these numbers, in any order."""


@dataclass
class Job:
    """All that a worker needs to plan the same study as the caller."""

    frame: Frame
    settings: str
    splits: Splits | None
    estimators: list[Learner]

    def __post_init__(self) -> None:
        self._worker: _core.Worker | None = None
        self._planning = threading.Lock()

    def work(self, unit: int) -> bytes:
        """One work unit's result. The study is planned once for each copy of the job."""
        with self._planning:
            if self._worker is None:
                self._worker = _core.Worker(self)
        return self._worker.work(unit)

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, (self.frame, self.settings, self.splits, self.estimators)


def workers_for(job: Job, n_jobs: int | None) -> Workers | None:
    """joblib's active backend; None if this process's own threads do the work.

    Those are the quickest on one machine, unless the user's estimators need the GIL.
    """
    backend, _ = get_active_backend()
    if hasattr(backend, "client"):
        return partial(_on_dask, backend, job)
    is_local = isinstance(backend, LokyBackend)
    if getattr(backend, "supports_sharedmem", False) or (is_local and not job.estimators):
        return None
    count = int(effective_n_jobs(threads(n_jobs) if is_local else n_jobs or -1))
    return partial(_on_joblib, backend, count, job) if count > 1 else None


def results(
    workers: Workers, show: Callable[[int, int], None] | None, units: list[int]
) -> Iterator[bytes]:
    """Each work unit's result, as it ends."""
    if not units:
        return
    if show:
        show(0, len(units))
    for done, result in enumerate(workers(units), 1):
        yield result
        if show:
            show(done, len(units))


def _on_joblib(backend: Any, count: int, job: Job, units: list[int]) -> Iterator[bytes]:
    if backend.supports_return_generator:
        parallel = Parallel(count, return_as="generator_unordered", batch_size=1)
        yield from parallel(delayed(Job.work)(job, unit) for unit in units)
        return
    # Such as multiprocessing, which pickles no lambda either. Rounds keep the checkpoints coming.
    sent, size = wrap_non_picklable_objects(job, keep_wrapper=False), _UNITS_PER_ROUND * count
    with Parallel(count, batch_size=1) as parallel:
        for start in range(0, len(units), size):
            yield from parallel(
                delayed(Job.work)(sent, unit) for unit in units[start : start + size]
            )


def _on_dask(backend: Any, job: Job, units: list[int]) -> Iterator[bytes]:
    """Through the client, since joblib waits for ever for a task that Dask itself gives up on."""
    client, options = backend.client, {"pure": False, **backend.submit_kwargs}
    # A worker fetches the job once. Unlike scattered data, it is made again if its holder dies.
    # A task unpickles it, so that a failure to do so is that task's error.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        shared = client.submit(pickle.loads, import_module("cloudpickle").dumps(job), **options)
    futures = client.map(Job.work, [shared] * len(units), units, **options)
    try:
        with backend.retrieval_context():  # frees the thread, if this is itself a task
            for future in import_module("distributed").as_completed(futures, loop=client.loop):
                yield future.result()
    finally:
        client.cancel([shared, *futures])
