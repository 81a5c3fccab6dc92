"""The nine classic learners as scikit-learn classifiers, under their names as methods."""

from __future__ import annotations

from typing import Literal, Self

from regretless._checks import RandomState, parameters
from regretless._estimator import Classifier, Weighted
from regretless._frames import Data
from regretless._options import defaults


@parameters
class LogReg(Weighted):
    """Logistic regression on standardised features, with a ridge penalty.

    Parameters
    ----------
    C : float
        The weight of the loss against the penalty.
    l1_ratio : float
        The lasso's share of the penalty.
    class_weight : "balanced" or dict, optional
        The weight of each class's rows.
    n_jobs : int, optional
        Threads for a large fit; by default every core. The model is the same for any number.
    """

    _method = "LogReg"

    C: float = defaults(_method)["C"]
    l1_ratio: float = defaults(_method)["l1_ratio"]


@parameters
class ElasticNet_LR(LogReg):
    """Logistic regression with an elastic net penalty. The parameters are those of `LogReg`."""

    _method = "ElasticNet_LR"

    l1_ratio: float = defaults(_method)["l1_ratio"]


@parameters
class SVM_RBF(Weighted):
    """A support vector machine with a Gaussian kernel, on standardised features.

    Its probabilities come from a sigmoid fitted to cross-validated decision values. The fitted
    model holds training rows.

    Parameters
    ----------
    C : float
        The cost of a row inside the margin.
    gamma : "scale" or float
        The kernel is `exp(-gamma * distance**2)`; "scale" is one over the total variance.
    subsample : int, optional
        An approximation for very large cohorts: train on about this many rows.
    random_state : int, RandomState or None
        Seeds the calibration's folds and the subsample.
    class_weight, n_jobs
        As for `LogReg`.
    """

    _method = "SVM_RBF"

    C: float = defaults(_method)["C"]
    gamma: float | Literal["scale"] = "scale"
    subsample: int | None = None
    random_state: RandomState = 0

    def _setting(self, key: str) -> str:
        return "auto" if (key, self.gamma) == ("gamma", "scale") else super()._setting(key)


@parameters
class RF_100(Weighted):
    """A random forest of trees on bootstrap samples.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    max_depth : int, optional
        The most splits from root to leaf; by default trees grow until their leaves are pure.
    max_features : "sqrt", int, float or None
        The features tried at each split: their number, their share, or None for all.
    random_state : int, RandomState or None
        Seeds the samples of rows and features.
    class_weight, n_jobs
        As for `LogReg`.
    """

    _method = "RF_100"

    n_estimators: int = defaults(_method)["n_estimators"]
    max_depth: int | None = None
    max_features: float | Literal["sqrt"] | None = "sqrt"
    random_state: RandomState = 0

    def _setting(self, key: str) -> str:
        share = 1.0 if self.max_features is None else self.max_features
        if key == "max_features" and isinstance(share, float) and 0 < share <= 1:
            return str(max(1, int(share * self.n_features_in_)))
        return "auto" if (key, share) == ("max_features", "sqrt") else super()._setting(key)


@parameters
class GBM_50(Classifier):
    """Gradient-boosted trees on the log loss.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    max_depth : int
        The most splits from root to leaf.
    learning_rate : float
        The share of each tree's step that is taken.
    n_jobs
        As for `LogReg`.
    """

    _method = "GBM_50"

    n_estimators: int = defaults(_method)["n_estimators"]
    max_depth: int = defaults(_method)["max_depth"]
    learning_rate: float = defaults(_method)["learning_rate"]


@parameters
class KNN_5(Weighted):
    """A vote of the five nearest training rows, on standardised features, which the model holds.

    Parameters
    ----------
    n_neighbors : int
        How many rows vote.
    class_weight, n_jobs
        As for `LogReg`.
    """

    _method = "KNN_5"

    n_neighbors: int = defaults(_method)["n_neighbors"]


@parameters
class KNN_10(KNN_5):
    """A vote of the ten nearest training rows. The parameters are those of `KNN_5`."""

    _method = "KNN_10"

    n_neighbors: int = defaults(_method)["n_neighbors"]


@parameters
class MLP_small(Weighted):
    """A network with one hidden layer of ReLU units, trained by Adam on standardised features.

    Parameters
    ----------
    hidden_units : int
        The size of the hidden layer.
    learning_rate_init : float
        Adam's step size.
    alpha : float
        The strength of the ridge penalty on the weights.
    max_iter : int
        The most passes over the rows. After fitting, `n_iter_` is the number that were made.
    random_state : int, RandomState or None
        Seeds the first weights and the order of the rows.
    class_weight, n_jobs
        As for `LogReg`.
    """

    _method = "MLP_small"

    hidden_units: int = defaults(_method)["hidden_units"]
    learning_rate_init: float = defaults(_method)["learning_rate_init"]
    alpha: float = defaults(_method)["alpha"]
    max_iter: int = defaults(_method)["max_iter"]
    random_state: RandomState = 0

    def fit(self, X: Data, y: Data) -> Self:
        self.n_iter_ = super().fit(X, y)._model.iterations()
        return self


@parameters
class NaiveBayes(Weighted):
    """Gaussian naive Bayes.

    Parameters
    ----------
    var_smoothing : float
        The share of the largest feature's variance that is added to every variance.
    class_weight, n_jobs
        As for `LogReg`.
    """

    _method = "NaiveBayes"

    var_smoothing: float = defaults(_method)["var_smoothing"]
