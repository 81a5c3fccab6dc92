"""The random learners' AUROC beside scikit-learn's, over enough synthetic cohorts to tell."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

from benches.harness import Comparison, fastest
from benches.learners import run_peer, run_rust
from benches.peers import stock_stack
from benches.synthetic import TARGETS, make_arrays

TEST_ROWS = 2000


def compare(rows: int, features: int, cohorts: int) -> Iterator[Comparison]:
    problems = [
        make_arrays(rows + TEST_ROWS, features, s, t) for s in range(cohorts) for t in TARGETS
    ]
    for name in ("RF_100", "GBM_50", "MLP_small"):
        results = []
        for x, y in problems:
            seconds, ours = run_rust(name, x, y, rows, budget=0)
            peer = partial(run_peer, name, stock_stack()[name], x[:rows], y[:rows], x[rows:])
            peer_seconds, theirs = fastest(peer, 0)
            lead = roc_auc_score(y[rows:], ours) - roc_auc_score(y[rows:], theirs)
            results.append((seconds, peer_seconds, lead))
        seconds, peer_seconds, lead = np.mean(results, axis=0)
        error = np.std(results, axis=0, ddof=1)[2] / np.sqrt(len(results))
        note = f"AUROC {lead:+.4f} ± {error:.4f} over {len(results)} problems"
        yield Comparison(
            name, f"{rows:,} × {features}", seconds, "scikit-learn", peer_seconds, note=note
        )


def run(quick: bool) -> list[Comparison]:
    shapes = [(437, 128, 12)] + ([] if quick else [(100, 10, 30), (3000, 30, 3)])
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")
        return [row for shape in shapes for row in compare(*shape)]
