from typing import Literal, NotRequired, TypedDict

import pytest

from markharness_hooks.formats.inputs import Unusable
from markharness_hooks.formats.typed_json import checked


class Item(TypedDict):
    kind: Literal["a", "b"]
    number: NotRequired[int | None]


class Document(TypedDict):
    name: str
    items: list[Item]


def test_only_the_declared_fields_are_kept():
    value = {"name": "half \ud800", "other": 1, "items": [{"kind": "a", "other": 2}]}
    assert checked(value, Document) == {"name": "half \ud800", "items": [{"kind": "a"}]}


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([], "is another kind of JSON"),
        ({"items": []}, "has a missing or malformed `name`"),
        ({"name": "", "items": [{}]}, "has a missing or malformed `items[0].kind`"),
        ({"name": "", "items": [{"kind": "@x - at `$.name`"}]}, "has a missing or malformed `items[0].kind`"),
        ({"name": "", "items": [{"kind": "a", "number": True}]}, "has a missing or malformed `items[0].number`"),
    ],
)
def test_a_refusal_names_the_field_and_never_quotes_its_value(value, cause):
    with pytest.raises(Unusable) as raised:
        checked(value, Document)
    assert raised.value.cause == cause


def test_half_a_surrogate_pair_in_a_keyword_is_refused():
    with pytest.raises(Unusable):
        checked({"name": "", "items": [{"kind": "\ud800"}]}, Document)
