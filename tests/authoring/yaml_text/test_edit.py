import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from markharness_hooks.authoring.yaml_text.edit import edit_fields
from markharness_hooks.authoring.yaml_text.emit import emit_knowledge, emit_record
from markharness_hooks.model.errors import Refused
from tests.authoring.yaml_text.samples import FIELDS, documents, read, texts

ORDER = [*FIELDS, "uid"]
SCENARIO = """\
--- # 支払い 🙂
id:   pay    # never rename
label: 'Pay' # shown in reports

description: | # for the auditors
    Pays.

phases:  # two of them
-   steps:
    # first
    - use: open-cart   # shared
    - action: Pay now  # slow
    - action: "Wait"   # flaky
    results: [Paid, Mailed]  # both
# the refund
-   steps:
    - action: Refund it  # by hand
    results:
    - Refunded  # in full
uid: X
"""


def edit(text, **changes):
    return edit_fields(text.encode(), changes, ORDER).decode()


@pytest.mark.parametrize(
    "saved",
    [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), str.rstrip],
    ids=["clean", "bom-crlf", "no-final-newline"],
)
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("id:   pay ", 'id:   "404" '),
        ("'Pay'", "'it''s'"),
        ("    Pays.\n", "    Pays.\n\n    Twice.\n"),
        ("in reports\n", "in reports\naxis: [ui]\n"),
        ("label: 'Pay' # shown in reports\n", ""),
        ("Pay now", "Pay later"),
        ('"Wait"', '"Wait long"'),
        ("use: open-cart", 'action: "Open it"'),
        ("    - action: Pay now  # slow\n", ""),
        ("# shared\n", '# shared\n    - action: "Look"\n'),
        ("    # first\n", '    - action: "Start"\n    # first\n'),
        ("Paid, Mailed", "Paid"),
        ("Paid, Mailed", 'Paid, Mailed, "Logged"'),
        ("# in full\n", '# in full\n    - "Mailed"\n'),
        ("uid: X", "uid: Z"),
        ("\nuid: X", ""),
        ("uid: X", "uid: X\nextra: 1a"),
        (
            '    - action: Pay now  # slow\n    - action: "Wait"   # flaky\n',
            '    - action: "Wait"   # flaky\n    - action: Pay now  # slow\n',
        ),
        ("    - action: Refund it ", '    - action: "Sign in"\n    - action: Refund it all '),
    ],
)
def test_an_edit_changes_only_its_own_bytes(saved, old, new):
    expected = SCENARIO.replace(old, new)
    assert expected != SCENARIO
    changes = dict.fromkeys(read(SCENARIO)) | read(expected)
    assert edit(saved(SCENARIO), **changes) == saved(expected)


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("label: 404 # c\n", {"label": "404", "uid": None}, "label: 404 # c\n"),
        ("n: 1\nv: {h: true}\n", {"n": 1, "v": {"h": False}}, "n: 1\nv: {h: false}\n"),
        ("# head\nlabel: a\n", {"id": "b"}, "# head\nid: b\nlabel: a\n"),
        ("  id: a\n", {"description": "b\n"}, "  id: a\n  description: |\n    b\n"),
        ("uid: # soon\n", {"uid": "X"}, "uid: X # soon\n"),
        ("id: a\nuid: null\n", {"uid": None}, "id: a\n"),
        ("id: a\n...\n", {"uid": "X"}, "id: a\nuid: X\n...\n"),
        ("id: a\r", {"uid": "X"}, "id: a\ruid: X\r"),
        ("description: a # c\n", {"description": "b\n"}, "description: | # c\n  b\n"),
        ("description: a\n  # c\n", {"description": "b\n"}, 'description: "b\\n"\n  # c\n'),
        ("description: >\n  a\n  b\n\nuid: X\n", {"description": "c\n"}, "description: |\n  c\n\nuid: X\n"),
        ("description: |\n  a", {"uid": "X"}, "description: |-\n  a\nuid: X"),
        ("id: a\ndescription: |\n  a", {"id": "b"}, "id: b\ndescription: |\n  a"),
        ("description: |\n  a", {"description": "b\n"}, "description: |\n  b\n"),
        ("description: |\n  a\nuid: X\n  # of uid\n", {"uid": None}, "description: |\n  a\n"),
        ("axis: # c\n  - a\nuid: X\n", {"axis": []}, "axis: [] # c\nuid: X\n"),
        ("axis: [] # c\n", {"axis": ("a", "b")}, "axis: [a, b] # c\n"),
        ("axis: [ # c\n ]\n", {"axis": ["a"]}, "axis: [a # c\n ]\n"),
        ("axis:\n- a # 1\n- a # 2\n", {"axis": ["b", "a"]}, "axis:\n- b # 1\n- a # 2\n"),
        ("axis: [\n  a, # 1\n  b # 2\n]\n", {"axis": ["b", "c"]}, "axis: [\n  b, # 2\n  c\n]\n"),
        (
            "procedures: {} # c\n",
            {"procedures": {"p": {"steps": ["s"]}}},
            'procedures: # c\n  p:\n    steps:\n      - "s"\n',
        ),
        ("{id: a, uid: X} # c", {"label": "b, c", "uid": None}, '{id: a, label: "b, c"} # c'),
        ('{\n  "id": "a"\n}\n', {"id": "b", "uid": "X"}, '{\n  "id": "b",\n  uid: X\n}\n'),
        ("{id, uid: }\n", {"id": "a", "uid": "X"}, "{id: a, uid: X }\n"),
        ("{}\n", {"id": "a"}, "{id: a}\n"),
    ],
)
def test_layouts_that_people_write(before, changes, after):
    assert edit(before, **changes) == after


