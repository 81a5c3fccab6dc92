"""The minimax learners of Farnia and Tse (2016) as scikit-learn estimators."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.sparsefuncs import mean_variance_axis, min_max_axis
from sklearn.utils.validation import check_is_fitted

from regretless import _core
from regretless._checks import (
    Floats,
    RandomState,
    classes_of,
    parameters,
    query_rows,
    seed_of,
    training_rows,
)
from regretless._frames import Data
from regretless._options import defaults, threads, to_json

_PASSED_AS_THEY_ARE = (
    *("penalty", "epsilon", "rho", "keep", "refit", "group_weights"),
    *("standardize", "intercept", "cv", "folds", "tolerance"),
)


@parameters
class _Minimax(BaseEstimator):  # type: ignore[misc]
    """What the four share. `MaxEntropyMachine` describes the parameters."""

    _loss: ClassVar[str]

    penalty: Literal["l1", "l2", "ridge", "group", "max"] | None = None
    epsilon: float | None = None
    lambda_: float | None = None
    groups: Sequence[Sequence[int | str]] | None = None
    group_weights: Sequence[float] | None = None
    keep: int | None = None
    refit: bool = defaults("minimax")["refit"]
    norm: float | None = None
    standardize: bool = defaults("minimax")["standardize"]
    intercept: bool = defaults("minimax")["intercept"]
    cv: bool = False
    folds: int = defaults("minimax")["folds"]
    tolerance: float = defaults("minimax")["tolerance"]
    random_state: RandomState = defaults("minimax")["seed"]
    n_jobs: int | None = None

    def fit(self, X: Data, y: Data, clusters: Data = None) -> Self:
        """Fit to dense or sparse features. Rows of one of the `clusters` stay in one fold."""
        self._target = str(getattr(y, "name", None) or "y")
        X, y = training_rows(self, X, y, accept_sparse="csr", ensure_min_samples=2)
        options = self._options()
        if options["loss"] != "squared":
            self.classes_, y = classes_of(y)
        codes = None if clusters is None else np.unique(clusters, return_inverse=True)[1].tolist()
        self._model, certificate, self.adversary_ = _core.LinearRule.fit(
            _design(X), y.astype(float), codes, to_json(options), self.norm, threads(self.n_jobs)
        )
        self._row_count, self._summaries = X.shape[0], _summaries(X)
        self.coef_, self.intercept_ = self._model.coefficients(), self._model.intercept()
        for key, value in json.loads(certificate).items():
            setattr(self, f"{key}_", value)
        if self.status_ != "converged":
            problem = "the solver stalled short of its tolerance; duality_gap_ says how far"
            warnings.warn(problem, ConvergenceWarning, stacklevel=2)
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file, which `regretless predict` and `regretless.load` read.

        They take a missing value as its feature's training mean.
        """
        check_is_fitted(self)
        classes = [str(label) for label in getattr(self, "classes_", ())]
        columns = list(self._feature_names()), self._row_count, self._summaries.tolist()
        _core.Model.of_rule(self._model, *columns, self._target, classes).save(path)

    def _options(self) -> dict[str, Any]:
        options = {key: getattr(self, key, None) for key in _PASSED_AS_THEY_ARE}
        options |= {"loss": self._loss, "lambda": self.lambda_, "seed": seed_of(self.random_state)}
        if self.groups is not None:
            options["groups"] = self._group_columns(self.groups)
        return {key: value for key, value in options.items() if value is not None}

    def _group_columns(self, groups: Sequence[Sequence[int | str]]) -> list[list[int | str]]:
        places = {name: at for at, name in enumerate(self._feature_names())}
        for member in (member for group in groups for member in group):
            if isinstance(member, str) and member not in places:
                raise _core.InputError(f"groups: there is no feature {member!r}")
        return [[places[key] if isinstance(key, str) else key for key in group] for group in groups]

    def _feature_names(self) -> list[str]:
        numbered = (f"x{at}" for at in range(self.n_features_in_))
        return list(getattr(self, "feature_names_in_", numbered))

    def _rows(self, X: Data) -> _core._Design:
        return _design(query_rows(self, X, accept_sparse="csr"))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        return tags


def _summaries(X: Any) -> Any:
    """A row for each column: its mean, standard deviation, least and greatest value."""
    with np.errstate(all="ignore"):  # squares near 1e300 overflow, which only widens a check
        if sparse.issparse(X):
            (mean, variance), extremes = mean_variance_axis(X, 0), min_max_axis(X, 0)
        else:
            mean, variance, extremes = X.mean(0), X.var(0), (X.min(0), X.max(0))
    return np.nan_to_num(np.column_stack([mean, np.sqrt(variance), *extremes]))


def _design(X: Any) -> _core._Design:
    if not sparse.issparse(X):
        return np.asarray(X)
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X.shape[1], X.indptr.astype(np.uintp), X.indices.astype(np.uint32), X.data


