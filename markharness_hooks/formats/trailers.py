"""Reads `Spec-Reviewed` lines from a commit message.

Git's own trailer parser would miss those in the middle of a squash message.
"""

import re
from typing import NamedTuple

from markharness_hooks import limits
from markharness_hooks.text import quoted

KEY = "Spec-Reviewed"
REASON = "no-change-required"
SEAL_DIGITS = 8

_MAY_MATTER = re.compile(rf"(?i)[:=;`~@]|[^ -~]|{REASON}")  # Most lines are prose, which this passes over.
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,})(.*)")
_KEYED_LINE = re.compile(rf"(?i)([\s*+-]*+(?:\d+[.)]\s++)?)([a-z][^:=;]{{6,18}}?)\s*+([:=;]|(?<=\s)(?={REASON}))(.*)")
_SEAL_ALONE = re.compile(rf"\s*@\s*([0-9a-fA-F]{{{SEAL_DIGITS}}})")
_BRACKETS = re.compile(r"([^()]*)\(([^()]*)\)")


class Trailer(NamedTuple):
    line: int
    text: str
    targets: tuple[str, ...] = ()
    seal: str | None = None
    # The Rust tool's form, whose targets are the requirement and then the case.
    is_upstream: bool = False
    malformed: str | None = None


class Uncounted(NamedTuple):
    """A line that was probably meant as a trailer, and is not one."""

    line: int
    text: str
    reason: str
    help: str


class Message(NamedTuple):
    trailers: list[Trailer]
    uncounted: list[Uncounted]


def read_message(message: str) -> Message:
    found = Message([], [])
    if len(message) > limits.MESSAGE_BYTES:
        reason = f"the message is longer than {limits.MESSAGE_BYTES // limits.MIB} MiB, so none of it was read"
        return Message([], [Uncounted(1, "", reason, "put the trailers in a commit with a shorter message")])
    fence = ""
    fenced: list[Uncounted] = []
    for number, raw in enumerate(message.removeprefix("\ufeff").split("\n"), 1):
        text = raw.rstrip()
        if not _MAY_MATTER.search(text):
            continue
        if marks := _FENCE.fullmatch(text):
            if not fence:
                fence = marks[1]
            elif marks[1].startswith(fence) and not marks[2]:
                fence, fenced = "", []
        elif _takes_wrapped_seal(found.trailers, number, text):
            continue
        elif line := _read_line(number, text) or _after_carriage_return(number, text):
            if fence:
                fenced.append(Uncounted(number, text, "a code fence above it is never closed", "close the fence"))
            elif isinstance(line, Trailer):
                found.trailers.append(line)
            else:
                found.uncounted.append(line)
    found.uncounted.extend(fenced)
    return found


def trailer_line(requirement_id: str, case_id: str, seal: str | None) -> str:
    return f"{KEY}: {REASON} ({requirement_id}, {case_id})" + (f" @{seal}" if seal else "")


def upstream_trailer_line(requirement_id: str, case_id: str) -> str:
    return f"{KEY}: requirement={requirement_id} case={case_id} reason={REASON}"


def _takes_wrapped_seal(trailers: list[Trailer], number: int, text: str) -> bool:
    """An editor that wraps a long line must not turn a sealed trailer into an unsealed one."""
    if not trailers or trailers[-1].line != number - 1 or trailers[-1].seal:
        return False
    if seal := _SEAL_ALONE.match(_plain(text[:100])):
        trailers[-1] = trailers[-1]._replace(seal=seal[1].lower())
    return bool(seal)


def _after_carriage_return(number: int, text: str) -> Uncounted | None:
    for part in text.split("\r")[1:]:
        if _read_line(number, part):
            return Uncounted(number, part, "the line before it ends in a lone CR", "save the message with LF or CRLF")
    return None


def _read_line(number: int, text: str) -> Trailer | Uncounted | None:
    keyed = _KEYED_LINE.fullmatch(_plain(text[: limits.TRAILER_CHARACTERS]))
    if keyed is None:
        return None
    indent, key, separator, value = keyed.groups()
    if key.lower() != KEY.lower() or separator != ":":
        if not _is_near_key(key):
            return None
        if key.lower() == KEY.lower():
            return Uncounted(number, text, "the key is not followed by a colon", f"write `{KEY}:`")
        return Uncounted(number, text, f"{quoted(key + separator)} is not the key", f"write `{KEY}:`")
    if indent:
        return Uncounted(number, text, "it does not start in column 0", f"remove what stands before `{KEY}`")
    if len(text) > limits.TRAILER_CHARACTERS:
        return Trailer(number, text, malformed=f"the line is longer than {limits.TRAILER_CHARACTERS} characters")
    return _read_value(Trailer(number, text), value.strip())


def _plain(text: str) -> str:
    """With full-width punctuation, letters and spaces as their ASCII twins."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFKC", text).replace("、", ",").replace("\u200b", "")


def _is_near_key(key: str) -> bool:
    letters = re.sub("[^a-z]", "", key.lower())
    if len(set("specrviwd").difference(letters)) > 2:
        return False
    import difflib

    return difflib.SequenceMatcher(None, letters, "specreviewed").ratio() >= 0.85


def _read_value(trailer: Trailer, value: str) -> Trailer:
    if "@" in value:
        value, _, seal = (part.strip() for part in value.rpartition("@"))
        if not re.fullmatch(f"[0-9a-fA-F]{{{SEAL_DIGITS}}}", seal):
            return trailer._replace(malformed=f"a seal is {SEAL_DIGITS} hex digits, not {quoted(seal)}")
        trailer = trailer._replace(seal=seal.lower())
    if "=" in value:
        return _read_upstream_value(trailer._replace(is_upstream=True), value)
    bracketed = _BRACKETS.fullmatch(value)
    reason, inside = bracketed.groups() if bracketed else (value, "")
    targets = tuple(target.strip() for target in inside.split(",") if target.strip())
    if not bracketed and ((value.lower().startswith(REASON) and value.lower() != REASON) or "(" in value):
        return trailer._replace(malformed="its targets must stand in one pair of brackets, at the end of the line")
    if reason.strip().lower() != REASON:
        return trailer._replace(malformed=_wrong_reason(reason.strip()))
    if not 1 <= len(targets) <= 2:
        return trailer._replace(malformed="it names more than one pair" if targets else "it names no target")
    return trailer._replace(targets=targets)


def _read_upstream_value(trailer: Trailer, value: str) -> Trailer:
    given: dict[str, str] = {}
    for word in " ".join("=".join(part.strip() for part in value.split("=")).split()).split(" "):
        name, equals, text = word.partition("=")
        if not equals or name.lower() not in ("requirement", "case", "reason"):
            return trailer._replace(malformed=f"{quoted(word)} is none of `requirement=`, `case=` and `reason=`")
        if given.setdefault(name.lower(), text) != text:
            return trailer._replace(malformed=f"`{name.lower()}=` is given twice")
    if given.get("reason", REASON).lower() != REASON:
        return trailer._replace(malformed=_wrong_reason(given["reason"]))
    if not (given.get("requirement") and given.get("case")):
        return trailer._replace(malformed="this form needs both `requirement=` and `case=`")
    return trailer._replace(targets=(given["requirement"], given["case"]))


def _wrong_reason(reason: str) -> str:
    return f"the only reason is `{REASON}`, not {quoted(reason)}" if reason else "it gives no reason"
