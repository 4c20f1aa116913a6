"""How each convention writes a key at the start of a block."""

import re
from itertools import pairwise
from typing import NamedTuple

from markharness_hooks.formats.documents.markdown.blocks import Block, Kind
from markharness_hooks.formats.documents.markdown.inline import (
    EMPHASIS,
    END_EMPHASIS,
    END_TARGET,
    HARD_BREAK,
    TARGET,
    plain_name,
)
from markharness_hooks.formats.keys import is_key, key_regex

_MARK = f"[{EMPHASIS}{END_EMPHASIS}]"
_LINE_END = rf"{_MARK}*[ {HARD_BREAK}]*(?:\n|\Z)"

OPENFASTTRACE_ID = re.compile(
    r"(?<![A-Za-z])(?P<key>[A-Za-z]+~[A-Za-z\xc0-\ud7ff][-A-Za-z0-9_.\xc0-\ud7ff]{0,200})~[0-9]+"
)
_OPENFASTTRACE_LINE = re.compile(rf"{_MARK}*{OPENFASTTRACE_ID.pattern}(?P<alone>{_LINE_END})?")

_TRACEY_NAME = r"[A-Za-z][A-Za-z0-9_.:/-]*"
TRACEY_REVISION = re.compile(rf"(?<=[a-z0-9]\[)({_TRACEY_NAME})\+[0-9]+(?=\])")
_TRACEY_MARKER = re.compile(
    rf"(?P<prefix>[a-z][a-z0-9]*)\[(?P<name>{_TRACEY_NAME})(?:\+[0-9]+)?(?:[ \n]+[a-z]+=[^ \n\]]+)*\]"
    rf"(?P<alone>{_LINE_END})?"
)

_REQUIREMENT = (
    "(?:(?ai:requirement|req|requisito|requerimiento|exigence|anforderung|vereiste|krav|wymaganie|gereksinim"
    "|persyaratan|kebutuhan|vaatimus)|Požadavek|Cerința|Követelmény|Yêu [cC]ầu|Требование|Вимога|Απαίτηση"
    "|(?:功能|機能)?(?:需求|要件|要求)|要求事項|요구 ?사항|ข้อกำหนด|المتطلب|דרישה|आवश्यकता)"
)
_NAMED_HEADING = re.compile(rf"{_REQUIREMENT} ?[:：] ?(?P<name>.+)")
_NUMBERED_HEADING = re.compile(
    rf"(?:{_REQUIREMENT}(?: [#№]?|(?![A-Z]))|R(?=[0-9.]+ ?(?:[-–—:：]|\Z)|[0-9]+\. ))"
    r"(?P<number>[A-Z]{0,3}[0-9]+(?:[.-][0-9]+)*[a-zA-Z]?)(?![A-Za-z0-9])"
)
_WORD_BEFORE_ID = re.compile(rf"{_REQUIREMENT} ")
_USER_STORY = re.compile(r"User Story (?P<number>[0-9]+)")
_SCENARIO = re.compile(
    r"(?:(?ai:scenario|escenario|szenario)|Cenário|Scénario|Сценарий|场景|場景|シナリオ|시나리오) ?[:：] ?"
)

_PICTOGRAPH = "[\u2190-\u2bff\ufe0f\u200d\U0001f000-\U0001faff]"
_SECTION_NUMBER = re.compile(r"\A(?:[0-9]+\.)+[0-9]* (?![a-z])")
_HEADING_ANCHOR = re.compile(r" ?\{ ?#[^{}]*\}\Z")
_LEADING_PICTOGRAPHS = re.compile(rf"\A(?:{_PICTOGRAPH}+ ?)+")
_BEFORE_ID = re.compile(rf"(?:[{EMPHASIS}{END_EMPHASIS}*_\[【 ]|~~|{_PICTOGRAPH})*")
_AFTER_ID = re.compile(
    rf"(?:[{END_EMPHASIS}\]】]|{TARGET}[^{END_TARGET}]*{END_TARGET})*(?:\*\*)?[ \n]*"
    rf"(?:(?P<colon>[:：])|[-–—.·|)]+(?={_MARK}*(?:[ \n]|\Z))|[–—])?{END_EMPHASIS}*(?:\*\*)?[ \n]*"
)
_ENUMERATION = re.compile(r"[,/、~…]|\.\.|['’]s|(?:and|or|to|through|&)[ \n]")
_OPENING_BRACKET = re.compile(rf"{_MARK}*\[ ?(?:{END_EMPHASIS}|\*\*)")
CLOSING_BRACKET = re.compile(rf"(?:{EMPHASIS}|\*\*)\](?:{END_EMPHASIS}|\*\*)?|\](?:{END_EMPHASIS}|\*\*)(?=[ .]*\Z)")
# Some teams tick a requirement off with an X in front of it.
_BEFORE_POSSIBLE_START = re.compile(rf"\n|[ X{HARD_BREAK}](?={EMPHASIS})")
_SENTENCE_END = (".", "。", "]", HARD_BREAK)


class Keyed(NamedTuple):
    """A block that starts with a key."""

    key: str
    rest: str  # Marked text.
    is_emphasised: bool = False
    is_set_off: bool = False  # By a colon or brackets, or by being alone on its line.
    opens_bracket: bool = False  # `**SRS_CART_01_002: [** text **]**`


def heading_text(block: Block) -> str:
    """Without what only says where the heading stands: its section number and anchor."""
    return _HEADING_ANCHOR.sub("", _SECTION_NUMBER.sub("", plain_name(block.text)))


