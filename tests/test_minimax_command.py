"""`regretless minimax` on the UCI sets as they are published, and against the cvxpy oracle."""

import io
import subprocess

import numpy as np
import pandas as pd
import pytest
from oracles import minimax as oracle

from benches import harness

# The label's column, the number of rows, and an error that linear classifiers are known to reach.
UCI = {
    "adult.data": (14, 32_561, 0.16),
    "crx.data": (15, 690, 0.17),
    "kr-vs-kp.data": (36, 3_196, 0.045),
    "promoters.data": (58, 106, 0.16),
    "house-votes-84.data": (0, 435, 0.065),
    "hepatitis.data": (0, 155, 0.22),
}


@pytest.mark.parametrize("name", UCI)
def test_a_published_file_is_fitted_and_predicted_unedited(cli, shared, name):
    path, (label, rows, error) = shared / "uci" / name, UCI[name]
    untuned = ["--lambda", 1e-3] if name == "adult.data" else []
    fit = cli.json("minimax", path, "--no-header", "--target", label, *untuned, "--out", "m.rgl")
    assert (fit["status"], fit["rows"]) == ("converged", rows)
    assert fit["cross_validation"]["loss"] < error
    if name == "promoters.data":
        assert "0" not in fit["selected"], "the row number gives the class away"

    predicted = cli("predict", "m.rgl", path, "--no-header").stdout
    guesses = pd.read_csv(io.StringIO(predicted), dtype=str)[str(label)]
    labels = pd.read_csv(path, header=None, dtype=str, skipinitialspace=True)[label]
    assert (guesses != labels).mean() <= error


def test_the_fee_freeze_vote_is_the_first_to_tell_the_parties_apart(cli, shared):
    path = shared / "uci" / "house-votes-84.data"
    fit = cli.json("minimax", path, "--no-header", "--target", 0, "--keep", 3)
    assert fit["entry_order"][0]["name"] == "4" and len(fit["selected"]) == 3


def test_a_forgotten_no_header_is_suggested(cli, shared):
    refused = cli("minimax", shared / "uci" / "adult.data", "--target", 14, status=2)
    assert "--no-header" in refused.stderr


@pytest.mark.parametrize("loss", ["zero-one", "log"])
@pytest.mark.parametrize("classes", [2, 3])
def test_text_gaps_and_overlapping_groups_pose_the_oracles_problem(cli, loss, classes):
    rng = np.random.default_rng(classes)
    frame = pd.DataFrame(rng.normal(size=(60, 3)) * [1, 10, 0.1] + 5, columns=["a", "b", "c"])
    frame["ward"] = rng.choice(["east", "north", "west"], size=60)
    level = frame.a + (frame.ward == "west") + rng.normal(size=60)
    frame["y"] = pd.qcut(level, classes, labels=False)
    frame.loc[::7, "b"] = np.nan
    frame.to_csv(cli.folder / "data.csv", index=False)
    (cli.folder / "groups.csv").write_text("group,feature\ng,a\ng,b\nh,b\nh,ward\n")
    flags = ["--loss", loss, "--groups", "groups.csv", "--epsilon", 0.05, "--tolerance", 1e-6]
    fit = cli.json("minimax", "data.csv", "--target", "y", *flags, "--no-cv")

    x = pd.get_dummies(frame.drop(columns="y"), dtype=float)
    x = x.fillna(x.median()).to_numpy()
    game = oracle.Game(
        (x - x.mean(axis=0)) / x.std(axis=0),
        frame.y.to_numpy(),
        loss,
        epsilon=0.05,
        penalty="group",
        groups=[[0, 1], [1, 3, 4, 5], [2]],
    )
    assert fit["objective"] == pytest.approx(oracle.learner_value(game), abs=1e-5)


def test_the_experiments_run_and_feed_select(cli, shared):
    program = harness.example("minimax")
    errors = cli.folder / "errors.csv"
    command = [program, shared / "uci", "--runs", "10", "--adult-runs", "2", "--out", errors]
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    means = pd.read_csv(errors).pivot_table("error", "method", "task")
    assert means.shape == (6, 6)
    assert means.loc["MEM", "adult"] == pytest.approx(0.149, abs=0.005)
    assert means.loc["SVM", "kr-vs-kp"] == pytest.approx(0.03, abs=0.01)
    assert f"Use {cli.json('select', errors, '--test-fraction', 0.3)['pick']}." in printed
