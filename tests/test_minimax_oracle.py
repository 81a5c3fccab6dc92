"""The minimax solvers against cvxpy, and against scikit-learn where they are a known model."""

from dataclasses import replace

import numpy as np
import pytest
from oracles import minimax as oracle
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.svm import SVC

from benches.linear_solver import RefusedError, solve

ORACLE_ERROR = 1e-6
TASKS = [(loss, k) for loss in ("zero-one", "log") for k in (2, 3, 5)] + [("squared", 0)]
DISJOINT, OVERLAPPING = [[0, 1, 2], [3, 4], [5]], [[0, 1, 2], [2, 3, 4], [0, 4, 5]]
PENALTIES = {
    "l1": {"penalty": "l1"},
    "l2": {"penalty": "l2"},
    "max": {"penalty": "max"},
    "group": {"penalty": "group", "groups": DISJOINT},
    "overlap": {"penalty": "group", "groups": OVERLAPPING, "group_weights": [1, 0.5, 2]},
    "l1.5": {"penalty": "l2", "norm": 1.5},
    "linf": {"penalty": "l2", "norm": np.inf},
    "group-l1": {"penalty": "group", "groups": OVERLAPPING, "norm": 1},
    "group-l3": {"penalty": "group", "groups": DISJOINT, "norm": 3},
    "group-linf": {"penalty": "group", "groups": OVERLAPPING, "norm": np.inf},
}


def sample(classes, rows=40, columns=6, seed=0):
    """Correlated, uncentred features of unequal scales. No classes means a centred real target."""
    rng = np.random.default_rng([seed, classes])
    x = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    scores = x[:, :3] @ rng.normal(size=(3, classes or 1)) + rng.normal(size=(rows, classes or 1))
    x = x * rng.uniform(0.5, 2, columns) + rng.normal(size=columns)
    if not classes:
        return x, 3 * (scores[:, 0] - scores.mean())
    return x, np.concatenate([np.arange(classes), scores.argmax(axis=1)[classes:]])


def game_for(loss, classes, shape=(40, 6), **settings):
    x, y = sample(classes, *shape)
    epsilon, rho = (0.4, np.abs(y).max()) if loss == "squared" else (0.04, None)
    return oracle.Game(x, y, loss, **{"epsilon": epsilon, "rho": rho, **settings})


def fit(game, request=None, **changes):
    options = {name: value for name, value in vars(game).items() if name not in ("x", "y")}
    if game.penalty not in ("l2", "group"):
        del options["norm"]
    return solve(game.x, game.y, request, **{"tolerance": 1e-6, **options, **changes})


def fit_ridge(game, strength, **changes):
    return fit(replace(game, penalty="ridge", epsilon=None), **{"lambda": strength}, **changes)


def by_row(found, name, game):
    return np.reshape(found[name], (len(game.y), -1))


def near(value, tolerance=1e-5):
    return pytest.approx(value, rel=tolerance, abs=ORACLE_ERROR)


def assert_brackets(found, least):
    slack = ORACLE_ERROR * max(least, 1)
    assert found["status"] == "converged"
    assert found["objective"] - found["duality_gap"] - slack <= least <= found["objective"] + slack


def assert_solves(game, found):
    least = oracle.learner_value(game)
    assert_brackets(found, least)
    assert found["objective"] == near(least)
    assert oracle.worst_case(game, by_row(found, "rule", game)) == near(found["worst_case_risk"])

    adversary = by_row(found, "adversary", game)
    means = oracle.label_means(adversary)
    assert all(size.value <= radius + 1e-8 for size, radius in game.limits(means))
    assert not game.intercept or np.allclose((means - game.targets).mean(axis=0), 0, atol=1e-12)
    entropy = oracle.entropy(game, adversary).value
    assert entropy == pytest.approx(found["objective"] - found["duality_gap"], rel=1e-7, abs=1e-9)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize(("loss", "classes"), TASKS)
def test_every_loss_and_penalty_solves_the_game(loss, classes, penalty):
    game = game_for(loss, classes, **PENALTIES[penalty])
    assert_solves(game, fit(game))


@pytest.mark.parametrize("penalty", ["l1", "l2", "overlap"])
@pytest.mark.parametrize(("loss", "classes"), TASKS)
def test_without_an_intercept(loss, classes, penalty):
    game = game_for(loss, classes, intercept=False, **PENALTIES[penalty])
    assert_solves(game, fit(game))


@pytest.mark.parametrize("penalty", ["l1", "l2", "max"])
@pytest.mark.parametrize(
    ("loss", "classes"), [("zero-one", 2), ("zero-one", 3), ("log", 2), ("squared", 0)]
)
def test_more_features_than_rows(loss, classes, penalty):
    game = game_for(loss, classes, shape=(20, 160), penalty=penalty)
    assert_solves(game, fit(game))