def plain_id(text: str, pattern: str | None) -> Keyed | None:
    """`REQ-12: text`, `**FR-001** text`, `[REQ-12] text`"""
    before = _BEFORE_ID.match(text)
    assert before is not None
    key = key_regex(pattern).match(text, before.end())
    if key is None:
        return None
    after = _AFTER_ID.match(text, key.end())
    assert after is not None
    rest = text[after.end() :]
    is_set_off = bool(after["colon"]) or "]" in after[0]
    if not after["colon"] and _ENUMERATION.match(rest):
        return None
    bracket = _OPENING_BRACKET.match(rest)
    if bracket:
        rest = rest[bracket.end() :]
    if "~~" in before[0]:  # Striking a requirement out changes it.
        rest = "~~" + rest
    return Keyed(key[0], rest, EMPHASIS in before[0] or "**" in before[0], is_set_off, bracket is not None)


def id_in_heading(block: Block, pattern: str | None) -> Keyed | None:
    """`REQ-12 Title`, `3.1 Requirement REQ-12: Title`, and spec-kit's `User Story 1` if `US1` is an id."""
    text = _LEADING_PICTOGRAPHS.sub("", heading_text(block))
    story = _USER_STORY.match(text)
    if story and is_key(f"US{story['number']}", pattern):
        text = f"US{story['number']}{text[story.end() :]}"
    word = _WORD_BEFORE_ID.match(text)
    as_written = plain_id(_HEADING_ANCHOR.sub("", block.text), pattern)
    return as_written or plain_id(text, pattern) or (plain_id(text[word.end() :], pattern) if word else None)


def openspec_name(heading: Block) -> str | None:
    """`Requirement: Refund window`"""
    match = _NAMED_HEADING.fullmatch(heading_text(heading))
    return match["name"] if match else None


def scenario_name(heading: Block) -> str | None:
    """`Scenario: Late refund`"""
    text = heading_text(heading)
    match = _SCENARIO.match(text)
    return text[match.end() :] if match else None


def kiro_number(heading: Block) -> Keyed | None:
    """`Requirement 3: Title`, `需求 3`, `R3`"""
    text = _LEADING_PICTOGRAPHS.sub("", heading_text(heading))
    match = _NUMBERED_HEADING.match(text)
    if match is None:
        return None
    return Keyed(match["number"], _without_separator(text[match.end() :]))


def kiro_criterion(block: Block, requirement: str) -> Keyed | None:
    """The second numbered item under requirement 3, or a block there that starts with `3.2`."""
    if len(block.containers) > 1 or (block.containers and not block.starts_item):
        return None
    written = re.match(rf"{EMPHASIS}*({re.escape(requirement)}\.[0-9]+)(?=[ .:：{END_EMPHASIS}])", block.text)
    if written:
        rest = _without_separator(block.text[written.end() :])
        if not "a" <= rest[:1] <= "z":  # As in "3.5 seconds".
            return Keyed(written[1], rest)
    if block.containers and block.containers[0].cited_number is not None:
        return Keyed(f"{requirement}.{block.containers[0].cited_number}", block.text)
    return None


def openfasttrace_id(block: Block) -> Keyed | None:
    """`req~refund~2`"""
    match = _OPENFASTTRACE_LINE.match(block.text)
    if match is None:
        return None
    return Keyed(match["key"], block.text[match.end() :].lstrip(" "), is_set_off=match["alone"] is not None)


def tracey_marker(block: Block) -> Keyed | None:
    """`r[refund.window+2]`, but not prose about `items[i]`."""
    match = _TRACEY_MARKER.match(block.text)
    if match is None or block.starts_with_code:
        return None
    if match["alone"] is None and match["prefix"] != "r" and not re.search("[.-]", match["name"]):
        return None
    return Keyed(f"{match['prefix']}[{match['name']}]", block.text[match.end() :].lstrip(" "))


def split_paragraph(block: Block, pattern: str | None) -> list[Block]:
    """Requirements on consecutive lines are one paragraph to Markdown. This gives a block for each."""
    text = block.text
    if block.kind is not Kind.PARAGRAPH or ("\n" not in text and text.find(EMPHASIS, 1) < 0):
        return [block]
    has_id = plain_id(text, pattern) is not None
    has_marker = tracey_marker(block) is not None
    starts = [0]
    for candidate in _BEFORE_POSSIBLE_START.finditer(text):
        start = candidate.end()
        marker = _TRACEY_MARKER.match(text, start) if has_marker else None
        if (marker and marker[0].endswith("\n")) or _starts_another_id(text, start, has_id, pattern):
            starts.append(start)
    if len(starts) == 1:
        return [block]
    pieces = []
    line = block.line
    for start, end in pairwise([*starts, len(text)]):
        piece = text[start:end].rstrip(" \n")
        last_line = min(line + piece.count("\n"), block.last_line)
        pieces.append(block._replace(text=piece, line=line, last_line=last_line, is_first=block.is_first and not start))
        line = min(line + text.count("\n", start, end), block.last_line)
    return pieces


def _starts_another_id(text: str, start: int, paragraph_has_id: bool, pattern: str | None) -> bool:
    """A mere mention may be wrapped to the start of a line, so the id must be marked as a definition."""
    keyed = plain_id(text[start : start + 200], pattern)
    if keyed is None:
        return False
    starts_line = text[start - 1] in ("\n", HARD_BREAK)
    if keyed.opens_bracket:
        return True
    if keyed.is_emphasised and keyed.is_set_off:
        return starts_line or paragraph_has_id
    ends_sentence = text[max(start - 4, 0) : start].rstrip(f" \n{END_EMPHASIS}").endswith(_SENTENCE_END)
    return paragraph_has_id and starts_line and (keyed.is_set_off or (keyed.is_emphasised and ends_sentence))


def _without_separator(text: str) -> str:
    separator = _AFTER_ID.match(text)
    assert separator is not None
    return text[separator.end() :]
