"""What the blend is measured against: CatBoost untuned, and the same idea on Python's libraries.

Each peer takes a cohort's features and its outcomes, and gives a function from later rows to a
column of risks for each outcome.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import PowerTransformer, SplineTransformer

Array = NDArray[Any]
Predictor = Callable[[pd.DataFrame], pd.DataFrame]
Member = tuple[Array, Callable[[Array], Array]]  # out-of-fold risks, and the fitted model
Folds = list[tuple[Array, Array]]

RANDOM_CUTS = {"extra_trees": True, "num_leaves": 8, "min_data_in_leaf": 8, "lambda_l2": 5}
BEST_CUTS = {"num_leaves": 10, "min_data_in_leaf": 5, "lambda_l2": 1}


def catboost(features: pd.DataFrame, outcomes: pd.DataFrame) -> Predictor:
    from catboost import CatBoostClassifier

    words = list(features.select_dtypes(exclude="number").columns)

    def prepared(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(**{name: rows[name].astype(object).fillna("") for name in words})

    settings = {"verbose": False, "thread_count": 1, "allow_writing_files": False}
    models = {
        name: CatBoostClassifier(**settings).fit(prepared(features), y, cat_features=words)
        for name, y in outcomes.items()
    }
    return lambda rows: pd.DataFrame(
        {name: model.predict_proba(prepared(rows))[:, 1] for name, model in models.items()}
    )


class Views:
    """The features as each kind of member reads them, fitted to the cohort's rows."""

    def __init__(self, cohort: pd.DataFrame) -> None:
        numbers = cohort.select_dtypes("number")
        self.levels = {
            name: cohort[name].dropna().unique() for name in cohort if name not in numbers
        }
        self.medians = numbers.median().fillna(0)
        self.gappy = numbers.columns[numbers.isna().sum() >= 10]
        distinct = numbers.fillna(self.medians).nunique()
        self.smooth, self.coarse = (
            distinct.index[distinct > 8],
            distinct.index[distinct.between(2, 8)],
        )
        self.steps: dict[str, Any] = {}
        self.of_cohort = self(cohort)

    def fitted(self, name: str, make: Callable[[], Any]) -> Any:
        if name not in self.steps:
            self.steps[name] = make()
        return self.steps[name]

    def __call__(self, rows: pd.DataFrame) -> dict[str, Array]:
        numbers = rows[self.medians.index].astype(float)
        filled, empty = numbers.fillna(self.medians), np.zeros((len(rows), 0))
        flags = [rows[name].to_numpy()[:, None] == np.array(it) for name, it in self.levels.items()]
        levels, gaps = np.hstack([empty, *flags]), numbers[self.gappy].isna()
        smooth = splines = filled[self.smooth].to_numpy()
        if smooth.size:
            low, high, mean, deviation = self.fitted(
                "range", lambda: (smooth.min(0), smooth.max(0), smooth.mean(0), smooth.std(0))
            )
            smooth = (smooth.clip(low, high) - mean) / deviation
            smooth = self.fitted("power", lambda: PowerTransformer().fit(smooth)).transform(smooth)
            smooth = smooth.clip(-4, 4)
            splines = self.fitted("splines", lambda: SplineTransformer(4).fit(smooth)).transform(
                smooth
            )
        coarse = np.hstack([filled[self.coarse], levels, gaps]).astype(float)
        centre, scale = self.fitted("coarse", lambda: (coarse.mean(0), coarse.std(0).clip(0.5)))
        coarse = (coarse - centre) / scale
        linear = np.hstack([smooth, coarse])
        waves = self.fitted(
            "waves",
            lambda: RBFSampler(
                gamma=0.5 / linear.var(0).sum(), n_components=300, random_state=0
            ).fit(linear),
        )
        return {
            "linear": linear,
            "additive": np.hstack([smooth / 2, 2 * splines, coarse]),
            "kernel": 5 * waves.transform(linear),
            "filled": np.hstack([filled, levels, gaps]).astype(float),
            "raw": np.hstack([numbers, levels]),
        }


