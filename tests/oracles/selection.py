"""The decision analysis by general solvers and enumeration, sharing no shortcut with the product.

Tables have a row per method and a column per task, and higher scores are better.
"""

from itertools import combinations

import numpy as np
from scipy import optimize, special, stats


def regret(scores, scale):
    best = np.nanmax(scores, axis=0)
    units = {
        "absolute": 1.0,
        "relative": np.maximum(abs(best), abs(scores)),
        "range": best - np.nanmin(scores, axis=0),
    }
    return (best - scores) / np.where(units[scale] > 0, units[scale], 1)


def minimax(regrets):
    """The first complete row whose regrets, from the worst down, are least."""
    worst_first = -np.sort(-np.nan_to_num(regrets, nan=np.inf).round(12), axis=1)
    return np.lexsort(worst_first.T[::-1])[0]


def game_value(regrets):
    """The adversary's side: the task mix under which the best method's regret is greatest."""
    methods, tasks = regrets.shape
    solved = optimize.linprog(
        [0] * tasks + [-1],
        A_ub=np.column_stack([-regrets, np.ones(methods)]),
        b_ub=np.zeros(methods),
        A_eq=[[1] * tasks + [0]],
        b_eq=[1],
    )
    return -solved.fun


def worst_tv(row, prior, radius):
    """A linear program in the mix q and the mass e that each task gains: q - e <= prior."""
    tasks = len(row)
    zeros, ones, eye = np.zeros(tasks), np.ones(tasks), np.eye(tasks)
    solved = optimize.linprog(
        np.r_[-row, zeros],
        A_ub=np.vstack([np.c_[eye, -eye], np.r_[zeros, ones]]),
        b_ub=np.r_[prior, radius],
        A_eq=[np.r_[ones, zeros]],
        b_eq=[1],
    )
    return -solved.fun


def worst_kl(row, prior, radius):
    """The dual: the least, over temperatures, of a log-sum-exp."""
    row, prior = row[prior > 0], prior[prior > 0]

    def dual(log_temperature):
        temperature = np.exp(log_temperature)
        return temperature * (radius + special.logsumexp(row / temperature, b=prior))

    return optimize.minimize_scalar(dual, bounds=(-25, 12), options={"xatol": 1e-9}).fun


WORST = {"tv": worst_tv, "kl": worst_kl}


def portfolio(regrets, size):
    return min(np.min(rows, axis=0).max() for rows in combinations(regrets, size))


def weight_tolerance(regrets, pick):
    """The least weight on one task that changes the pick, by bisection."""

    def least(task):
        def holds(weight):
            return (
                minimax(regrets * np.where(np.arange(regrets.shape[1]) == task, weight, 1)) == pick
            )

        low, high = 1, 1e6
        if holds(high):
            return np.inf
        while high > low * (1 + 1e-11):
            middle = np.sqrt(low * high)
            low, high = (middle, high) if holds(middle) else (low, middle)
        return high

    return min(map(least, range(regrets.shape[1])))


def holm(p_values):
    scaled = p_values * (p_values[None, :] >= p_values[:, None]).sum(axis=1)
    return np.array([min(1, scaled[p_values <= p].max()) for p in p_values])


def bounds(runs, overlap, alpha=0.05):
    """Paired t bounds with Bonferroni's correction, and the methods that they leave possible.

    `runs` is indexed by run, method and task.
    """
    count, methods, tasks = runs.shape

    def limits(quantile):
        lags = [runs - runs[:, [m]] for m in range(methods)]
        errors = [np.sqrt(1 / count + overlap) * lag.std(axis=0, ddof=1) for lag in lags]
        return np.max(np.mean(lags, axis=1) + quantile * np.array(errors), axis=(1, 2))

    student = stats.t(count - 1)
    lower = limits(student.ppf(alpha / (2 * (methods - 1) * tasks)))
    least_upper = limits(student.isf(alpha / (2 * methods))).min()
    return limits(student.isf(alpha / methods)), lower <= least_upper
