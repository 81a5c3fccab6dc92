"""The classic protocol beside the same protocol on scikit-learn and on the fastest peers.

A peer's time is that of one repeat, or on larger cohorts of one fold, multiplied up: every fold
costs the same. Ours is the whole command's, with reading, checks, bounds and the report.
"""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benches.harness import SHARED, Comparison, Usage, binary, measure
from benches.reference_protocol import FOLDS, run_protocol
from benches.synthetic import TARGETS, make_cohort, mostly_binary


def evaluate(x: pd.DataFrame, y: pd.DataFrame, repeats: int, threads: int) -> tuple[Usage, float]:
    """What the command took, and the mean AUROC of all methods."""
    with tempfile.TemporaryDirectory() as folder:
        cohort, out = Path(folder, "cohort.csv"), Path(folder, "run")
        x.join(y).to_csv(cohort, index=False, float_format="%.6g")
        flags = ["--targets", ",".join(y.columns), "--repeats", repeats, "--threads", threads]
        usage = measure(binary(), "evaluate", cohort, "--methods", "classic", "--out", out, *flags)
        return usage, pd.read_csv(out / "scores.csv")["auroc"].mean()


def synthetic(rows: int, features: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    cohort = make_cohort(rows, features, seed)
    return cohort.filter(regex=r"^f\d"), cohort[list(TARGETS)]


def headline() -> Iterator[Comparison]:
    x, y = synthetic(546, 128)
    shape = "546 × 128, 5 targets"
    alone, auroc = evaluate(x, y, 10, threads=1)
    for stack, target in [("stock", 50), ("fastest", 13)]:
        seconds, scores = run_protocol(stack, x, y)
        note = f"mean AUROC {auroc:.3f}, {scores['auroc'].mean():.3f}"
        yield Comparison(
            "10 repeats, CPU", shape, alone.cpu_seconds, stack, 10 * seconds, target, note
        )
    both, _ = evaluate(x, y, 10, threads=2)
    note = f"{both.peak_megabytes:.0f} MB"
    yield Comparison(
        "10 repeats, 2 threads", shape, both.seconds, "1 thread", alone.seconds, 1.8, note
    )


def other_cohorts(quick: bool) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame, int]]:
    """A name, features, targets, and the number of our repeats."""
    x, y = synthetic(100, 10)
    yield "", x, y[["Myeloid", "AnyBlast"]], 10
    x, y = synthetic(1000, 60)
    yield (
        ", flags",
        pd.DataFrame(mostly_binary(x.to_numpy()), columns=x.columns),
        y[["Myeloid"]],
        10,
    )
    if quick:
        return
    x, y = synthetic(300, 70)
    noise = synthetic(300, 30, seed=1)[0].to_numpy()
    yield "", x.iloc[:, 30:], (x.iloc[:, :30] + noise).rank().gt(210).astype(int), 2
    x, y = synthetic(5000, 128)
    yield "", x, y[["Myeloid"]], 1
    x, y = synthetic(200, 10_000)
    yield "", x, y[["Myeloid"]], 1
    x, y = synthetic(50_000, 50)
    yield "", x, y[["Myeloid"]], 1
    if (folder := SHARED / "data/cohorts").is_dir():
        yield from real_cohorts(folder)


def real_cohorts(folder: Path) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame, int]]:
    hearts = pd.read_csv(folder / "mi_complications.csv")
    yield ", heart attacks", hearts.loc[:, "AGE":"TRENT_S_n"], hearts[["ZSN", "A_V_BLOK"]], 2
    traces = pd.read_excel(folder / "CTG.xls", "Raw Data", engine="calamine").dropna(subset="NSP")
    traces = traces.drop_duplicates(subset=list(traces.loc[:, "LBE":"Tendency"]))
    states = pd.get_dummies(traces["NSP"].astype(int), prefix="NSP", dtype=int)
    yield ", cardiotocograms", traces.loc[:, "LBE":"Tendency"], states, 2
    survey = pd.read_csv(folder / "drug_consumption.data")
    users = survey[["Cannabis", "Coke", "Heroin", "Nicotine"]].ge("CL2").astype(int)
    yield ", drug survey", survey.loc[:, "Age":"SensationSeeking"], users, 2


def compare(name: str, x: pd.DataFrame, y: pd.DataFrame, repeats: int) -> Comparison:
    usage, _ = evaluate(x, y, repeats, threads=1)
    seconds = run_protocol("fastest", x, y, folds=1)[0] * FOLDS * repeats
    shape = f"{len(x):,} × {x.shape[1]:,}{name}, {y.shape[1]} target{'s' * (y.shape[1] > 1)}"
    job, note = f"{repeats} repeat{'s' * (repeats > 1)}, CPU", f"{usage.peak_megabytes:.0f} MB"
    return Comparison(job, shape, usage.cpu_seconds, "fastest", seconds, 8, note)


def run(quick: bool) -> list[Comparison]:
    return [*headline(), *(compare(*cohort) for cohort in other_cohorts(quick))]
