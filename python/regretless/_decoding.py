"""Encoded rows back as the user's own columns, for pipelines that pick columns by name or place."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from regretless._checks import Floats
from regretless._core import category_key
from regretless._frames import name_of

Encoding = tuple[list[str], list[tuple[str, list[str]]]]
"""What the columns of a fit's matrix are: named numbers, then the levels of each text column."""


@dataclass(frozen=True)
class _Column:
    label: Hashable
    dtype: Any
    start: int | None
    """Its first place in the matrix; None if this fit leaves the column out."""
    levels: list[Any] | None

    def decode(self, rows: Floats) -> Any:
        # A column that is ignored, an id or constant keeps its place, but says nothing.
        if self.start is None:
            return np.zeros(len(rows)) if self.dtype.kind in "biuf" else ["-"] * len(rows)
        if self.levels is None:
            return rows[:, self.start]
        indicators = rows[:, self.start : self.start + len(self.levels)]
        codes = np.where(indicators.any(axis=1), indicators.argmax(axis=1), len(self.levels))
        if self.dtype.kind in "biuf":
            return np.array([*self.levels, np.nan], dtype=float)[codes]
        values = np.array([*self.levels, np.nan], dtype=object)[codes]
        is_coded = isinstance(self.dtype, pd.CategoricalDtype)
        return pd.Categorical(values, self.levels) if is_coded else values


@dataclass(frozen=True)
class Decoder:
    """The way back for one fit. A missing or unseen level is NaN."""

    columns: list[_Column]

    def __call__(self, rows: Floats) -> pd.DataFrame:
        return pd.DataFrame({column.label: column.decode(rows) for column in self.columns})


class Template:
    """The user's columns: their order, their types and how they spell each level."""

    def __init__(self, features: pd.DataFrame) -> None:
        self._features = features
        self._spellings: dict[Hashable, dict[str, Any]] = {}

    def decoder(self, encoding: Encoding) -> Decoder:
        """The decoder of a matrix with these columns."""
        numbers, categories = encoding
        starts = {name: at for at, name in enumerate(numbers)}
        start = len(numbers)
        for name, keys in categories:
            starts[name], start = start, start + len(keys)
        keys_of, columns = dict(categories), []
        for label, dtype in self._features.dtypes.items():
            name = name_of(label).strip()
            levels = self._spell(label, keys_of[name]) if name in keys_of else None
            columns.append(_Column(label, dtype, starts.get(name), levels))
        return Decoder(columns)

    def _spell(self, label: Hashable, keys: list[str]) -> list[Any]:
        if label not in self._spellings:
            values = self._features[label].dropna().unique()
            self._spellings[label] = {category_key(str(value)): value for value in values}
        return [self._spellings[label].get(key, key) for key in keys]
