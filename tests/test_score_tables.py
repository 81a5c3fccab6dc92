"""Synthetic tables in the layouts of public projects are read right, at once or as advised."""

from pathlib import Path

import pytest

TABLES = Path(__file__).parent / "score_tables"
REGIONS = ["north", "south", "east", "west"]
EMBEDDING = {"Classification": 12, "Clustering": 9, "Retrieval": 11, "STS": 8}

# The number of methods, the tasks, and where the standard errors come from.
EXPECTED = {
    "arcade_returns.tsv": (5, ["Rocket", "Paddle", "Bricks", "Time Racer"], None),
    "autogluon_leaderboard.csv": (4, ["roc_auc"], None),
    "caret_resamples.csv": (3, ["MAE", "RMSE", "Rsquared"], "splits"),
    "embedding_leaderboard.csv": (
        4,
        [f"{kind} Average ({count} datasets)" for kind, count in EMBEDDING.items()],
        None,
    ),
    "forecasting_paper.tex": (3, [f"{r} / {h}" for r in REGIONS[:3] for h in (96, 192)], None),
    "llm_leaderboard.csv": (4, ["Riddles", "Puzzles", "Proofs"], None),
    "mlflow_download.csv": (4, [f"f1_{region}" for region in REGIONS], None),
    "mlflow_search_runs.csv": (3, REGIONS[:3], "runs"),
    "mlr3_aggregate.csv": (4, REGIONS, None),
    "opencompass_summary.md": (4, REGIONS, None),
    "pandas_groupby.csv": (4, [f"{region} mean" for region in REGIONS[:3]], None),
    "project_readme.md": (4, REGIONS, None),
    "pycaret_compare.csv": (4, ["Accuracy", "AUC", "Recall", "Prec.", "F1", "Kappa", "MCC"], None),
    "regression_rmse.csv": (4, ["housing", "energy", "concrete", "yacht"], "standard_errors"),
    "result_files": (3, [f"{region}_accuracy" for region in REGIONS], None),
    "segmentation_challenge.csv": (3, ["liver", "kidney", "pancreas"], "runs"),
    "tidymodels_folds.csv": (3, ["rmse", "rsq"], "folds"),
    "vision_paper.tex": (4, ["Art", "Clipart", "Product", "Real"], "standard_errors"),
    "wandb_export.csv": (3, REGIONS[:3], "runs"),
    "weka_experiment.arff": (3, REGIONS[:3], "folds"),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_the_first_command_or_its_advice_is_right(cli, name):
    result = cli.json_as_advised("select", TABLES / name)
    source = (result["uncertainty"] or {}).get("source")
    assert (len(result["methods"]), result["tasks"], source) == EXPECTED[name]
    assert "birch" in result["pick"].lower()
