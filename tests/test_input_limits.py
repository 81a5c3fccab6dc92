"""Damaged files, and input past each limit in docs/input.md, under caps on memory and time."""

import contextlib
import gzip
import resource
import subprocess
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

GIB = 1 << 30


def start_capped(cli, path, memory=GIB):
    """Start `select` within `memory` bytes and 20 s of CPU."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    command = [cli.path, "select", path, "--threads", "2"]
    return subprocess.Popen(command, **pipes, bufsize=0, preexec_fn=cap)


def refusal(process):
    message = process.communicate()[1].decode()
    assert process.returncode == 2, message
    return message


@pytest.mark.parametrize("extension", ["parquet", "xlsx"])
def test_a_damaged_file_ends_in_an_answer_or_a_message(cli, tmp_path, extension):
    path = tmp_path / f"t.{extension}"
    frame = pd.DataFrame({"method": [*"AABB"], "task": [*"xyxy"], "auc": [0.5, 0.6, 0.7, 0.8]})
    frame.to_parquet(path, compression=None) if extension == "parquet" else frame.to_excel(path)
    whole, rng = np.fromfile(path, np.uint8), np.random.default_rng(0)
    for _ in range(100):
        damaged = whole.copy()
        damaged[rng.integers(4, len(whole), 4)] = rng.choice([0, 127, 255], 4)
        damaged.tofile(path)
        process = start_capped(cli, path)
        message = process.communicate()[1].decode()
        assert process.returncode == 0 or (process.returncode == 2 and path.name in message)


def joined(form, count):
    return "".join(form.format(at) for at in range(count))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (lambda: joined("c{},", 200_001), "200000 columns"),
        (lambda: "a,b\n" + "1,2\n" * 40 + "1," + "x" * (2**20 + 1), "1048576 bytes"),
        (lambda: joined('{{"k{}": 1}}\n', 6000), "25000000 cells"),
        (lambda: '{"a":' * 128 + "1" + "}" * 128, "recursion limit"),
        (
            lambda: (
                "@relation r\n" + joined("@attribute a{} real\n", 6000) + "@data" + "\n{}" * 6000
            ),
            "25000000 cells",
        ),
        (lambda: "method,task,auc\n" + joined("m{0},t{0},0.5\n", 5001), "25,000,000 cells"),
    ],
)
def test_text_past_a_limit_is_refused(cli, tmp_path, text, limit):
    (tmp_path / "t").write_text(text())
    assert limit in refusal(start_capped(cli, tmp_path / "t"))


@pytest.mark.parametrize(
    ("head", "row", "limit"),
    [
        ("a,b\n", "1,2\n", "50000000 rows"),
        (joined("c{},", 49) + "y\n", "1," * 49 + "1\n", "500000000 cells"),
        ("", '{"a": 1}\n', f"{GIB} bytes"),
        ("@relation r\n@attribute a real\n@data\n", "1\n", f"{GIB} bytes"),
        ("PK\3\4", "x", f"{GIB} bytes"),
    ],
    ids=["rows", "cells", "json", "arff", "xlsx"],
)
def test_a_huge_file_is_refused_from_its_beginning(cli, tmp_path, head, row, limit):
    with open(tmp_path / "t", "w") as file:
        file.write(head + row * (8_000_000 // len(row)))
        file.truncate(2 * GIB)
    assert limit in refusal(start_capped(cli, tmp_path / "t"))


@pytest.mark.parametrize(
    ("head", "row", "memory", "limit"),
    [
        (b"a,b\n", b"1,2\n", 2 * GIB, "for a pipe"),
        (joined("c{},", 49).encode() + b"y\n", b"0.5," * 49 + b"1\n", 2 * GIB, "for a pipe"),
        (b"a,b\n", b"1," + b"x" * 999 + b"\n" + b" " * 999, GIB, "for a pipe"),
        (b"a,b\n1,2\n", b"\n", GIB, "a row is past the limit"),
        (b"a,b\n" + b"1,2\n" * 40, b"x", GIB, "a row is past the limit"),
        (b"", gzip.compress(b"1," + b"x" * 999 + b"\n" * 100_000), GIB, "200 times its size"),
        (b"", b'{"a": 1}\n', 2 * GIB, "for a pipe"),
        (b"[", b'{"a": 1},', 5 * GIB // 2, f"{GIB} bytes"),
        (b"PAR1\x15", b"x", 5 * GIB // 2, f"{GIB} bytes"),
    ],
    ids=["narrow", "wide", "words", "blank", "row", "gzip", "jsonl", "json", "parquet"],
)
def test_an_endless_pipe_is_refused(cli, head, row, memory, limit):
    process, rows = start_capped(cli, "-", memory), row * (2**20 // len(row))
    with contextlib.suppress(BrokenPipeError):
        process.stdin.write(head)
        while True:
            process.stdin.write(rows)
    assert limit in refusal(process)


DELTAS = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}


@pytest.mark.parametrize(
    ("column", "options", "limit"),
    [
        (lambda: pa.nulls(30_000_000, pa.int8()), {}, "25000000 cells"),
        (lambda: pa.array(["x" * 40_000_000]), {}, "200 times its size"),
        (lambda: pa.array(["x" * 500_000] * 200), DELTAS, "200 times its size"),
        (lambda: pa.array(["x" * (2**20 + 1)]), {}, "1048576 bytes"),
    ],
)
def test_a_small_parquet_file_cannot_take_much_memory(cli, tmp_path, column, options, limit):
    pq.write_table(pa.table({"a": column()}), tmp_path / "t", compression="zstd", **options)
    assert limit in refusal(start_capped(cli, tmp_path / "t"))


def test_a_long_text_that_a_parquet_dictionary_repeats_is_kept_once(cli, tmp_path):
    notes = pa.DictionaryArray.from_arrays([0] * 10_000, ["x" * 500_000])
    tasks = [f"t{at}" for at in range(10_000)]
    table = pa.table(
        {"method": ["A"] * 10_000, "task": tasks, "auc": [0.5] * 10_000, "note": notes}
    )
    pq.write_table(table, tmp_path / "t")
    process = start_capped(cli, tmp_path / "t")
    message = process.communicate()[1]
    assert process.returncode == 0, message


HUGE = b"\xfe\xff\xff\xff\x0f"


@pytest.mark.parametrize("field", ["size", "dictionary"])
def test_a_parquet_page_that_claims_to_be_huge_is_refused(cli, tmp_path, field):
    path = tmp_path / "t.parquet"
    pq.write_table(pa.table({"a": ["x", "y"]}), path)
    whole = path.read_bytes()
    at = 7 if field == "size" else whole.index(b"\x4c\x15") + 2
    path.write_bytes(whole[:at] + HUGE + whole[at + 1 :])
    assert "damaged" in refusal(start_capped(cli, path))


@pytest.mark.parametrize("version", ["1.0", "2.0"])
@pytest.mark.parametrize(
    ("encoding", "find"),
    [
        ("DELTA_LENGTH_BYTE_ARRAY", bytes.index),
        ("DELTA_BYTE_ARRAY", bytes.index),
        ("DELTA_BYTE_ARRAY", bytes.rindex),
    ],
)
def test_a_huge_count_of_lengths_is_refused(cli, tmp_path, version, encoding, find):
    path, table = tmp_path / "t.parquet", pa.table({"a": ["ab", "abc", "d"]})
    options = {**DELTAS, "column_encoding": encoding, "data_page_version": version}
    pq.write_table(table, path, compression=None, **options)
    whole = path.read_bytes()
    # Blocks of 128 in 4 parts, and then the count.
    at = find(whole, b"\x80\x01\x04\x03") + 3
    path.write_bytes(whole[:at] + HUGE + whole[at + len(HUGE) :])
    assert "shorter than it claims" in refusal(start_capped(cli, path))


def test_a_sheet_with_cells_far_apart_is_refused(cli, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "t.xlsx")
    assert "25000000 cells" in refusal(start_capped(cli, tmp_path / "t.xlsx"))


@pytest.mark.parametrize(("declared", "cause"), [(None, "200 times its size"), (99, "declared")])
def test_a_workbook_that_unpacks_to_too_much_is_refused(cli, tmp_path, declared, cause):
    path = tmp_path / "t.xlsx"
    openpyxl.Workbook().save(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b"<sst>" + b" " * 50_000_000 + b"</sst>")
    size = 50_000_011
    sizes = [count.to_bytes(4, "little") for count in (size, declared or size)]
    path.write_bytes(path.read_bytes().replace(*sizes))
    assert cause in refusal(start_capped(cli, path))
