"""Each command that writes ends cleanly in a folder that it may not write to."""

import os
import subprocess

import pytest

from benches.harness import ROOT

COHORT = [ROOT / "examples/synthetic_cohort.csv", "--ignore", "Lymphoid:AnyBlast"]
COMMANDS = [
    ["select", ROOT / "examples/scores.csv", "--report"],
    ["evaluate", *COHORT, "--targets", "Myeloid", "--methods", "LogReg", "--out"],
    ["fit", *COHORT, "--targets", "Myeloid", "--method", "LogReg", "--out"],
    ["minimax", *COHORT, "--target", "Myeloid", "--out"],
]
# Root ignores a folder's permissions unless it gives that right up.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_it_names_the_place_and_writes_nothing(cli, tmp_path, command):
    folder = tmp_path / "shelf"
    folder.mkdir(mode=0o555)
    prefix = AS_A_USER if os.geteuid() == 0 else []
    done = subprocess.run(
        [*prefix, cli.path, *command, folder / "result"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert f"cannot write {folder / 'result'}: Permission denied" in done.stderr
    assert not list(folder.iterdir())
