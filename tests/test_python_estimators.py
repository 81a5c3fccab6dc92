"""The estimators keep scikit-learn's contract, and agree with its own."""

import pickle

import numpy as np
import pandas as pd
import pytest
import regretless as rl
from regretless._cohort import cohort_of
from scipy import sparse
from sklearn.datasets import make_classification, make_regression
from sklearn.linear_model import Lasso, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    check_estimator,
    check_transformer_get_feature_names_out_pandas,
)

from benches.peers import BASE

MINIMAX = ("MaxEntropyMachine", "MinimaxLogisticRegression", "MinimaxRegressor")
MODERN = {
    "Linear": {},
    "Sparse": {},
    "Additive": {},
    "Kernel": {"n_components": 50},
    "Forest": {"n_estimators": 10},
    "Boosting": {"max_iter": 30, "learning_rate": 0.3},
    "RandomBoosting": {"max_iter": 30, "learning_rate": 0.3},
    "DeepBoosting": {"max_iter": 10, "learning_rate": 0.3},
}
ESTIMATORS = [
    *(getattr(rl, name)() for name in (*BASE, *MINIMAX, "MinimaxFeatureSelector")),
    *(getattr(rl, name + end)(**MODERN[name]) for name in MODERN for end in ("", "Regressor")),
]


def name_of(estimator):
    return type(estimator).__name__


def classes(count=2, rows=150):
    return make_classification(rows, 8, n_informative=5, n_classes=count, random_state=0)


def failures(estimator):
    results = check_estimator(estimator, on_fail=None, on_skip=None)
    assert len(results) > 40
    return {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=name_of)
def test_every_check_of_scikit_learn_passes(estimator):
    assert failures(estimator) == {}
    check_dataframe_column_names_consistency(name_of(estimator), estimator)


def small_search():
    methods = ["LogReg", "NaiveBayes", "SimpleAverage"]
    return rl.MinimaxRegretClassifier(
        methods=methods, folds=2, inner_folds=2, repeats=1, trust="*", n_jobs=1
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_minimax_regret_classifier_fails_no_check_but_by_refusing_tiny_data():
    for check, error in failures(small_search()).items():
        assert "too few" in f"{error} {error.__cause__}", (check, error)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_passes_those_checks_too_once_their_data_is_enlarged(monkeypatch):
    def enlarged(x, y, groups, settings):
        if len(x) < 100 and len(x) == len(np.asarray(y)):
            rows = np.tile(np.arange(len(x)), 25)
            jitter = np.random.default_rng(0).normal(scale=1e-3, size=(len(rows), x.shape[1]))
            x, y = x.iloc[rows].reset_index(drop=True) + jitter, np.asarray(y)[rows]
        return cohort_of(x, y, groups, settings)

    monkeypatch.setattr("regretless._evaluate.cohort_of", enlarged)
    monkeypatch.setattr("regretless._model.cohort_of", enlarged)
    assert failures(small_search()) == {}
    check_dataframe_column_names_consistency("MinimaxRegretClassifier", small_search())


@pytest.mark.parametrize("name", [*BASE, *MODERN])
def test_the_defaults_are_the_cores(name):
    x, y = classes()
    bare = rl._core.Estimator.fit((name, []), x, y.astype(float), [1.0, 1.0], 0, 1)
    found = getattr(rl, name)().fit(x, y).predict_proba(x)
    assert np.array_equal(found[:, 1:], bare.predict(x, False, 1))


@pytest.mark.parametrize(
    ("ours", "theirs", "count", "tolerance"),
    [
        (rl.LogReg(C=0.3), LogisticRegression(C=0.3, tol=1e-9), 2, 1e-3),
        (
            rl.LogReg(class_weight={0: 1, 1: 4}),
            LogisticRegression(class_weight={0: 1, 1: 4}, tol=1e-9),
            2,
            1e-3,
        ),
        (rl.KNN_5(), KNeighborsClassifier(5), 2, 1e-12),
        (rl.KNN_10(), KNeighborsClassifier(10), 4, 1e-12),
    ],
)
def test_probabilities_match_scikit_learns_on_standardised_rows(ours, theirs, count, tolerance):
    x, y = classes(count)
    expected = make_pipeline(StandardScaler(), theirs).fit(x[:100], y[:100]).predict_proba(x[100:])
    found = ours.fit(x[:100], y[:100]).predict_proba(x[100:])
    np.testing.assert_allclose(found, expected, atol=tolerance)


def test_any_layout_or_type_of_array_gives_the_same_model():
    x, y = classes()
    x = np.round(8 * x)
    expected = GaussianNB().fit(x, y).predict_proba(x)
    strided = np.repeat(x, 2, axis=1)[:, ::2]
    backwards = x[::-1].copy()[::-1]
    for form in (
        np.asfortranarray(x),
        strided,
        backwards,
        x.astype("i2"),
        x.astype(">f8"),
        x.tolist(),
    ):
        np.testing.assert_allclose(
            rl.NaiveBayes().fit(form, y).predict_proba(form), expected, atol=1e-9
        )


@pytest.mark.parametrize("name", BASE)
def test_pickles_and_threads_change_no_bit(name):
    x, y = classes(3, rows=700)
    model = getattr(rl, name)(n_jobs=1).fit(x, y)
    expected = model.predict_proba(x)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict_proba(x), expected)
    assert np.array_equal(model.set_params(n_jobs=3).fit(x, y).predict_proba(x), expected)


