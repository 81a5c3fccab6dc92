"""The manual's commands and examples run as written, and its reference matches --help.

Blocks marked `sh` and `python` are run, page by page. Those that build, install or benchmark are
marked `shell`. To rewrite the command reference: PYTHONPATH=. python tests/test_docs.py
"""

import os
import re
import subprocess
import sys

import pytest

from benches.harness import ROOT, binary

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = ROOT / "docs/commands.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def runnable(page):
    return blocks(page, "sh") + blocks(page, "python")


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PATH": f"{binary().parent}{os.pathsep}{os.environ['PATH']}"}
    for language, runner in [("sh", ["bash", "-euo", "pipefail"]), ("python", [sys.executable])]:
        script = tmp_path / f"page.{language}"
        script.write_text("\n".join(blocks(page, language)))
        done = subprocess.run(
            [*runner, script], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def command_reference():
    def help_of(*words):
        return subprocess.check_output([binary(), *words, "--help"], text=True)

    listing = help_of().partition("Commands:\n")[2].partition("\n\n")[0]
    names = [name for name in re.findall(r"^  (\w+)", listing, re.MULTILINE) if name != "help"]
    sections = [f"## {name}\n\n```text\n{help_of(name)}```\n" for name in names]
    introduction = REFERENCE.read_text().partition("\n## ")[0]
    return re.sub(r" +\n", "\n", "\n".join([introduction, *sections]))


def test_the_command_reference_is_current():
    assert REFERENCE.read_text() == command_reference()


if __name__ == "__main__":
    REFERENCE.write_text(command_reference())
