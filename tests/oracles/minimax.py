"""The minimax game as three separate convex programs in cvxpy, for small problems.

`learner_value` minimises loss plus penalty, `adversary_value` maximises entropy over the
uncertainty set, and `worst_case` maximises the risk of a given rule over it. None uses another.
"""

import warnings
from dataclasses import dataclass, field

import cvxpy as cp
import numpy as np


@dataclass
class Game:
    x: np.ndarray
    y: np.ndarray  # classes 0..K-1, or a real target that is already centred
    loss: str
    penalty: str
    epsilon: float | list[float]  # a list has one radius per score
    intercept: bool = True
    norm: float = 2
    groups: list[list[int]] = field(default_factory=list)
    group_weights: list[float] = field(default_factory=list)
    rho: float | None = None

    @property
    def targets(self):
        """A column per score: the value, the indicator of class 1, or one indicator per class."""
        if self.loss == "squared":
            return self.y[:, None]
        indicators = np.eye(self.y.max() + 1)[self.y]
        return indicators[:, 1:] if indicators.shape[1] == 2 else indicators

    def blocks(self):
        """(columns, scores, q, radius) for each norm in the penalty."""
        columns, scores = list(range(self.x.shape[1])), list(range(self.targets.shape[1]))
        radii = np.broadcast_to(self.epsilon, len(scores))
        if self.penalty == "max":
            return [([j], scores, np.inf, radii[0]) for j in columns]
        if self.penalty == "group":
            groups = zip(self.groups, self.group_weights or [1] * len(self.groups), strict=True)
            return [(g, [k], self.norm, radii[k] * weight) for g, weight in groups for k in scores]
        return [(columns, [k], 1 if self.penalty == "l1" else self.norm, radii[k]) for k in scores]

    def limits(self, means):
        """(size, radius) for each norm of the drift from the labels to `means`."""
        drift = self.x.T @ (means - self.targets) / len(self.y)
        for columns, scores, q, radius in self.blocks():
            dual = np.inf if q == 1 else 1 if q == np.inf else q / (q - 1)
            yield cp.norm(cp.vec(drift[columns][:, scores], order="F"), dual), radius


def learner_value(game, ridge=None):
    """The least mean loss plus penalty; `ridge` replaces the penalty by that times ‖W‖²."""
    width, count = game.x.shape[1], game.targets.shape[1]
    if ridge is None:
        coefficients, price = 0, 0
        for columns, scores, q, radius in game.blocks():
            part = cp.Variable((len(columns), len(scores)))
            coefficients += np.eye(width)[:, columns] @ part @ np.eye(count)[scores]
            price += radius * cp.norm(cp.vec(part, order="F"), q)
    else:
        coefficients = cp.Variable((width, count))
        price = ridge * cp.sum_squares(coefficients)
    z = game.x @ coefficients
    if game.intercept:
        z += np.ones((len(game.y), 1)) @ cp.Variable((1, count))
    loss = (cp.sum(_potential(game, z)) - cp.sum(cp.multiply(game.targets, z))) / len(game.y)
    return _value(cp.Minimize(loss + price), [])


def adversary_value(game):
    """The greatest mean entropy in the uncertainty set."""
    choice, constraints = _adversary(game)
    return _value(cp.Maximize(entropy(game, choice)), constraints)


def entropy(game, choice):
    """The mean entropy of chances of each class, or of one column of means."""
    if game.loss == "squared":
        return game.rho**2 - cp.sum_squares(choice) / len(game.y)
    each = cp.entr(choice) if game.loss == "log" else 1 - cp.max(choice, axis=1)
    return cp.sum(each) / len(game.y)


def worst_case(game, rule):
    """The greatest expected loss of chances of naming each class, or of a column of predictions."""
    choice, constraints = _adversary(game)
    if game.loss == "squared":
        total = cp.sum(game.rho**2 - 2 * cp.multiply(rule, choice) + rule**2)
    else:
        total = cp.sum(cp.multiply(choice, -np.log(rule) if game.loss == "log" else 1 - rule))
    return _value(cp.Maximize(total / len(game.y)), constraints)


def label_means(choice):
    """The adversary's expectation of `Game.targets`."""
    return choice[:, 1:] if choice.shape[1] == 2 else choice


def _potential(game, z):
    if game.loss == "squared":
        return game.rho**2 + cp.huber(z / 2, game.rho)
    if z.shape[1] == 1:
        z = cp.hstack([np.zeros(z.shape), z])
    if game.loss == "log":
        return cp.log_sum_exp(z, axis=1)
    classes = z.shape[1]
    subsets = (np.arange(1, 2**classes)[:, None] >> np.arange(classes)) & 1
    sizes = subsets.sum(axis=1)
    return cp.max(z @ (subsets.T / sizes) + np.tile(1 - 1 / sizes, (z.shape[0], 1)), axis=1)


def _adversary(game):
    if game.loss == "squared":
        choice = cp.Variable((len(game.y), 1))
        constraints = [cp.abs(choice) <= game.rho]
    else:
        choice = cp.Variable((len(game.y), game.y.max() + 1), nonneg=True)
        constraints = [cp.sum(choice, axis=1) == 1]
    means = label_means(choice)
    if game.intercept:
        constraints.append(cp.sum(means - game.targets, axis=0) == 0)
    return choice, constraints + [size <= radius for size, radius in game.limits(means)]


def _value(objective, constraints):
    """The optimum; infinite if the uncertainty set is empty."""
    problem = cp.Problem(objective, constraints)
    for caution, tolerance in [(0.99, 1e-8), (0.8, 1e-8), (0.7, 2e-7)]:
        tolerances = dict.fromkeys(["tol_feas", "tol_gap_abs", "tol_gap_rel"], tolerance)
        with warnings.catch_warnings(action="ignore"):
            problem.solve(cp.CLARABEL, max_step_fraction=caution, **tolerances)
        if problem.status in (cp.OPTIMAL, cp.INFEASIBLE, cp.UNBOUNDED):
            return problem.value
    raise RuntimeError(f"the oracle ended with status {problem.status}")