def test_settings_reach_the_core():
    x, y = classes()

    def forest(**settings):
        return rl.RF_100(**settings).fit(x, y).predict_proba(x)

    assert np.array_equal(forest(max_features=None), forest(max_features=8))
    assert np.array_equal(forest(max_features=0.25), forest())
    assert not np.array_equal(forest(random_state=1), forest())
    assert rl.MLP_small(max_iter=7).fit(x, y).n_iter_ == 7
    assert rl.MLP_small(max_iter=5000, learning_rate_init=0.1).fit(x, y).n_iter_ < 5000
    with pytest.raises(rl.InputError, match="n_estimators cannot be 0"):
        forest(n_estimators=0)


@pytest.mark.parametrize("name", MINIMAX)
@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_sparse_rows_give_the_dense_fit(name, form):
    x, y = classes(3)
    x[np.abs(x) < 1] = 0
    dense = getattr(rl, name)(penalty="l1", epsilon=0.02, tolerance=1e-8).fit(x, y)
    ours = getattr(rl, name)(**dense.get_params()).fit(form(x), y)
    assert ours.objective_ == pytest.approx(dense.objective_, rel=1e-6)
    np.testing.assert_allclose(dense.predict(form(x)), dense.predict(x), atol=1e-9)


def test_repeated_sparse_entries_add_up_and_are_left_as_they_were():
    x, y = classes()
    halves = sparse.csr_array(
        (np.repeat(x / 2, 2), np.tile(np.repeat(range(8), 2), 150), range(0, 2401, 16))
    )
    model = rl.MaxEntropyMachine(lambda_=0.1).fit(x, y)
    np.testing.assert_allclose(
        model.decision_function(halves), model.decision_function(x), atol=1e-12
    )
    assert halves.nnz == 2400


def test_the_lasso_and_l1_logistic_regression_are_special_cases():
    exact = {"penalty": "l1", "standardize": False, "tolerance": 1e-10}
    x, y = make_regression(80, 6, n_informative=3, noise=5, random_state=0)
    ours = rl.MinimaxRegressor(epsilon=2, rho=1e6, **exact).fit(x, y)
    np.testing.assert_allclose(ours.coef_, Lasso(alpha=2, tol=1e-12).fit(x, y).coef_, atol=1e-3)

    x, y = classes()
    theirs = LogisticRegression(
        C=1 / (150 * 0.03), l1_ratio=1, solver="saga", tol=1e-9, max_iter=10**5
    )
    ours = rl.MinimaxLogisticRegression(epsilon=0.03, **exact).fit(x, y)
    np.testing.assert_allclose(ours.predict_proba(x), theirs.fit(x, y).predict_proba(x), atol=1e-3)


def test_the_randomised_rule_draws_from_its_chances_and_keeps_its_promise():
    x, y = classes(rows=4000)
    model = rl.MaxEntropyMachine(epsilon=0.05, norm=np.inf).fit(x, np.where(y, "yes", "no"))
    expected_error = model.rule_probabilities(x)[np.arange(len(y)), 1 - y].mean()
    assert expected_error <= model.worst_case_risk_
    drawn = model.predict_randomized(x, random_state=1)
    assert np.mean((drawn == "yes") != y) == pytest.approx(expected_error, abs=0.02)
    assert np.array_equal(drawn, model.predict_randomized(x, random_state=1))


def test_the_selector_keeps_the_features_that_matter():
    x = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 6)), columns=list("abcdef"))
    y = x["b"] - x["e"] > 0
    selector = rl.MinimaxFeatureSelector(keep=2).fit(x, y)
    assert list(selector.get_feature_names_out()) == ["b", "e"]
    grouped = rl.MinimaxFeatureSelector(keep=1, groups=[["a", "c"], ["b", "e"]], loss="log")
    assert list(grouped.fit(x, y).get_feature_names_out()) == ["b", "e"]
    check_transformer_get_feature_names_out_pandas("selector", rl.MinimaxFeatureSelector(keep=2))


@pytest.mark.parametrize(
    "model", [rl.LogReg(), rl.Linear(transform_features=False)], ids=["classic", "modern"]
)
def test_the_coefficients_give_the_log_odds(model):
    x, y = classes()
    x = x * np.arange(1, 9) + 5
    risks = model.fit(x, y).predict_proba(x)[:, 1]
    log_odds = x @ model.coef_[0] + model.intercept_[0]
    np.testing.assert_allclose(np.log(risks / (1 - risks)), log_odds, atol=1e-3)


def test_a_linear_regressor_finds_the_true_slopes():
    x, y, slopes = make_regression(200, 4, noise=0.1, bias=3, coef=True, random_state=0)
    model = rl.LinearRegressor(transform_features=False).fit(x, y)
    np.testing.assert_allclose([*model.coef_, model.intercept_], [*slopes, 3], rtol=0.02)


def test_a_modern_learner_learns_from_gaps():
    x, y = classes()
    x = np.where(y[:, None] & (np.arange(8) == 0), np.nan, np.roll(x, 1, axis=0))
    assert rl.Boosting(max_iter=50).fit(x[:100], y[:100]).score(x[100:], y[100:]) == 1


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_blend_is_the_one_that_fit_gives():
    (x, y), methods = classes(), "Linear,Forest:n_estimators=20,MinimaxBlend"
    found = rl.MinimaxBlend(methods=methods).fit(x, y).predict_proba(x)[:, 1]
    assert np.array_equal(
        found, rl.fit(x, y, method="MinimaxBlend", methods=methods).predict(x)["y"]
    )


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("labels", [range(7), [0, 1, 9], [-1, 1]])
def test_any_numbers_may_name_the_classes(labels):
    x, y = classes(len(labels), rows=280)
    model = rl.MinimaxRegretClassifier(methods="LogReg,NaiveBayes", repeats=1)
    assert set(model.fit(x, np.take(labels, y)).predict(x)) == set(labels)
    with pytest.raises(rl.InputError, match="leak"):
        model.fit(np.column_stack([x, y == 1]), np.take(labels, y))
