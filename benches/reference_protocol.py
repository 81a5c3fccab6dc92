"""The whole protocol on the peers: the oracle for `evaluate`, and its baseline for speed."""

from __future__ import annotations

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

from benches.peers import BASE, META, STACKS, UNSCALED, Array, Learner, unchecked

FOLDS = 5


def fixed_aggregators(test: Array, inner_auroc: Array) -> dict[str, Array]:
    """The ten aggregators that fit nothing. `test` is rows x base models."""
    ordered = np.sort(test, axis=1)
    best = np.argsort(-inner_auroc.round(12), kind="stable")

    def weighted(columns: Array) -> Array:
        return np.average(test[:, columns], axis=1, weights=inner_auroc[columns])

    return {
        "SimpleAverage": test.mean(axis=1),
        "TrimmedMean": ordered[:, 1:-1].mean(axis=1),
        "TrimmedMean_2": ordered[:, 2:-2].mean(axis=1),
        "MedianAggregation": np.median(test, axis=1),
        "WeightedAverage": weighted(best),
        **{f"TopK_K{k}": test[:, best[:k]].mean(axis=1) for k in (3, 5)},
        **{f"TopK_Weighted_K{k}": weighted(best[:k]) for k in (3, 5)},
        "AdaptiveSelect": test[:, best[0]],
    }


def splits(y: Array, seed: int) -> Iterator[tuple[Array, Array]]:
    yield from StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(y, y)


def predict(learners: dict[str, Learner], x: Array, y: Array, z: Array, seed: int) -> Array:
    """Fit each learner on x and y, with its own imputation and scaling, and predict z."""
    if np.isnan(x).any() or np.isnan(z).any():
        imputer = SimpleImputer(strategy="median", keep_empty_features=True).fit(x)
        x, z = imputer.transform(x), imputer.transform(z)
    scaler = StandardScaler().fit(x)
    scaled_x, scaled_z = scaler.transform(x), scaler.transform(z)
    columns = [
        learner(x, y, z, seed) if name in UNSCALED else learner(scaled_x, y, scaled_z, seed)
        for name, learner in learners.items()
    ]
    return np.column_stack(columns)


def run_fold(
    stack: dict[str, Learner], x: Array, y: Array, z: Array, seed: int
) -> dict[str, Array]:
    """The probabilities of all 24 methods for the held-out rows z."""
    base, meta = ({name: stack[name] for name in names} for names in (BASE, META))
    inner = np.empty((len(y), len(BASE)))
    for fold, (fit, held) in enumerate(splits(y, seed)):
        inner[held] = predict(base, x[fit], y[fit], x[held], seed * 7 + fold)
    test = predict(base, x, y, z, seed * 7 + FOLDS)
    stacked = predict(meta, inner, y, test, seed)
    inner_auroc = np.array([roc_auc_score(y, column) for column in inner.T])
    fitted = dict(zip(BASE + META, np.c_[test, stacked].T, strict=True))
    return fitted | fixed_aggregators(test, inner_auroc)


def run_protocol(
    stack: str, features: pd.DataFrame, targets: pd.DataFrame, folds: int = FOLDS
) -> tuple[float, pd.DataFrame]:
    """CPU seconds and AUROCs of the first `folds` outer folds of one repeat, on one thread."""
    learners, x = STACKS[stack](), np.ascontiguousarray(features, dtype=float)
    records, start = [], time.process_time()
    with unchecked():
        for task, column in targets.items():
            y = column.to_numpy(dtype=int)
            for fold, (train, test) in enumerate(list(splits(y, 0))[:folds]):
                for method, p in run_fold(learners, x[train], y[train], x[test], fold).items():
                    records.append((task, fold, method, roc_auc_score(y[test], p)))
    seconds = time.process_time() - start
    return seconds, pd.DataFrame(records, columns=["task", "fold", "method", "auroc"])
