"""A small synthetic cohort with what real ones have: text, flags, gaps and repeated patients."""

import numpy as np
import pandas as pd

TARGETS = ["relapse", "death"]


def ward(rows=240, seed=0):
    rng = np.random.default_rng(seed)
    age, dose, noise = rng.normal(size=(3, rows)).round(3)
    sex = rng.choice(["Female", "Male"], rows)
    risk = age + (sex == "Male") - 0.5
    return pd.DataFrame(
        {
            "patient": [f"P{row // 2}" for row in range(rows)],
            "sex": sex,
            "unit": 1,
            "age": age,
            "dose": np.where(rng.random(rows) < 0.1, np.nan, dose),
            "smoker": rng.random(rows) < 0.3,
            "visits": rng.integers(0, 6, rows),
            "noise": noise,
            "relapse": (risk + rng.normal(size=rows) > 0).astype(int),
            "death": np.where(dose - risk + rng.normal(size=rows) > 0, "yes", "no"),
        }
    )
