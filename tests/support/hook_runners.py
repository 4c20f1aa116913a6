"""Lets the real pre-commit and prek install this checkout, from local wheels and without any network."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from fixtures.repo import FIXTURES, Repo

ROOT = FIXTURES.parent
WHEELS = Path(sys.prefix, "wheels")
_SHIPPED = ("markharness_hooks", "pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml")


def offline_environment(home):
    if not WHEELS.is_dir():
        pytest.skip("needs the dependencies' wheels, which `make test` downloads")
    return {
        "PIP_NO_INDEX": "1",
        "PIP_COMPILE": "0",  # Most of an install's time, for modules that are mostly never imported.
        "PIP_FIND_LINKS": WHEELS.as_uri(),
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "UV_OFFLINE": "1",
        "UV_FIND_LINKS": str(WHEELS),
        "UV_CACHE_DIR": str(home / "uv"),
        "UV_PYTHON_DOWNLOADS": "never",
        # The wheels suit this Python only, and uv would take the first on `PATH` outside a virtual environment.
        "UV_PYTHON_SEARCH_PATH": os.pathsep.join([sys.base_prefix, str(Path(sys.base_prefix, "bin"))]),
        "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
        "VIRTUALENV_OVERRIDE_APP_DATA": str(home / "virtualenv"),
        "PRE_COMMIT_HOME": str(home / "pre-commit"),
        "PREK_HOME": str(home / "prek"),
    }


def published(path):
    """What is shipped, uncommitted edits included, as a Git repository with one commit."""
    repo = Repo.init(path)
    for name in _SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, path / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, path / name)
    repo.commit("Release")
    return repo


def without_this_environment(path_variable):
    """So that only what was really installed can be found."""
    folders = path_variable.split(os.pathsep)
    return os.pathsep.join(folder for folder in folders if not shutil.which("markharness-hooks", path=folder))