@pytest.mark.parametrize(
    ("original", "cause"),
    [
        (b"", "does not hold"),
        (b"- a\n", "does not hold"),
        (b"id: a\nid: b\n", "line 2 has a key that is repeated"),
        (b"id: &a x\nlabel: *a\n", "line 1 has an anchor"),
        (b"id: a\n---\nid: b\n", "second document"),
        (b"id: a\n\tlabel: b\n", "line 2"),
        (b"id: \x7f\n", "control characters"),
        (b"id: " + b"[" * 60 + b"]" * 60, "too deep"),
        ("id: a\n".encode("utf-16"), "not UTF-8"),
        (b"description: |+\n  a\nuid: X\n\nid: a\n", "keep the rest"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_edited_safely_is_refused(original, cause):
    with pytest.raises(Refused, match=f"a/feature.yml.*{cause}"):
        edit_fields(original, {"id": "z", "uid": None}, ORDER, path="a/feature.yml")


def dumped(**options):
    return lambda fields: yaml.dump(fields, Dumper=yaml.CSafeDumper, sort_keys=False, **options)


layouts = st.sampled_from(
    [
        lambda fields: emit_knowledge(fields).decode(),
        lambda fields: emit_record(fields).decode(),
        dumped(indent=4, explicit_start=True),
        dumped(default_flow_style=True, width=30),
        dumped(default_flow_style=None, width=20),
    ]
)


def commented(text):
    """Adds a numbered comment to each line that can take one."""
    lines, value = text.split("\n"), read(text)
    for number, line in enumerate(lines[:-1]):
        lines[number] = f"{line} # note {number}."
        try:
            if read("\n".join(lines)) != value:
                lines[number] = line
        except yaml.YAMLError:
            lines[number] = line
    return "\n".join(lines)


def varied(draw, value, *, reshape):
    if isinstance(value, dict):
        return {key: varied(draw, inner, reshape=reshape) for key, inner in value.items()}
    if isinstance(value, str):
        return draw(st.just(value) | texts)
    items = [varied(draw, item, reshape=reshape) for item in value]
    return draw(st.lists(st.sampled_from(value + items), max_size=4)) if reshape and items else items


@settings(max_examples=100)
@given(documents, documents, layouts, st.sampled_from(["\n", "\r\n"]), st.booleans(), st.data())
def test_any_edit_reads_back_and_a_second_one_changes_nothing(old, other, layout, newline, cut, data):
    text = commented(layout(old)).replace("\n", newline)
    original = (text.removesuffix(newline) if cut else text).encode()
    old = read(original)
    new = data.draw(st.sampled_from([other, varied(data.draw, old, reshape=True)]))
    changes = {key: new.get(key) for key in data.draw(st.lists(st.sampled_from(ORDER), min_size=1))}
    edited = edit_fields(original, changes, ORDER)
    assert read(edited) == {key: value for key, value in (old | changes).items() if value is not None}
    assert edit_fields(edited, changes, ORDER) == edited
    if b"\r\n" in original:
        assert not re.search(rb"(?<!\r)\n", edited)


@settings(max_examples=100)
@given(documents, layouts, texts, st.data())
def test_changing_any_one_text_keeps_every_comment(fields, layout, replacement, data):
    original = commented(layout(fields))
    changes = read(original)
    parent, slot = changes, data.draw(st.sampled_from(list(changes)))
    while parent[slot] and not isinstance(parent[slot], str):
        parent = parent[slot]
        slot = data.draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
    if isinstance(parent[slot], str):
        parent[slot] = replacement
    edited = edit(original, **changes)
    assert read(edited) == changes
    assert re.findall(r"# note \d+\.", edited) == re.findall(r"# note \d+\.", original)
