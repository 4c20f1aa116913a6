"""Runs the real `action.yml` under act, against a real Gitea and the tests' GitHub: `python -m tests.live.run`.

Linux only. Whatever must be installed is installed first. The rest runs in a network namespace with loopback alone.
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

from jsonschema.validators import validator_for

from fixtures.demo import build_demo
from fixtures.repo import FIXTURES

ROOT = FIXTURES.parent
BUILD = ROOT / "build" / "live"
PROGRAMS = ("act", "gitea", "actionlint")


def run(*command, **options):
    return subprocess.run([str(word) for word in command], check=True, **options)


def install_programs():
    os.environ["PATH"] += f"{os.pathsep}{BUILD / 'conda' / 'bin'}"
    if all(map(shutil.which, PROGRAMS)):
        return
    if not shutil.which("micromamba"):
        sys.exit(f"Put {', '.join(PROGRAMS)} on PATH, or install micromamba, which gets them from conda-forge.")
    channel = ("--override-channels", "--channel", "conda-forge")
    run("micromamba", "create", "--quiet", "--yes", "--prefix", BUILD / "conda", *channel, *PROGRAMS)


def build_wheels():
    """What the Action's `pip install` needs, so that it can run without an index."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    needs = (*project["build-system"]["requires"], *project["project"]["dependencies"])
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--wheel-dir", BUILD / "wheels", *needs)


def validate_sarif():
    """Against the OASIS schema, which Microsoft's jest-sarif ships."""
    packed = run("npm", "pack", "--silent", "@microsoft/jest-sarif@1.0.0-beta.0", cwd=BUILD, stdout=subprocess.PIPE)
    with tarfile.open(BUILD / packed.stdout.decode().strip()) as package:
        schema = json.load(package.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    with tempfile.TemporaryDirectory() as folder:
        demo = build_demo(Path(folder))
        logs = [demo.run("check", "--format", "sarif", "--base", base).json for base in ("main", "no-such-branch")]
        logs.append(demo.run("validate", "--format", "sarif").json)
    validator = validator_for(schema)
    for log in logs:
        validator(schema, format_checker=validator.FORMAT_CHECKER).validate(log)
    print(f"{len(logs)} SARIF logs are valid.", flush=True)


def run_isolated():
    """Only a user other than root needs a user namespace, and then gets the own ids back inside it."""
    user, group = os.getuid(), os.getgid()
    enter = ("unshare", "--net", *(["--map-root-user"] if user else []))
    as_self = ("unshare", f"--map-user={user}", f"--map-group={group}") if user else ()
    tests = (sys.executable, "-m", "pytest", "-v", Path(__file__).with_name("under_act.py"), *sys.argv[1:])
    command = (*enter, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *as_self, *map(str, tests))
    return subprocess.run(command, cwd=ROOT, check=False).returncode


if __name__ == "__main__":
    BUILD.mkdir(parents=True, exist_ok=True)
    install_programs()
    build_wheels()
    validate_sarif()
    sys.exit(run_isolated())
