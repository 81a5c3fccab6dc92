"""scikit-learn's classifiers and pipelines as base models. The core calls `fit` and `predict`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context, get_config
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from regretless._checks import Floats
from regretless._cohort import Cohort
from regretless._composite import is_search, picked_columns, prepared, weight_key
from regretless._core import InputError
from regretless._decoding import Decoder, Encoding, Template
from regretless._fingerprint import Fingerprint

_CALIBRATION_FOLDS = 5


def learners(estimators: Mapping[str, Any], cohort: Cohort) -> list[Learner]:
    """The user's estimators, checked before anything is fitted."""
    if not isinstance(estimators, Mapping):
        raise InputError('estimators needs a name for each, as in {"forest": estimator}')
    return [Learner(str(name), estimator, cohort) for name, estimator in estimators.items()]


class Learner:
    """An estimator, of which each fit takes a clone."""

    def __init__(self, name: str, estimator: Any, cohort: Cohort) -> None:
        if not hasattr(estimator, "get_params"):
            raise InputError(
                f"estimators: {name!r} is no estimator. Give a scikit-learn classifier"
            )
        weighted = cohort.settings.get("class_weight") == "balanced"
        self.name, self.estimator = name, prepared(estimator, weighted)
        if not any(hasattr(self.estimator, way) for way in ("predict_proba", "decision_function")):
            raise InputError(
                f"estimators: {name!r} has neither predict_proba nor decision_function. "
                "Give a scikit-learn classifier"
            )
        self.weight_key = weight_key(self.estimator) if weighted else None
        if weighted and self.weight_key is None:
            raise InputError(
                f"estimators: {name!r} or a classifier within it takes no sample_weight, which "
                "class_weight needs. Leave out one of them"
            )
        fingerprint = Fingerprint(clone(estimator))
        self.identity = fingerprint.digest
        # The fits run on other threads, which have their own configuration. Weights go by keyword.
        self.config = get_config() | ({"enable_metadata_routing": False} if weighted else {})
        picked = picked_columns(self.estimator, cohort.features)
        self.template = None if picked is None else Template(cohort.features)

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
        params: dict[str, Any] = {}
        if self.weight_key:
            params[self.weight_key] = np.take(class_weights, y)
        if is_search(model) and "Group" in type(model.cv).__name__:
            params["groups"] = groups
        if not hasattr(model, "predict_proba"):
            model = CalibratedClassifierCV(model, cv=_calibration_folds(y, groups), ensemble=False)
            if self.weight_key:
                params["sample_weight"] = params[self.weight_key]
        decoder = self.template.decoder(encoding) if self.template else None
        with config_context(**self.config):
            model.fit(decoder(rows) if decoder else rows, y, **params)
        return Fitted(model, decoder, self.config)


@dataclass(frozen=True)
class Fitted:
    """A fitted clone."""

    model: Any
    decoder: Decoder | None
    config: dict[str, Any]

    def predict(self, rows: Floats) -> Floats:
        """The probability of the positive class."""
        features: Floats | pd.DataFrame = self.decoder(rows) if self.decoder else rows
        with config_context(**self.config):
            return np.asarray(self.model.predict_proba(features), dtype=np.float64)[:, 1]


def _calibration_folds(y: NDArray[Any], groups: list[int] | None) -> list[Any]:
    count = max(2, min(_CALIBRATION_FOLDS, *np.bincount(y)))
    splitter = StratifiedKFold(count) if groups is None else StratifiedGroupKFold(count)
    return list(splitter.split(y, y, groups))
