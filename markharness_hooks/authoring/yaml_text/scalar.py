"""Spells one piece of text in YAML so that every reader gets it back as typed."""

import json
import re

from markharness_hooks.model.errors import Refused

# What YAML forbids in a file, or reads as a line break or a byte order mark. Tab and LF are apart.
_UNPRINTABLE = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff"
_HAS_UNPRINTABLE = re.compile(f"[{_UNPRINTABLE}]")
_NEEDS_ESCAPE = re.compile(rf"[\t\n{_UNPRINTABLE}]")
_READS_AS_SYNTAX = re.compile(r"""\A(?:[ #,\[\]{}&*!|>'"%@`]|[-?](?: |\Z)|---|\.\.\.)|: | #|[ :]\Z""")
_READS_AS_FLOW_SYNTAX = re.compile(r"[,\[\]{}:?]")
_NOT_TEXT_FOR_RUST_TOOL = re.compile(
    r"""|~|null|Null|NULL|true|True|TRUE|false|False|FALSE|\.(?:nan|NaN|NAN)
    |[-+]?(?:0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|\.(?:inf|Inf|INF)
            |(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)""",
    re.VERBOSE,
)
_NOT_TEXT_IN_YAML_1_1 = re.compile(
    r"""(?i:yes|no|on|off)|=|<<
    |[-+]?(?:0[xb][0-9a-fA-F_]+|[0-9][0-9_:]*(?:\.[0-9_]*)?(?:[eE][-+][0-9]+)?|\.[0-9_]+(?:[eE][-+][0-9]+)?)
    |[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}(?:[Tt\ ].*)?""",
    re.VERBOSE,
)


def rust_tool_reads_bare(text: str) -> bool:
    return not (_NEEDS_ESCAPE.search(text) or _READS_AS_SYNTAX.search(text) or _NOT_TEXT_FOR_RUST_TOOL.fullmatch(text))


def bare_or_quoted(text: str, *, flow: bool = False) -> str:
    """Also quotes `yes` and `12:30`, which the Rust tool reads as text but editors and schema checkers do not."""
    bare = (
        rust_tool_reads_bare(text)
        and not _NOT_TEXT_IN_YAML_1_1.fullmatch(text)
        and not (flow and _READS_AS_FLOW_SYNTAX.search(text))
    )
    return text if bare else double_quoted(text)


def double_quoted(text: str) -> str:
    return _HAS_UNPRINTABLE.sub(_escape, json.encoder.encode_basestring(text))


def single_quoted(text: str) -> str:
    """Falls back on double quotes for text that needs an escape."""
    return double_quoted(text) if _NEEDS_ESCAPE.search(text) else "'" + text.replace("'", "''") + "'"


def literal_block(text: str, column: int, indent: int = 2) -> str | None:
    """A `|` block under a key or dash at `column`, less its last line break; None if none holds the text.

    Text that ends in blank lines gets none: a `|+` block would take in any blank line added below it.
    """
    body = text.removesuffix("\n")
    if not body.rpartition("\n")[2].strip() or _HAS_UNPRINTABLE.search(body):
        return None
    header = "|"
    if body.lstrip("\n")[0] in " \t":
        indent = min(indent, 9)
        header += str(indent)
    if body == text:
        header += "-"
    margin = " " * (column + indent)
    return "\n".join([header, *(line and margin + line for line in body.split("\n"))])


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xD800 <= code <= 0xDFFF:
        raise Refused(
            f"the text {match.string!a} is not valid Unicode",
            "give it again as UTF-8, and check the encoding of the terminal or file it came from",
        )
    return f"\\u{code:04x}"
