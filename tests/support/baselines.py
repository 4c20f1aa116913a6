"""Compares output with its reviewed baseline, and keeps what was really produced for `make accept`."""

import json
import shutil

from fixtures.repo import FIXTURES

LOCAL = FIXTURES / "baselines" / "local"
REFERENCE = FIXTURES / "baselines" / "reference"


def assert_matches_baseline(name, output, exclude_paths=(), *, local=LOCAL, reference=REFERENCE):
    """JSON is compared as data, less the excluded paths; anything else byte for byte."""
    (local / name).parent.mkdir(parents=True, exist_ok=True)
    (local / name).write_bytes(output.encode())
    assert (reference / name).exists(), f"no baseline yet: read {local / name}, then run `make accept`"
    expected = (reference / name).read_bytes().decode()
    if name.endswith(".json"):
        output, expected = (_normalised(text, exclude_paths) for text in (output, expected))
    assert output == expected, f"if {local / name} is right, run `make accept`"


def at_path(value, path):
    step, _, rest = path.partition(".")
    if step == "*":
        return [at_path(item, rest) if rest else item for item in value]
    value = value[int(step) if isinstance(value, list) else step]
    return at_path(value, rest) if rest else value


def _normalised(text, exclude_paths):
    value = json.loads(text)
    for path in exclude_paths:
        _blank(value, path.split("."))
    return json.dumps(value, indent=2, sort_keys=True, ensure_ascii=False)


def _blank(value, steps):
    keys = range(len(value)) if isinstance(value, list) else list(value) if isinstance(value, dict) else ()
    for key in keys:
        if steps[0] in ("*", str(key)):
            if steps[1:]:
                _blank(value[key], steps[1:])
            else:
                value[key] = None


if __name__ == "__main__" and LOCAL.exists():
    shutil.copytree(LOCAL, REFERENCE, dirs_exist_ok=True)
