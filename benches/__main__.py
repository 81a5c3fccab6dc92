"""Time regretless beside its peers, and print a Markdown table for each topic."""

from __future__ import annotations

import argparse
import importlib
import subprocess
import sys
from pathlib import Path

from benches.harness import Comparison


def topics() -> list[str]:
    """Every module here that has a `run(quick)`."""
    modules = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return [module.stem for module in modules if "\ndef run(quick" in module.read_text()]


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return (
        f"{seconds * 1e3:.3g} ms"
        if seconds < 0.9995
        else f"{seconds:,.{int(seconds < 100) * 2}f} s"
    )


def line(row: Comparison) -> str:
    ratio = "" if row.ratio is None else f"{row.ratio:.{1 + (row.ratio < 3)}f}×"
    if row.ratio is not None and row.target is not None and row.ratio < row.target:
        ratio = f"**{ratio}** (aim {row.target:g}×)"
    ours, theirs = duration(row.seconds), duration(row.peer_seconds)
    return f"| {' | '.join([row.job, row.shape, ours, row.peer, theirs, ratio, row.note])} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benches", description=__doc__)
    parser.add_argument("topic", nargs="*", help=f"any of {', '.join(topics())}; all by default")
    parser.add_argument("--quick", action="store_true", help="leave out the slowest shapes")
    args = parser.parse_args()
    if unknown := set(args.topic) - set(topics()):
        parser.error(f"no topic {', '.join(unknown)}; choose from {', '.join(topics())}")
    if len(args.topic) != 1:
        # A process each, so that no topic inherits another's threads or memory.
        for topic in args.topic or topics():
            command = [sys.executable, "-m", "benches", topic] + ["--quick"] * args.quick
            subprocess.run(command, check=True)
        return
    (topic,) = args.topic
    rows = importlib.import_module(f"benches.{topic}").run(args.quick)
    if not rows:
        return
    print(f"\n## {topic}\n\n| job | shape | regretless | peer | its time | ratio | note |")
    print("|---" * 7 + "|", *map(line, rows), sep="\n")


if __name__ == "__main__":
    main()
