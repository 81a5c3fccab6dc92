"""`MinimaxRegretClassifier`, and model files that pass between Python and the command line."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
import regretless as rl
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from ward import TARGETS, ward

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WARD, LATER = ward(), ward(seed=1)
FEATURES = list(WARD.columns.drop(["patient", *TARGETS]))
QUICK = {"methods": "LogReg,NaiveBayes,RF_100,TrimmedMean", "repeats": 1}


@pytest.fixture
def cli(cli, tmp_path):
    WARD.to_csv(tmp_path / "ward.csv", index=False)
    LATER.to_csv(tmp_path / "later.csv", index=False)
    return cli


def predicted(cli, model):
    printed = cli("predict", model, "later.csv").stdout
    return pd.read_csv(io.StringIO(printed))


def test_the_classifier_is_evaluate_and_then_fit_from_that_run(cli, tmp_path):
    flags = ["--targets=relapse,death", "--group=patient", "--repeats=1", "--seed=2"]
    expected = cli.json(
        "evaluate", "ward.csv", *flags, "--methods", QUICK["methods"], "--out", "run"
    )
    cli("fit", "ward.csv", "--from", "run", "--out", "theirs.rgl")

    ours = rl.MinimaxRegretClassifier(random_state=2, **QUICK)
    ours.fit(WARD[FEATURES], WARD[TARGETS], groups=WARD["patient"]).save(tmp_path / "ours.rgl")
    assert ours.evaluation_.selection.to_dict() == expected and ours.pick_ == expected["pick"]
    theirs = predicted(cli, "theirs.rgl")
    assert np.array_equal(ours.predict_proba(LATER[FEATURES]), theirs)
    assert predicted(cli, "ours.rgl").equals(theirs)


def test_fit_predict_and_validate_are_the_command_lines(cli, tmp_path):
    flags = ["--targets=relapse,death", "--group=patient", "--calibrate", "--sensitivity=0.9"]
    summary = cli.json("fit", "ward.csv", *flags, "--method=MetaStack_Ridge", "--out=model.rgl")
    options = {"targets": TARGETS, "group": "patient", "calibrate": True, "sensitivity": 0.9}
    ours = rl.fit(WARD, method="MetaStack_Ridge", **options)
    summary["input"]["name"] = "the cohort"
    assert ours.summary == summary
    shuffled = LATER.iloc[::-1, ::-1]
    for model in (ours, rl.load(tmp_path / "model.rgl"), pickle.loads(pickle.dumps(ours))):
        found = model.predict(shuffled).sort_index()
        pd.testing.assert_frame_equal(
            found, predicted(cli, "model.rgl"), check_exact=True, check_dtype=False
        )
        assert model.validate(LATER) == cli.json("validate", "model.rgl", "later.csv")
    with pytest.warns(UserWarning, match="holds rows"):
        ours.save(tmp_path / "again.rgl")


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (["case", "control"], None),
        (["case", "control"], "case"),
        ([-1, 1], None),
        ([True, False], None),
        (["low", "Mid", "b", "A"], None),
        (["10", "9", "2"], None),
    ],
)
def test_each_column_of_probabilities_belongs_to_its_class(labels, positive):
    noisy = WARD["age"] + WARD["noise"] / 2
    y = np.array(labels)[pd.qcut(noisy, len(labels), labels=False)]
    x = WARD[["age", "visits"]]
    model = rl.MinimaxRegretClassifier(positive=positive, **QUICK).fit(x, y)
    found = model.predict_proba(x)
    np.testing.assert_allclose(found.sum(axis=1), 1)
    for column, label in zip(found.T, model.classes_, strict=True):
        assert roc_auc_score(y == label, column) > 0.65


def test_classes_that_the_core_would_join_are_refused():
    y = np.array(["low", "LOW", "mid", "high"])[np.arange(len(WARD)) * 7 % 4]
    with pytest.raises(rl.InputError, match="not one outcome each"):
        rl.MinimaxRegretClassifier(**QUICK).fit(WARD[FEATURES], y)


def test_a_model_with_the_users_estimator_pickles_but_has_no_file(tmp_path):
    steps = make_column_transformer((OneHotEncoder(), ["sex"]), ("passthrough", ["age"]))
    mine = make_pipeline(steps, LogisticRegression())
    model = rl.MinimaxRegretClassifier(
        estimators={"mine": mine}, methods="KNN_5", repeats=1, calibrate=False, n_jobs=1
    )
    model.fit(WARD[FEATURES], WARD["relapse"])
    assert model.pick_ == "mine"
    expected = mine.fit(WARD[FEATURES], WARD["relapse"]).predict_proba(LATER[FEATURES])
    found = pickle.loads(pickle.dumps(model)).predict_proba(LATER[FEATURES])
    np.testing.assert_allclose(found, expected, atol=1e-9)
    with pytest.raises(rl.InputError):
        model.save(tmp_path / "model.rgl")
    assert not list(tmp_path.iterdir())


def test_minimax_model_files_pass_both_ways(cli, tmp_path):
    numbers = ["age", "visits", "noise"]
    machine = rl.MaxEntropyMachine(lambda_=0.05).fit(WARD[numbers], WARD["death"])
    machine.save(tmp_path / "ours.rgl")
    assert list(predicted(cli, "ours.rgl")["death"]) == list(machine.predict(LATER[numbers]))
    LATER[:1].assign(age=-999).to_csv(tmp_path / "coded.csv", index=False)
    assert "line 2 has no prediction" in cli("predict", "ours.rgl", "coded.csv").stderr
    assert "far outside" in cli("predict", "ours.rgl", "coded.csv", "--trust", "age").stderr

    WARD[[*numbers, "death"]].to_csv(tmp_path / "numbers.csv", index=False)
    flags = ["--target=death", "--loss=zero-one", "--penalty=ridge", "--lambda=0.05"]
    summary = cli.json("minimax", "numbers.csv", *flags, "--out=theirs.rgl")
    assert machine.objective_ == pytest.approx(summary["objective"], rel=1e-12)
    assert rl.load(tmp_path / "theirs.rgl").predict(LATER).equals(predicted(cli, "theirs.rgl"))

    line = rl.MinimaxRegressor(epsilon=0.01).fit(WARD[numbers[:2]], WARD["noise"])
    line.save(tmp_path / "line.rgl")
    np.testing.assert_allclose(
        predicted(cli, "line.rgl")["noise"], line.predict(LATER[numbers[:2]])
    )


def test_a_damaged_or_absent_file_is_an_ordinary_error(tmp_path):
    path = tmp_path / "model.rgl"
    with pytest.raises(FileNotFoundError):
        rl.load(path)
    rl.fit(WARD[FEATURES], WARD["relapse"], method="LogReg").save(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(rl.InputError, match="model.rgl"):
        rl.load(path)


def test_an_impossible_value_costs_its_row_and_doubts_about_a_validation_are_warnings():
    model = rl.fit(WARD[FEATURES], WARD["relapse"], method="LogReg", sensitivity=0.9)
    coded = LATER[:1].assign(age=-999)
    with pytest.warns(UserWarning) as caught:
        found = model.predict(pd.concat([coded, LATER[1:3]]), notes=True)
    assert "row 0 has no prediction" in str(caught[0].message)
    assert "trust=" in str(caught[1].message)
    assert found.iloc[0, :2].isna().all() and found["notes"].iloc[0].startswith("age: -999")
    expected = model.predict(LATER[1:3]).assign(notes="")
    pd.testing.assert_frame_equal(found[1:], expected, check_dtype=False)
    with pytest.raises(rl.InputError, match='column "age"'):
        model.predict(LATER.assign(age=1000 * LATER["age"]))
    assert model.predict(coded, trust="age")["relapse"].item() < 1e-9
    with pytest.warns(UserWarning, match="no validation"):
        model.validate(WARD)