class _Classifier(ClassifierMixin, _Minimax):  # type: ignore[misc]
    def decision_function(self, X: Data) -> Floats:
        """A score for each class, or with two classes, one that is positive for the second."""
        rows = self._rows(X)
        scores = self._model.scores(rows)
        return scores.ravel() if scores.shape[1] == 1 else scores

    def predict(self, X: Data) -> NDArray[Any]:
        """The class with the top score. A tie goes to the class that was commoner in training."""
        rows = self._rows(X)
        return np.take(self.classes_, self._model.classes(rows, None).astype(np.intp))


class MaxEntropyMachine(_Classifier):
    """The linear classifier with the least worst-case error rate.

    The worst case is over all label distributions whose cross-moments with the features are near
    the data's. It belongs to `predict_randomized`; `predict` usually errs less, but its worst case
    can be twice as large. The rule's chances are a strategy and no estimates, so there is no
    `predict_proba`: calibrate `decision_function` for those.

    Parameters
    ----------
    penalty : "l1", "l2", "ridge", "group" or "max", optional
        The shape of the uncertainty set. Left out, it follows from the others, or is "ridge".
    epsilon, lambda_ : float, optional
        The set's radius, or the ridge's strength. Left out, it is tuned by cross-validation.
    groups : lists of column numbers or names, optional
        For the group penalty. They may overlap.
    group_weights : list of float, optional
        Each group's radius, as a multiple of epsilon.
    keep : int, optional
        Lower epsilon until the model holds this many features, or groups.
    refit : bool
        Whether epsilon is then tuned again on the kept features alone, which predicts better.
    norm : float, optional
        The q, from 1 to infinity, of the norm for "l2" and "group".
    standardize, intercept : bool
        Whether drift is measured in standard deviations, and whether there is an intercept.
    cv : bool
        Whether also to cross-validate the whole procedure, into `cross_validation_`.
    folds : int
        The number of folds for tuning and for `cv`.
    tolerance : float
        The duality gap to reach, as a share of the objective.
    random_state : int, RandomState or None
        Decides the folds.
    n_jobs : int, optional
        Threads to work on; by default every core.

    Attributes
    ----------
    coef_, intercept_ : arrays
        In the features' own units.
    worst_case_risk_ : float
        The worst expected loss within the set. It is no bound on test error.
    objective_, duality_gap_, status_
        The objective is at most the gap above the true minimum.
    penalty_, strength_, epsilon_
        The penalty, its lambda or epsilon, and the set's radius for each score.
    adversary_ : array
        The worst distribution's labels for each training row.
    information_, bound_, entries_, tuning_, cross_validation_
        The worst-case information, the generalisation bound where it holds, the order in which
        features entered under `keep`, the strengths tried, and the held-out error.
    """

    _loss = "zero-one"

    def rule_probabilities(self, X: Data) -> Floats:
        """The minimax rule's chance of naming each class."""
        rows = self._rows(X)
        return self._model.probabilities(rows)

    def predict_randomized(self, X: Data, random_state: RandomState = 0) -> NDArray[Any]:
        """A class drawn from `rule_probabilities`: the rule that `worst_case_risk_` is about."""
        rows = self._rows(X)
        drawn = self._model.classes(rows, seed_of(random_state))
        return np.take(self.classes_, drawn.astype(np.intp))


class MinimaxLogisticRegression(_Classifier):
    """The linear model with the least worst-case log loss: penalised logistic regression.

    The parameters and attributes are those of `MaxEntropyMachine`.
    """

    _loss = "log"

    def predict_proba(self, X: Data) -> Floats:
        """The probability of each class in `classes_`, for each row."""
        rows = self._rows(X)
        return self._model.probabilities(rows)


@parameters
class MinimaxRegressor(RegressorMixin, _Minimax):  # type: ignore[misc]
    """The linear model with the least worst-case squared error, whose predictions are clipped.

    Parameters
    ----------
    rho : float, optional
        How far a prediction may be from the training mean; by default the largest deviation seen.

    The other parameters and the attributes are those of `MaxEntropyMachine`.
    """

    _loss = "squared"

    rho: float | None = None

    def fit(self, X: Data, y: Data, clusters: Data = None) -> Self:
        super().fit(X, y, clusters)
        self.coef_, self.intercept_ = self.coef_[0], self.intercept_[0]
        return self

    def predict(self, X: Data) -> Floats:
        """The prediction for each row."""
        rows = self._rows(X)
        return self._model.values(rows)


@parameters
class MinimaxFeatureSelector(SelectorMixin, _Minimax):  # type: ignore[misc]
    """The features with the most worst-case information about the target.

    Parameters
    ----------
    keep : int, optional
        How many features, or groups, to keep. Without it or `epsilon`, cross-validation decides.
    loss : "zero-one", "log" or "squared"
        What a prediction costs. Use "squared" for a measurement.

    The other parameters and the attributes are those of `MaxEntropyMachine`. The penalty is "l1",
    or "group" if there are groups. `refit` is off, as it changes no choice of features.
    """

    loss: Literal["zero-one", "log", "squared"] = defaults("minimax")["loss"]
    refit: bool = False

    @property
    def _loss(self) -> str:  # type: ignore[override]
        return self.loss

    def _options(self) -> dict[str, Any]:
        return {"penalty": "l1" if self.groups is None else "group"} | super()._options()

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return np.asarray(self.coef_.any(axis=0))
