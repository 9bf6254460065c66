import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[3]
TARGET = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CABINET_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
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
def game_in_c(tmp_path):
    """It has no arrays."""
    library = tmp_path / "librace.so"
    words = ["cc", "-shared", "-fPIC", "-Isdk/include", "-o", library, "host/tests/c_game/race.c"]
    subprocess.run(words, cwd=REPOSITORY, check=True)
    return library
