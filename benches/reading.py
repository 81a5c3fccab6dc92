"""Reading a file into typed columns, beside polars and pyreadstat. The data are synthetic.

The aim is at most three times as long as polars, and no longer than pyreadstat.

People read a file once, so each time is that of a new process's first real read. A tiny file goes
before it, so that imports and thread pools do not count.
"""

from __future__ import annotations

import multiprocessing
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat

from benches.harness import Comparison, example, fastest, measure

Reader = Callable[[Path], Any]

TRIES = 9

POLARS: dict[str, Reader] = {
    "csv": pl.read_csv,
    "csv.gz": pl.read_csv,
    "parquet": pl.read_parquet,
    "jsonl": pl.read_ndjson,
    "xlsx": pl.read_excel,
}
PYREADSTAT: dict[str, Reader] = {
    "dta": pyreadstat.read_dta,
    "sav": pyreadstat.read_sav,
    "xpt": pyreadstat.read_xport,
    "sas7bdat": pyreadstat.read_sas7bdat,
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
    elif path.suffix == ".dta":
        frame.to_stata(path, version=118, write_index=False)
    elif path.suffix == ".sav":
        pyreadstat.write_sav(frame, path, row_compress=True)
    elif path.suffix == ".xpt":
        pyreadstat.write_xport(frame, path)
    elif path.suffix == ".sas7bdat":
        save(frame, path.with_suffix(".dta"))
        convert = ["readstat", "-f", str(path.with_suffix(".dta")), str(path)]
        subprocess.run(convert, check=True, capture_output=True)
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
    table = table[0] if isinstance(table, tuple) else table  # pyreadstat adds the metadata
    return table.shape[0], table.shape[1], seconds


def compare(path: Path, extension: str, kind: str) -> Comparison:
    tiny = path.with_name(f"tiny.{extension}")
    save(make_frame(kind, 20, 10), tiny)
    rows, columns, seconds = min(time_ours(tiny, path) for _ in range(TRIES))
    peer, target = ("polars", 1 / 3) if extension in POLARS else ("pyreadstat", 1)
    read = (POLARS | PYREADSTAT)[extension]
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as fresh:
        timing = min(fresh.apply(time_peer, (read, tiny, path)) for _ in range(TRIES))
    assert timing[:2] == (rows, columns)
    job, shape = f"read {extension}, {kind}", f"{rows} x {columns}"
    return Comparison(job, shape, seconds, peer, timing[2], target=target)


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
        ("dta", "clinical", 50_000, 50),
        ("sav", "clinical", 50_000, 50),
        ("xpt", "clinical", 50_000, 50),
    ]
    if shutil.which("readstat"):  # which alone of these tools writes the format
        large.append(("sas7bdat", "clinical", 50_000, 50))
    return small if quick else small + large


def run(quick: bool) -> list[Comparison]:
    comparisons = []
    with tempfile.TemporaryDirectory() as folder:
        for extension, kind, rows, columns in cases(quick):
            path = Path(folder, f"table.{extension}")
            save(make_frame(kind, rows, columns), path)
            comparisons.append(compare(path, extension, kind))
    return comparisons
