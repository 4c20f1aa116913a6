"""Fuzzes the `.sdoc` reader. With atheris installed: `python fuzz/strictdoc_reader.py -max_total_time=60`.

The reader must either refuse a file briefly, or account for every line of it.
"""

import re
import sys
from collections import Counter
from contextlib import suppress

# Input bytes below 128 each pick a whole line, so that mutations reach deep into the format.
LINES = [
    *["", "", "", " ", "[DOCUMENT]", "[GRAMMAR]", "[DOCUMENT_FROM_FILE]", "ELEMENTS:", "- TAG: REQUIREMENT"],
    *[
        "[REQUIREMENT]",
        "[REQUIREMENT]",
        "[TEXT]",
        "[[SECTION]]",
        "[[/SECTION]]",
        "[[SYS_REQ]]",
        "[[/SYS_REQ]]",
    ],
    *["[SECTION]", "[/SECTION]", "[FREETEXT]", "[/FREETEXT]", "[[TEXT]", "[/REQUIREMENT]"],
    *[
        "UID: R-1",
        "UID: R-2",
        "MID: 0f",
        "LEVEL: 1",
        "UID: >>>",
        "TITLE: Pay",
        "TITLE: a\u2028b\fc",
        "TITLE:",
    ],
    *["STATEMENT: >>>", "STATEMENT: >>>", "STATEMENT: >>> ", "<<<", "<<<", " <<<", "<<< x", "prose"],
    *[
        "RELATIONS:",
        "REFS:",
        "RELATIONS: x",
        "- TYPE: Parent",
        "- TYPE: File",
        "  VALUE: R-1",
        "  ROLE: Refines",
    ],
    *["<<<<<<< HEAD", "=======", ">>>>>>> main"],
]
REUSABLE = {}
STRUCTURE = re.compile(r"[ \t]*|\[\[?/[A-Z_]+\]\]?[ \t]*|<<<|RELATIONS:|REFS:|LEVEL: .+")
SETTINGS = re.compile(r"\[(DOCUMENT|GRAMMAR|DOCUMENT_FROM_FILE)\][ \t]*")


def document(choices):
    return b"".join(
        LINES[choice % len(LINES)].encode() + b"\n" if choice < 128 else bytes([choice - 128]) for choice in choices
    )


def words(text):
    return Counter(re.findall(r"\w+", text))


def check(data):
    from markharness_hooks.formats.documents.node import DocumentError
    from markharness_hooks.formats.documents.strictdoc import read_nodes, read_version

    clean = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        nodes = read_nodes(data)
    except DocumentError as error:
        assert 1 <= error.line <= clean.count(b"\n") + 1
        assert len(error.reason) < 80
        with suppress(DocumentError):
            read_version(data, REUSABLE)
            raise AssertionError("a file that is refused whole is read in chunks") from error
        return
    assert read_nodes(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n")) == nodes

    in_chunks = read_version(data, REUSABLE)
    assert [in_chunks.at(position) for position in range(len(in_chunks.contents))] == nodes

    lines = clean.decode().split("\n")
    starts = [node.line for node in nodes]
    assert starts == sorted(set(starts))
    for node, end in zip(nodes, [*starts[1:], len(lines) + 1], strict=False):
        check_node(node, lines[node.line - 1], lines[node.line : end - 1])


def check_node(node, marker, body):
    """A node holds no word from outside its lines, and loses none from inside them."""
    identity = [(name, value) for name, value in [("MID", node.mid), ("UID", node.uid)] if value]
    held = words(" ".join([*(f"{name} {value}" for name, value in [*identity, *node.fields]), *node.relations]))
    if marker.rstrip(" \t") == "[FREETEXT]":
        held -= words("STATEMENT")
    else:
        assert marker.strip("[] \t") == node.tag
    assert held <= words("\n".join(body))
    settings_start = next((index for index, line in enumerate(body) if SETTINGS.fullmatch(line)), None)
    assert words("\n".join(line for line in body[:settings_start] if not STRUCTURE.fullmatch(line))) <= held


def check_input(data):
    check(data)
    check(document(data))
    check(b"[REQUIREMENT]\n" + document(data))


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["markharness_hooks"]):
        import markharness_hooks.formats.documents.strictdoc  # noqa: F401

    atheris.Setup(sys.argv, check_input)
    atheris.Fuzz()
