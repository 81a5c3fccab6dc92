"""scikit-learn's estimators as base models give what scikit-learn itself gives."""

import importlib
import pickle
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
import regretless as rl
import sklearn
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.feature_selection import RFE
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from ward import ward

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WARD = ward()
NUMBERS = WARD[["age", "visits", "noise"]]
RARE = (WARD["age"] + WARD["relapse"] * WARD["visits"] / 3 > 1.5).astype(int).rename("rare")
CV = KFold(3)


def held_out(model, x=NUMBERS, y=RARE, **options):
    options = {"cv": CV, "methods": "NaiveBayes", "n_jobs": 1} | options
    found = rl.evaluate(x, y, estimators={"mine": model}, **options)
    return found.predictions.sort_values("row")["mine"].to_numpy()


def expected(model, x=NUMBERS, y=RARE):
    return cross_val_predict(model, x, y, cv=CV, method="predict_proba")[:, 1]


def composites(logistic):
    members = [("plain", logistic), ("scaled", make_pipeline(StandardScaler(), clone(logistic)))]
    return {
        "voting": VotingClassifier(members, voting="soft"),
        "search": GridSearchCV(members[1][1], {"logisticregression__C": [0.3]}, scoring="roc_auc"),
        "elimination": RFE(logistic, n_features_to_select=2),
    }


@pytest.mark.parametrize("weight", [None, "balanced"])
@pytest.mark.parametrize("name", ["voting", "search", "elimination"])
def test_composite_estimators_work_and_get_the_class_weights(name, weight):
    found = held_out(composites(LogisticRegression())[name], class_weight=weight)
    oracle = composites(LogisticRegression(class_weight=weight))[name]
    np.testing.assert_allclose(found, expected(oracle), atol=1e-6)


def test_stacking_works_and_gets_the_class_weights():
    scaled = make_pipeline(StandardScaler(), LogisticRegression())
    model = StackingClassifier([("scaled", scaled), ("bayes", GaussianNB())], cv=2)
    plain = held_out(model)
    stated = clone(model).set_params(final_estimator=LogisticRegression())
    np.testing.assert_allclose(plain, expected(stated), atol=1e-6)
    assert held_out(model, class_weight="balanced").mean() > plain.mean() + 0.03


def test_a_majority_vote_gives_the_share_of_its_votes():
    members = {"logistic": LogisticRegression(), "near": KNeighborsClassifier(1)}
    votes = [expected(member) > 0.5 for member in members.values()]
    model = VotingClassifier(list(members.items()), weights=[3, 1])
    np.testing.assert_allclose(held_out(model), np.average(votes, axis=0, weights=[3, 1]))
    with pytest.raises(rl.InputError, match="takes no sample_weight"):
        held_out(model, class_weight="balanced")


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_the_configuration_reaches_the_fits(n_jobs):
    first = FunctionTransformer(lambda frame: frame.iloc[:, :1])
    model = make_pipeline(StandardScaler(), first, LogisticRegression())
    with sklearn.config_context(transform_output="pandas"):
        np.testing.assert_allclose(held_out(model, n_jobs=n_jobs), expected(model), atol=1e-6)


def test_the_multiprocessing_backend_gives_the_same_result():
    model = make_pipeline(FunctionTransformer(lambda x: -x), LogisticRegression())
    with joblib.parallel_config(backend="multiprocessing"):
        there = held_out(model, n_jobs=2)
    assert np.array_equal(there, held_out(model))


STEPS = """
import functools, threading
import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
LIMIT, LOCK = 2, threading.Lock()
@functools.cache
def power():
    return 1
def clip(x):
    with LOCK:
        return np.clip(x, -LIMIT, LIMIT) ** power()
class Shift(TransformerMixin, BaseEstimator):
    def fit(self, x, y):
        return self
    def transform(self, x):
        return x + 3
"""


