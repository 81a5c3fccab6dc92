"""Public cohorts, unedited, are read as pandas reads them once it is told how."""

import pandas as pd
import pytest

QUICK = ["--methods", "NaiveBayes", "--repeats", "1", "--folds", "2", "--out", "run"]


def labels_seen(cli, *args):
    cli("evaluate", *args, *QUICK)
    predictions = pd.read_csv(cli.folder / "run/predictions.csv")
    return predictions.sort_values("row").label.tolist()


@pytest.mark.parametrize(
    ("name", "column", "positive"),
    [
        ("adult", 14, ">50K"),
        ("crx", 15, "+"),
        ("kr-vs-kp", 36, "won"),
        ("promoters", 58, "+"),
        ("house-votes-84", 0, "democrat"),
        ("hepatitis", 0, "1"),
    ],
)
def test_files_without_a_header(cli, shared, name, column, positive):
    path = shared / f"uci/{name}.data"
    truth = pd.read_csv(path, header=None, dtype=str, skipinitialspace=True)[column] == positive
    flags = ["--targets", column, "--positive", positive]
    assert labels_seen(cli, path, "--no-header", *flags) == truth.tolist()
    assert "--no-header" in cli("evaluate", path, *flags, *QUICK, status=2).stderr


def test_a_workbook_with_blank_and_summary_rows(cli, shared):
    path = shared / "cohorts/CTG.xls"
    flags = ["--targets", "NSP", "--positive", "2,3", "--group", "FileName"]
    flags += ["--ignore", "CLASS,A:SUSP,Date,SegFile,b,e"]
    assert "--sheet" in cli("evaluate", path, *flags, *QUICK, status=2).stderr
    truth = pd.read_excel(path, "Raw Data", engine="calamine").NSP.dropna() > 1
    assert labels_seen(cli, path, "--sheet", "Raw Data", *flags) == truth.tolist()


def test_ordinal_labels(cli, shared):
    path = shared / "cohorts/drug_consumption.data"
    flags = [
        "--targets",
        "cannabis",
        "--positive",
        "CL2,CL3,CL4,CL5,CL6",
        "--ignore",
        "Alcohol:Caff",
    ]
    assert labels_seen(cli, path, *flags) == (pd.read_csv(path).Cannabis >= "CL2").tolist()