@pytest.mark.parametrize("shape", [(40, 6), (20, 70)])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("loss", "classes"), TASKS)
def test_ridge_is_minimax_at_the_implied_radii(loss, classes, intercept, shape):
    game = game_for(loss, classes, shape, penalty="l2", intercept=intercept)
    found = fit_ridge(game, 0.05, tolerance=1e-10)
    assert_brackets(found, oracle.learner_value(game, ridge=0.05))
    implied = replace(game, epsilon=found["epsilon"])
    assert oracle.adversary_value(implied) == near(found["worst_case_risk"])
    assert oracle.worst_case(implied, by_row(found, "rule", game)) == near(found["worst_case_risk"])


@pytest.mark.parametrize("tolerance", [1e-1, 1e-4])
@pytest.mark.parametrize(("loss", "classes"), TASKS)
def test_a_loose_gap_is_still_a_true_bound(loss, classes, tolerance):
    game = game_for(loss, classes, penalty="l1")
    for found, least in [
        (fit(game, tolerance=tolerance), oracle.adversary_value(game)),
        (fit_ridge(game, 0.01, tolerance=tolerance), oracle.learner_value(game, ridge=0.01)),
    ]:
        assert_brackets(found, least)
        assert found["duality_gap"] <= tolerance * found["objective"]


@pytest.mark.parametrize(("loss", "classes"), TASKS)
def test_sparse_features(loss, classes):
    game = game_for(loss, classes, shape=(80, 12), penalty="l1", epsilon=0.02)
    game.x[:, 1:] *= np.random.default_rng(0).random((80, 11)) < 0.1
    assert_solves(game, fit(game, {"sparse": True}))
    assert_brackets(fit_ridge(game, 0.01), oracle.learner_value(game, ridge=0.01))


@pytest.mark.parametrize(("loss", "classes"), TASKS)
def test_epsilon_zero_matches_every_moment(loss, classes):
    game = game_for(loss, classes, shape=(150, 3), penalty="l1", epsilon=0)
    assert_solves(game, fit(game))


@pytest.mark.parametrize("penalty", ["l1", "l2", "max", "overlap"])
@pytest.mark.parametrize(
    ("loss", "classes"), [("zero-one", 2), ("zero-one", 3), ("log", 3), ("squared", 0)]
)
def test_the_largest_useful_epsilon_is_where_features_stop_helping(loss, classes, penalty):
    game = game_for(loss, classes, **PENALTIES[penalty])
    largest = fit(game, {"largest_epsilon": True})
    without_features = oracle.learner_value(replace(game, x=0 * game.x))
    assert oracle.learner_value(replace(game, epsilon=1.001 * largest)) == near(
        without_features, 1e-6
    )
    assert oracle.learner_value(replace(game, epsilon=0.97 * largest)) < without_features - 1e-5


def test_a_small_rho_clips_the_rule_and_then_empties_the_set():
    game = game_for("squared", 0, penalty="l1")
    game.y = game.x[:, 0] - game.x[:, 0].mean()
    game.rho, game.epsilon = np.abs(game.y).max(), 0.05 * game.y.var()
    clipped = replace(game, rho=0.6 * game.rho)
    found = fit(clipped)
    assert_solves(clipped, found)
    assert np.abs(found["rule"]).max() == pytest.approx(clipped.rho)

    empty = replace(game, rho=0.1 * game.rho)
    assert oracle.adversary_value(empty) == -np.inf
    with pytest.raises(RefusedError, match="uncertainty set is empty"):
        fit(empty)


def assert_same_model(found, peer):
    assert np.allclose(found["coefficients"], peer.coef_, atol=2e-5)
    common = np.mean(peer.intercept_) if np.size(peer.intercept_) > 1 else 0
    assert np.allclose(found["intercept"], peer.intercept_ - common, atol=2e-5)


def test_squared_loss_gives_the_lasso_ridge_regression_and_least_squares():
    x, y = sample(0)
    y += 7
    for options, peer in [
        ({"penalty": "l1", "epsilon": 0.8}, Lasso(alpha=0.8, tol=1e-12)),
        ({"lambda": 0.1}, Ridge(alpha=4 * 0.1 * len(y))),
        ({"epsilon": 0}, LinearRegression()),
    ]:
        assert_same_model(
            solve(x, y, loss="squared", rho=1e6, tolerance=1e-12, **options), peer.fit(x, y)
        )


@pytest.mark.parametrize("classes", [2, 3])
def test_log_loss_gives_logistic_regression(classes):
    x, y = sample(classes)
    tight = {"tol": 1e-11, "max_iter": 100_000}
    for options, peer in [
        (
            {"penalty": "l1", "epsilon": 0.03},
            LogisticRegression(C=1 / (0.03 * len(y)), l1_ratio=1, solver="saga", **tight),
        ),
        (
            {"lambda": 0.02},
            LogisticRegression(C=1 / (2 * 0.02 * len(y)), solver="newton-cg", **tight),
        ),
    ]:
        assert_same_model(solve(x, y, loss="log", tolerance=1e-12, **options), peer.fit(x, y))


def test_the_hinge_gives_the_support_vector_machine():
    x, y = sample(2)
    found = solve(x, y, {"hinge": True}, tolerance=1e-12, **{"lambda": 0.02})
    assert_same_model(found, SVC(kernel="linear", C=1 / (2 * 0.02 * len(y)), tol=1e-9).fit(x, y))
