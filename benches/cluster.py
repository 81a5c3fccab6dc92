"""What a work unit costs on Dask, with two worker processes on loopback, and what that implies."""

from __future__ import annotations

import math
import tempfile
import time
import warnings
from functools import partial
from typing import Any

import pandas as pd
import regretless
from distributed import Client, LocalCluster
from joblib import parallel_config

from benches.harness import Comparison
from benches.synthetic import TARGETS, make_cohort

WORKERS = 2
FOLDS = 5


def seconds(backend: str, cohort: pd.DataFrame, **options: Any) -> float:
    start = time.perf_counter()
    with parallel_config(backend=backend):
        regretless.evaluate(cohort, targets=TARGETS, n_jobs=WORKERS, progress=False, **options)
    return time.perf_counter() - start


def dispatch(repeats: int = 20) -> float:
    """The seconds that Dask adds for each unit, on units with next to no work in them."""
    job = partial(seconds, cohort=make_cohort(features=4), methods="NaiveBayes,LogReg")
    job("dask", repeats=1)  # the workers import regretless
    here, there = (
        min(job(backend, repeats=repeats) for _ in range(3)) for backend in ("sequential", "dask")
    )
    return (there - here) / (FOLDS * repeats)


def run(quick: bool) -> list[Comparison]:
    repeats = 2 if quick else 10
    units = FOLDS * repeats
    job = partial(seconds, cohort=make_cohort(), methods="classic", repeats=repeats)
    cluster = LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=WORKERS, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    client = Client(cluster)  # type: ignore[no-untyped-call]
    quiet = warnings.catch_warnings(action="ignore")
    with cluster, client, quiet, tempfile.TemporaryDirectory() as out:
        overhead = dispatch()
        threads, dask = job("sequential"), job("dask", out=out)
        serial = job("dask", out=out)  # every unit is checkpointed: planning and analysis alone
    unit, shape = (dask - serial) * WORKERS / units, f"546 × 128, {units} units"
    rows = [
        Comparison("evaluate on 2 Dask workers", shape, dask, "2 threads", threads),
        Comparison("one work unit on a worker", "546 × 128", unit),
        Comparison("Dask's cost for each unit", "546 × 4", overhead),
        Comparison("planning and analysis", shape, serial),
    ]
    for workers in (10, 100):
        projected = serial + units * overhead + math.ceil(units / workers) * unit
        rows.append(Comparison(f"{workers} workers", shape, projected, note="a projection"))
    return rows
