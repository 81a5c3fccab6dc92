"""Work units on joblib's workers: other processes, or a Dask cluster."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import LokyBackend, get_active_backend

from regretless import _core
from regretless._frames import Frame
from regretless._options import threads

if TYPE_CHECKING:
    from regretless._outside import Learner

Splits = list[tuple[list[int], list[int]]]


@dataclass
class Job:
    """All that a worker needs to plan the same study as the caller."""

    frame: Frame
    settings: str
    splits: Splits | None
    estimators: list[Learner]

    def __post_init__(self) -> None:
        self._study: _core.Study | None = None
        self._planning = threading.Lock()

    def study(self, threads: int = 1) -> _core.Study:
        """The study, planned once in each process that holds this job."""
        with self._planning:
            if self._study is None:
                parts = self.frame, self.settings, self.splits, self.estimators
                self._study = _core.Study(*parts, threads)
            return self._study

    def __reduce__(self) -> tuple[Any, ...]:
        return Job, (self.frame, self.settings, self.splits, self.estimators)


def worker_count(job: Job, n_jobs: int | None) -> int:
    """How many of joblib's workers to use; 1 if this process's own threads do the work.

    Those are the quickest on one machine, unless the user's estimators need the GIL.
    """
    backend, _ = get_active_backend()
    is_local = isinstance(backend, LokyBackend) or getattr(backend, "supports_sharedmem", False)
    if is_local and not job.estimators:
        return 1
    return int(effective_n_jobs(threads(n_jobs) if is_local else n_jobs or -1))


def results(
    job: Job, workers: int, show: Callable[[int, int], None] | None, units: list[int]
) -> Iterator[bytes]:
    """Each work unit's result, as it ends."""
    if not units:
        return
    if show:
        show(0, len(units))
    with _shared(job) as handle:
        # A cluster gets every task at once, so that workers who join later find some.
        ahead = "2 * n_jobs" if handle is job else "all"
        parallel = Parallel(
            workers, return_as="generator_unordered", batch_size=1, pre_dispatch=ahead
        )
        for done, result in enumerate(parallel(delayed(_work)(handle, unit) for unit in units), 1):
            yield result
            if show:
                show(done, len(units))


def _work(job: Job, unit: int) -> bytes:
    return job.study().work(unit)


@contextmanager
def _shared(job: Job) -> Generator[Any]:
    """What stands for the job in each task. On Dask it is a future, which a worker fetches once.

    Scattered data would be lost with the worker that held it. A task's result is made again.
    """
    client = getattr(get_active_backend()[0], "client", None)
    if client is None:
        yield job
        return
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        future = client.submit(replace, job, pure=False)
    try:
        yield future
    finally:
        future.cancel()  # and with it any unit that has not begun
