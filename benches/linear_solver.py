"""The library's minimax solver, reached through its `solve` example."""

from __future__ import annotations

import json
import subprocess
import tempfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benches import harness


class RefusedError(Exception):
    """The library answered with an error."""


def solve(
    x: NDArray[Any], y: NDArray[Any], request: dict[str, Any] | None = None, **options: Any
) -> Any:
    """Fit once on the features as they are. `request` holds what is not an option of the fit."""
    program = harness.example("solve")
    norm = options.pop("norm", None)
    with tempfile.NamedTemporaryFile() as features:
        np.asarray(x, "<f8").tofile(features.name)
        line = {
            "features": features.name,
            "target": np.asarray(y, float).tolist(),
            "options": {"standardize": False, "cv": False, **options},
            "norm": None if norm is None else str(norm),
            **(request or {}),
        }
        done = subprocess.run(
            [program], input=json.dumps(line), stdout=subprocess.PIPE, text=True, check=True
        )
    answer = json.loads(done.stdout)
    if isinstance(answer, dict) and "error" in answer:
        raise RefusedError(answer["error"])
    return answer
