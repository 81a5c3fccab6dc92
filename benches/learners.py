"""Each base learner beside the fastest of its peers, on one thread: scale, fit and predict.

Ours is timed in Rust, and through its Python estimator, which copies its input.
"""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from functools import partial

import numpy as np
import regretless
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from benches.harness import Comparison, example, fastest, measure
from benches.peers import (
    BASE,
    UNSCALED,
    Array,
    Learner,
    estimator,
    fastest_stack,
    platt,
    stock_stack,
    unchecked,
)
from benches.synthetic import make_arrays, mostly_binary

# Training rows, features, and whether most are flags. A quarter as many rows are predicted.
SHAPES = [(100, 10, False), (350, 128, False), (1088, 111, True), (200, 10_000, False)]
LARGE_SHAPES = [(5000, 128, False), (50_000, 50, False)]
LIBRARIES = {
    "ElasticNet_LR": "glum, or skglm if wide",
    "SVM_RBF": "scikit-learn, given the kernel",
    "RF_100": "oneDAL",
    "GBM_50": "LightGBM",
    "KNN_5": "faiss",
    "KNN_10": "faiss",
}


def peers(name: str, rows: int, features: int) -> dict[str, Learner]:
    """The peers that could be fastest at this shape. Those left out are far slower there."""
    from sklearnex.neighbors import KNeighborsClassifier
    from sklearnex.svm import SVC

    found = {LIBRARIES.get(name, "scikit-learn"): fastest_stack()[name]}
    if name == "LogReg":
        found["scikit-learn, L-BFGS"] = estimator(LogisticRegression, "f4")
    if name == "SVM_RBF":
        one_dal = {"oneDAL": platt(SVC())}
        return one_dal if rows > 10_000 else found | one_dal
    if name.startswith("KNN"):
        found["oneDAL"] = estimator(KNeighborsClassifier, "f4", n_neighbors=int(name[4:]), n_jobs=1)
    if rows * features <= 1000:
        found["scikit-learn"] = stock_stack()[name]
    return found


def run_peer(name: str, learner: Learner, x: Array, y: Array, z: Array) -> Array:
    if name not in UNSCALED:
        scaler = StandardScaler().fit(x)
        x, z = scaler.transform(x), scaler.transform(z)
    return learner(x, y, z, 0)


def run_rust(
    name: str, x: Array, y: Array, rows: int, threads: int = 1, budget: float = 0.2
) -> tuple[float, Array]:
    program = example("time_learner")
    command = [str(part) for part in (program, name, x.shape[1], rows, threads, budget)]
    done = subprocess.run(command, input=np.c_[x, y].tobytes(), stdout=subprocess.PIPE, check=True)
    seconds, probabilities = json.loads(done.stdout)
    return seconds, np.array(probabilities)


def run_python(name: str, x: Array, y: Array, z: Array) -> Array:
    return np.asarray(getattr(regretless, name)(n_jobs=1).fit(x, y).predict_proba(z)[:, 1])


def compare(rows: int, features: int, flags: bool) -> Iterator[Comparison]:
    x, y = make_arrays(rows + rows // 4, features)
    x = mostly_binary(x) if flags else x
    shape = f"{rows:,} × {features:,}{', flags' if flags else ''}"
    data = x[:rows], y[:rows], x[rows:]
    for name in BASE:
        seconds, ours = run_rust(name, x, y, rows)
        timed = {
            peer: fastest(partial(run_peer, name, learner, *data), 0.2)
            for peer, learner in peers(name, rows, features).items()
        }
        peer = min(timed, key=lambda peer: timed[peer][0])
        peer_seconds, theirs = timed[peer]
        note = f"AUROC {roc_auc_score(y[rows:], ours):.3f}, {roc_auc_score(y[rows:], theirs):.3f}"
        if rows * features > 1_000_000:
            note += f"; {seconds / run_rust(name, x, y, rows, threads=2)[0]:.1f}× on two threads"
        yield Comparison(name, shape, seconds, peer, peer_seconds, 2, note)
        seconds, _ = fastest(partial(run_python, name, *data), 0.2)
        yield Comparison(f"{name}, Python", shape, seconds, peer, peer_seconds, 2)


def mlp_against_peak() -> Comparison:
    program = example("mlp_peak")
    seconds, floor, multiply_adds = json.loads(measure(program).stdout)
    note = f"{floor / seconds:.0%} of {2e-9 * multiply_adds / floor:.0f} GFLOP/s"
    return Comparison(
        "MLP_small, 200 epochs", "350 × 128", seconds, "the FMA peak", floor, 0.7, note
    )


def run(quick: bool) -> list[Comparison]:
    fastest_stack()  # loads the libraries, so that the limit on threads reaches them
    with unchecked():
        shapes = SHAPES if quick else SHAPES + LARGE_SHAPES
        return [row for shape in shapes for row in compare(*shape)] + [mlp_against_peak()]
