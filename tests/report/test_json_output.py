import json

import pytest

from markharness_hooks.report.json_output import render_json


@pytest.mark.parametrize("text", ['é "語" \x1b \x9b \u202e', "\udcff"])
def test_a_large_document_has_the_layout_and_the_escapes_of_a_small_one(text):
    item = {"text": text, "empty": [], "none": {}, "list": [1, None, True]}
    one, many = render_json([item]), render_json([item] * 5000)
    assert many == "[\n" + ",\n".join([one[2:-3]] * 5000) + "\n]\n"
    assert json.loads(one.encode()) == [item]
