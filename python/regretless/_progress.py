"""The progress bar."""

from __future__ import annotations

import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager

from tqdm import tqdm


@contextmanager
def progress_bar(wanted: bool | None, unit: str) -> Generator[Callable[[int, int], None] | None]:
    """A function `show(done, total)`. Left open, a bar is shown in terminals and notebooks."""
    if wanted is None:
        wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not wanted:
        yield None
        return
    with tqdm(desc="regretless", unit=unit, leave=False, smoothing=0) as bar:

        def show(done: int, total: int) -> None:
            if bar.total != total:
                bar.reset(total)
            bar.update(done - bar.n)

        yield show
