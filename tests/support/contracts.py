"""Holds real output to the JSON Schemas that are published in `docs/schemas/`."""

import json
from functools import cache

from jsonschema import Draft202012Validator

from fixtures.repo import FIXTURES

SCHEMAS = FIXTURES.parent / "docs" / "schemas"


def assert_matches_contract(name, value):
    """The published schemas allow new fields. This check does not, so that none goes undocumented."""
    _validator(name).validate(value)


@cache
def _validator(name):
    schema = json.loads((SCHEMAS / f"{name}.schema.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(_closed(schema))


def _closed(schema):
    if isinstance(schema, list):
        return [_closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    closing = {"additionalProperties": False} if "type" in schema and "properties" in schema else {}
    return closing | {key: _closed(item) for key, item in schema.items()}
