"""From a table of scores to a decision."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Unpack

import pandas as pd

from regretless import _core
from regretless._frames import Data, Frame, as_pandas, name_of, named_index, to_frame
from regretless._options import Decision, Layout, Reading, split, threads, to_json
from regretless._results import Selection


class SelectOptions(Layout, Reading, Decision, total=False):
    """The flags of `regretless select`."""


def select(
    scores: Data, *, n_jobs: int | None = None, **options: Unpack[SelectOptions]
) -> Selection:
    """Pick the method with the least worst-case regret from a table of scores.

    Parameters
    ----------
    scores : data frame, dict of columns, 2-D array, or paths of files and folders
        A long table has a row for each score, under headers such as `method`, `task` and `auroc`,
        with `run` or `fold` for repeats. A wide table has methods along one side and tasks along
        the other. A search's `cv_results_` is read too.
    n_jobs : int, optional
        Threads to work on; by default every core.
    **options
        The flags of `regretless select`, such as `better="higher"`, `rows="methods"`,
        `regret="relative"` or `weights={"rare": 2, "common": 1}`.

    Raises
    ------
    InputError
        If the table is malformed, or leaves its layout or direction open.
    """
    layout, reading, decision = split(options, Layout, Reading, Decision)
    given = list(scores) if isinstance(scores, list | tuple) else [scores]
    source: Frame | tuple[list[Any], str]
    if given and all(isinstance(path, str | os.PathLike) for path in given):
        source = given, to_json(reading)
    elif for_files := sorted(reading.keys() - {"na"}):
        raise _core.InputError(f"{for_files[0]}: it applies only to files. Leave it out")
    else:
        table = as_pandas(scores, "")
        # Two levels of names are joined as two rows of a file's header are: "auroc mean".
        named = table.set_axis([name_of(label, " ") for label in table.columns], axis="columns")
        source = to_frame("the scores", [_row_labels(table), named], **reading)
    return Selection(_core.select(source, to_json(layout), to_json(decision), threads(n_jobs)))


def _row_labels(table: pd.DataFrame) -> pd.DataFrame:
    """The index, as the first columns of the frame's CSV file would hold it."""
    if None in table.index.names:
        is_counted = table.index.dtype.kind == "i"
        return pd.DataFrame({"": table.index if is_counted else list(map(name_of, table.index))})
    return named_index(table)


def refit(**options: Unpack[Decision]) -> Callable[[Mapping[str, Any]], int]:
    """A `refit=` rule for a search with several scorers: the candidate with the least worst regret.

    Each scorer is a task. As scorers differ in their units, regret is `"relative"` unless
    `regret=` says otherwise. A candidate with a failed fit is not picked.

    Parameters
    ----------
    **options
        The flags of `regretless select` from `--regret` on, such as `weights={"recall": 2, ...}`.

    Examples
    --------
    >>> GridSearchCV(model, grid, scoring=["roc_auc", "neg_brier_score"], refit=regretless.refit())
    """
    (decision,) = split(options, Decision)
    decision.setdefault("regret", "relative")
    _core.check_decision(to_json(decision))
    return partial(_best_index, **decision)


def _best_index(results: Mapping[str, Any], **options: Unpack[Decision]) -> int:
    count = len(results["params"])
    if count == 1:
        return 0
    # Candidates are named by their places, padded so that a tie goes to the first.
    names = [f"#{place:0{len(str(count))}}" for place in range(count)]
    means = {
        scorer[1]: column
        for key, column in results.items()
        if (scorer := re.fullmatch("mean_test_(.+)", key, re.DOTALL))
    }
    cells = [(name, task, means[task][at]) for task in means for at, name in enumerate(names)]
    table = pd.DataFrame(cells, columns=["method", "task", "score"])
    return names.index(select(table, better="higher", n_jobs=1, **options).pick)
