import json

import pytest

from markharness_hooks.model.rules import Severity
from markharness_hooks.report.json_output import render_json


@pytest.mark.parametrize("indent", [2, None])
def test_the_layout_is_that_of_the_standard_library(indent):
    value = [{"text": 'é "語" \\ \n\t', "empty": [], "none": {}, "list": [1, None, True], "enum": Severity.NOTE}]
    assert render_json(value, indent=indent).decode() == json.dumps(value, indent=indent, ensure_ascii=False) + "\n"


@pytest.mark.parametrize("code", [0x1B, 0x7F, 0x9B, 0x2028, 0x202E, 0x2066, 0xDCFF])
def test_what_a_terminal_would_act_on_and_what_is_not_unicode_is_escaped(code):
    assert render_json([f"a\\{chr(code)}b"]) == b'[\n  "a\\\\\\u%04xb"\n]\n' % code


def test_a_subclass_of_str_is_text():
    class Marked(str):
        pass

    assert render_json({"text": Marked("é")}) == render_json({"text": "é"})
