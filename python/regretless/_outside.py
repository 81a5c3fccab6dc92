"""scikit-learn's classifiers and pipelines as base models. The core calls `fit` and `predict`."""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import ColumnTransformer
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from regretless._checks import Floats
from regretless._cohort import Cohort
from regretless._core import InputError
from regretless._decoding import Decoder, Encoding, Template

_CALIBRATION_FOLDS = 5


def learners(estimators: Mapping[str, Any], cohort: Cohort) -> list[Learner]:
    """The user's estimators, checked before anything is fitted."""
    if not isinstance(estimators, Mapping):
        raise InputError('estimators needs a name for each, as in {"forest": estimator}')
    return [Learner(str(name), estimator, cohort) for name, estimator in estimators.items()]


class Learner:
    """An estimator, of which each fit takes a clone."""

    def __init__(self, name: str, estimator: Any, cohort: Cohort) -> None:
        if not (hasattr(estimator, "predict_proba") or hasattr(estimator, "decision_function")):
            raise InputError(
                f"estimators: {name!r} has neither predict_proba nor decision_function. "
                "Give a scikit-learn classifier"
            )
        self.name, self.estimator = name, clone(estimator)
        self.identity = _identity(self.estimator)
        self.weight_key = _weight_key(self.estimator)
        if cohort.settings.get("class_weight") == "balanced" and self.weight_key is None:
            raise InputError(
                f"estimators: {name!r} takes no sample_weight, which class_weight needs. "
                "Leave out one of them"
            )
        parts = self.estimator.get_params().values()
        picks_columns = any(isinstance(part, ColumnTransformer) for part in parts)
        self.template = Template(cohort.features) if picks_columns else None

    def fit(
        self,
        rows: Floats,
        encoding: Encoding,
        labels: tuple[list[bool], list[float], list[int] | None],
        seed: int,
    ) -> Fitted:
        """Fit a clone. Any `random_state` that the user left open follows from the run's seed."""
        truths, class_weights, groups = labels
        y, model = np.array(truths, dtype=int), clone(self.estimator)
        for key, value in model.get_params().items():
            if value is None and key.split("__")[-1] == "random_state":
                model.set_params(**{key: seed % 2**31})
        weights = {}
        if self.weight_key and class_weights != [1, 1]:
            weights[self.weight_key] = np.take(class_weights, y)
        if not hasattr(model, "predict_proba"):
            model = CalibratedClassifierCV(model, cv=_calibration_folds(y, groups), ensemble=False)
            if weights:
                weights["sample_weight"] = np.take(class_weights, y)
        decoder = self.template.decoder(encoding) if self.template else None
        model.fit(decoder(rows) if decoder else rows, y, **weights)
        return Fitted(model, decoder)


@dataclass(frozen=True)
class Fitted:
    """A fitted clone."""

    model: Any
    decoder: Decoder | None

    def predict(self, rows: Floats) -> Floats:
        """The probability of the positive class."""
        features: Floats | pd.DataFrame = self.decoder(rows) if self.decoder else rows
        return np.asarray(self.model.predict_proba(features), dtype=np.float64)[:, 1]


def _identity(estimator: Any) -> str:
    try:
        return str(joblib.hash(estimator))
    except (pickle.PicklingError, AttributeError):  # it holds a lambda or a local class
        return str(joblib.hash(joblib.wrap_non_picklable_objects(estimator)))


def _weight_key(estimator: Any) -> str | None:
    """The keyword under which `fit` takes the rows' weights, if it does."""
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        return (key := _weight_key(last)) and f"{step}__{key}"
    return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None


def _calibration_folds(y: NDArray[Any], groups: list[int] | None) -> list[Any]:
    count = max(2, min(_CALIBRATION_FOLDS, *np.bincount(y)))
    splitter = StratifiedKFold(count) if groups is None else StratifiedGroupKFold(count)
    return list(splitter.split(y, y, groups))
