"""Files as pandas, polars, pyarrow and scikit-learn write them."""

import datetime
import io
import json
import subprocess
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
import xlsxwriter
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


@pytest.mark.parametrize(
    ("locale", "encoding", "task"), [("C", "cp1252", "Tromsø"), ("pl_PL.UTF-8", "cp1250", "Łódź")]
)
def test_an_old_encoding_is_guessed_with_the_users_country(cli, tmp_path, locale, encoding, task):
    (tmp_path / "t.csv").write_text(f"method,task,auc\nA,{task},0.5\nB,{task},0.6\n", encoding)
    answer = cli("select", "t.csv", "--format", "json", env={"LC_ALL": locale})
    assert json.loads(answer.stdout)["tasks"] == [task]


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


def predictions(cli, train, new, *flags):
    """What a model that was fitted to the file `train` says of the file `new`."""
    cli("fit", train, "--targets", "y", "--method", "LogReg", "--out", "model", *flags)
    return pd.read_csv(io.StringIO(cli("predict", "model", new).stdout)).y.to_numpy()


def ward(rows=120):
    rng = np.random.default_rng(0)
    hours, unit = rng.integers(1, 200, rows), rng.choice([3, 5, 9], rows)
    y = rng.random(rows) < hours / 300 + 0.3 * (unit == 5)
    return pd.DataFrame({"stay": hours / 24, "unit": unit, "y": y * 1})


def test_durations_and_categories_in_parquet_keep_their_meaning(cli, tmp_path):
    plain = ward()
    plain.to_csv(tmp_path / "t.csv", index=False)
    expected = predictions(cli, "t.csv", "t.csv", "--categorical", "unit")
    stay = pd.to_timedelta((plain.stay * 24).round(), unit="h")
    frame = plain.assign(stay=stay.astype("timedelta64[ns]"), unit=plain.unit.astype("category"))
    frame.to_parquet(tmp_path / "pandas")
    # polars says in Arrow's schema alone that these are durations.
    by_polars = pl.from_pandas(plain.assign(stay=stay.astype("timedelta64[ms]")))
    by_polars.write_parquet(tmp_path / "polars")
    np.testing.assert_allclose(predictions(cli, "pandas", "polars"), expected)


@pytest.mark.parametrize("name", [None, "bed", "__null_dask_index__"])
@pytest.mark.parametrize("is_stored", [True, False])
def test_the_index_in_parquet_is_no_feature(cli, tmp_path, name, is_stored):
    frame = ward().sort_values("y", ignore_index=True)
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.index = pd.Index(frame.index // 7, name=name) if is_stored else frame.index.rename(name)
    frame.to_parquet(tmp_path / "t")
    expected = predictions(cli, "t.csv", "t.csv")
    np.testing.assert_allclose(predictions(cli, "t", "t"), expected)
    if name == "bed":
        beds = pd.read_csv(io.StringIO(cli("predict", "model", "t", "--id", "bed").stdout)).bed
        assert list(beds) == list(frame.index)


@pytest.mark.parametrize("frequency", ["Y", "Q", "M", "W", "D", "h"])
def test_a_period_in_parquet_is_its_first_moment(cli, tmp_path, frequency):
    periods = pd.period_range("1969-11-30", periods=2, freq=frequency)
    pd.DataFrame({"method": "A", "t": periods, "auc": 0.5}).to_parquet(tmp_path / "t")
    tasks = cli.json("select", "t", "--task-column", "t")["tasks"]
    assert list(map(pd.Timestamp, tasks)) == list(periods.start_time)


def test_a_partitioned_cohort_is_one_table(cli, tmp_path):
    frame = ward().sort_values("unit")
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_parquet(tmp_path / "parts", partition_cols=["unit"], index=False)
    expected = predictions(cli, "t.csv", "t.csv")
    np.testing.assert_allclose(predictions(cli, "parts", "parts"), expected)


def test_codes_for_missing_are_remembered_by_a_run_and_by_its_model(cli, tmp_path):
    frame = ward()
    frame.loc[::9, "stay"] = np.nan
    frame.to_csv(tmp_path / "gaps.csv", index=False)
    frame.to_csv(tmp_path / "coded.csv", index=False, na_rep="5.4321")
    quick = ["--methods", "LogReg", "--repeats", 1, "--out", "run"]
    cli("evaluate", "coded.csv", "--targets", "y", "--na", "stay=5.4321", *quick)
    cli("fit", "gaps.csv", "--from", "run", "--out", "expected")
    cli("fit", "coded.csv", "--from", "run", "--out", "model")
    expected = cli("predict", "expected", "gaps.csv").stdout
    assert cli("predict", "model", "coded.csv").stdout == expected


def test_standard_output_is_added_to_and_never_replaced(cli, tmp_path):
    ward().to_csv(tmp_path / "t.csv", index=False)
    predictions(cli, "t.csv", "t.csv")
    (tmp_path / "log").write_text("earlier\n")
    with open(tmp_path / "log", "a") as log:
        command = [cli.path, "predict", "model", "t.csv", "--out", "/dev/stdout"]
        subprocess.run(command, cwd=tmp_path, stdout=log, check=True)
    assert (tmp_path / "log").read_text().startswith("earlier\ny\n")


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


@pytest.mark.parametrize(("value", "status"), [((), 2), ((None, 1), 0)])
def test_a_formula_that_was_never_calculated_is_not_zero(cli, tmp_path, value, status):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(ROWS):
            sheet.write_row(at, 0, row)
        sheet.write_formula("C5", "=2/2", *value)
    assert ("recalculate" in cli("select", "t.xlsx", status=status).stderr) == bool(status)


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
