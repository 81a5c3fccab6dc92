"""The modern learners as scikit-learn estimators, under their names as methods.

Each tunes itself by cross-validation, and takes NaN as a gap. A parameter that is None is chosen
from the data.
"""

from __future__ import annotations

from typing import Self

from sklearn.utils import Tags

from regretless._checks import RandomState, parameters
from regretless._estimator import Base, Regressor, Weighted
from regretless._frames import Data
from regretless._options import defaults


@parameters
class _Modern(Base):
    _takes_gaps = True

    random_state: RandomState = defaults("study")["seed"]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


@parameters
class _Linear(_Modern):
    _method = "Linear"

    penalty: float | None = None
    l1_ratio: float = defaults(_method)["l1_ratio"]
    transform_features: bool = defaults(_method)["transform"]

    def _setting(self, key: str) -> str:
        # scikit-learn takes anything with a `transform` for a transformer.
        is_renamed = key == "transform"
        return str(self.transform_features).lower() if is_renamed else super()._setting(key)


@parameters
class _Sparse(_Linear):
    _method = "Sparse"

    l1_ratio: float = defaults(_method)["l1_ratio"]


@parameters
class _Additive(_Modern):
    _method = "Additive"

    penalty: float | None = None
    n_knots: int | None = None
    l1_ratio: float = defaults(_method)["l1_ratio"]


@parameters
class _Kernel(_Modern):
    _method = "Kernel"

    penalty: float | None = None
    n_components: int = defaults(_method)["n_components"]
    gamma: float = defaults(_method)["gamma"]


@parameters
class _Forest(_Modern):
    _method = "Forest"

    n_estimators: int = defaults(_method)["n_estimators"]
    max_features: float | None = None
    min_samples_leaf: int | None = None


@parameters
class _Boosting(_Modern):
    _method = "Boosting"

    max_iter: int = defaults(_method)["max_iter"]
    learning_rate: float | None = None
    max_depth: int | None = None
    min_samples_leaf: int = defaults(_method)["min_samples_leaf"]
    l2_regularization: float = defaults(_method)["l2_regularization"]
    subsample: float = defaults(_method)["subsample"]
    max_features: float | None = None

    def fit(self, X: Data, y: Data) -> Self:
        self.n_iter_ = super().fit(X, y)._model.iterations()
        return self


@parameters
class _RandomBoosting(_Boosting):
    _method = "RandomBoosting"

    l2_regularization: float = defaults(_method)["l2_regularization"]


@parameters
class _DeepBoosting(_Boosting):
    _method = "DeepBoosting"

    min_samples_leaf: int = defaults(_method)["min_samples_leaf"]


@parameters
class Linear(_Linear, Weighted):
    """Logistic regression with a ridge penalty.

    Parameters
    ----------
    penalty : float, optional
        The penalty's weight against the summed loss.
    l1_ratio : float
        The lasso's share of the penalty.
    transform_features : bool
        Whether skewed features are made symmetric, and gaps get indicators.

    Attributes
    ----------
    coef_, intercept_ : arrays
        In the features' own units. For a transformed feature, the slope is that at its median.
    """


@parameters
class Sparse(_Sparse, Weighted):
    """`Linear` with a penalty that drops weak features."""


@parameters
class Additive(_Additive, Weighted):
    """Logistic regression with a cubic spline of `n_knots` knots in each feature."""


@parameters
class Kernel(_Kernel, Weighted):
    """Logistic regression on `n_components` random features of a Gaussian kernel."""


@parameters
class Forest(_Forest, Weighted):
    """Extremely randomised trees. `max_features` is the share of the features that a node tries."""


@parameters
class Boosting(_Boosting, Weighted):
    """Boosted small trees. Cross-validation chooses how many of the `max_iter` rounds are kept."""


@parameters
class RandomBoosting(_RandomBoosting, Weighted):
    """`Boosting` with random cut points."""


@parameters
class DeepBoosting(_DeepBoosting, Weighted):
    """`Boosting` with deep trees."""


class LinearRegressor(_Linear, Regressor):
    """`Linear` for a number, with the squared loss."""


class SparseRegressor(_Sparse, Regressor):
    """`Sparse` for a number, with the squared loss."""


class AdditiveRegressor(_Additive, Regressor):
    """`Additive` for a number, with the squared loss."""


class KernelRegressor(_Kernel, Regressor):
    """`Kernel` for a number, with the squared loss."""


class ForestRegressor(_Forest, Regressor):
    """`Forest` for a number, with the squared loss."""


class BoostingRegressor(_Boosting, Regressor):
    """`Boosting` for a number, with the squared loss."""


class RandomBoostingRegressor(_RandomBoosting, Regressor):
    """`RandomBoosting` for a number, with the squared loss."""


class DeepBoostingRegressor(_DeepBoosting, Regressor):
    """`DeepBoosting` for a number, with the squared loss."""
