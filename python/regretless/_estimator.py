"""A learner of the core as a scikit-learn estimator."""

from __future__ import annotations

from typing import Any, ClassVar, Literal, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.class_weight import compute_class_weight

from regretless import _core
from regretless._checks import (
    Floats,
    classes_of,
    parameters,
    query_rows,
    seed_of,
    training_rows,
)
from regretless._frames import Data
from regretless._options import defaults, threads


@parameters
class Base(BaseEstimator):  # type: ignore[misc]
    """What all the learners share. Their other parameters are the core's settings, by name."""

    _method: ClassVar[str]
    _takes_gaps: ClassVar[bool] = False

    n_jobs: int | None = None

    def _fit(self, X: Floats, y: NDArray[Any], class_weights: list[float] | None) -> None:
        keys = [key for key in defaults(self._method) if self._setting(key)]
        learner = (self._method, [(key, self._setting(key)) for key in keys])
        seed, count = seed_of(getattr(self, "random_state", 0)), threads(self.n_jobs)
        self._model = _core.Estimator.fit(learner, X, y.astype(float), class_weights, seed, count)
        if (equation := self._model.equation()) is not None:
            equation = equation[0] if class_weights is None else equation
            self.coef_, self.intercept_ = equation[..., :-1], equation.T[-1]

    def _predict(self, X: Data) -> Floats:
        rows = query_rows(self, X)
        return self._model.predict(rows, self._takes_gaps, threads(self.n_jobs))

    def _setting(self, key: str) -> str:
        """A parameter as `--methods` would write it; empty if the method's name fixes it."""
        value = getattr(self, key, "")
        return "auto" if value is None else str(value)


class Classifier(ClassifierMixin, Base):  # type: ignore[misc]
    """A learner of classes."""

    def fit(self, X: Data, y: Data) -> Self:
        """Fit to dense features. A classic learner takes several classes one against the rest."""
        X, y = training_rows(self, X, y)
        classes, codes = classes_of(y)
        weights = [1.0] * len(classes)
        if (class_weight := getattr(self, "class_weight", None)) is not None:
            weights = compute_class_weight(class_weight, classes=classes, y=y).tolist()
        self._fit(X, codes, weights)
        self.classes_ = classes
        return self

    def predict_proba(self, X: Data) -> Floats:
        """The probability of each class in `classes_`, for each row."""
        found = self._predict(X)
        return np.hstack([1 - found, found]) if found.shape[1] == 1 else found

    def predict(self, X: Data) -> NDArray[Any]:
        """The likeliest class of each row."""
        likeliest = np.argmax(self.predict_proba(X), axis=1)
        return np.asarray(self.classes_[likeliest])


class Regressor(RegressorMixin, Base):  # type: ignore[misc]
    """A learner of a number."""

    def fit(self, X: Data, y: Data) -> Self:
        """Fit to dense features."""
        self._fit(*training_rows(self, X, y, y_numeric=True, ensure_min_samples=2), None)
        return self

    def predict(self, X: Data) -> Floats:
        """The expected value for each row."""
        return self._predict(X).ravel()


@parameters
class Weighted(Classifier):
    """A classifier whose classes can be weighted."""

    class_weight: Literal["balanced"] | dict[Any, float] | None = None
