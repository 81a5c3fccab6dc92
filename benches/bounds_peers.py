"""The bounds in vectorised NumPy, since no library offers them.

These find only the upper bounds and how often each method is picked; regretless does more.
"""

from __future__ import annotations

import numpy as np
import polars as pl
from scipy import stats

from benches.peers import Array

ALPHA = 0.05
RESAMPLES = 1024
DRAWS = 2048


def bounds_from_runs(table: pl.DataFrame) -> tuple[Array, Array]:
    """Paired t bounds on each method's worst regret, from a long table with runs."""
    runs, methods, tasks = (table[key].n_unique() for key in ("run", "method", "task"))
    scores = table.sort("task", "method", "run")["accuracy"].to_numpy().reshape(tasks, methods, -1)
    means = scores.mean(axis=2)
    centred = scores - means[:, :, None]
    covariances = centred @ centred.transpose(0, 2, 1) / (runs * (runs - 1))
    own = covariances.diagonal(axis1=1, axis2=2)
    errors = np.sqrt(np.maximum(own[:, :, None] + own[:, None, :] - 2 * covariances, 0))
    quantile = stats.t(runs - 1).isf(ALPHA / methods)
    bounds = (means[:, None, :] - means[:, :, None] + quantile * errors).max(axis=(0, 2))

    normals = np.random.default_rng(0).normal(size=(runs, DRAWS)) / np.sqrt(runs * (runs - 1))
    worst = np.zeros((methods, DRAWS))
    for mean, loadings in zip(means, centred, strict=True):
        drawn = mean[:, None] + loadings @ normals
        np.maximum(worst, drawn.max(axis=0) - drawn, out=worst)
    return bounds, np.bincount(worst.argmin(axis=0), minlength=methods) / DRAWS


def bounds_from_rows(table: pl.DataFrame, methods: list[str]) -> Array:
    """The bootstrap of rows behind bounds on worst regret in AUROC. Each column is sorted once."""
    rows = table["row"].n_unique()
    draws = np.random.default_rng(0).multinomial(rows, [1 / rows] * rows, RESAMPLES)
    weights, regrets = np.ascontiguousarray(draws.T, dtype="f4"), []
    for task in table.partition_by("task"):
        folds = [
            [_aurocs(fold, method, weights) for method in methods]
            for fold in task.partition_by("repeat", "fold")
        ]
        scores = np.nanmean(folds, axis=0)
        regrets.append(scores.max(axis=0) - scores)
    return np.asarray(np.quantile(np.max(regrets, axis=0), 1 - ALPHA, axis=1))


def _aurocs(fold: pl.DataFrame, method: str, weights: Array) -> Array:
    """One for each resample. Ties are ignored, which spares the peer some work."""
    order = np.argsort(fold[method].to_numpy())
    rows, labels = fold["row"].to_numpy()[order], fold["label"].to_numpy()[order] == 1
    positives, negatives = weights[rows[labels]], weights[rows[~labels]]
    beats = np.flatnonzero(labels)[:, None] > np.flatnonzero(~labels)
    wins = np.einsum("ij,ij->j", positives, beats.astype("f4") @ negatives)
    return np.asarray(wins / (positives.sum(axis=0) * negatives.sum(axis=0)))
