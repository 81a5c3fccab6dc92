"""`evaluate` and `score`, with the user's own estimators and splits."""

import pickle
from functools import cache

import numpy as np
import pandas as pd
import polars as pl
import pytest
import regretless as rl
from lightgbm import LGBMClassifier
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GroupKFold, KFold, RepeatedStratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from ward import TARGETS, ward

WARD = ward()
X, Y, PATIENT = WARD.drop(columns=["patient", *TARGETS]), WARD[TARGETS], WARD["patient"]
NUMBERS = WARD[["age", "visits", "noise"]]
QUICK = {"methods": ["LogReg", "RF_100", "SimpleAverage"], "repeats": 1}


@cache
def quick():
    return rl.evaluate(X, Y, PATIENT, **QUICK)


def held_out(evaluation, method):
    return evaluation.predictions.sort_values("row")[method].to_numpy()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("more", [{}, {"tasks_by": "sex", "metric": "brier"}])
def test_all_24_methods_give_the_command_lines_bits(cli, tmp_path, more):
    WARD.to_csv(tmp_path / "ward.csv", index=False)
    options = {"targets": "relapse,death", "group": "patient", "repeats": 1, "seed": 3} | more
    options["methods"] = "classic"
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    expected = cli.json("evaluate", "ward.csv", "--out", "theirs", *flags)

    ours = rl.evaluate(WARD, out=tmp_path / "ours", **options)
    assert len(ours.selection.ranking) == 24
    assert ours.selection.to_dict() == expected
    for name, frame in {"scores.csv": ours.scores, "predictions.csv": ours.predictions}.items():
        pd.testing.assert_frame_equal(
            frame, pd.read_csv(tmp_path / "theirs" / name), check_exact=True
        )
        assert (tmp_path / "ours" / name).read_bytes() == (tmp_path / "theirs" / name).read_bytes()


@pytest.mark.parametrize(
    "call",
    [
        lambda: rl.evaluate(WARD, Y, PATIENT, n_jobs=1, **QUICK),
        lambda: rl.evaluate(WARD.set_index("patient"), targets=TARGETS, group="patient", **QUICK),
        lambda: rl.evaluate(X.convert_dtypes(), Y, PATIENT.tolist(), **QUICK),
        lambda: rl.evaluate(pl.from_pandas(X), pl.from_pandas(Y), pl.from_pandas(PATIENT), **QUICK),
    ],
)
def test_any_way_to_pass_the_cohort_gives_the_same_predictions(call):
    pd.testing.assert_frame_equal(call().predictions, quick().predictions, check_exact=True)


def test_arrays_need_no_names():
    named = rl.evaluate(NUMBERS, Y["relapse"], **QUICK)
    for wrap in (np.asarray, lambda data: pd.DataFrame(data.to_numpy())):
        found = rl.evaluate(wrap(NUMBERS), wrap(Y["relapse"]), **QUICK)
        assert np.array_equal(held_out(found, "LogReg"), held_out(named, "LogReg"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rl.evaluate(X), "there is no outcome"),
        (lambda: rl.evaluate(X, Y[:-1]), "240 and 239"),
        (lambda: rl.evaluate(X, Y[::-1]), "different orders"),
        (lambda: rl.evaluate(X.assign(copy=Y["relapse"]), Y), '"copy"'),
        (lambda: rl.evaluate(WARD.set_index("patient"), Y.to_numpy()), 'group="patient"'),
        (lambda: rl.evaluate(X.replace({"age": {X["age"][7]: np.inf}}), Y), 'row 7, column "age"'),
        (lambda: rl.evaluate(X, Y, methods="RF100x"), 'Did you mean "RF_100"'),
        (lambda: rl.evaluate(X, Y, weights={"relaps": 1}), "relapse"),
        (lambda: rl.evaluate(X, Y, estimators={"line": LinearRegression()}), "'line' has neither"),
        (lambda: rl.evaluate(X, Y, estimators={"LogReg": LogisticRegression()}), "is taken"),
        (lambda: rl.evaluate(X, Y, PATIENT, cv=[(range(1, 240), [0])]), "of its group|too few"),
        (lambda: rl.evaluate(X, Y, cv=[(range(240), [240])]), "no row 240"),
    ],
)
def test_what_would_mislead_is_refused(call, message):
    with pytest.raises(rl.InputError, match=message):
        call()


def test_doubts_about_the_data_are_warnings():
    with pytest.warns(UserWarning, match="chance"):
        rl.evaluate(WARD[["noise", "visits"]], Y["relapse"], **QUICK)


def test_an_estimator_gets_the_splitters_folds_and_joins_the_aggregators():
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.01))
    cv, y = KFold(4, shuffle=True, random_state=0), Y["relapse"]
    methods = ["NaiveBayes", "SimpleAverage"]
    found = rl.evaluate(NUMBERS, y, estimators={"mine": model}, cv=cv, methods=methods, n_jobs=1)
    expected = cross_val_predict(model, NUMBERS, y, cv=cv, method="predict_proba")[:, 1]
    np.testing.assert_allclose(held_out(found, "mine"), expected, atol=1e-9)
    mean = (expected + held_out(found, "NaiveBayes")) / 2
    np.testing.assert_allclose(held_out(found, "SimpleAverage"), mean, atol=1e-9)


