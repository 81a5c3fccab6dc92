"""What an outside estimator sees of a fit's rows: an array, or a frame with the user's columns."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from regretless._checks import Floats
from regretless._frames import Cells, name_of


class Rows(TypedDict):
    """Some rows, as the core passes them."""

    places: list[int]
    """Their places in the user's table."""
    numbers: dict[str, Floats]
    levels: dict[str, Floats]
    """For each text feature, the number of each row's level."""
    asked: dict[str, Cells]
    """The columns that the estimator names and that are no features."""
    dense: Floats
    """The numbers with their gaps, and then an indicator for each level."""


class ArrayView:
    """Numbers and indicators."""

    def __call__(self, rows: Rows) -> Floats:
        return rows["dense"]


class FrameView:
    """The user's columns in their order, with the levels spelt as in the `training` rows."""

    def __init__(self, features: pd.DataFrame, training: Rows) -> None:
        self._dtypes = dict(features.dtypes.items())
        self._levels: dict[Hashable, list[Any]] = {}
        for label in self._dtypes:
            if (codes := training["levels"].get(name_of(label).strip())) is not None:
                found, firsts = np.unique(codes, return_index=True)
                places = np.take(training["places"], firsts[~np.isnan(found)])
                self._levels[label] = features[label].iloc[places].tolist()

    def __call__(self, rows: Rows) -> pd.DataFrame:
        return pd.DataFrame({label: self._column(label, rows) for label in self._dtypes})

    def _column(self, label: Hashable, rows: Rows) -> Any:
        name, dtype = name_of(label).strip(), self._dtypes[label]
        is_numeric, is_coded = dtype.kind in "biuf", isinstance(dtype, pd.CategoricalDtype)
        if name in rows["numbers"]:
            return rows["numbers"][name]
        if name in rows["levels"]:
            levels = self._levels[label]
            codes = np.nan_to_num(rows["levels"][name], nan=-1).astype(int)
            if is_coded:
                return pd.Categorical.from_codes(codes, pd.Index(levels))
            return np.array([*levels, np.nan], dtype=float if is_numeric else object)[codes]
        if name in rows["asked"]:
            return _as_given(rows["asked"][name], dtype)
        # A column that the estimator may not see keeps its place, but says nothing.
        return np.full(len(rows["places"]), 0.0 if is_numeric else "-")


def _as_given(cells: Cells, dtype: Any) -> Any:
    """Text, which the core has for anything but numbers, in the type that the user gave it."""
    if not isinstance(cells, list):
        return cells
    column = pd.Series(cells, dtype=object).fillna(np.nan)
    if isinstance(dtype, pd.CategoricalDtype):
        return column.map({str(level): level for level in dtype.categories}).astype(dtype)
    if dtype.kind == "b":
        return column.map({"False": 0.0, "True": 1.0})
    return pd.to_datetime(column) if dtype.kind == "M" else column
