"""The extension module, which `crates/python` builds. Options are passed as JSON."""

import os
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from regretless._frames import Frame
from regretless._outside import Learner
from regretless._workers import Job

_Floats: TypeAlias = NDArray[np.float64]
_Path: TypeAlias = str | os.PathLike[str]
_Show: TypeAlias = Callable[[int, int], None] | None
_Design: TypeAlias = _Floats | tuple[int, NDArray[np.uintp], NDArray[np.uint32], _Floats]

VERSION: str

class InputError(ValueError): ...

@final
class Answer:
    def render(self, format: str) -> str: ...
    def notes(self) -> list[str]: ...

@final
class Classifier:
    @staticmethod
    def fit(
        learner: tuple[str, list[tuple[str, str]]],
        rows: _Floats,
        classes: NDArray[np.intp],
        weights: list[float],
        seed: int,
        threads: int,
    ) -> Classifier: ...
    def predict(self, rows: _Floats, threads: int) -> _Floats: ...
    def epochs(self) -> int | None: ...

@final
class LinearRule:
    @staticmethod
    def fit(
        rows: _Design,
        y: _Floats,
        clusters: list[int] | None,
        options: str,
        norm: float | None,
        threads: int,
    ) -> tuple[LinearRule, str, _Floats]: ...
    def coefficients(self) -> _Floats: ...
    def intercept(self) -> _Floats: ...
    def scores(self, rows: _Design) -> _Floats: ...
    def probabilities(self, rows: _Design) -> _Floats: ...
    def values(self, rows: _Design) -> _Floats: ...
    def classes(self, rows: _Design, seed: int | None) -> NDArray[np.uintp]: ...

@final
class Model:
    @staticmethod
    def fit(
        frame: Frame,
        settings: str,
        options: str,
        estimators: list[Learner],
        threads: int,
        show: _Show,
    ) -> tuple[Model, str]: ...
    @staticmethod
    def of_rule(
        rule: LinearRule,
        features: list[str],
        rows: int,
        summaries: list[list[float]],
        target: str,
        classes: list[str],
    ) -> Model: ...
    @staticmethod
    def load(path: _Path) -> Model: ...
    def save(self, path: _Path) -> None: ...
    def columns(self) -> list[str]: ...
    def holds_rows(self) -> bool: ...
    def positives(self) -> list[list[str]]: ...
    def predict(
        self, frame: Frame, options: str, threads: int
    ) -> list[tuple[str, _Floats | list[str]]]: ...
    def validate(self, frame: Frame, options: str, threads: int) -> str: ...

@final
class Worker:
    def __new__(cls, job: Job) -> Worker: ...
    def work(self, unit: int) -> bytes: ...

def category_codes(frame: Frame, names: list[str]) -> list[list[int]]: ...
def category_key(text: str) -> str: ...
def check_decision(decision: str) -> None: ...
def command(arguments: list[str]) -> int: ...
def defaults(of: str) -> str: ...
def evaluate(
    job: Job, decision: str, out: _Path | None, threads: int, show: _Show
) -> dict[str, Any]: ...
def evaluate_on(
    job: Job,
    decision: str,
    out: _Path | None,
    threads: int,
    workers: Callable[[list[int]], Iterable[bytes]],
) -> dict[str, Any]: ...
def nearest(name: str, candidates: list[str]) -> str | None: ...
def score(
    frame: Frame, settings: str, decision: str, out: _Path | None, threads: int
) -> dict[str, Any]: ...
def select(
    scores: Frame | tuple[list[_Path], str], layout: str, decision: str, threads: int
) -> Answer: ...
def write_text(path: _Path, text: str) -> None: ...