@pytest.mark.parametrize("columns", [(["sex"], ["age", "smoker"]), ([0], [2, 4])])
def test_a_pipeline_finds_its_columns_by_name_or_by_place(columns):
    encoder = OneHotEncoder(categories=[["Male", "Female"]])
    steps = make_column_transformer((encoder, columns[0]), (StandardScaler(), columns[1]))
    model, cv, y = make_pipeline(steps, LogisticRegression()), GroupKFold(3), Y["relapse"]
    found = rl.evaluate(
        X, y, PATIENT, estimators={"mine": model}, cv=cv, methods="LogReg", n_jobs=1
    )
    lists = list(cv.split(X, y, pd.factorize(PATIENT)[0]))
    expected = cross_val_predict(model, X, y, cv=lists, method="predict_proba")[:, 1]
    np.testing.assert_allclose(held_out(found, "mine"), expected, atol=1e-9)


def test_class_weights_reach_an_estimator():
    model, cv, y = LogisticRegression(), KFold(3), WARD["age"] + WARD["noise"] > 1
    options = {"cv": cv, "methods": "LogReg", "class_weight": "balanced", "n_jobs": 1}
    x = WARD[["age", "visits"]]
    found = rl.evaluate(x, y, estimators={"mine": make_pipeline(model)}, **options)
    weighted = clone(model).set_params(class_weight="balanced")
    expected = cross_val_predict(weighted, x, y, cv=cv, method="predict_proba")[:, 1]
    np.testing.assert_allclose(held_out(found, "mine"), expected, atol=1e-6)


def test_random_estimators_give_one_result_in_any_number_of_processes():
    estimators = {
        "forest": make_pipeline(FunctionTransformer(lambda x: -x), RandomForestClassifier(3)),
        "boosting": LGBMClassifier(
            n_estimators=5, subsample=0.5, subsample_freq=1, verbose=-1, n_jobs=1
        ),
        "margin": LinearSVC(),
    }
    options = {"estimators": estimators, "methods": "LogReg,TrimmedMean", "repeats": 1, "folds": 3}
    here, there = (rl.evaluate(X, Y, PATIENT, n_jobs=count, **options) for count in (1, 2))
    pd.testing.assert_frame_equal(here.predictions, there.predictions, check_exact=True)
    assert (here.selection.scores > 0.6).all(axis=None)


class Broken(ClassifierMixin, BaseEstimator):
    def fit(self, x, y):
        raise RuntimeError("out of ink")

    def predict_proba(self, x):
        raise AssertionError("it was never fitted")


def test_a_failing_estimator_is_reported_and_never_scored():
    with pytest.warns(UserWarning, match="broken.*RuntimeError: out of ink"):
        found = rl.evaluate(X, Y, estimators={"broken": Broken()}, n_jobs=1, **QUICK)
    assert found.predictions["broken"].isna().all()
    assert "broken" not in list(found.selection.ranking["method"])


def test_a_repeated_splitter_gives_repeats():
    cv = RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=0)
    scores = rl.evaluate(X, Y, cv=cv, methods="LogReg,NaiveBayes").scores
    assert set(zip(scores["repeat"], scores["fold"], strict=True)) == set(np.ndindex(2, 3))


def test_a_run_resumes_but_not_with_another_estimator(tmp_path):
    def run(c):
        mine = {"mine": LogisticRegression(C=c)}
        return rl.evaluate(X, Y, estimators=mine, out=tmp_path, n_jobs=1, **QUICK)

    first = run(1.0)
    kept, lost = sorted(tmp_path.glob("checkpoints/*.unit"))[:2]
    before = kept.stat().st_ino
    lost.unlink()
    pd.testing.assert_frame_equal(run(1.0).predictions, first.predictions, check_exact=True)
    assert lost.exists() and kept.stat().st_ino == before
    with pytest.raises(rl.InputError, match="it holds a run with"):
        run(2.0)


def test_score_is_the_command_lines(cli, tmp_path):
    predictions = quick().predictions.drop(columns="SimpleAverage")
    predictions.to_csv(tmp_path / "predictions.csv", index=False)
    ours = rl.score(predictions, metric="log_loss")
    expected = cli.json("score", "predictions.csv", "--metric", "log_loss", "--out", "scored")
    assert ours.selection.to_dict() == expected
    pd.testing.assert_frame_equal(
        ours.scores, pd.read_csv(tmp_path / "scored/scores.csv"), check_exact=True
    )


def test_an_evaluation_pickles():
    copy = pickle.loads(pickle.dumps(quick()))
    assert repr(copy) == repr(quick()) and copy.pick in copy._repr_html_()


def test_the_bar_counts_fits(capsys):
    rl.evaluate(X, Y, progress=True, **QUICK)
    assert " fits" in capsys.readouterr().err
    rl.evaluate(X, Y, **QUICK)
    assert capsys.readouterr().err == ""


def test_names_come_back_as_they_were_given():
    found = rl.evaluate(X, Y.set_axis(["NA", "=death"], axis=1), PATIENT, **QUICK)
    assert set(found.scores["task"]) == set(found.predictions["task"]) == {"NA", "=death"}


def test_the_keywords_that_an_error_offers_mend_it():
    leaky = WARD.assign(**{"died, later": Y["death"]})
    options = {"targets": "death", "ignore": ["relapse"], **QUICK}
    with pytest.raises(rl.InputError) as refusal:
        rl.evaluate(leaky, **options)
    assert "--" not in str(refusal.value)
    offered = eval(f"dict({str(refusal.value).splitlines()[-1]})")
    assert offered == {"group": "patient", "ignore": ["relapse", "died, later"]}
    rl.evaluate(leaky, **options | offered)
