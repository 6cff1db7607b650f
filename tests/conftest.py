import os
import uuid

import matplotlib
import pytest
from hypothesis import settings

from balance.cli.main import main
from balance.simulate.cache import FOLDER_VARIABLE
from balance.study import rulebook

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _forget_registered_rules(monkeypatch):
    """So that a rule which one test registers is not listed in the next."""
    monkeypatch.setattr(rulebook, "_RULES", dict(rulebook._RULES))


@pytest.fixture(autouse=True, scope="session")
def _keep_out_of_the_users_cache(tmp_path_factory):
    """Even in fixtures that serve several tests."""
    os.environ[FOLDER_VARIABLE] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Each test begins with nothing kept."""
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder := tmp_path_factory.getbasetemp() / f"cache-{uuid.uuid4()}"))
    return folder


@pytest.fixture
def study(tmp_path):
    """Writes a study file, and returns its path."""

    def write(text, name="study"):
        path = tmp_path / f"{name}.toml"
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def command(capsys):
    """Runs `balance ...`, and returns its exit status, output and messages."""

    def run(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run
