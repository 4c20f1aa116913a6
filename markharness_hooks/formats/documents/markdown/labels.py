"""Finds named fields, such as `**Status**: draft` or `Needs: utest`, in a paragraph."""

import re
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from markharness_hooks.formats.documents.markdown.blocks import Block, Kind
from markharness_hooks.formats.documents.markdown.inline import EMPHASIS, END_EMPHASIS, HARD_BREAK, plain_text

# These are fields with or without emphasis. Any other name needs it.
SHORT_FIELDS = ("STATUS", "PRIORITY", "OWNER", "TAGS", "NEEDS", "COVERS", "DEPENDS", "RELATIONS")
PROSE_FIELDS = ("DESCRIPTION", "STATEMENT", "RATIONALE", "COMMENT")
IDENTITY_FIELDS = ("UID", "MID", "ID", "TYPE", "LEVEL")

_KNOWN_NAME = "|".join(name.title() for name in (*SHORT_FIELDS, *PROSE_FIELDS))
_EMPHASISED = (
    rf"{EMPHASIS}+(?P<emphasised>[^\n:：.{EMPHASIS}{END_EMPHASIS}]{{1,40}})"
    rf"(?:{END_EMPHASIS}+[:：]|[:：]{END_EMPHASIS}+)"
)
_FIRST_LABEL = re.compile(rf"{_EMPHASISED}|(?P<known>(?ai:{_KNOWN_NAME})):")
_LATER_LABEL = re.compile(rf"(?<=[ \n{HARD_BREAK}])(?:{_EMPHASISED}|(?P<known>{_KNOWN_NAME}):)")
_LINE_STARTS_WITH_LABEL = re.compile(rf"\n(?P<known>{_KNOWN_NAME}):")
_ONE_SHORT_LINE = re.compile(r" *[^ \n]+(?: [^ \n]+)?(?<!,)\n")
_UPPER_CASE = str.maketrans(ascii_lowercase, ascii_uppercase)


class Part(NamedTuple):
    name: str | None  # None for text that is in no field.
    text: str  # Marked text.


def field_name(marked: str) -> str:
    return plain_text(marked).translate(_UPPER_CASE)


def split_at_labels(block: Block) -> list[Part]:
    if block.kind is not Kind.PARAGRAPH or not (":" in block.text or "：" in block.text):
        return [Part(None, block.text)]
    text = block.text
    label = _FIRST_LABEL.match(text) or _LINE_STARTS_WITH_LABEL.search(text)
    if label is None or (block.in_list and not _is_field_in_list(label)):
        return [Part(None, text)]
    parts = [Part(None, text[: label.start()])]
    while label:
        following = _LATER_LABEL.search(text, label.end())
        value = text[label.end() : following.start() if following else len(text)]
        end = _end_of_value(_name(label), value)
        parts += [Part(_name(label), value[:end]), Part(None, value[end:])]
        label = following
    return [part for part in parts if part.name or plain_text(part.text)]


def _is_field_in_list(label: re.Match[str]) -> bool:
    """Lists often explain terms, as in `- Status: shown in the header`."""
    return label["known"] is None and _name(label) in SHORT_FIELDS


def _name(label: re.Match[str]) -> str:
    return field_name(label["known"] or label["emphasised"])


def _end_of_value(name: str, value: str) -> int:
    """A statement on the line below `Status: draft` must not be ignored along with the status."""
    if name not in SHORT_FIELDS and name not in IDENTITY_FIELDS:
        return len(value)
    short_line = _ONE_SHORT_LINE.match(value)
    if short_line:
        return short_line.end()
    return value.index(HARD_BREAK) if HARD_BREAK in value else len(value)
