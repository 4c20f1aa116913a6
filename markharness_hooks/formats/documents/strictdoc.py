"""Splits a StrictDoc `.sdoc` file into its nodes.

StrictDoc itself is too heavy for a Git hook. This reader is more lenient than StrictDoc only where no
text can be lost or given to the wrong node. Any doubt is an error, so that the caller can fall back to
the whole file.
"""

import re
from typing import NamedTuple

from markharness_hooks import limits
from markharness_hooks.formats.documents.decoding import decoded
from markharness_hooks.formats.documents.node import DocumentError, Field, Node

_MARKER = re.compile(r"\[(\[)?(/)?([A-Z][A-Z_]*)\](?(1)\])[ \t]*")
_GAP_BEFORE_MARKER = re.compile(r"\n\n(?=\[\[?/?[A-Z][A-Z_]*\]\]?\n)")
_FIELD = re.compile(r"([A-Z][A-Za-z0-9_-]*): (.+)")
_RELATION_PART = re.compile(r"(?:- (?=TYPE: )|  (?!TYPE: ))[A-Z_]+: .*")
_PARENT_RELATION = re.compile(r"TYPE: Parent *, (?:[^,]*, )*?VALUE: (?P<key>[^,]+)")
_SETTING = re.compile(r" *(?:- )?[\w-]+:(?: (?!>>>$).*)?| +- .+")
_CONFLICT = re.compile(r"(?:<{7}|={7}|>{7}|\|{7})(?: |$)")

_SETTINGS_TAGS = frozenset({"DOCUMENT", "GRAMMAR", "DOCUMENT_FROM_FILE"})
_LEGACY_COMPOSITE_TAGS = frozenset({"SECTION", "COMPOSITE_REQUIREMENT"})
_RELATION_HEADS = frozenset({"RELATIONS:", "REFS:"})
_NOT_CONTENT = frozenset({"MID", "UID", "LEVEL"})


class _Entry(NamedTuple):
    """A node, or the marker that closes a composite one. Lines count from the start of its chunk."""

    line: int
    node: Node | None
    closing_marker: str | None = None  # The one that this is, or that this node needs.


class _Chunk(NamedTuple):
    """The text from one marker to the next. Most chunks are the same in the next version of a document."""

    entries: list[_Entry]
    line_count: int


class _OpenNode(NamedTuple):
    """A composite node whose closing marker is still to come."""

    closing_marker: str
    position: int
    innermost_key: str | None  # Of the requirement that its children are nested in.


def read_nodes(data: bytes, key_pattern: str | None = None, reusable: dict[str, _Chunk] | None = None) -> list[Node]:
    """Every node in file order, the children of composite nodes included. A UID needs no `key_pattern`."""
    text = decoded(data, limits.STRICTDOC_LINES)
    chunks = None if reusable is None else _chunks(text, reusable)
    return _nested(chunks or [_Reader(text).read()])


def _chunks(text: str, reusable: dict[str, _Chunk]) -> list[_Chunk] | None:
    """None if some chunk cannot be read by itself, as when a multi-line value quotes a marker."""
    texts = _GAP_BEFORE_MARKER.split(text)
    if len(texts) > limits.STRICTDOC_NODES:
        return None
    try:
        chunks = [reusable.get(each) or _Reader(each).read() for each in texts]
    except DocumentError:
        return None
    reusable.clear()
    reusable.update(zip(texts, chunks, strict=True))
    return chunks


def _nested(chunks: list[_Chunk]) -> list[Node]:
    """Gives each node its lines in the file, and its parent."""
    nodes: list[Node] = []
    unclosed: list[_OpenNode] = []
    offset = 0
    for entries, line_count in chunks:
        for line, node, closing_marker in entries:
            if node is None:
                if not unclosed or unclosed[-1].closing_marker != closing_marker:
                    raise DocumentError(offset + line, "a closing marker that does not match the open node")
                position = unclosed.pop().position
                nodes[position] = nodes[position]._replace(last_line=offset + line)
                continue
            parent = unclosed[-1].innermost_key if unclosed else None
            if closing_marker:
                key = node.key if node.is_requirement else None
                unclosed.append(_OpenNode(closing_marker, len(nodes), key or parent))
            tag, mid, uid, last_line = node.tag, node.mid, node.uid, offset + node.last_line
            nodes.append(
                Node(tag, offset + line, mid, uid, node.fields, node.relations, last_line, parent, node.refines)
            )
        offset += line_count
    if len(nodes) > limits.STRICTDOC_NODES:
        raise _too_many_nodes(nodes[limits.STRICTDOC_NODES].line)
    if unclosed:
        raise DocumentError(nodes[unclosed[-1].position].line, "a composite node that is never closed")
    return nodes


