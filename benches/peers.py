"""The learners of the protocol in other libraries.

The stock stack is plain scikit-learn and the oracle for accuracy. The fastest stack takes each
learner from the quickest library found; its trees use 32-bin histograms.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn import config_context
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

Array = NDArray[Any]
Learner = Callable[[Array, Array, Array, int], Array]  # (x_train, y_train, x_test, seed) -> P(y=1)

BASE = (
    "LogReg",
    "ElasticNet_LR",
    "SVM_RBF",
    "RF_100",
    "GBM_50",
    "KNN_5",
    "KNN_10",
    "MLP_small",
    "NaiveBayes",
)
UNSCALED = {"RF_100", "GBM_50", "NaiveBayes"}
L1_STACKERS = {"MetaStack_Lasso": 1.0, "ElasticNet_a05": 0.5, "ElasticNet_a09": 0.9}
META = ("MetaStack_Ridge", *L1_STACKERS, "NeuralMeta_MLP")
PLATT_FOLDS = 5
BINS = 32  # fastest stack only


@contextmanager
def unchecked() -> Iterator[None]:
    """Holds the peers to one thread, and spares them their checks of the input."""
    no_checks = config_context(assume_finite=True, skip_parameter_validation=True)
    with threadpool_limits(1), no_checks, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")
        yield


def estimator(cls: Any, dtype: str = "f8", **params: Any) -> Learner:
    """Wrap a scikit-learn style class as a Learner."""

    def run(x: Array, y: Array, z: Array, seed: int) -> Array:
        model = cls(**params)
        if hasattr(model, "random_state"):
            model.random_state = seed
        model.fit(np.asarray(x, dtype), y)
        return np.asarray(model.predict_proba(np.asarray(z, dtype))[:, 1])

    return run


def platt(svc: SVC) -> Learner:
    return estimator(CalibratedClassifierCV, estimator=svc, cv=PLATT_FOLDS, ensemble=False)


def saga(l1_ratio: float) -> Learner:
    # At the default tol=1e-4, saga stops with probabilities up to .02 from the optimum.
    return estimator(
        LogisticRegression, solver="saga", l1_ratio=l1_ratio, tol=1e-5, max_iter=100_000
    )


mlp = partial(estimator, MLPClassifier, hidden_layer_sizes=(32,))
meta_mlp = partial(
    estimator, MLPClassifier, hidden_layer_sizes=(8,), learning_rate_init=0.01, alpha=1.0
)


def stock_stack() -> dict[str, Learner]:
    logreg = estimator(LogisticRegression, tol=1e-6, max_iter=10_000)
    return {
        "LogReg": logreg,
        "ElasticNet_LR": saga(0.5),
        "SVM_RBF": platt(SVC()),
        "RF_100": estimator(RandomForestClassifier, n_estimators=100),
        "GBM_50": estimator(
            GradientBoostingClassifier, n_estimators=50, max_depth=3, learning_rate=0.1
        ),
        "KNN_5": estimator(KNeighborsClassifier, n_neighbors=5),
        "KNN_10": estimator(KNeighborsClassifier, n_neighbors=10),
        "MLP_small": mlp(),
        "NaiveBayes": estimator(GaussianNB),
        "MetaStack_Ridge": logreg,
        **{name: saga(ratio) for name, ratio in L1_STACKERS.items()},
        "NeuralMeta_MLP": meta_mlp(),
    }


@cache
def fastest_stack() -> dict[str, Learner]:
    import faiss
    import glum
    import lightgbm
    import skglm
    from sklearnex.ensemble import RandomForestClassifier as OneDalForest
    from sklearnex.svm import SVC as OneDalSVC

    def elastic_net(l1_ratio: float, x: Array, y: Array, z: Array, seed: int) -> Array:
        if x.shape[1] > 1000:  # where glum's Hessian grows large
            penalty = skglm.penalties.L1_plus_L2(1 / len(y), l1_ratio)
            solver = skglm.solvers.ProxNewton()
            model = skglm.GeneralizedLinearEstimator(skglm.datafits.Logistic(), penalty, solver)
            model.fit(np.asfortranarray(x), y)
            return np.asarray(expit(z @ model.coef_.ravel() + model.intercept_))
        model = glum.GeneralizedLinearRegressor(
            family="binomial", alpha=1 / len(y), l1_ratio=l1_ratio
        )
        return np.asarray(model.fit(x, y).predict(z))

    def svm(x: Array, y: Array, z: Array, seed: int) -> Array:
        if len(y) > 10_000:  # where the kernel matrix takes gigabytes
            return platt(OneDalSVC())(x, y, z, seed)
        gamma = 1 / (x.shape[1] * (x.var() or 1.0))
        return platt(SVC(kernel="precomputed"))(
            rbf_kernel(x, gamma=gamma), y, rbf_kernel(z, x, gamma=gamma), seed
        )

    def boosting(x: Array, y: Array, z: Array, seed: int) -> Array:
        params = {
            "objective": "binary",
            "learning_rate": 0.1,
            "max_depth": 3,
            "num_leaves": 8,
            "min_data_in_leaf": 1,
            "max_bin": BINS - 1,
            "force_col_wise": True,
            "num_threads": 1,
            "verbose": -1,
            "seed": seed,
        }
        return np.asarray(
            lightgbm.train(params, lightgbm.Dataset(x, y, params=params), 50).predict(
                z, num_threads=1
            )
        )

    def knn(k: int, x: Array, y: Array, z: Array, seed: int) -> Array:
        return np.asarray(y[faiss.knn(z.astype("f4"), x.astype("f4"), k)[1]].mean(axis=1))

    newton = partial(estimator, LogisticRegression, solver="newton-cholesky")

    def ridge(x: Array, y: Array, z: Array, seed: int) -> Array:
        # Newton's method is the quickest until its Hessian grows large.
        solver = newton("f4") if x.shape[1] <= 1000 else estimator(LogisticRegression, "f4")
        return solver(x, y, z, seed)

    wide = np.random.default_rng(0).normal(size=(40, 1001))
    elastic_net(0.5, wide, (wide[:, 0] > 0).astype(int), wide, 0)  # skglm compiles on first use
    return stock_stack() | {
        "LogReg": ridge,
        "ElasticNet_LR": partial(elastic_net, 0.5),
        "SVM_RBF": svm,
        "RF_100": estimator(OneDalForest, "f4", n_estimators=100, max_bins=BINS, n_jobs=1),
        "GBM_50": boosting,
        "KNN_5": partial(knn, 5),
        "KNN_10": partial(knn, 10),
        "MLP_small": mlp("f4"),
        "MetaStack_Ridge": newton(),
        **{name: partial(elastic_net, ratio) for name, ratio in L1_STACKERS.items()},
        "NeuralMeta_MLP": meta_mlp("f4"),
    }


STACKS: dict[str, Callable[[], dict[str, Learner]]] = {
    "stock": stock_stack,
    "fastest": fastest_stack,
}
