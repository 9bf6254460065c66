import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TARGET = Path(__file__).parents[3] / os.environ.get("CARGO_TARGET_DIR", "target")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CABINET_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("CABINET_PYTHON", sys.executable)


@pytest.fixture(params=["bomberman", "cervi", "predator"])
def game(request):
    return request.param


@pytest.fixture
def program():
    """Runs the `cabinet` that `cargo test --workspace` has built."""

    def run(*words):
        done = subprocess.run([TARGET / "debug/cabinet", *map(str, words)], capture_output=True, check=False)
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout) if "--json" in words else done.stdout.decode()

    return run


@pytest.fixture
def starter():
    """The game that `cabinet new game` writes, which has no arrays."""
    return max(TARGET.glob("debug/**/libcabinet_starter*.so"), key=os.path.getmtime)
