"""Fuzzes the YAML reader and the records' checks. `make fuzz` runs it under atheris.

Any bytes must give short faults that can be placed, or the values that PyYAML's own composer finds.
"""

import sys


def check_input(data):
    import yaml

    from markharness_hooks.knowledge.documents import read_document
    from markharness_hooks.knowledge.faults import Unreadable
    from markharness_hooks.knowledge.records import RECORDS
    from markharness_hooks.knowledge.yaml_errors import checked_text
    from markharness_hooks.knowledge.yaml_reader import read_yaml, spans_of

    for kind in RECORDS:
        for fault in read_document(kind, data)[1]:
            assert len(fault.message) + len(fault.help) < 2000
            assert fault.line > 0 or not fault.route or tuple(fault.route) in spans_of(data)
    try:
        value = read_yaml(data)
    except Unreadable:
        return
    assert _agrees(value, yaml.load(checked_text(data), yaml.CBaseLoader))


def _agrees(ours, theirs):
    if isinstance(ours, dict):
        return list(ours) == list(theirs) and all(_agrees(ours[key], theirs[key]) for key in ours)
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(_agrees, ours, theirs))
    return ours == theirs or (ours is None and theirs in ("", "~", "null", "Null", "NULL"))


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["markharness_hooks"]):
        import markharness_hooks.knowledge.documents  # noqa: F401

    atheris.Setup(sys.argv, check_input)
    atheris.Fuzz()
