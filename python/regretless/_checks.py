"""scikit-learn's checks of input, with a short cut for arrays that are already as they should be.

The full checks take longer than a small fit. Values that are not finite are refused by the core.
"""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from regretless._frames import Data

Floats = NDArray[np.float64]
RandomState = int | np.random.RandomState | None
T = TypeVar("T")


@dataclass_transform(kw_only_default=True, eq_default=False)
def parameters(estimator: type[T]) -> type[T]:
    """Make an estimator's annotated attributes its parameters, by writing its `__init__`."""
    return dataclass(kw_only=True, eq=False, repr=False)(estimator)


def training_rows(estimator: Any, X: Data, y: Data, **rules: Any) -> tuple[Any, NDArray[Any]]:
    """The rows and their targets. The estimator learns the features' number and names."""
    if _is_plain(X, 2, "biuf") and _is_plain(y, 1, "biu") and len(X) == len(y) > 1:
        vars(estimator).pop("feature_names_in_", None)
        estimator.n_features_in_ = X.shape[1]
        return X.astype(np.float64, copy=False), y
    X, y = validate_data(estimator, X, y, dtype=np.float64, ensure_all_finite=False, **rules)
    return X, y


def query_rows(estimator: Any, X: Data, **rules: Any) -> Any:
    """Rows to predict, which must have the features that the estimator was fitted to."""
    fitted = vars(estimator)
    if "_model" not in fitted:
        check_is_fitted(estimator, "_model")
    is_unnamed = "feature_names_in_" not in fitted
    if is_unnamed and _is_plain(X, 2, "biuf") and X.shape[1] == estimator.n_features_in_:
        return X.astype(np.float64, copy=False)
    return validate_data(
        estimator, X, reset=False, dtype=np.float64, ensure_all_finite=False, **rules
    )


def classes_of(y: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The sorted classes, and each row's place among them."""
    if y.dtype.kind not in "biu":
        check_classification_targets(y)
    classes = np.unique(y)
    return classes, np.searchsorted(classes, y)


def seed_of(random_state: RandomState) -> int:
    """A whole number is the seed itself, as `--seed` is. Otherwise one is drawn."""
    if isinstance(random_state, Integral) and 0 <= int(random_state) < 2**64:
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31))


def _is_plain(data: Data, dimensions: int, kinds: str) -> bool:
    is_array = type(data) is np.ndarray and data.ndim == dimensions
    return is_array and data.size > 0 and data.flags.aligned and data.dtype.kind in kinds
