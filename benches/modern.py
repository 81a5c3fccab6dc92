"""Each modern learner beside its fastest peer doing the same job, and the blend as a whole.

The job is to tune by five-fold cross-validation, to fit, and to predict a quarter as many rows (at
least 500), on one thread.
"""

from __future__ import annotations

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import SplineTransformer, StandardScaler

from benches.blend_peers import prototype
from benches.harness import ROOT, Comparison, binary, fastest, measure
from benches.learners import run_rust
from benches.peers import Array, unchecked
from benches.synthetic import TARGETS, make_arrays, make_cohort

SHAPES = [(100, 10), (546, 128), (200, 10_000)]
LARGE_SHAPES = [(20_000, 20), (500_000, 20)]
Peer = Callable[[Array, Array, Array], Array]


def folds(y: Array) -> list[tuple[Array, Array]]:
    return list(StratifiedKFold(5, shuffle=True, random_state=0).split(y, y))


def ridge(x: Array, y: Array, z: Array) -> Array:
    """L-BFGS in single precision, warm-started down a path that stops as ours does."""
    models = [LogisticRegression(warm_start=True, tol=1e-3) for _ in range(5)]
    parts = [(x[train], y[train], x[test], test) for train, test in folds(y)]
    strongest = min(len(y), 1000) * y.var() * x.var(axis=0).sum() / 4
    losses: list[float] = []
    while len(losses) < 16 and (len(losses) < 3 or np.argmin(losses) >= len(losses) - 2):
        held = np.zeros(len(y))
        for model, (own, labels, rest, test) in zip(models, parts, strict=True):
            held[test] = (
                model.set_params(C=2.5 ** len(losses) / strongest)
                .fit(own, labels)
                .decision_function(rest)
            )
        losses.append(log_loss(y, expit(held)))
    best = LogisticRegression(C=2.5 ** np.argmin(losses) / strongest, tol=1e-3)
    return np.asarray(best.fit(x, y).decision_function(z))


def elastic_net(ratio: float, x: Array, y: Array, z: Array) -> Array:
    from glum import GeneralizedLinearRegressorCV

    path = {"n_alphas": 10, "min_alpha_ratio": 0.02, "gradient_tol": 1e-3}
    model = GeneralizedLinearRegressorCV(family="binomial", l1_ratio=ratio, cv=folds(y), **path)
    return np.asarray(model.fit(x, y).predict(z))


def on_columns(make: Callable[[Array], Any] | None, peer: Peer) -> Peer:
    def run(x: Array, y: Array, z: Array) -> Array:
        scaler = StandardScaler().fit(x)
        x, z = (scaler.transform(rows).astype("f4") for rows in (x, z))
        if make:
            columns = make(x).fit(x)
            x, z = (columns.transform(rows).astype("f4", copy=False) for rows in (x, z))
        return peer(x, y, z)

    return run


