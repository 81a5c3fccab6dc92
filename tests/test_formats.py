"""Files as pandas, polars, pyarrow and scikit-learn write them, whole and damaged."""

import datetime
import json
import resource
import subprocess
from decimal import Decimal

import numpy as np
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
        (pa.array(np.array([1.5], np.float16)), "1.5"),
        (pa.array([True]), "true"),
        (pa.array(["x"]).dictionary_encode(), "x"),
    ],
)
def test_parquet_types_keep_their_meaning(cli, tmp_path, task, name):
    table = pa.table({"method": ["A"], "t": task, "tags": [[1, 2]], "auc": [0.5]})
    pq.write_table(table, tmp_path / "t.parquet")
    assert cli.json("select", "t.parquet", "--task-column", "t")["tasks"] == [name]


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


def run_capped(cli, path):
    """Run `select` within 1 GB of memory and 20 s of CPU."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command = [cli.path, "select", path, "--threads", "2"]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)


@pytest.mark.parametrize("extension", ["parquet", "xlsx"])
def test_a_damaged_file_ends_in_an_answer_or_a_message(cli, tmp_path, extension):
    path = tmp_path / f"t.{extension}"
    FRAME.to_parquet(path, compression=None) if extension == "parquet" else FRAME.to_excel(path)
    whole, rng = np.fromfile(path, np.uint8), np.random.default_rng(0)
    for _ in range(100):
        damaged = whole.copy()
        damaged[rng.integers(4, len(whole), 4)] = rng.choice([0, 127, 255], 4)
        damaged.tofile(path)
        done = run_capped(cli, path)
        assert done.returncode == 0 or (done.returncode == 2 and path.name in done.stderr), done


@pytest.mark.parametrize(
    ("column", "limit"),
    [
        (lambda: pa.nulls(30_000_000, pa.int8()), "25000000 cells"),
        (lambda: pa.DictionaryArray.from_arrays([0] * 100_000, ["x" * 500_000]), "on average"),
        (lambda: pa.array(["x" * 40_000_000]), "200 times its size"),
    ],
)
def test_a_small_parquet_file_cannot_take_much_memory(cli, tmp_path, column, limit):
    pq.write_table(pa.table({"a": column()}), tmp_path / "t.parquet", compression="zstd")
    done = run_capped(cli, tmp_path / "t.parquet")
    assert done.returncode == 2
    assert limit in done.stderr


@pytest.mark.parametrize("field", ["size", "dictionary"])
def test_a_parquet_page_that_claims_to_be_huge_is_refused(cli, tmp_path, field):
    path = tmp_path / "t.parquet"
    pq.write_table(pa.table({"a": ["x", "y"]}), path)
    whole = path.read_bytes()
    at = 7 if field == "size" else whole.index(b"\x4c\x15") + 2
    path.write_bytes(whole[:at] + b"\xfe\xff\xff\xff\x0f" + whole[at + 1 :])
    done = run_capped(cli, path)
    assert done.returncode == 2
    assert "damaged" in done.stderr


@pytest.mark.parametrize(("width", "limit"), [(2, "50000000 rows"), (50, "500000000 cells")])
def test_a_huge_csv_file_is_refused_from_its_beginning(cli, tmp_path, width, limit):
    with open(tmp_path / "t.csv", "w") as file:
        file.write(",".join(f"c{at}" for at in range(width)) + "\n")
        file.write((",".join("1" * width) + "\n") * (4_000_000 // width))
        file.truncate(2 << 30)
    done = run_capped(cli, tmp_path / "t.csv")
    assert done.returncode == 2
    assert limit in done.stderr
