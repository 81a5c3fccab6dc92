"""Files as pandas, polars, pyarrow and scikit-learn write them."""

import datetime
import json
import uuid
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV

FRAME = pd.DataFrame(
    {
        "method": np.repeat(["forêt", "=lasso", "k, nn"], 2),
        "task": ["007", "Zoë's"] * 3,
        "auroc": np.random.default_rng(0).uniform(0.5, 1, 6).round(10),
    }
).sample(frac=1, random_state=0)

WRITERS = {
    "csv": lambda path: FRAME.to_csv(path),
    "csv.gz": lambda path: FRAME.to_csv(path),
    "txt": lambda path: FRAME.to_csv(path, sep="\t", encoding="utf-16"),
    "german.csv": lambda path: FRAME.to_csv(path, sep=";", decimal=",", encoding="cp1252"),
    "json": lambda path: FRAME.to_json(path),
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    **{
        f"{orient}.json": lambda path, orient=orient: FRAME.to_json(path, orient=orient)
        for orient in ["records", "split", "table"]
    },
    **{
        f"{codec}.parquet": lambda path, codec=codec: FRAME.to_parquet(
            path, compression=codec, row_group_size=4
        )
        for codec in ["snappy", "zstd", "gzip", "lz4"]
    },
    "polars.parquet": lambda path: pl.from_pandas(FRAME).write_parquet(path),
}


def scores_of(frame):
    return {
        name: dict(zip(rows.task, rows.auroc, strict=True))
        for name, rows in frame.groupby("method")
    }


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_scores(cli, tmp_path, name):
    WRITERS[name](tmp_path / f"t.{name}")
    assert cli.json("select", f"t.{name}")["scores"] == scores_of(FRAME)


def test_a_workbook_gives_the_same_scores(cli, tmp_path):
    frame = FRAME.replace("=lasso", "lasso")
    frame.to_excel(tmp_path / "t.xlsx", startrow=2, startcol=1)
    assert cli.json("select", "t.xlsx")["scores"] == scores_of(frame)


@pytest.mark.parametrize(
    ("task", "name"),
    [
        (pa.array([2**64 - 1], pa.uint64()), str(2**64 - 1)),
        (pa.array([2**32 - 1], pa.uint32()), str(2**32 - 1)),
        (pa.array([datetime.date(1960, 2, 29)]), "1960-02-29"),
        (
            pa.array([datetime.datetime(2024, 1, 31, 9, 5)], pa.timestamp("ns")),
            "2024-01-31 09:05:00",
        ),
        (pa.array([Decimal("-12.25")]), "-12.25"),
        (pa.array([Decimal("-12.25")], pa.decimal256(60, 2)), "-12.25"),
        (pa.array([uuid.UUID(int=2**127 + 5).bytes], pa.uuid()), str(uuid.UUID(int=2**127 + 5))),
        (pa.array(np.array([1.5], np.float16)), "1.5"),
        (pa.array([True]), "true"),
        (pa.array(["x"]).dictionary_encode(), "x"),
    ],
)
def test_parquet_types_keep_their_meaning(cli, tmp_path, task, name):
    table = pa.table({"method": ["A"], "t": task, "tags": [[1, 2]], "auc": [0.5]})
    pq.write_table(table, tmp_path / "t.parquet")
    assert cli.json("select", "t.parquet", "--task-column", "t")["tasks"] == [name]


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize("encoding", [None, "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"])
def test_parquet_in_many_pages(cli, tmp_path, version, encoding):
    """The dictionaries overflow, so a column's pages differ in their encoding."""
    rng = np.random.default_rng(0)
    tasks = [f"task {at}" for at in range(1500)]
    frame = pd.DataFrame({"method": np.repeat(["A", "B"], 1500), "task": tasks * 2})
    frame["auroc"] = rng.uniform(0.5, 1, 3000)
    pq.write_table(
        pa.Table.from_pandas(frame, preserve_index=False),
        tmp_path / "t.parquet",
        data_page_version=version,
        use_dictionary=encoding is None,
        column_encoding=encoding and {"method": encoding, "task": encoding},
        row_group_size=2500,
        write_batch_size=300,
        data_page_size=1000,
        dictionary_pagesize_limit=5000,
    )
    assert cli.json("select", "t.parquet")["scores"] == scores_of(frame)


