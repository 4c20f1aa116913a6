"""Holds real output to the JSON Schemas that are published in `docs/schemas/`."""

import json
from functools import cache

from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from fixtures.repo import FIXTURES

SCHEMAS = FIXTURES.parent / "docs" / "schemas"


def assert_matches_contract(name, value):
    """The published schemas allow new fields. This check does not, so that none goes undocumented."""
    _validator(name).validate(value)


@cache
def _validator(name):
    return Draft202012Validator(_resource(f"{name}.schema.json").contents, registry=Registry(retrieve=_resource))


@cache
def _resource(file_name):
    """One schema refers to another by its file name."""
    schema = json.loads((SCHEMAS / file_name).read_bytes())
    Draft202012Validator.check_schema(schema)
    return Resource.from_contents(_closed(schema))


def _closed(schema):
    if isinstance(schema, list):
        return [_closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    closing = {"additionalProperties": False} if "type" in schema and "properties" in schema else {}
    return closing | {key: _closed(item) for key, item in schema.items()}