def forest(x: Array, y: Array, z: Array) -> Array:
    from sklearnex.ensemble import ExtraTreesClassifier

    leaf = max(1, int(len(y) ** 0.5) // 16)
    model = ExtraTreesClassifier(200, max_features=tried(x), min_samples_leaf=leaf, n_jobs=1)
    return np.asarray(
        model.set_params(bootstrap=True, oob_score=True).fit(x, y).predict_proba(z)[:, 1]
    )


def tried(x: Array) -> float:
    return min(0.6, 3 / float(np.sqrt(x.shape[1])))


def boosting(depth: int, random: bool, x: Array, y: Array, z: Array) -> Array:
    """LightGBM with our settings at this size."""
    import lightgbm

    decades = max(0.0, np.log10(len(y) / 1000))
    depth += int(1.5 * decades)
    settings = {
        **{"objective": "binary", "verbose": -1, "num_threads": 1, "extra_trees": random},
        **{"learning_rate": 0.1 + decades / 20, "max_depth": depth, "num_leaves": 2**depth},
        **{"min_data_in_leaf": 5, "lambda_l2": 5 if random else 1, "feature_fraction": tried(x)},
        **{
            "bagging_fraction": 0.8,
            "bagging_freq": 1,
            "max_bin": int(np.clip(len(y) / 64, 32, 128)),
        },
    }
    stop: list[Any] = [lightgbm.early_stopping(25, verbose=False)]
    found = lightgbm.cv(
        settings, lightgbm.Dataset(x, y), 1000, folds(y), callbacks=stop, return_cvbooster=True
    )
    bag: Any = found["cvbooster"]
    return np.asarray(
        np.mean(bag.predict(z, num_iteration=bag.best_iteration, num_threads=1), axis=0)
    )


def waves(x: Array) -> RBFSampler:
    return RBFSampler(gamma=0.25 / x.shape[1], n_components=300, random_state=0)


PEERS: dict[str, tuple[str, Peer]] = {
    "Linear": ("scikit-learn, L-BFGS", on_columns(None, ridge)),
    "Sparse": ("glum", on_columns(None, partial(elastic_net, 0.8))),
    "Additive": ("scikit-learn, splines", on_columns(lambda _: SplineTransformer(4), ridge)),
    "Kernel": ("scikit-learn, random features", on_columns(waves, ridge)),
    "Forest": ("oneDAL", forest),
    "Boosting": ("LightGBM", partial(boosting, 2, False)),
    "RandomBoosting": ("LightGBM", partial(boosting, 3, True)),
    "DeepBoosting": ("LightGBM", partial(boosting, 6, False)),
}


def members(rows: int, features: int) -> Iterator[Comparison]:
    x, y = make_arrays(rows + max(500, rows // 4), features)
    for name, (library, peer) in PEERS.items():
        seconds, ours = run_rust(name, x, y, rows)
        peer_seconds, theirs = fastest(partial(peer, x[:rows], y[:rows], x[rows:]), 0.3)
        note = f"AUROC {roc_auc_score(y[rows:], ours):.3f}, {roc_auc_score(y[rows:], theirs):.3f}"
        yield Comparison(name, f"{rows:,} × {features:,}", seconds, library, peer_seconds, 2, note)


def menus(folder: Path) -> Comparison:
    run = [
        binary(),
        "evaluate",
        ROOT / "examples/synthetic_cohort.csv",
        "--targets",
        ",".join(TARGETS),
        "--repeats",
        2,
    ]
    modern, classic = (
        measure(*run, "--methods", menu, "--out", folder / menu).cpu_seconds
        for menu in ("modern", "classic")
    )
    return Comparison(
        "modern menu, 2 repeats, CPU", "546 × 128, 5 targets", modern, "classic menu", classic, 1
    )


def predicting(folder: Path) -> Comparison:
    cohort = make_cohort(100_600, 20).round(5).drop(columns=["id", *TARGETS[1:]])
    first, later = cohort[:600], cohort[600:].drop(columns=TARGETS[0])
    first.to_csv(folder / "first.csv", index=False)
    later.to_csv(folder / "later.csv", index=False)
    model, out = folder / "model.rgl", folder / "out.csv"
    measure(
        binary(),
        "fit",
        folder / "first.csv",
        "--targets",
        TARGETS[0],
        "--method",
        "MinimaxBlend",
        "--out",
        model,
    )
    usage = measure(binary(), "predict", model, folder / "later.csv", "--threads", 1, "--out", out)
    predictor, start = prototype(first[list(later)], first[[TARGETS[0]]]), time.perf_counter()
    predictor(pd.read_csv(folder / "later.csv", engine="pyarrow"))
    seconds, note = time.perf_counter() - start, f"{usage.peak_megabytes:.0f} MB"
    return Comparison(
        "predict, the blend", "100,000 × 20", usage.seconds, "Python blend", seconds, 3, note
    )


def default_run(folder: Path) -> Comparison:
    make_cohort(500_000, 20).round(5).drop(columns=["id", *TARGETS[1:]]).to_csv(
        folder / "large.csv", index=False
    )
    usage = measure(
        binary(),
        "evaluate",
        folder / "large.csv",
        "--targets",
        TARGETS[0],
        "--out",
        folder / "large",
    )
    note = f"{usage.peak_megabytes:,.0f} MB; aim: 600 s and 4 GB"
    return Comparison("a default run, 2 threads", "500,000 × 20", usage.seconds, note=note)


def run(quick: bool) -> list[Comparison]:
    import glum  # noqa: F401  (loaded first, so that the limit on threads reaches them)
    import lightgbm  # noqa: F401

    with unchecked(), tempfile.TemporaryDirectory() as name:
        folder, shapes = Path(name), SHAPES + LARGE_SHAPES[: 1 if quick else None]
        rows = [row for shape in shapes for row in members(*shape)]
        return [*rows, menus(folder), predicting(folder), *([] if quick else [default_run(folder)])]
