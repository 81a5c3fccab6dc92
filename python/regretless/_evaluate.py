"""From a cohort, or from out-of-fold predictions, to a decision."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, TypedDict, Unpack

import numpy as np

from regretless import _core
from regretless._cohort import Cohort, cohort_of
from regretless._frames import Data, as_pandas, named_index, to_frame
from regretless._options import Decision, Names, Protocol, split, threads, to_json
from regretless._progress import progress_bar
from regretless._results import Evaluation
from regretless._workers import Job, Splits, results, workers_for


class EvaluateOptions(Protocol, Decision, total=False):
    """The flags of `regretless evaluate`."""


class _Scoring(TypedDict, total=False):
    metric: str
    positive: Names | None
    ignore: Names | None
    trust: Names | None
    group: str | None
    pooled: bool
    seed: int


class ScoreOptions(_Scoring, Decision, total=False):
    """The flags of `regretless score`."""


def evaluate(
    X: Data,
    Y: Data = None,
    groups: Data = None,
    *,
    estimators: Mapping[str, Any] | None = None,
    cv: Any = None,
    n_jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: bool | None = None,
    **options: Unpack[EvaluateOptions],
) -> Evaluation:
    """Cross-validate many methods on a cohort, and pick the one with the least worst-case regret.

    Under `joblib.parallel_config(backend="dask")` it runs on the cluster, with the same result.

    Parameters
    ----------
    X : data frame or 2-D array
        A row for each patient or visit. Text and gaps are handled inside each fit.
    Y : data frame, series or array, optional
        A column for each outcome; missing labels are allowed. Or name columns of X in `targets=`.
    groups : series or array, optional
        Rows with one value, such as a patient's, stay together. Or name a column in `group=`.
    estimators : dict of scikit-learn classifiers, optional
        Your own models by name. They join the same folds, and the aggregators.
    cv : scikit-learn splitter, or list of (train, test) rows, optional
        The outer splits, in place of `folds=` and `repeats=`.
    n_jobs : int, optional
        Threads, or with `estimators`, processes; by default one for each core.
    out : path, optional
        A run folder, as the command writes. The same call then resumes a run that was stopped.
    progress : bool, optional
        Whether to show a bar; by default in terminals and notebooks.
    **options
        The flags of `regretless evaluate`, such as `methods=["LogReg", "RF_100"]`, `repeats=3`,
        `metric="brier"`, `tasks_by="site"` or `seed=1`.

    Raises
    ------
    InputError
        Before any fitting, if the data would give a misleading answer or none.
    """
    settings, decision = split(options, Protocol, Decision)
    if isinstance(cv, int | np.integer):
        settings["folds"], cv = cv, None
    cohort = cohort_of(X, Y, groups, settings)
    splits = None if cv is None else _splits(cv, cohort)
    job = Job(cohort.frame, to_json(cohort.settings), splits, cohort.learners(estimators))
    workers = workers_for(job, n_jobs)
    with progress_bar(progress, " folds" if workers else " fits") as show:
        if workers:
            elsewhere = partial(results, workers, show)
            finished = _core.evaluate_on(job, to_json(decision), out, threads(n_jobs), elsewhere)
        else:
            # Some estimators share one random generator between threads.
            count = 1 if job.estimators else threads(n_jobs)
            finished = _core.evaluate(job, to_json(decision), out, count, show)
    return Evaluation(**finished)


def _splits(cv: Any, cohort: Cohort) -> Splits:
    """The splitter's rows. One that stratifies sees each combination of outcomes as a class."""
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise _core.InputError(f"cv cannot be {cv!r}. Give a splitter, or a list of splits")
    if hasattr(cv, "split"):
        group = cohort.settings.get("group")
        groups = None if group is None else cohort.classes([group])
        cv = cv.split(cohort.features, cohort.strata(), groups)
    return [(_places(train), _places(test)) for train, test in cv]


def _places(rows: Data) -> list[int]:
    rows = np.asarray(rows)
    return list((np.flatnonzero(rows) if rows.dtype == bool else rows).tolist())


def score(
    predictions: Data,
    *,
    n_jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    **options: Unpack[ScoreOptions],
) -> Evaluation:
    """Pick among out-of-fold predictions that any tool made, and the simple aggregators of them.

    Parameters
    ----------
    predictions : data frame
        The columns `task`, `repeat` (optional), `fold`, `row` and `label`, and then one of
        probabilities for each method, as in `Evaluation.predictions`.
    n_jobs : int, optional
        Threads to work on; by default every core.
    out : path, optional
        A folder for the command's files.
    **options
        The flags of `regretless score`, such as `metric="brier"` or `group="patient"`.
    """
    settings, decision = split(options, _Scoring, Decision)
    table = as_pandas(predictions, "")
    frame = to_frame("the predictions", [named_index(table), table])
    finished = _core.score(frame, to_json(settings), to_json(decision), out, threads(n_jobs))
    return Evaluation(**finished)
