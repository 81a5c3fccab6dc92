import json
import subprocess

import pytest

from benches import harness


class Command:
    """The regretless binary, run in a test's own folder."""

    def __init__(self, folder):
        self.path, self.folder = harness.binary(), folder

    def __call__(self, *args, status=0, **options):
        command = [self.path, *map(str, args)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stderr
        return done

    def json(self, *args):
        return json.loads(self(*args, "--format", "json").stdout)


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)


@pytest.fixture(scope="session")
def shared(request):
    """The folder of real data, which is not part of the repository."""
    data = harness.SHARED / "data"
    if not data.is_dir():
        stop = pytest.fail if request.config.getoption("--require-real-data") else pytest.skip
        stop(f"no real data in {data}; set REGRETLESS_SHARED")
    return data


def pytest_addoption(parser):
    parser.addoption("--require-real-data", action="store_true", help="fail where it is absent")
