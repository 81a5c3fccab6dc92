"""Times adelie on one problem. It needs NumPy 1, so it runs under an interpreter of its own.

Usage: python adelie_peer.py PROBLEM.npz, which is overwritten with the results.
"""

from __future__ import annotations

import sys
import time

import adelie
import numpy as np
from scipy import sparse


def main(path: str) -> None:
    problem = dict(np.load(path))
    x, y, starts = problem["x"], problem["y"], problem["starts"]
    matrix = (
        adelie.matrix.sparse(sparse.csc_matrix(x)) if problem["sparse"] else np.asfortranarray(x)
    )
    family = adelie.glm.binomial if problem["logistic"] else adelie.glm.gaussian
    results = []
    for tolerance in problem["tolerances"]:
        least = np.inf
        for _ in range(5):
            start = time.perf_counter()
            state = adelie.grpnet(
                matrix,
                family(y),
                groups=starts,
                penalty=np.ones(len(starts)),
                lmda_path=problem["epsilon"][None],
                tol=tolerance,
                irls_tol=tolerance,
                early_exit=False,
                progress_bar=False,
            )
            least = min(least, time.perf_counter() - start)
        results.append([least, state.intercepts[-1], *state.betas.toarray()[-1]])
    np.savez(path, results=results)


if __name__ == "__main__":
    main(sys.argv[1])
