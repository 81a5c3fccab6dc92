"""The minimax learners beside their peers, on one core and at equal objective.

Our time runs from a row-major matrix in memory to a certified fit. Set REGRETLESS_ADELIE_PYTHON to
an interpreter that has adelie to include it; it needs an older NumPy than the other peers.
"""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benches import minimax_peers as peers
from benches.harness import SHARED, Comparison
from benches.linear_solver import solve
from benches.minimax_peers import Array, Attempt, Problem
from benches.synthetic import make_cohort

LAMBDA = 0.01
EPSILON_SHARE = 0.05  # of the size of the gradient at zero


def standardised(x: Array) -> Array:
    return np.asarray((x - x.mean(axis=0)) / x.std(axis=0))


def shapes(quick: bool) -> Iterator[tuple[str, Array, Array, int]]:
    """A name, features, labels, and the size of the groups."""
    cohort = make_cohort()
    yield (
        "546 × 128",
        standardised(cohort.filter(regex=r"^f\d").to_numpy()),
        cohort["AnyBlast"].to_numpy(),
        4,
    )
    if quick:
        return
    rng = np.random.default_rng(0)
    x = standardised(1.0 * (rng.random((200, 10_000)) < 0.75))
    yield "200 × 10,000", x, x[:, :100] @ rng.normal(size=100) + rng.normal(size=200) > 0, 10
    if (path := SHARED / "data/uci/adult.data").exists():
        table = pd.read_csv(path, header=None).rename(columns=str)
        labels = table.pop("14").str.contains(">").to_numpy()
        levels = pd.get_dummies(table.select_dtypes(exclude="number")).to_numpy(float)
        yield (
            "adult, one-hot",
            np.hstack([standardised(table.select_dtypes("number").to_numpy()), levels]),
            labels,
            4,
        )


def pose(x: Array, y: Array, loss: str, penalty: str, group_size: int) -> Problem:
    size = {"group": group_size, "l2": x.shape[1]}.get(penalty, 1)
    gradient = np.linalg.norm((x.T @ (y - y.mean()) / len(y)).reshape(-1, size), axis=1).max()
    strength = LAMBDA if penalty == "ridge" else EPSILON_SHARE * gradient
    return Problem(x, y, bool(np.mean(x != 0) < 0.2), loss, penalty, strength, size)


def fit(problem: Problem, budget: float = 0, **options: Any) -> tuple[float, float]:
    """Our least time, and the objective as the peers count it."""
    options["lambda" if problem.penalty == "ridge" else "epsilon"] = problem.strength
    if problem.penalty == "group":
        options["groups"] = np.arange(problem.x.shape[1]).reshape(-1, problem.group_size).tolist()
    if problem.loss != "hinge":
        options["loss"] = problem.loss
    if problem.loss == "squared":
        options["rho"] = 1e3  # no clipping, which makes it the lasso
    request = {
        "sparse": problem.is_sparse,
        "budget": budget,
        "hinge": problem.loss == "hinge",
        "threads": 1,
    }
    found = solve(problem.x, problem.y, request, penalty=problem.penalty, **options)
    if found["status"] != "converged":
        raise RuntimeError(f"the {problem.loss} loss with {problem.penalty} did not converge")
    return found["seconds"], problem.objective(np.array(found["coefficients"]), found["intercept"])


def compare(
    job: str,
    shape: str,
    problem: Problem,
    rivals: dict[str, Iterator[Attempt]],
    target: float,
    least: float | None = None,
) -> Comparison:
    """Our default fit against the fastest rival. `least` is their minimum, if it is not ours."""
    seconds, reached = fit(problem, budget=0.3)
    minimum = fit(problem, tolerance=1e-7)[1]
    times = {
        name: peers.seconds_to_reach(least or minimum, attempts)
        for name, attempts in rivals.items()
    }
    best, *others = sorted(times, key=lambda name: times[name])
    notes = [f"ours is {max(reached / minimum - 1, 0):.0e} above the minimum"]
    notes += [f"{name} {times[name] * 1e3:,.1f} ms" for name in others]
    return Comparison(job, shape, seconds, best, times[best], target, "; ".join(notes))


def compare_on(shape: str, x: Array, y: Array, group_size: int) -> Iterator[Comparison]:
    ridge = pose(x, y, "zero-one", "ridge", group_size)
    yield compare("ridge MEM", shape, ridge, {"cvxpy, Clarabel": peers.clarabel(ridge)}, 100)
    hinge = replace(ridge, x=np.column_stack([x, np.ones(len(y))]), loss="hinge")
    least = fit(hinge, intercept=False, tolerance=1e-7)[1]
    yield compare(
        "ridge MEM", shape, ridge, {"liblinear's hinge": peers.liblinear_hinge(hinge)}, 2, least
    )

    for penalty in ("l1", "l2", "group"):
        problem = pose(x, y, "zero-one", penalty, group_size)
        rivals = {"cvxpy, Clarabel": peers.clarabel(problem)}
        if penalty == "l1":
            rivals["HiGHS"] = peers.highs(problem)
        yield compare(f"{penalty} MEM", shape, problem, rivals, 10)

    for job, loss, penalty in [
        ("lasso", "squared", "l1"),
        ("l1 logistic", "log", "l1"),
        ("group lasso", "squared", "group"),
    ]:
        problem = pose(x, y, loss, penalty, group_size)
        yield compare(job, shape, problem, peers.smooth_peers(problem), 2)


def run(quick: bool) -> list[Comparison]:
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        return [
            row
            for name, x, y, size in shapes(quick)
            for row in compare_on(name, x, y.astype(float), size)
        ]
