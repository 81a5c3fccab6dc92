"""The fifteen aggregators on given inputs, by scikit-learn.

`PYTHONPATH=. python tests/oracles/aggregators.py` rewrites the file that the Rust tests read.
"""

import json
import warnings
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from benches.peers import META, STACKS
from benches.reference_protocol import fixed_aggregators, predict

STORED = Path(__file__).parents[2] / "crates/study/tests/data/aggregators.json"
RANDOM = "NeuralMeta_MLP"


def synthetic_inputs():
    """Labels, and nine correlated models' probabilities for inner and for held-out rows."""
    rng = np.random.default_rng(0)
    labels = (rng.random(130) < 0.3).astype(int)
    shared = 2 * labels[:, None] - 1.5 + rng.normal(size=(130, 1))
    probabilities = expit(shared + rng.normal(size=(130, 9)) * np.linspace(2, 0.5, 9)).round(2)
    return labels[:120], probabilities[:120], probabilities[120:]


def aggregate(labels, inner, test, network_seeds):
    stack = STACKS["stock"]()
    results = fixed_aggregators(test, np.array([roc_auc_score(labels, p) for p in inner.T]))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")
        for name in META:
            seeds = range(network_seeds if name == RANDOM else 1)
            runs = [predict({name: stack[name]}, inner, labels, test, seed) for seed in seeds]
            results[name] = np.mean(runs, axis=0).ravel()
    return results


if __name__ == "__main__":
    labels, inner, test = synthetic_inputs()
    expected = aggregate(labels, inner, test, network_seeds=60)
    case = {"labels": labels, "inner": inner.ravel(), "test": test.ravel(), "expected": expected}
    STORED.write_text(json.dumps(case, default=np.ndarray.tolist) + "\n")
