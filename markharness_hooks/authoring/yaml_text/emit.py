"""Writes plain values as YAML in the Rust tool's two styles.

Keys keep the caller's order, and a key whose value is None is left out.
"""

from collections.abc import Mapping

from markharness_hooks import limits
from markharness_hooks.authoring.yaml_text.scalar import (
    bare_or_quoted,
    double_quoted,
    literal_block,
    rust_tool_reads_bare,
    single_quoted,
)
from markharness_hooks.model.errors import Refused

_BLOCK_FIELDS = frozenset({"description", "implementation_note"})
_QUOTED_FIELDS = frozenset({"steps", "results", "action"})


def emit_knowledge(fields: Mapping[str, object]) -> bytes:
    """A requirement, feature, behavior, scenario or axis file."""
    return KnowledgeStyle().document(fields)


def emit_record(fields: Mapping[str, object]) -> bytes:
    """A binding, release scope or identity event file."""
    return _RecordStyle().document(fields)


def present(fields: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in fields.items() if value is not None}


def keyword(value: object) -> str:
    """The spelling of a scalar that is not text."""
    if value is None:
        return "null"
    if isinstance(value, int):
        return str(value).lower()
    raise TypeError(f"cannot write a {type(value).__name__} as YAML")


class KnowledgeStyle:
    """`name` is the nearest key above a value, and `column` is where the value's own key or dash stands."""

    list_indent = 2

    def __init__(self, *, blocks: bool = True) -> None:
        self.blocks = blocks

    def document(self, fields: Mapping[str, object]) -> bytes:
        lines = [self.field(key, value, 0) for key, value in present(fields).items()]
        return ("\n".join(lines or ["{}"]) + "\n").encode()

    def field(self, key: str, value: object, column: int) -> str:
        return f"{self.key(key)}:{self.after_colon(key, value, column)}"

    def item(self, name: str, value: object, column: int) -> str:
        return "-" + self.after_dash(name, value, column)

    def key(self, key: str, *, flow: bool = False) -> str:
        spelt = bare_or_quoted(key, flow=flow)
        if len(spelt.encode()) > limits.YAML_KEY_BYTES:
            raise Refused(
                f"the name {key[:40]!r}... is too long for a YAML key",
                f"shorten it to under {limits.YAML_KEY_BYTES} bytes",
            )
        return spelt

    def after_colon(self, name: str, value: object, column: int) -> str:
        if isinstance(value, str):
            return " " + self.text(name, value, column)
        if isinstance(value, list | tuple) and self.is_flow_list(name, value):
            return " " + self.flow(name, value)
        inner = column + (2 if isinstance(value, Mapping) else self.list_indent)
        entries = self._entries(name, value, inner)
        return "\n" + " " * inner + entries if entries else " " + self.flow(name, value)

    def after_dash(self, name: str, value: object, column: int) -> str:
        if isinstance(value, str):
            return " " + self.text(name, value, column)
        return " " + (self._entries(name, value, column + 2) or self.flow(name, value))

    def flow(self, name: str, value: object) -> str:
        if isinstance(value, str):
            return double_quoted(value) if name in _QUOTED_FIELDS else bare_or_quoted(value, flow=True)
        if isinstance(value, Mapping):
            return "{" + ", ".join(self.flow_field(*field) for field in present(value).items()) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(self.flow(name, item) for item in value) + "]"
        return keyword(value)

    def flow_field(self, key: str, value: object) -> str:
        return f"{self.key(key, flow=True)}: {self.flow(key, value)}"

    def text(self, name: str, text: str, column: int) -> str:
        if name in _QUOTED_FIELDS:
            return double_quoted(text)
        block = self.blocks and name in _BLOCK_FIELDS and literal_block(text, column)
        return block or bare_or_quoted(text)

    def is_flow_list(self, name: str, items: list[object] | tuple[object, ...]) -> bool:
        return name not in _QUOTED_FIELDS and all(isinstance(item, str) for item in items)

    def _entries(self, name: str, value: object, column: int) -> str:
        """A block collection from its first key or dash on; nothing for any other value."""
        if isinstance(value, Mapping):
            entries = [self.field(key, inner, column) for key, inner in present(value).items()]
        elif isinstance(value, list | tuple):
            entries = [self.item(name, item, column) for item in value]
        else:
            return ""
        return ("\n" + " " * column).join(entries)


class _RecordStyle(KnowledgeStyle):
    """The style of the Rust tool's YAML library."""

    list_indent = 0

    def text(self, name: str, text: str, column: int) -> str:
        if rust_tool_reads_bare(text):
            return text
        block = "\n" in text and "\t" not in text and literal_block(text, column)
        return block or single_quoted(text)

    def is_flow_list(self, name: str, items: list[object] | tuple[object, ...]) -> bool:
        return False
