"""Other tools' models of a time to event and of a number. Each tunes itself by five folds."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import catboost
import lightgbm
import numpy as np
import xgboost
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import ElasticNetCV, RidgeCV
from sklearn.model_selection import KFold
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sksurv.ensemble import ExtraSurvivalTrees, RandomSurvivalForest
from sksurv.linear_model import CoxnetSurvivalAnalysis
from sksurv.util import Surv

from benches.synthetic import Array

Peer = Callable[[Array, Array, Array], Any]
"""From features, outcomes and new rows to scores. A censored time is given as its negative."""

FOLDS = KFold(5, shuffle=True, random_state=0)


def scaled(peer: Peer, basis: Callable[[Array], Any] | None = None) -> Peer:
    def run(x: Array, y: Array, z: Array) -> Any:
        x, z = map(StandardScaler().fit(x).transform, (x, z))
        if basis:
            x, z = map(basis(x).fit(x).transform, (x, z))
        return peer(x, y, z)

    return run


def splines(_: Array) -> SplineTransformer:
    return SplineTransformer(4)


def waves(x: Array) -> RBFSampler:
    return RBFSampler(gamma=0.25 / x.shape[1], n_components=300, random_state=0)


def partial_likelihood(scores: Array, y: Array) -> Array:
    """Cox's log partial likelihood of each column of scores."""
    order = np.argsort(-np.abs(y))
    return np.asarray((scores[order] - np.logaddexp.accumulate(scores[order]))[y[order] > 0].sum(0))


def coxnet(ratio: float, x: Array, y: Array, z: Array) -> Array:
    outcome, settings = Surv.from_arrays(y > 0, np.abs(y)), {"l1_ratio": ratio, "tol": 1e-5}
    with warnings.catch_warnings(action="ignore"):
        whole = CoxnetSurvivalAnalysis(n_alphas=12, alpha_min_ratio=0.001 + ratio / 50, **settings)
        path = whole.fit(x, outcome).alphas_
        held = np.zeros((len(y), len(path)))
        for train, test in FOLDS.split(x):
            part = CoxnetSurvivalAnalysis(alphas=path, **settings).fit(x[train], outcome[train])
            held[test, : part.coef_.shape[1]] = x[test] @ part.coef_
    return np.asarray(z @ whole.coef_[:, partial_likelihood(held, y).argmax()])


def survival_forest(kind: Any, x: Array, y: Array, z: Array) -> Array:
    """On a grid of 16 times, as ranger's is."""
    times = np.digitize(np.abs(y), np.quantile(np.abs(y), np.arange(1, 16) / 16)) + 1
    forest = kind(100, min_samples_leaf=5, low_memory=True, random_state=0)
    return np.asarray(forest.fit(x, Surv.from_arrays(y > 0, times)).predict(z))


def boosted_cox(depth: int, x: Array, y: Array, z: Array) -> Array:
    settings = {"objective": "survival:cox", "max_depth": depth, "eta": 0.1, "subsample": 0.8}
    settings |= {"nthread": 1, "max_bin": 64}
    data = xgboost.DMatrix(x, y, nthread=1)
    rounds = len(xgboost.cv(settings, data, 1000, nfold=5, early_stopping_rounds=25))
    return np.asarray(xgboost.train(settings, data, rounds).inplace_predict(z))


def regressor(make: Callable[[], Any]) -> Peer:
    return lambda x, y, z: make().fit(x, y).predict(z)


def boosted_squares(depth: int, x: Array, y: Array, z: Array) -> Array:
    settings = {"max_depth": depth, "num_leaves": 2**depth, "num_threads": 1, "verbose": -1}
    stop: list[Any] = [lightgbm.early_stopping(25, verbose=False)]
    found: Any = lightgbm.cv(
        settings, lightgbm.Dataset(x, y), 1000, FOLDS, callbacks=stop, return_cvbooster=True
    )
    bag = found["cvbooster"]
    return np.asarray(np.mean(bag.predict(z, num_iteration=bag.best_iteration, num_threads=1), 0))


ridge = regressor(lambda: RidgeCV(np.logspace(-2, 5, 16)))
_CATBOOST = {"verbose": 0, "thread_count": 1, "allow_writing_files": False}

RIVALS: dict[str, dict[str, Peer]] = {
    "survival": {
        "penalised Cox": scaled(partial(coxnet, 0.1)),
        "survival forest": partial(survival_forest, RandomSurvivalForest),
        "XGBoost": partial(boosted_cox, 2),
    },
    "numeric": {
        "ridge": scaled(ridge),
        "random forest": regressor(
            lambda: RandomForestRegressor(max_features=0.33, random_state=0)
        ),
        "LightGBM": partial(boosted_squares, 4),
        "CatBoost": regressor(lambda: catboost.CatBoostRegressor(**_CATBOOST)),
    },
}
"""What the blend's regret is compared with."""

_DEPTHS = {"Boosting": 2, "RandomBoosting": 3, "DeepBoosting": 6}
FASTEST: dict[str, dict[str, tuple[str, Peer]]] = {
    "survival": {
        "Linear": ("scikit-survival", scaled(partial(coxnet, 0.01))),
        "Sparse": ("scikit-survival", scaled(partial(coxnet, 0.8))),
        "Additive": ("scikit-survival", scaled(partial(coxnet, 0.01), splines)),
        "Kernel": ("scikit-survival", scaled(partial(coxnet, 0.01), waves)),
        "Forest": ("scikit-survival", partial(survival_forest, ExtraSurvivalTrees)),
        **{name: ("XGBoost", partial(boosted_cox, depth)) for name, depth in _DEPTHS.items()},
    },
    "numeric": {
        "Linear": ("scikit-learn", scaled(ridge)),
        "Sparse": (
            "scikit-learn",
            scaled(regressor(lambda: ElasticNetCV(l1_ratio=0.8, alphas=12))),
        ),
        "Additive": ("scikit-learn", scaled(ridge, splines)),
        "Kernel": ("scikit-learn", scaled(ridge, waves)),
        "Forest": ("scikit-learn", regressor(lambda: ExtraTreesRegressor(min_samples_leaf=5))),
        **{name: ("LightGBM", partial(boosted_squares, depth)) for name, depth in _DEPTHS.items()},
    },
}
"""The peer that each learner is timed against."""
