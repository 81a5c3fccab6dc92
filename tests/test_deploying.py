"""fit, predict and validate: against scikit-learn and SciPy, and on real cohorts as they are."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benches.synthetic import TARGETS, make_cohort


def predict(cli, *args):
    return pd.read_csv(io.StringIO(cli("predict", *args).stdout))


@pytest.fixture
def halves(cli):
    cohort = make_cohort(900, 12).drop(columns=list(TARGETS[1:]))
    cohort.loc[::7, "f003"] = np.nan
    first, later = cohort[:500], cohort[500:]
    first.to_csv(cli.folder / "first.csv", index=False)
    later.to_csv(cli.folder / "later.csv", index=False)
    options = ["--targets", "Myeloid", "--method", "LogReg", "--sensitivity", 0.8]
    cli("fit", "first.csv", *options, "--out", "model")
    return first, later


def test_predictions_match_a_scikit_learn_pipeline(cli, halves):
    first, later = halves
    steps = SimpleImputer(strategy="median"), StandardScaler(), LogisticRegression(tol=1e-10)
    oracle = make_pipeline(*steps).fit(first.filter(regex="^f"), first.Myeloid)
    expected = oracle.predict_proba(later.filter(regex="^f"))[:, 1]
    np.testing.assert_allclose(predict(cli, "model", "later.csv").Myeloid, expected, atol=1e-4)


def test_validation_matches_scikit_learn_and_scipy(cli, halves):
    y, predicted = halves[1].Myeloid.to_numpy(), predict(cli, "model", "later.csv")
    risk, call = predicted.Myeloid.to_numpy(), predicted.Myeloid_call.to_numpy()
    found = cli.json("validate", "model", "later.csv", "--alpha", 0.1)["targets"][0]["measures"]

    recalibration = LogisticRegression(C=np.inf, tol=1e-10).fit(logit(risk)[:, None], y)
    assert found["calibration_slope"]["value"] == pytest.approx(recalibration.coef_[0, 0], abs=1e-3)
    scores = {
        "auroc": metrics.roc_auc_score(y, risk),
        "average_precision": metrics.average_precision_score(y, risk),
        "log_loss": metrics.log_loss(y, risk),
        "brier": metrics.brier_score_loss(y, risk),
        "skill": metrics.r2_score(y, risk),
        "observed_to_expected": y.sum() / risk.sum(),
    }
    assert {name: found[name]["value"] for name in scores} == pytest.approx(scores)

    among = {"sensitivity": y == 1, "specificity": y == 0, "ppv": call == 1, "npv": call == 0}
    for name, rows in among.items():
        share = binomtest(int((y == call)[rows].sum()), int(rows.sum()))
        expected = [share.statistic, *share.proportion_ci(0.9, method="wilson")]
        assert list(found[name].values()) == pytest.approx(expected)


CTG = ["--targets", "NSP", "--group", "FileName", "--ignore", "CLASS,A:SUSP,Date,SegFile,b,e"]
# Semer is a fictitious drug, with too few users to evaluate.
USERS = ["--positive", "CL2,CL3,CL4,CL5,CL6"]
DRUGS = ["--targets", "Alcohol:Nicotine,VSA", "--ignore", "ID,Semer", *USERS]
INFARCTION = ["--targets", "FIBR_PREDS:P_IM_STEN", "--ignore", "LET_IS,SUM"]


@pytest.mark.parametrize(
    ("name", "reading", "settings", "identifier", "shape"),
    [
        ("CTG.xls", ["--sheet", "Raw Data"], CTG, "FileName", (2126, 3)),
        ("drug_consumption.data", [], DRUGS, "ID", (1885, 18)),
        ("mi_complications.csv", [], INFARCTION, "ID", (1700, 11)),
        ("mi_complications.csv", [], [*INFARCTION, "--tasks-by", "SEX"], "ID", (1700, 11)),
    ],
)
def test_a_real_cohort_goes_from_file_to_predictions(
    cli, shared, name, reading, settings, identifier, shape
):
    cohort = [shared / "cohorts" / name, *reading]
    quick = ["--methods", "LogReg,GBM_50,NaiveBayes,TrimmedMean", "--repeats", 1]
    run = cli.json("evaluate", *cohort, *settings, *quick, "--out", "run")
    fitted = cli.json("fit", *cohort, "--from", "run", "--out", "model")
    assert fitted["method"] == run["pick"]

    risks = predict(cli, "model", *cohort, "--id", identifier).set_index(identifier)
    assert risks.shape == shape
    assert ((risks > 0) & (risks < 1)).all(axis=None)
    prevalence = {each["name"]: each["positives"] / each["rows"] for each in fitted["targets"]}
    assert risks.mean().to_dict() == pytest.approx(prevalence, abs=0.02)
    assert "no validation" in cli.json("validate", "model", *cohort)["warnings"][0]
