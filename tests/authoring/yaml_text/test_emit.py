import pytest
import yaml
from hypothesis import given, settings

from markharness_hooks.authoring.yaml_text.emit import emit_knowledge, emit_record
from markharness_hooks.model.errors import Refused
from tests.authoring.yaml_text.samples import AWKWARD, documents, read


def test_knowledge_is_laid_out_as_upstream_does():
    fields = {
        "id": "valid-card",
        "label": "Valid card, 支払い",
        "axis": ["ui", "404"],
        "requirement_uids": [],
        "forked_from": None,
        "description": "Accepted.\n\nAt once.\n",
        "procedures": {"open-cart": {"steps": ["Sign in."]}},
        "phases": [{"steps": [{"use": "open-cart"}, {"action": 'Press "Pay".'}], "results": ["Paid."]}],
        "verified_by": {"human_review": True},
        "uid": "01K5A0000000000000000000S1",
    }
    assert emit_knowledge(fields).decode() == (
        'id: valid-card\nlabel: Valid card, 支払い\naxis: [ui, "404"]\nrequirement_uids: []\n'
        "description: |\n  Accepted.\n\n  At once.\n"
        'procedures:\n  open-cart:\n    steps:\n      - "Sign in."\n'
        'phases:\n  - steps:\n      - use: open-cart\n      - action: "Press \\"Pay\\"."\n'
        '    results:\n      - "Paid."\n'
        "verified_by:\n  human_review: true\nuid: 01K5A0000000000000000000S1\n"
    )
    assert emit_knowledge({"procedures": {}}) == b"procedures: {}\n"


@pytest.mark.parametrize(
    ("value", "spelt"),
    [
        (1, " 1"),
        ("v1.4.0", " v1.4.0"),
        ("1.2", " '1.2'"),
        ("007", " '007'"),
        ("it's: b", " 'it''s: b'"),
        ("a\tb", ' "a\\tb"'),
        ("a\nb", " |-\n  a\n  b"),
        ("2026-01-02T03:04:05Z", " 2026-01-02T03:04:05Z"),
        ([], " []"),
        (["c67a97b8-83ad", "b"], "\n- c67a97b8-83ad\n- b"),
    ],
)
def test_records_follow_the_style_of_upstreams_library(value, spelt):
    assert emit_record({"key": value, "reference": None}).decode() == f"key:{spelt}\n"


@pytest.mark.parametrize("emit", [emit_knowledge, emit_record])
@pytest.mark.parametrize("text", ["404", "+1", "0x1F", "0o7", "0b11", "1.10", "1e3", "1.", "-.inf", "TRUE"])
def test_what_upstream_would_read_as_a_number_or_boolean_is_quoted(emit, text):
    assert emit({"id": text}).decode() in (f'id: "{text}"\n', f"id: '{text}'\n")


@pytest.mark.parametrize("text", AWKWARD)
def test_awkward_text_comes_back_as_typed_in_every_place(text):
    fields = {"label": text, "axis": [text], "description": text, "procedures": {text: {"steps": [text]}}}
    assert yaml.safe_load(emit_knowledge(fields)) == fields
    assert read(emit_record(fields)) == fields


@settings(max_examples=100)
@given(documents)
def test_any_document_reads_back_equal(fields):
    assert yaml.load(emit_knowledge(fields), yaml.CSafeLoader) == fields
    assert read(emit_record(fields)) == fields
    assert list(read(emit_knowledge(fields))) == list(fields)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"label": "caf\udce9"}, "not valid Unicode"), ({"procedures": {"é" * 600: {}}}, "too long")],
)
def test_what_yaml_cannot_hold_is_refused(fields, cause):
    with pytest.raises(Refused, match=cause):
        emit_knowledge(fields)