def ridge_path(x: Array, y: Array, folds: Folds) -> Member:
    """The folds choose one of nine penalties, and their mean predicts."""
    strengths = np.logspace(-2.5, 1.5, 9)
    held, lines = np.zeros((9, len(y))), np.zeros((9, len(folds), x.shape[1] + 1))
    for fold, (train, test) in enumerate(folds):
        model = LogisticRegression(warm_start=True, max_iter=200, tol=1e-3)
        for step, strength in enumerate(strengths):
            model.set_params(C=strength).fit(x[train], y[train])
            held[step, test] = model.predict_proba(x[test])[:, 1]
            lines[step, fold] = np.r_[model.coef_[0], model.intercept_]
    best = np.argmin([log_loss(y, risks) for risks in held])
    return held[best], lambda rows: expit(rows @ lines[best, :, :-1].T + lines[best, :, -1]).mean(1)


def boosting(x: Array, y: Array, folds: Folds, trees: dict[str, Any]) -> Member:
    import lightgbm

    settings = {
        "objective": "binary",
        "learning_rate": 0.05,
        "feature_fraction": 0.5,
        "max_bin": 63,
    }
    settings |= {
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
        "verbose": -1,
        "num_threads": 1,
    } | trees
    stop: list[Any] = [lightgbm.early_stopping(40, verbose=False)]
    found = lightgbm.cv(
        settings, lightgbm.Dataset(x, y), 600, folds, callbacks=stop, return_cvbooster=True
    )
    bag: Any = found["cvbooster"]
    options, held = {"num_iteration": bag.best_iteration, "num_threads": 1}, np.zeros(len(y))
    for model, (_, test) in zip(bag.boosters, folds, strict=True):
        held[test] = model.predict(x[test], **options)
    return held, lambda rows: np.mean(bag.predict(rows, **options), axis=0)


def forest(x: Array, y: Array) -> Member:
    model = ExtraTreesClassifier(200, criterion="entropy", min_samples_leaf=2, max_features=0.3)
    model.set_params(bootstrap=True, oob_score=True, random_state=0).fit(x, y)
    return model.oob_decision_function_[:, 1], lambda rows: model.predict_proba(rows)[:, 1]


def members(views: dict[str, Array], y: Array) -> list[tuple[str, Member]]:
    folds = list(StratifiedKFold(5, shuffle=True, random_state=1).split(y, y))
    found = [(view, ridge_path(views[view], y, folds)) for view in ("linear", "additive", "kernel")]
    found += [("raw", boosting(views["raw"], y, folds, cuts)) for cuts in (RANDOM_CUTS, BEST_CUTS)]
    return [*found, ("filled", forest(views["filled"], y))]


def least_worst(forms: Array, floors: Array) -> Array:
    """The weights that minimise the largest of `w·form·w − floor`, and then that value."""
    count = forms.shape[1]
    limits = [
        {"type": "ineq", "fun": lambda v: v[-1] + floors - forms @ v[:-1] @ v[:-1]},
        {"type": "eq", "fun": lambda v: v[:-1].sum() - 1},
    ]
    start, bounds = np.r_[np.full(count, 1 / count), 2], [(0, 1)] * count + [(None, None)]
    return np.asarray(
        minimize(lambda v: v[-1], start, bounds=bounds, constraints=limits, tol=1e-10).x
    )


def prototype(features: pd.DataFrame, outcomes: pd.DataFrame) -> Predictor:
    """A minimax blend of six tuned members from scikit-learn and LightGBM."""
    views, labels = Views(features), {name: y.to_numpy() for name, y in outcomes.items()}
    fitted = {name: members(views.of_cohort, y) for name, y in labels.items()}
    held = {name: np.column_stack([member[0] for _, member in own]) for name, own in fitted.items()}
    errors = [(held[name] - y[:, None]) / np.sqrt(len(y) * y.var()) for name, y in labels.items()]
    forms = np.array([error.T @ error for error in errors])
    floors = np.array([least_worst(form[None], np.zeros(1))[-1] for form in forms])
    weights = least_worst(forms, floors)[:-1]

    def log_odds(risks: Array) -> Array:
        return np.asarray(logit((risks @ weights).clip(1e-3, 1 - 1e-3)))[:, None]

    curves = {
        name: LogisticRegression(C=1e6).fit(log_odds(held[name]), y) for name, y in labels.items()
    }

    def predict(rows: pd.DataFrame) -> pd.DataFrame:
        later, risks = views(rows), {}
        for name, own in fitted.items():
            each = np.column_stack([model(later[view]) for view, (_, model) in own])
            risks[name] = curves[name].predict_proba(log_odds(each))[:, 1]
        return pd.DataFrame(risks)

    return predict
