"""What Python adds: each estimator beside its fastest peer, and `evaluate` beside the command."""

from __future__ import annotations

import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import regretless
from sklearn import config_context
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from benches.harness import Comparison, binary, fastest, measure
from benches.learners import LARGE_SHAPES, SHAPES, peers, run_peer
from benches.peers import BASE, Array
from benches.synthetic import TARGETS, make_arrays, make_cohort, mostly_binary


def run_ours(name: str, x: Array, y: Array, z: Array) -> Array:
    probabilities: Array = getattr(regretless, name)(n_jobs=1).fit(x, y).predict_proba(z)
    return probabilities[:, 1]


def estimators(rows: int, features: int, flags: bool) -> Iterator[Comparison]:
    """Construct, fit and predict on one thread. The peers skip their checks of the input."""
    x, y = make_arrays(rows + rows // 4, features)
    x = mostly_binary(x) if flags else x
    data, truth = (x[:rows], y[:rows], x[rows:]), y[rows:]
    shape = f"{rows:,} × {features:,}{', flags' if flags else ''}"
    for name in BASE:
        seconds, ours = fastest(partial(run_ours, name, *data), 0.1)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            (peer_seconds, theirs), peer = min(
                (
                    (fastest(partial(run_peer, name, learner, *data), 0.1), peer)
                    for peer, learner in peers(name, rows, features).items()
                ),
                key=lambda timed: timed[0][0],
            )
        note = f"AUROC {roc_auc_score(truth, ours):.3f}, {roc_auc_score(truth, theirs):.3f}"
        yield Comparison(name, shape, seconds, peer, peer_seconds, 2, note)


def protocol(repeats: int, rounds: int) -> Comparison:
    """Both write a run folder, on every core. They take turns, and the least times count."""
    cohort, ours, theirs = make_cohort(), [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cohort.to_csv(folder / "cohort.csv", index=False)
        command = binary(), "evaluate", folder / "cohort.csv", "--targets", ",".join(TARGETS)
        evaluate = partial(regretless.evaluate, cohort, targets=TARGETS, progress=False)
        for turn in range(rounds):
            usage = measure(*command, "--repeats", repeats, "--out", folder / f"command-{turn}")
            theirs.append(usage.seconds)
            start = time.perf_counter()
            evaluate(repeats=repeats, out=folder / f"python-{turn}")
            ours.append(time.perf_counter() - start)
    note = f"takes {min(ours) / min(theirs):.1%} of the command's time"
    shape = f"546 × 128, {repeats} repeats"
    return Comparison("evaluate", shape, min(ours), "the command", min(theirs), 1 / 1.05, note)


def start_up() -> Comparison:
    seconds, _ = fastest(partial(measure, sys.executable, "-m", "regretless", "--version"))
    bare, _ = fastest(partial(measure, sys.executable, "-c", "pass"))
    note = f"Python alone starts in {bare * 1e3:.0f} ms"
    return Comparison("regretless --version, installed by pip", "", seconds, note=note)


def run(quick: bool) -> list[Comparison]:
    peers("LogReg", 1, 1)  # loads the libraries, so that the limit on threads reaches them
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        shapes = SHAPES if quick else SHAPES + LARGE_SHAPES
        rows = [row for shape in shapes for row in estimators(*shape)]
        return [*rows, protocol(2 if quick else 10, rounds=3), start_up()]
