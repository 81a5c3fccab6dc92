"""`evaluate` against scikit-learn on the same folds, and on real cohorts as they are published."""

import json

import numpy as np
import pandas as pd
import pytest
from oracles import aggregators
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

CHEAP = ["--methods", "LogReg,GBM_50,SimpleAverage", "--repeats", 1]
HEART = ["--targets", "FIBR_PREDS:P_IM_STEN"]


@pytest.fixture
def cohort(tmp_path):
    """A synthetic cohort with gaps, a text column and its own folds."""
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(rng.lognormal(size=(300, 4)), columns=list("abcd"))
    frame["ward"] = rng.choice(["icu", "surgery", "medical"], 300)
    frame["y"] = (np.log(frame.a) + (frame.ward == "icu") + rng.normal(size=300) > 0.8).astype(int)
    frame[["a", "b"]] = frame[["a", "b"]].mask(rng.random((300, 2)) < 0.15)
    frame["fold"] = np.arange(300) % 4
    frame.to_csv(tmp_path / "cohort.csv", index=False)
    return frame


def evaluate(cli, *flags):
    cli("evaluate", "cohort.csv", "--targets", "y", "--fold-column", "fold", "--out", "run", *flags)
    return pd.read_csv(cli.folder / "run/predictions.csv"), pd.read_csv(
        cli.folder / "run/scores.csv"
    )


@pytest.mark.parametrize(
    ("method", "steps", "tolerance"),
    [
        ("LogReg", [StandardScaler(), LogisticRegression(tol=1e-10)], 1e-3),
        ("KNN_5", [StandardScaler(), KNeighborsClassifier(5)], 1e-12),
        ("NaiveBayes", [GaussianNB()], 1e-9),
    ],
)
def test_a_fold_matches_a_scikit_learn_pipeline(cli, cohort, method, steps, tolerance):
    predictions, _ = evaluate(cli, "--methods", method)
    encoder = make_column_transformer(
        (SimpleImputer(strategy="median"), list("abcd")), (OneHotEncoder(), ["ward"])
    )
    for fold, rows in predictions.groupby("fold"):
        train = cohort[cohort.fold != fold]
        model = make_pipeline(encoder, *steps).fit(train, train.y)
        expected = model.predict_proba(cohort.loc[rows.row])[:, 1]
        np.testing.assert_allclose(rows[method], expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize(
    ("metric", "oracle"),
    [
        ("auroc", metrics.roc_auc_score),
        ("average_precision", metrics.average_precision_score),
        ("log_loss", lambda y, p: metrics.log_loss(y, p.clip(1e-15, 1 - 1e-15))),
        ("brier", metrics.brier_score_loss),
    ],
)
def test_the_written_predictions_give_the_written_scores(cli, cohort, metric, oracle):
    methods = "LogReg,KNN_5,RF_100,TrimmedMean,MetaStack_Lasso"
    predictions, scores = evaluate(cli, "--metric", metric, "--methods", methods)
    assert len(scores) == 5 * 4
    for _, line in scores.iterrows():
        rows = predictions[predictions.fold == line.fold]
        assert line[metric] == pytest.approx(oracle(rows.label, rows[line.method]), rel=1e-4)


def test_the_stored_aggregator_values_are_scikit_learns():
    case = json.loads(aggregators.STORED.read_text())
    inner, test = (np.reshape(case[name], (-1, 9)) for name in ("inner", "test"))
    found = aggregators.aggregate(np.array(case["labels"]), inner, test, network_seeds=20)
    assert found.keys() == case["expected"].keys()
    for name, values in found.items():
        tolerance = 0.08 if name == aggregators.RANDOM else 1e-3
        np.testing.assert_allclose(values, case["expected"][name], rtol=0, atol=tolerance)


def test_the_cause_of_death_stops_the_heart_attack_cohort(cli, shared):
    path = shared / "cohorts/mi_complications.csv"
    done = cli("evaluate", path, *HEART, "--ignore", "SUM", "--out", "run", status=2)
    assert '"LET_IS" alone predicts "RAZRIV"' in done.stderr
    assert not (cli.folder / "run").exists()


@pytest.mark.parametrize(("by", "tasks"), [([], 11), (["--tasks-by", "SEX"], 22)])
def test_the_heart_attack_cohort_runs_unedited(cli, shared, by, tasks):
    path = shared / "cohorts/mi_complications.csv"
    done = cli("evaluate", path, *HEART, "--ignore", "LET_IS,SUM", *by, *CHEAP, "--out", "run")
    assert "an id or a row number: ID." in done.stderr
    assert "uplicate" not in done.stderr
    scores = pd.read_csv(cli.folder / "run/scores.csv").groupby("task").auroc.mean()
    assert len(scores) == tasks
    assert 0.6 < scores.mean() < 0.75
    assert scores.max() < 0.9


def test_the_cardiotocograms_run_unedited_by_recording(cli, shared):
    command = ["evaluate", shared / "cohorts/CTG.xls", "--sheet", "Raw Data", "--targets", "NSP"]
    command += ["--group", "FileName", *CHEAP, "--out", "run"]
    assert '"CLASS" alone predicts' in cli(*command, status=2).stderr
    result = cli.json(*command, "--ignore", "CLASS,A:SUSP,Date,SegFile,b,e")
    assert result["tasks"] == ["NSP=1", "NSP=2", "NSP=3"]
    assert all(0.9 < score < 0.995 for score in result["scores"]["GBM_50"].values())
    predictions = pd.read_csv(cli.folder / "run/predictions.csv")
    assert predictions.groupby("task").label.sum().tolist() == [1655, 295, 176]
    recordings = pd.read_excel(command[1], "Raw Data", engine="calamine").FileName.dropna()
    assert predictions.groupby(recordings.to_numpy()[predictions.row]).fold.nunique().max() == 1


def test_the_drug_survey_runs_unedited(cli, shared):
    command = ["evaluate", shared / "cohorts/drug_consumption.data", *CHEAP, "--out", "run"]
    command += ["--positive", "CL2,CL3,CL4,CL5,CL6"]
    refusal = cli(*command, "--targets", "Alcohol:VSA", status=2).stderr
    assert '"Semer": too few positives: it has 6' in refusal
    result = cli.json(*command, "--targets", "Alcohol:Nicotine,VSA", "--ignore", "Semer")
    assert len(result["tasks"]) == 17
    assert list(result["left_out"]) == ["Chocolate"], "nothing tells who eats it"
    assert result["scores"]["LogReg"]["Cannabis"] == pytest.approx(0.88, abs=0.02)


@pytest.mark.parametrize(
    ("name", "label", "positive"), [("adult.data", 14, ">50K"), ("kr-vs-kp.data", 36, "won")]
)
def test_coarse_features_raise_no_alarm_of_near_duplicates(cli, shared, name, label, positive):
    command = ["evaluate", shared / "uci" / name, "--no-header", "--targets", label, "--out", "run"]
    done = cli(*command, "--positive", positive, "--methods", "NaiveBayes", "--repeats", 1)
    assert "Near-duplicates" not in done.stderr