def _too_many_nodes(line: int) -> DocumentError:
    return DocumentError(line, f"the file has more than {limits.STRICTDOC_NODES:,} nodes")


class _Reader:
    def __init__(self, text: str) -> None:
        # The blank line ends the last node, so that reading a node needs no bounds check.
        self.lines = [*text.split("\n"), ""]
        # How many lines are read: the index of the next line, and the number of the last one.
        self.position = 0

    def read(self) -> _Chunk:
        entries: list[_Entry] = []
        node_count = 0
        while self.position < len(self.lines):
            line = self._take()
            entry = self._entry(line) if line.strip(" \t") else None
            if entry:
                entries.append(entry)
                node_count += entry.node is not None
                if node_count > limits.STRICTDOC_NODES:
                    raise _too_many_nodes(entry.line)
        return _Chunk(entries, len(self.lines))

    def _entry(self, line: str) -> _Entry | None:
        start = self.position
        marker = _MARKER.fullmatch(line)
        if marker is None:
            raise self._unexpected(line, "text that is neither a marker nor a field of a node")
        doubled, closing, tag = marker.groups()
        closing_marker = f"[[/{tag}]]" if doubled else f"[/{tag}]"
        if closing:
            return _Entry(start, None, closing_marker)
        if doubled or tag in _LEGACY_COMPOSITE_TAGS:
            return _Entry(start, self._node(tag), closing_marker)
        if tag in _SETTINGS_TAGS:
            self._take_matching(_SETTING)
            return None
        return _Entry(start, self._free_text() if tag == "FREETEXT" else self._node(tag))

    def _node(self, tag: str) -> Node:
        start = self.position
        identity: dict[str, str] = {}
        fields: list[Field] = []
        relations: list[str] = []
        while True:
            line = self.lines[self.position]
            field = _FIELD.fullmatch(line)
            if field:
                self.position += 1
                name, value = field.groups()
                if name == "RELATIONS":
                    raise DocumentError(self.position, "text after `RELATIONS:`")
                if name not in _NOT_CONTENT:
                    fields.append(Field(name, self._block() if value == ">>>" else value))
                elif name in identity:
                    raise DocumentError(self.position, f"a second {name} in one node")
                elif value == ">>>":
                    raise DocumentError(self.position, f"a multi-line {name}")
                else:
                    identity[name] = value
            elif line in _RELATION_HEADS:
                self.position += 1
                relations += self._relations()
            else:
                break
        parents = (_PARENT_RELATION.match(relation) for relation in relations)
        return Node(
            tag=tag,
            line=start,
            mid=identity.get("MID"),
            uid=identity.get("UID"),
            fields=tuple(fields),
            relations=tuple(sorted(relations)),
            last_line=self.position,
            refines=tuple(match["key"].rstrip(" ") for match in parents if match),
        )

    def _relations(self) -> list[str]:
        if not self.lines[self.position].startswith("- TYPE: "):
            raise DocumentError(self.position, "a list of relations that does not start with `- TYPE:`")
        entries: list[list[str]] = []
        for line in self._take_matching(_RELATION_PART):
            if line[0] == "-":
                entries.append([])
            entries[-1].append(line[2:])
        return [", ".join(parts) for parts in entries]

    def _block(self) -> str:
        text, end = self._text_until(("<<<",), "a multi-line value that is never closed by `<<<`")
        if end != "<<<":
            raise self._unexpected(end, "text after `<<<`")
        return text

    def _free_text(self) -> Node:
        """Legacy prose, as the TEXT node that StrictDoc's migration makes of it."""
        start = self.position
        never_closed = "a `[FREETEXT]` that is never closed"
        text, end = self._text_until(("[/FREETEXT]", "[FREETEXT]", "<<<<<<< "), never_closed)
        if end != "[/FREETEXT]":
            raise self._unexpected(end, "a marker inside `[FREETEXT]`")
        return Node("TEXT", start, None, None, (Field("STATEMENT", text),), last_line=self.position)

    def _text_until(self, ends: tuple[str, ...], never_closed: str) -> tuple[str, str]:
        """The text up to the first line that starts with one of `ends`, and that line."""
        lines, start = self.lines, self.position
        for index in range(start, len(lines)):
            if lines[index].startswith(ends):
                self.position = index + 1
                return "\n".join([*lines[start:index], ""]), lines[index]
        raise DocumentError(start, never_closed)

    def _take(self) -> str:
        self.position += 1
        return self.lines[self.position - 1]

    def _take_matching(self, pattern: re.Pattern[str]) -> list[str]:
        start = self.position
        while pattern.fullmatch(self.lines[self.position]):
            self.position += 1
        return self.lines[start : self.position]

    def _unexpected(self, line: str, reason: str) -> DocumentError:
        return DocumentError(self.position, "a merge conflict marker" if _CONFLICT.match(line) else reason)
