"""The HTML report, as a whole command, beside matplotlib drawing its heat map alone."""

from __future__ import annotations

import io
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from benches.harness import Comparison, binary, fastest, measure


def heat_map(scores: NDArray[np.float64]) -> str:
    """Every regret, with its labels and a colour bar, as SVG."""
    regret = scores.max(axis=0) - scores
    methods, tasks = regret.shape
    figure = Figure(figsize=(10, 2 + methods / 5))
    axes = figure.subplots()
    figure.colorbar(axes.pcolormesh(regret))
    axes.set_yticks(range(methods), [f"method_{m}" for m in range(methods)])
    axes.set_xticks(range(tasks), [f"task_{t}" for t in range(tasks)], rotation=60)
    drawn = io.StringIO()
    figure.savefig(drawn, format="svg")
    return drawn.getvalue()


def compare(methods: int, tasks: int, folder: Path, with_peer: bool = True) -> Comparison:
    scores = np.random.default_rng(0).uniform(0.5, 1, (methods, tasks)).round(4)
    table, page = folder / "scores.csv", folder / "report.html"
    header = ",".join(["method", *(f"task_{t}" for t in range(tasks))])
    rows = (",".join([f"method_{m}", *map(str, row)]) for m, row in enumerate(scores))
    table.write_text("\n".join([header, *rows]))
    select = partial(measure, binary(), "select", table, "--better", "higher")
    without_page, _ = fastest(select)
    seconds, _ = fastest(partial(select, "--report", page))
    peer_seconds = fastest(partial(heat_map, scores))[0] if with_peer else None
    return Comparison(
        "select --report",
        f"{methods:,} × {tasks:,}",
        seconds,
        "matplotlib, one heat map" if with_peer else "",
        peer_seconds,
        note=f"{page.stat().st_size / 1e6:.2f} MB; {without_page * 1e3:.0f} ms without the page",
    )


def run(quick: bool) -> list[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        rows = [compare(24, 5, Path(folder)), compare(121, 38, Path(folder))]
        if not quick:
            # At this size the time is the analysis's, and the page shows only part of the table.
            rows.append(compare(1000, 1000, Path(folder), with_peer=False))
    return rows
