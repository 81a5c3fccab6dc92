"""`regretless select` against slow oracles and SciPy, on seeded tables with ties and gaps."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from oracles import selection as oracle
from pytest import approx
from scipy import stats

SCALES = ["absolute", "relative", "range"]
SEEDS = range(15)


class Case:
    """A random wide table. Seeds vary its shape, its ties, its gaps, its direction and scale."""

    def __init__(self, cli, seed):
        rng = np.random.default_rng(seed)
        shape = rng.integers(4, 12), [3, 6, 12, 25, 60][seed % 5]
        scores = rng.uniform(0.3, 1, shape).round([1, 2, 9, 9][seed % 4])
        if seed % 7 < 3:
            scores[rng.integers(shape[0]), rng.integers(shape[1], size=2)] = np.nan
        self.cli, self.rng = cli, rng
        self.better, self.scale = ["higher", "lower"][seed // 4 % 2], SCALES[seed % 3]
        self.names = np.array([f"m{m:02}" for m in range(shape[0])])
        self.tasks = [f"t{t:02}" for t in range(shape[1])]
        pd.DataFrame(scores, self.names, self.tasks).to_csv(
            cli.folder / "scores.csv", index_label="method"
        )
        self.utility = scores if self.better == "higher" else -scores
        self.complete = ~np.isnan(scores).any(axis=1)
        self.methods = list(self.names[self.complete])
        self.all_regrets = oracle.regret(self.utility, self.scale)
        self.regrets = self.all_regrets[self.complete]

    def select(self, *flags):
        stated = ["--better", self.better, "--regret", self.scale]
        return self.cli.json("select", "scores.csv", *stated, *flags)

    def by_task(self, values):
        return ",".join(f"{task}={value}" for task, value in zip(self.tasks, values, strict=True))

    def column(self, answer, key):
        values = {line["method"]: line[key] for line in answer["ranking"]}
        return [values[method] for method in self.methods]


@pytest.fixture(params=SEEDS)
def case(cli, request):
    return Case(cli, request.param)


def test_regret_and_criteria(case):
    answer = case.select()
    found = pd.DataFrame(answer["regret"], dtype=float).T.to_numpy()
    assert found == approx(case.all_regrets, abs=1e-11, nan_ok=True)
    assert answer["pick"] == case.methods[oracle.minimax(case.regrets)]
    assert case.column(answer, "max_regret") == approx(case.regrets.max(axis=1))
    ranks = stats.rankdata(-case.utility[case.complete], axis=0).mean(axis=1)
    assert case.column(answer, "mean_rank") == approx(ranks)
    costs = {
        "mean": case.regrets.mean(axis=1),
        "maximin": -case.utility[case.complete].min(axis=1),
        "wins": -(case.regrets == 0).sum(axis=1),
        "mean_rank": ranks,
    }
    for criterion, cost in costs.items():
        assert cost[case.methods.index(answer["criteria"][criterion])] == approx(cost.min())


@pytest.mark.parametrize("weighted", [False, True])
def test_game_tolerance_and_portfolio(case, weighted):
    weights = case.rng.integers(1, 5, len(case.tasks))
    answer = case.select("--portfolio", 3, *["--weights", case.by_task(weights)] * weighted)
    regrets = case.regrets * (weights / weights.sum() if weighted else 1)
    assert answer["ranking"][0]["max_regret"] == approx(regrets.max(axis=1).min())

    game, value = answer["game"], oracle.game_value(regrets)
    mix = np.array([game["mix"].get(method, 0) for method in case.methods])
    prior = np.array(list(game["prior"].values()))
    assert [game["value"], (mix @ regrets).max(), (regrets @ prior).min()] == approx([value] * 3)

    pick = case.methods.index(answer["pick"])
    ratio = answer["weight_tolerance"]["ratio"] or np.inf
    assert ratio == approx(oracle.weight_tolerance(regrets, pick))
    assert answer["portfolio"]["exact"]
    assert answer["portfolio"]["max_regret"] == approx(oracle.portfolio(regrets, 3))


@pytest.mark.parametrize(("divergence", "radius"), [("tv", 0.15), ("kl", 0.3)])
def test_robust_pick_and_path(case, divergence, radius):
    prior = case.rng.integers(0, 4, len(case.tasks)) + np.eye(len(case.tasks))[0]
    flags = ["--prior", case.by_task(prior), "--divergence", divergence, "--radius", radius]
    answer = case.select(*flags)

    def worst(method, radius):
        row = case.regrets[case.methods.index(method)]
        return oracle.WORST[divergence](row, prior / prior.sum(), radius)

    expected = [worst(method, radius) for method in case.methods]
    assert case.column(answer, "value") == approx(expected, abs=1e-8)
    assert answer["robust"]["worst_regret"] == approx(min(expected), abs=1e-8)
    path = answer["robust"]["path"]
    for before, after in zip(path, path[1:], strict=False):
        least = min(worst(method, after["radius"]) for method in case.methods)
        meeting = [worst(point["pick"], after["radius"]) for point in (before, after)]
        assert meeting == approx([least, least], abs=1e-7)


def test_tail_regret(case):
    worst_first = -np.sort(-np.repeat(case.regrets, 10, axis=1), axis=1)
    expected = worst_first[:, : 3 * len(case.tasks)].mean(axis=1)
    assert case.column(case.select("--tail", 0.3), "value") == approx(expected)


def test_leaving_one_out(case):
    answer = case.select()
    for t, task in enumerate(case.tasks):
        rest, found = np.delete(case.regrets, t, axis=1), answer["without_task"][task]
        pick = case.methods.index(found["pick"])
        assert np.sort(rest[pick]) == approx(np.sort(rest[oracle.minimax(rest)]))
        assert found["max_regret"] == approx(rest[pick].max())
        assert found["held_out_regret"] == approx(case.regrets[pick, t])
    assert set(answer["without_method"]) == set(case.names) - {answer["pick"]}
    for gone, pick in answer["without_method"].items():
        rest = oracle.regret(case.utility[case.names != gone], case.scale)
        found = rest[list(case.names[case.names != gone]).index(pick)]
        assert np.sort(found) == approx(np.sort(rest[oracle.minimax(rest)]))


def test_rank_tests(case):
    answer = case.select()
    k, n = case.regrets.shape
    friedman = stats.friedmanchisquare(*case.utility[case.complete])
    snedecor = (n - 1) * friedman.statistic / (n * (k - 1) - friedman.statistic)
    spread = np.sqrt(k * (k + 1) / (12 * n))
    assert answer["friedman"] == approx(
        {
            "statistic": friedman.statistic,
            "p_value": friedman.pvalue,
            "critical_difference": stats.studentized_range.isf(0.05, k, np.inf) * spread,
            "iman_davenport": snedecor,
            "iman_davenport_p_value": stats.f.sf(snedecor, k - 1, (k - 1) * (n - 1)),
        }
    )

    pairs = answer["wilcoxon"]["pairs"]
    tested = {frozenset([pair["first"], pair["second"]]) for pair in pairs}
    assert tested == set(map(frozenset, combinations(case.methods, 2)))
    for pair in pairs[:3]:
        a, b = (case.regrets[case.methods.index(pair[side])] for side in ("first", "second"))
        assert pair["p_value"] == approx(stats.wilcoxon((a - b).round(12)).pvalue)
    adjusted = oracle.holm(np.array([pair["p_value"] for pair in pairs]))
    assert [pair["adjusted_p_value"] for pair in pairs] == approx(adjusted)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("column", "flags", "overlap"),
    [("run", [], 0), ("fold", [], 1 / 7), ("run", ["--test-fraction", 0.2], 1 / 4)],
)
def test_bounds_are_the_textbooks_and_the_set_is_within_its(cli, seed, column, flags, overlap):
    rng = np.random.default_rng(seed)
    truth = rng.uniform(0.6, 0.62 + 0.03 * seed, (7, 4))
    runs = truth + 0.01 * rng.normal(size=(8, 1, 4)) + 0.02 * rng.normal(size=(8, 7, 4))
    rows = [(r, f"m{m}", f"t{t}", score) for (r, m, t), score in np.ndenumerate(runs)]
    table = pd.DataFrame(rows, columns=[column, "method", "task", "accuracy"])
    table.to_csv(cli.folder / "runs.csv", index=False)

    ranking = pd.DataFrame(cli.json("select", "runs.csv", *flags)["ranking"])
    assert ranking.plausible[0]
    ranking = ranking.sort_values("method")
    upper, plausible = oracle.bounds(runs, overlap)
    assert ranking.upper_bound.to_numpy() == approx(upper)
    assert not (ranking.plausible & ~plausible).any()
