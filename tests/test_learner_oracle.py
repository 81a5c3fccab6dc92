"""The deterministic learners against tightly converged scikit-learn, on the same split.

The random ones can only agree on average, which `python -m benches accuracy` measures.
"""

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benches.learners import run_rust
from benches.synthetic import make_arrays, mostly_binary


def scaled(model):
    return make_pipeline(StandardScaler(), model)


ORACLES = {
    "LogReg": (scaled(LogisticRegression(solver="newton-cholesky", tol=1e-10)), 1e-3),
    "ElasticNet_LR": (
        scaled(LogisticRegression(solver="saga", l1_ratio=0.5, tol=1e-7, max_iter=10**6)),
        1e-3,
    ),
    "SVM_RBF": (scaled(CalibratedClassifierCV(SVC(tol=1e-6), ensemble=False)), 1e-3),
    "KNN_5": (scaled(KNeighborsClassifier(5)), 1e-12),
    "KNN_10": (scaled(KNeighborsClassifier(10)), 1e-12),
    # A rare flag gives log likelihoods near 1e8, and scikit-learn rounds their difference.
    "NaiveBayes": (GaussianNB(), 1e-7),
}


@pytest.mark.parametrize("name", ORACLES)
@pytest.mark.parametrize(
    ("rows", "features", "target", "flags"),
    [(350, 128, "Mixed", False), (300, 40, "AnyBlast", True), (4200, 12, "Myeloid", False)],
)
def test_probabilities_match(name, rows, features, target, flags):
    x, y = make_arrays(rows + 100, features, target=target)
    x = mostly_binary(x) if flags else x
    oracle, tolerance = ORACLES[name]
    expected = oracle.fit(x[:rows], y[:rows]).predict_proba(x[rows:])[:, 1]
    _, found = run_rust(name, x, y, rows, budget=0)
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)
