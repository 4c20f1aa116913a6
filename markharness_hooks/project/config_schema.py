"""The strictyaml schema of `hooks.yml`, and the wording of its errors."""

from collections.abc import Iterator
from typing import Any

import strictyaml as yaml

from markharness_hooks.formats.knowledge.yaml_errors import checked_text
from markharness_hooks.formats.knowledge.yaml_reader import read_yaml, spans_of
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.problems import Route, Unreadable
from markharness_hooks.rules import RULES
from markharness_hooks.text import collapsed, did_you_mean, listed, printable, quoted, shortened


class _Keys(yaml.Map):  # type: ignore[misc]
    """A mapping whose keys are all optional."""

    def __init__(self, validators: dict[str, Any]) -> None:
        super().__init__({yaml.Optional(key): validator for key, validator in validators.items()})
        self.validators = validators


class _OneOf(yaml.Enum):  # type: ignore[misc]
    def __init__(self, *options: str) -> None:
        super().__init__(options)
        self.options = options


_TEXT = yaml.Regex(r"(?s)\s*\S.*")
_SECONDS = yaml.Regex(r"[1-9][0-9]{0,6}")
_COMMAND = yaml.Regex(r"\s*[^\s\0][^\0]*")
_VERIFY_COMMANDS = ("build", "typecheck", "lint", "tests", "e2e")
SCHEMA = _Keys(
    {
        "base": _TEXT,
        "rules": _Keys(dict.fromkeys(RULES, _OneOf("error", "warning", "note", "off"))),
        "granularity": _OneOf("node", "file"),
        "ignore_fields": yaml.Seq(_TEXT),
        "seal": _OneOf("auto", "off", "required"),
        "trailer_style": _OneOf("pair", "upstream"),
        "templates": _Keys({"comment": _TEXT, "impact": _TEXT, "coverage": _TEXT}),
        "verify": _Keys(
            dict.fromkeys(_VERIFY_COMMANDS, _COMMAND)
            | {"timeout": _SECONDS, "timeouts": _Keys(dict.fromkeys(_VERIFY_COMMANDS, _SECONDS))}
            | {"reports": yaml.Seq(_TEXT)}
        ),
    }
)


def parse_config(data: bytes, path: str) -> dict[str, Any]:
    def refused(line: int, column: int, message: str, help: str) -> CannotCheck:
        return CannotCheck(f"{printable(path)}:{line}:{column}: {message}", help)

    # The bulk reader goes first: it names encodings and conflict markers, and bounds the nesting.
    try:
        plain = read_yaml(data)
    except Unreadable as error:
        raise refused(error.problem.line, error.problem.column, error.problem.message, error.problem.help) from None
    if not plain:
        return {}
    for route, message, help in _slips(SCHEMA, plain, ()):
        key, _ = spans_of(data)[tuple(route)]
        raise refused(key.line, key.column, message, help)
    try:
        settings: dict[str, Any] = yaml.dirty_load(checked_text(data).decode(), SCHEMA, allow_flow_style=True).data
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        said = collapsed(f"{getattr(error, 'context', None) or ''}, {getattr(error, 'problem', error)}").lstrip(", ")
        raise refused(mark.line + 1 if mark else 1, 1, shortened(said, 200), _SEE_DOCS) from None
    return settings


_SEE_DOCS = "correct the value; docs/configuration.md lists every setting"


def _slips(validator: Any, value: Any, route: Route) -> Iterator[tuple[Route, str, str]]:
    """The mistakes that deserve better words than strictyaml's."""
    if value is None:
        yield route, f"{quoted(str(route[-1]))} has no value", "give it one, or remove the line"
    elif isinstance(validator, _Keys) and isinstance(value, dict):
        for key, item in value.items():
            if key in validator.validators:
                yield from _slips(validator.validators[key], item, (*route, key))
            else:
                otherwise = f"remove it; the keys here are {listed(validator.validators, 8)}"
                yield (
                    (*route, key),
                    f"unknown key {quoted(key)}",
                    did_you_mean(key, validator.validators, otherwise),
                )
        if value.get("seal") == "required" and value.get("trailer_style") == "upstream":
            yield (
                ("seal",),
                "`seal: required` rules out `trailer_style: upstream`, which has no seal",
                "remove one",
            )
    elif isinstance(validator, _OneOf) and isinstance(value, str) and value not in validator.options:
        otherwise = f"write one of {listed(validator.options)}"
        yield (
            route,
            f"{quoted(value)} is not a value of `{route[-1]}`",
            did_you_mean(value, validator.options, otherwise),
        )
    elif validator is _COMMAND and not (isinstance(value, str) and value.strip() and "\0" not in value):
        yield route, f"`{route[-1]}` must be one shell command", "write it as text; join several with `&&`"
    elif validator is _SECONDS and not (isinstance(value, str) and value.isdecimal() and int(value[:9])):
        yield route, f"`{route[-1]}` must be a whole number of seconds", f"write, for example, `{route[-1]}: 600`"