@pytest.mark.parametrize(
    "edit", [("np.clip", "-np.clip"), ("= 2", "= 1"), ("return 1", "return 3"), ("+ 3", "* 3")]
)
def test_a_run_is_not_resumed_once_its_code_is_edited(edit, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(source):
        (tmp_path / "steps.py").write_text(source)
        monkeypatch.delitem(sys.modules, "steps", raising=False)
        importlib.invalidate_caches()
        steps = importlib.import_module("steps")
        model = make_pipeline(FunctionTransformer(steps.clip), steps.Shift(), LogisticRegression())
        return held_out(model, out=tmp_path / "run")

    first = run(STEPS)
    assert np.array_equal(run("# A comment changes nothing.\n" + STEPS), first)
    with pytest.raises(rl.InputError, match="it holds a run with"):
        run(STEPS.replace(*edit))


def test_two_outcomes_are_scored_as_two():
    y = np.column_stack([RARE, WARD["relapse"]])
    model = rl.MinimaxRegretClassifier(methods="LogReg,NaiveBayes", repeats=1)
    found = cross_val_score(model, NUMBERS, y, cv=CV, scoring="roc_auc", error_score="raise")
    risks = cross_val_predict(model, NUMBERS, y, cv=CV, method="predict_proba")
    assert list(found) == [roc_auc_score(y[rows], risks[rows]) for _, rows in CV.split(y)]


@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_unnamed_rows_of_the_wrong_width_are_refused(wrap, tmp_path):
    x = NUMBERS.to_numpy()
    model = rl.fit(wrap(x), RARE, method="LogReg")
    model.save(tmp_path / "model.rgl")
    for each in (model, rl.load(tmp_path / "model.rgl")):
        assert len(each.predict(wrap(x))) == len(x)
        for wrong in (np.column_stack([x[:, 0], x]), x[:, 1:]):
            with pytest.raises(rl.InputError, match="without names, and the model expects 3"):
                each.predict(wrap(wrong))


GAPPY = NUMBERS.assign(lactate=WARD["dose"].where(RARE + WARD["noise"] < 0.7))


def test_an_imputer_gets_the_gaps():
    model = make_pipeline(SimpleImputer(add_indicator=True), LogisticRegression())
    np.testing.assert_allclose(held_out(model, GAPPY), expected(model, GAPPY), atol=1e-6)


@pytest.mark.parametrize("x", [GAPPY, NUMBERS.mask(NUMBERS["noise"][0] == NUMBERS)])
def test_an_estimator_that_refuses_gaps_gets_medians(x):
    oracle = make_pipeline(SimpleImputer(strategy="median"), LogisticRegression())
    np.testing.assert_allclose(held_out(LogisticRegression(), x), expected(oracle, x), atol=1e-6)


def picking(*columns):
    picker = make_column_transformer(("passthrough", list(columns)))
    return make_pipeline(picker, LogisticRegression())


class Bedside(ClassifierMixin, BaseEstimator):
    def fit(self, x, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, x):
        risk = 1 / (1 + np.exp(-x["age"] - x["smoker"] - (x["sex"] == "Male")))
        return np.column_stack([1 - risk, risk])

    def predict(self, x):
        return self.predict_proba(x).argmax(axis=1)


@pytest.mark.parametrize("model", [picking("age", "smoker"), picking(0, 3), Bedside()])
def test_an_estimator_gets_the_ignored_columns_that_it_names(model):
    x, ignore = WARD[["age", "visits", "noise", "smoker", "sex"]], ["age", "smoker", "sex"]
    # A row with no label takes no part, and must not shift the others.
    unlabelled = pd.concat([x.tail(1), x]), np.append(np.nan, RARE)
    cv = [(train + 1, test + 1) for train, test in CV.split(x)]
    found = held_out(model, *unlabelled, ignore=ignore, cv=cv)
    np.testing.assert_allclose(found, expected(model, x), atol=1e-6)

    fitted = rl.fit(x, RARE, estimators={"mine": model}, method="mine", ignore=ignore)
    found = pickle.loads(pickle.dumps(fitted)).predict(x[::-1])["rare"]
    np.testing.assert_allclose(
        found, clone(model).fit(x, RARE).predict_proba(x[::-1])[:, 1], atol=1e-6
    )


def test_no_estimator_gets_an_outcome():
    with pytest.raises(rl.InputError, match='"rare".* outcome'):
        held_out(picking("age", "rare"), NUMBERS.assign(rare=RARE), None, targets="ra*")


def test_a_run_is_not_resumed_once_a_named_column_changes(tmp_path):
    held_out(picking("age"), ignore="age", out=tmp_path)
    with pytest.raises(rl.InputError, match="it holds a run with"):
        held_out(picking("age"), NUMBERS.assign(age=-NUMBERS["age"]), ignore="age", out=tmp_path)
