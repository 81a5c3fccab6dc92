"""`select` and `refit`."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import polars as pl
import pytest
import regretless as rl
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV

WIDE = pd.DataFrame(
    [[0.95, 0.70, 0.91], [0.93, 0.80, 0.90], [0.80, 0.82, 0.85]],
    index=pd.Index(["Specialist", "AllRounder", "<b>Rare</b>"], name="method"),
    columns=["common", "rare", "mixed"],
)


def long_table():
    cells = WIDE.reset_index().melt("method", var_name="task", value_name="auroc")
    runs = pd.concat([cells.assign(run=run) for run in range(6)], ignore_index=True)
    noise = np.random.default_rng(0).normal(scale=0.01, size=len(runs))
    return runs.assign(auroc=(runs["auroc"] + noise).round(4))


def test_the_frames_hold_the_regrets():
    selection = rl.select(WIDE, better="higher")
    assert selection.pick == "AllRounder"
    assert list(selection.ranking["method"]) == ["AllRounder", "Specialist", "<b>Rare</b>"]
    pd.testing.assert_frame_equal(selection.regret, WIDE.max() - WIDE, check_names=False)
    pd.testing.assert_frame_equal(selection.scores, WIDE, check_names=False)


def test_every_format_is_the_command_lines(cli, tmp_path):
    long_table().to_csv(tmp_path / "scores.csv", index=False)
    flags = ["--weights", "common=1,rare=3,mixed=1", "--portfolio", 2]
    weights = pd.Series({"common": 1, "rare": 3, "mixed": 1})
    ours = rl.select(long_table(), weights=weights, portfolio=np.int64(2))
    assert ours.to_dict() == cli.json("select", "scores.csv", *flags)
    texts = {
        "csv": ours.to_csv(),
        "markdown": ours.to_markdown(),
        "latex": ours.to_latex(),
    }
    for form, text in texts.items():
        assert text == cli("select", "scores.csv", *flags, "--format", form).stdout
    printed = cli("select", "scores.csv", *flags).stdout
    assert "--test-fraction" in printed
    assert str(ours).split() == printed.replace("--test-fraction", "test_fraction=").split()


def test_two_levels_of_columns_are_read_as_the_frames_file_is(cli, tmp_path):
    runs = long_table().pivot(index=["method", "run"], columns="task", values="auroc")
    table = runs.groupby("method").agg(["mean", "std"]).round(4)
    table.to_csv(tmp_path / "scores.csv")
    ours = rl.select(table, better="higher")
    assert set(ours.scores.columns) == {f"{task} mean" for task in WIDE}
    assert ours.to_dict() == cli.json("select", "scores.csv", "--better", "higher")


@pytest.mark.parametrize(
    "convert",
    [
        lambda table: pl.DataFrame(table.to_dict("list")),
        lambda table: pl.LazyFrame(table.to_dict("list")).cast({"task": pl.Categorical}),
        lambda table: table.to_dict("list"),
        lambda table: table.set_index(["method", "task"]),
        lambda table: table.set_index(["method", "task", "run"])["auroc"],
        lambda table: table.convert_dtypes(),
        lambda table: table.astype(object),
        lambda table: table.astype({"method": "category"}),
        lambda table: table.set_axis(table.index * 7),
    ],
)
def test_any_kind_of_frame_gives_the_same_answer(convert):
    assert rl.select(convert(long_table())).to_dict() == rl.select(long_table()).to_dict()


def test_wide_tables_either_way_round_and_without_names():
    assert rl.select(WIDE.T.rename_axis("task"), better="higher").pick == "AllRounder"
    assert rl.select(WIDE.rename_axis(None), better="higher", rows="methods").pick == "AllRounder"
    assert rl.select(WIDE.to_numpy(), better="higher", rows="methods").pick == "1"


def test_a_selection_pickles_and_shows_itself_with_names_as_text(tmp_path):
    selection = rl.select(WIDE, better="higher")
    copy = pickle.loads(pickle.dumps(selection))
    assert copy.to_dict() == selection.to_dict()
    assert copy.to_html(tmp_path / "page.html") == (tmp_path / "page.html").read_text()
    assert "<b>Rare" not in copy.to_html()
    assert copy._repr_html_().count("<") == 2
    assert repr(copy).startswith("Use AllRounder")
    json.dumps(copy.to_dict(), allow_nan=False)


def test_errors_carry_the_command_lines_message_with_keywords(cli, tmp_path):
    WIDE.to_csv(tmp_path / "scores.csv")
    message = cli("select", "scores.csv", status=2).stderr.splitlines()[0]
    with pytest.raises(ValueError) as caught:
        rl.select(WIDE)
    message = re.sub(
        r"--(\w+) (\w+)", r'\1="\2"', message.replace("error: scores.csv", "the scores")
    )
    assert str(caught.value).splitlines()[0] == message.replace("--metric", "metric=")
    assert "--" not in str(caught.value)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), rl.InputError)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"portfolo": 2}, TypeError, "Did you mean 'portfolio'"),
        ({"portfolio": "two"}, rl.InputError, "^portfolio: "),
        ({"alpha": float("nan")}, rl.InputError, "^alpha: "),
        ({"weights": {"rar": 1}}, rl.InputError, "rare"),
        ({"n_jobs": 0}, rl.InputError, "n_jobs is 0"),
        ({"n_jobs": 5000}, rl.InputError, "n_jobs: 5000 is too many"),
    ],
)
def test_a_bad_option_is_named(options, error, message):
    with pytest.raises(error, match=message):
        rl.select(WIDE, better="higher", **options)


def test_a_file_that_cannot_be_written_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError, match="cannot write"):
        rl.select(WIDE, better="higher").to_html(tmp_path / "absent" / "page.html")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("scale", ["relative", "range"])
def test_refit_picks_the_candidate_with_the_least_worst_regret(scale):
    x, y = make_classification(200, 10, weights=[0.8], flip_y=0.1, random_state=0)
    scorers = ["roc_auc", "recall", "neg_brier_score"]
    grid = {"n_neighbors": [0, *range(1, 40, 3)]}  # the first fails
    rule = rl.refit() if scale == "relative" else rl.refit(regret=scale)
    search = GridSearchCV(rl.KNN_5(), grid, scoring=scorers, refit=rule).fit(x, y)

    means = np.array([search.cv_results_[f"mean_test_{name}"][1:] for name in scorers]).T
    best = means.max(axis=0)
    unit = np.maximum(abs(means), abs(best)) if scale == "relative" else np.ptp(means, axis=0)
    assert search.best_index_ == 1 + ((best - means) / unit).max(axis=1).argmin()
    assert np.array_equal(pickle.loads(pickle.dumps(search)).predict(x), search.predict(x))


def test_refit_refuses_a_bad_option_before_the_search():
    with pytest.raises(rl.InputError, match="^regret: "):
        rl.refit(regret="relativ")


def test_files_are_read_as_the_command_reads_them(cli, tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("method;task;auroc\na;x;0,7\nb;x;0,8\na;y;0,9\nb;y;0,85\nc;x;0,9\nc;y;-1\n")
    expected = cli.json("select", "scores.csv", "--na=-1")
    assert rl.select(path, na=-1).to_dict() == expected
    assert rl.select(pd.read_csv(path, sep=";", decimal=","), na={"auroc": -1}).pick == "b"
