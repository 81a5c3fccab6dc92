"""Reading a file into typed columns, beside pandas, polars and pyarrow. The data are synthetic.

People read a file once, so each time is that of a new process's first real read. A tiny file goes
before it, so that imports and thread pools do not count.
"""

from __future__ import annotations

import multiprocessing
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet

from benches.harness import Comparison, example, fastest, measure

Reader = Callable[[Path], Any]

TRIES = 9

CSV_PEERS: dict[str, Reader] = {
    "pandas": pd.read_csv,
    "polars": pl.read_csv,
    "pyarrow": pyarrow.csv.read_csv,
}
PEERS: dict[str, dict[str, Reader]] = {
    "csv": CSV_PEERS,
    "csv.gz": CSV_PEERS,
    "parquet": {"polars": pl.read_parquet, "pyarrow": pyarrow.parquet.read_table},
    "jsonl": {"polars": pl.read_ndjson, "pyarrow": pyarrow.json.read_json},
    "xlsx": {"pandas": partial(pd.read_excel, engine="calamine"), "polars": pl.read_excel},
}


def make_frame(kind: str, rows: int, columns: int) -> pd.DataFrame:
    """`doubles` have 17 digits; `clinical` mixes short decimals, flags, words and gaps.

    `with ids` is `clinical` with an identifier, of which regretless alone makes categories.
    """
    rng = np.random.default_rng(0)

    def column(at: int) -> Any:
        if kind == "doubles":
            return rng.normal(size=rows)
        if kind == "with ids" and at == 0:
            return [f"P{row:07}" for row in range(rows)]
        if at % 10 == 0:
            return rng.choice(["never", "former smoker", "current"], rows)
        if at % 2 == 0:
            return rng.integers(0, 2, rows)
        return np.where(rng.random(rows) < 0.05, np.nan, rng.normal(50, 20, rows).round(2))

    return pd.DataFrame({f"x{at}": column(at) for at in range(columns)})


def save(frame: pd.DataFrame, path: Path) -> None:
    if path.suffix == ".parquet":
        frame.to_parquet(path, index=False)
    elif path.suffix == ".jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
    else:
        frame.to_csv(path, index=False)


Timing = tuple[int, int, float]  # rows, columns and seconds


def time_ours(tiny: Path, path: Path) -> Timing:
    reader = example("read_speed")
    rows, columns, seconds = measure(reader, tiny, path).stdout.split()[-3:]
    return int(rows), int(columns), float(seconds)


def time_peer(read: Reader, tiny: Path, path: Path) -> Timing:
    read(tiny)
    seconds, table = fastest(partial(read, path), budget=0)
    return table.shape[0], table.shape[1], seconds


def compare(path: Path, extension: str, kind: str) -> Comparison:
    tiny = path.with_name(f"tiny.{extension}")
    save(make_frame(kind, 20, 10), tiny)
    rows, columns, seconds = min(time_ours(tiny, path) for _ in range(TRIES))
    times = {}
    for name, read in PEERS[extension].items():
        with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as fresh:
            timing = min(fresh.apply(time_peer, (read, tiny, path)) for _ in range(TRIES))
        assert timing[:2] == (rows, columns)
        times[name] = timing[2]
    peer = "polars"
    job, shape = f"read {extension}, {kind}", f"{rows} x {columns}"
    return Comparison(job, shape, seconds, peer, times[peer], target=1 / 3)


def cases(quick: bool) -> list[tuple[str, str, int, int]]:
    small = [("csv", "doubles", 546, 128), ("csv", "clinical", 5_000, 128)]
    large = [
        ("csv", "clinical", 100, 10),
        ("csv", "doubles", 50_000, 50),
        ("csv", "clinical", 50_000, 50),
        ("csv", "doubles", 200, 10_000),
        ("csv", "with ids", 100_000, 20),
        ("csv.gz", "clinical", 50_000, 50),
        ("parquet", "clinical", 50_000, 50),
        ("parquet", "doubles", 200, 5_000),
        ("parquet", "with ids", 100_000, 20),
        ("jsonl", "doubles", 20_000, 50),
        ("jsonl", "clinical", 50_000, 50),
        ("xlsx", "clinical", 2_000, 50),
    ]
    return small if quick else small + large


def run(quick: bool) -> list[Comparison]:
    comparisons = []
    with tempfile.TemporaryDirectory() as folder:
        for extension, kind, rows, columns in cases(quick):
            path = Path(folder, f"table.{extension}")
            save(make_frame(kind, rows, columns), path)
            comparisons.append(compare(path, extension, kind))
    return comparisons
