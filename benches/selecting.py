"""`regretless select` as a whole command, beside a script that runs autorank on the table."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benches.harness import SHARED, Comparison, Usage, binary, measure

# It prints its own time too, so that the ratio can be given without the imports.
AUTORANK = """
import sys, time, pandas, autorank
start = time.perf_counter()
autorank.autorank(pandas.read_csv(sys.argv[1], index_col=0), verbose=False)
print(time.perf_counter() - start)
"""


def select(*args: object) -> Usage:
    runs = [measure(binary(), "select", *args) for _ in range(3)]
    return min(runs, key=lambda usage: usage.seconds)


def alone(job: str, shape: str, *args: object) -> Comparison:
    usage = select(*args)
    return Comparison(job, shape, usage.seconds, note=f"{usage.peak_megabytes:.0f} MB")


def beside_autorank(job: str, table: pd.DataFrame, path: Path) -> Comparison:
    table.rename_axis("dataset").to_csv(path)
    ours, theirs = (
        select(path, "--metric", "accuracy"),
        measure(sys.executable, "-c", AUTORANK, path),
    )
    inside = float(theirs.stdout.split()[-1])
    note = f"{inside / ours.seconds:.0f}× without autorank's start-up"
    shape = f"{table.shape[1]} x {table.shape[0]}"
    return Comparison(job, shape, ours.seconds, "autorank", theirs.seconds, target=20, note=note)


def synthetic(methods: int, tasks: int) -> pd.DataFrame:
    """Accuracies with a row per task, in which methods differ about as much as their luck does."""
    rng = np.random.default_rng(0)
    skill, ease = rng.normal(0, 0.3, methods), rng.normal(1, 0.7, (tasks, 1))
    scores = 1 / (1 + np.exp(-(skill + ease + rng.normal(0, 0.3, (tasks, methods)))))
    names = [f"m{at}" for at in range(methods)]
    return pd.DataFrame(scores, index=[f"t{at}" for at in range(tasks)], columns=names)


def real(folder: Path) -> list[Comparison]:
    ucr = SHARED / "data/scores/ucr_bakeoff"
    if not ucr.is_dir():
        return []
    means = {file.stem: pd.read_csv(file, index_col=0).mean(axis=1) for file in ucr.glob("*.csv")}
    table = pd.DataFrame(means).dropna().rename(columns=lambda name: name.split("_")[0])
    return [
        alone("select, UCR folder, with bounds", "40 x 112 x 30", ucr, "--missing", "drop-tasks"),
        beside_autorank("select, UCR means", table, folder / "ucr.csv"),
    ]


def large(folder: Path) -> list[Comparison]:
    table = synthetic(1000, 1000).rename_axis(index="task", columns="method")
    wide, long, shape = folder / "wide.csv", folder / "long.csv", "1000 x 1000"
    table.to_csv(wide)
    table.melt(value_name="accuracy", ignore_index=False).to_csv(long)
    return [
        alone("select, synthetic, wide", shape, wide, "--metric", "accuracy"),
        alone("select, synthetic, long, to JSON", shape, long, "--format", "json"),
    ]


def run(quick: bool) -> list[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small = beside_autorank("select, synthetic", synthetic(10, 30), folder / "small.csv")
        return [*real(folder), small, *([] if quick else large(folder))]
