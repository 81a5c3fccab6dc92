"""`predict` with TrimmedMean beside the same nine models in scikit-learn, from CSV to CSV.

Each side predicts on one thread. The peer's models are already in memory, and only its reading,
predicting and writing are timed; regretless is timed as a whole command.
"""

from __future__ import annotations

import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benches.harness import Comparison, binary, fastest, measure
from benches.synthetic import TARGETS, make_cohort

ROWS = 100_000
TARGET = TARGETS[0]
# Training rows and features.
SHAPES = [(546, 128)]
MORE_SHAPES = [(2000, 20)]


class Peer:
    """The nine base models, which share one scaler."""

    def __init__(self, cohort: pd.DataFrame) -> None:
        self.columns = list(cohort.filter(regex="^f"))
        x, y = cohort[self.columns].to_numpy(), cohort[TARGET]
        self.scaler = StandardScaler().fit(x)
        self.models: list[Any] = [
            LogisticRegression(),
            LogisticRegression(solver="saga", l1_ratio=0.5),
            CalibratedClassifierCV(SVC(), ensemble=False),
            RandomForestClassifier(random_state=0),
            GradientBoostingClassifier(n_estimators=50, random_state=0),
            KNeighborsClassifier(5),
            KNeighborsClassifier(10),
            MLPClassifier((32,), random_state=0),
            GaussianNB(),
        ]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for model in self.models:
                model.fit(self.scaler.transform(x), y)

    def predict(self, rows: Path, out: Path) -> None:
        x = self.scaler.transform(pd.read_csv(rows, engine="pyarrow")[self.columns].to_numpy())
        members = np.sort([model.predict_proba(x)[:, 1] for model in self.models], axis=0)
        pd.DataFrame({TARGET: members[1:-1].mean(axis=0)}).to_csv(out, index=False)


def compare(folder: Path, training_rows: int, features: int) -> Iterator[Comparison]:
    cohort = make_cohort(training_rows + ROWS, features).round(5)
    training, later = cohort[:training_rows], cohort[training_rows:]
    first, rows, row, out = (folder / f"{name}.csv" for name in ("first", "rows", "row", "out"))
    for table, path in [(training, first), (later, rows), (later[:1], row)]:
        table.to_csv(path, index=False)
    model, shape = folder / "model.rgl", f"fitted to {training_rows:,} × {features}"
    fit = [binary(), "fit", first, "--method", "TrimmedMean", "--out", model]
    predict = partial(measure, binary(), "predict", "--threads", 1, model)

    def auroc() -> str:
        risks = pd.read_csv(out, skip_blank_lines=False)[TARGET].to_numpy()
        scored = ~np.isnan(risks)  # a row with an impossible value is left empty
        area = roc_auc_score(later[TARGET][scored], risks[scored])
        return f"{area:.3f} ({np.sum(~scored)} rows empty)"

    measure(*fit, "--targets", TARGET, "--ignore", ",".join(TARGETS[1:]))
    seconds, usage = fastest(partial(predict, rows, "--out", out), budget=1)
    note = f"{usage.peak_megabytes:.0f} MB; AUROC {auroc()}"
    with threadpool_limits(1):
        peer_seconds, _ = fastest(partial(Peer(training).predict, rows, out))
    note += f" and {auroc()}"
    yield Comparison(f"{ROWS:,} rows", shape, seconds, "scikit-learn", peer_seconds, 5, note)

    for targets in (TARGETS[:1], TARGETS):
        others = ["--ignore", ",".join(TARGETS[1:])] if len(targets) == 1 else []
        measure(*fit, "--targets", ",".join(targets), *others)
        seconds, _ = fastest(partial(predict, row))
        yield Comparison(f"one row, targets: {len(targets)}", shape, seconds, note="aim: 20 ms")


def run(quick: bool) -> list[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        shapes = SHAPES if quick else SHAPES + MORE_SHAPES
        return [row for shape in shapes for row in compare(Path(folder), *shape)]
