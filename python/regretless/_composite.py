"""What scikit-learn's pipelines, ensembles and searches need in order to serve as base models."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.feature_selection import RFE, RFECV
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from regretless._checks import Floats
from regretless._frames import Data


class _WeightedPipeline(Pipeline):  # type: ignore[misc]
    """A pipeline that takes `sample_weight`, under which name ensembles pass the weights on."""

    def fit(self, X: Data, y: Data = None, sample_weight: Data = None, **params: Any) -> Self:
        if sample_weight is not None:
            params[f"{self.steps[-1][0]}__sample_weight"] = sample_weight
        super().fit(X, y, **params)
        return self


class _VoteShare(VotingClassifier):  # type: ignore[misc]
    """A majority vote, whose probability is the share of the votes."""

    def predict_proba(self, X: Data) -> Floats:
        share = np.average(self._predict(X), axis=1, weights=self._weights_not_none)
        return np.column_stack([1 - share, share])


def parts(estimator: Any) -> list[Any]:
    """The estimator and every value within it, among them the estimators that it is made of."""
    return [estimator, *estimator.get_params().values()]


def prepared(estimator: Any, weighted: bool) -> Any:
    """A clone that shows before it is fitted whether it gives probabilities, and takes weights."""
    estimator = clone(estimator)
    for part in parts(estimator):
        if isinstance(part, StackingClassifier) and part.final_estimator is None:
            part.final_estimator = LogisticRegression()  # what its fit would choose
        elif type(part) is VotingClassifier and part.voting == "hard":
            part.__class__ = _VoteShare
        elif type(part) is Pipeline and weighted:
            part.__class__ = _WeightedPipeline
    return estimator


def weight_key(estimator: Any) -> str | None:
    """The keyword under which `fit` takes the rows' weights to every classifier within, if any."""
    if isinstance(estimator, Pipeline) and not isinstance(estimator, _WeightedPipeline):
        step, last = estimator.steps[-1]
        return (key := weight_key(last)) and f"{step}__{key}"
    if is_search(estimator) or (isinstance(estimator, RFE) and not isinstance(estimator, RFECV)):
        return weight_key(estimator.estimator)
    if isinstance(estimator, Pipeline):
        members = [estimator.steps[-1][1]]
    elif isinstance(estimator, VotingClassifier | StackingClassifier):
        members = [member for _, member in estimator.estimators if member != "drop"]
        members += [estimator.final_estimator] if isinstance(estimator, StackingClassifier) else []
    else:
        return "sample_weight" if has_fit_parameter(estimator, "sample_weight") else None
    is_taken = all(weight_key(member) == "sample_weight" for member in members)
    return "sample_weight" if is_taken else None


def is_search(estimator: Any) -> bool:
    """Whether it tunes another estimator by cross-validation."""
    return hasattr(estimator, "param_grid") or hasattr(estimator, "param_distributions")


def imputes(estimator: Any) -> bool:
    """Whether one of its steps is there to fill or to mark gaps, as all with this parameter are."""
    return any(key.endswith("__missing_values") for key in estimator.get_params())


def picked_columns(estimator: Any, features: pd.DataFrame) -> list[Any] | None:
    """The labels that its column transformers pick one by one; None if it has no such step."""
    every = parts(estimator)
    pickers = [part for part in every if isinstance(part, ColumnTransformer)]
    later = [step for part in every if isinstance(part, Pipeline) for _, step in part.steps[1:]]
    picked = []
    for picker in pickers:
        for _, transformer, keys in picker.transformers:
            if getattr(keys, "pattern", None):
                keys = keys(features)
            if transformer == "drop" or callable(keys) or isinstance(keys, slice):
                continue
            keys = np.atleast_1d(keys)
            if keys.dtype.kind in "OU":
                picked += [key for key in keys.tolist() if key in features.columns]
            elif keys.dtype.kind in "iu" and picker not in later:
                picked += list(features.columns[keys[keys < features.shape[1]]])
    return picked if pickers else None