def test_parquet_that_cannot_be_trusted_or_unpacked_is_refused(cli, tmp_path):
    path = tmp_path / "t.parquet"
    FRAME.to_parquet(path, compression=None, write_page_checksum=True)
    score = FRAME.auroc.to_numpy()[:1].tobytes()
    path.write_bytes(path.read_bytes().replace(score, np.float64(0.5).tobytes(), 1))
    assert "checksum" in cli("select", path, status=2).stderr
    FRAME.to_parquet(path, compression="brotli")
    assert "Save it with Snappy" in cli("select", path, status=2).stderr


ROWS = [["method", "task", "auc"], ["A", "x", 0.5], ["A", "y", 0.6], ["B", "x", 0.7], ["B", "y", 1]]
SCORES = {"A": {"x": 0.5, "y": 0.6}, "B": {"x": 0.7, "y": 1}}


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def test_a_merged_cell_holds_for_each_of_its_rows(cli, tmp_path):
    book = workbook([*ROWS, []])
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("A4:A6")
    book.save(tmp_path / "t.xlsx")
    assert cli.json("select", "t.xlsx")["scores"] == SCORES


def test_a_hidden_sheet_is_read_only_by_name(cli, tmp_path):
    book = workbook(ROWS)
    hidden = book.copy_worksheet(book.active)
    hidden.title, hidden.sheet_state, hidden["C2"] = "old", "hidden", 0.25
    book.save(tmp_path / "t.xlsx")
    assert cli.json("select", "t.xlsx")["scores"] == SCORES
    assert cli.json("select", "t.xlsx", "--sheet", "old")["scores"]["A"]["x"] == 0.25


@pytest.mark.parametrize(("cell", "cause"), [("=1/2", "without its value"), ("#DIV/0!", "#DIV/0!")])
def test_a_cell_that_has_no_number_to_give_is_named(cli, tmp_path, cell, cause):
    workbook([*ROWS[:-1], ["B", "y", cell]]).save(tmp_path / "t.xlsx")
    message = cli("select", "t.xlsx", status=2).stderr
    assert "row 5" in message
    assert cause in message


@pytest.mark.parametrize("epoch", [datetime.datetime(1899, 12, 30), datetime.datetime(1904, 1, 1)])
def test_dates_in_a_workbook_become_iso_text(cli, tmp_path, epoch):
    tasks = [datetime.date(2024, 2, 29), datetime.datetime(2024, 1, 31, 9, 5), datetime.time(9, 5)]
    book = workbook([ROWS[0], *(["A", task, 0.5] for task in tasks)])
    book.epoch = epoch
    book.save(tmp_path / "t.xlsx")
    assert set(cli.json("select", "t.xlsx")["tasks"]) == set(map(str, tasks))


def test_a_workbook_is_judged_by_its_cells_and_its_checksums(cli, tmp_path):
    workbook(ROWS).save(tmp_path / "small.xlsx")
    path = tmp_path / "t.xlsx"
    with zipfile.ZipFile(tmp_path / "small.xlsx") as small, zipfile.ZipFile(path, "w") as stored:
        for name in small.namelist():
            stored.writestr(name, small.read(name).replace(b'"A1:C5"', b'"A1:XFD1048576"'))
    assert b"XFD1048576" in path.read_bytes()
    assert cli.json("select", path)["scores"] == SCORES
    path.write_bytes(path.read_bytes().replace(b"<v>0.6</v>", b"<v>0.9</v>"))
    assert "damaged" in cli("select", path, status=2).stderr


@pytest.mark.parametrize("extension", ["csv", "json"])
def test_cv_results(cli, tmp_path, extension):
    scorers = ["accuracy", "neg_log_loss"]
    search = GridSearchCV(LogisticRegression(), {"C": [0.01, 1]}, scoring=scorers, refit=False)
    results = pd.DataFrame(search.fit(*make_classification(random_state=0)).cv_results_)
    results.to_csv(tmp_path / "t.csv")
    (tmp_path / "t.json").write_text(json.dumps(results.to_dict("list")))
    scores = cli.json("select", f"t.{extension}", "--regret", "relative")["scores"]
    read = [[row[scorer] for scorer in scorers] for row in scores.values()]
    np.testing.assert_allclose(read, results[[f"mean_test_{scorer}" for scorer in scorers]])
