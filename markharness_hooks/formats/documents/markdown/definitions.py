"""Decides which blocks define a requirement, and where each requirement ends."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from markharness_hooks.formats.documents.markdown import conventions
from markharness_hooks.formats.documents.markdown.blocks import Block, Kind
from markharness_hooks.formats.documents.markdown.conventions import CLOSING_BRACKET, Keyed
from markharness_hooks.formats.documents.markdown.inline import EMPHASIS, END_EMPHASIS, plain_name, plain_text
from markharness_hooks.formats.documents.markdown.labels import split_at_labels
from markharness_hooks.formats.documents.node import PROSE_TAGS
from markharness_hooks.formats.keys import is_key


class Form(Enum):
    HEADING = auto()
    OPENSPEC = auto()
    SCENARIO = auto()
    KIRO = auto()
    OPENFASTTRACE = auto()
    STRICTDOC = auto()
    TRACEY = auto()
    ITEM = auto()
    PARAGRAPH = auto()
    BRACKETED = auto()
    ROW = auto()


# Where a key repeats in a file, the lowest rank defines it and the others only mention it.
_RANKS = {Form.ITEM: 1, Form.PARAGRAPH: 1, Form.BRACKETED: 1, Form.ROW: 2}
_HAS_OWN_KEYS = (Form.OPENFASTTRACE, Form.STRICTDOC, Form.TRACEY)


class Definition(NamedTuple):
    form: Form
    key: str
    start: int  # The index of the block that holds the key.
    end: int  # The index after its last block.
    rest: str = ""  # What the first block says besides the key and the title.
    title: str = ""
    heading: Block | None = None  # The one above an id line.
    mid: str | None = None


def find_definitions(blocks: list[Block], pattern: str | None) -> list[Definition]:
    """In file order."""
    found = list(_Finder(blocks, pattern).find())
    if len(found) > 1:
        found = [each for each in found if not _is_document_header(each)]
    best: dict[str, int] = {}
    for each in found:
        if each.form is not Form.SCENARIO:
            rank = _RANKS.get(each.form, 0)
            best[each.key] = min(rank, best.get(each.key, rank))
    return [each for each in found if each.form is Form.SCENARIO or _RANKS.get(each.form, 0) == best[each.key]]


def _is_document_header(definition: Definition) -> bool:
    """StrictDoc gives the document itself a UID, under its first heading."""
    heading = definition.heading
    return definition.form is Form.STRICTDOC and definition.start == 1 and heading is not None and heading.level == 1


class _Finder:
    def __init__(self, blocks: list[Block], pattern: str | None) -> None:
        self.blocks = blocks
        self.pattern = pattern
        self.open: list[Definition] = []

    def find(self) -> Iterator[Definition]:
        for index, block in enumerate(self.blocks):
            while self.open and self.open[-1].end <= index:
                self.open.pop()
            definition = None if block.is_switched_off else self._definition_at(index)
            if definition:
                self.open.append(definition)
                yield definition

    def _definition_at(self, index: int) -> Definition | None:
        kind = self.blocks[index].kind
        if kind is Kind.HEADING:
            return self._heading(index)
        if kind is Kind.CODE or self._is_directly_in(Form.SCENARIO):
            return None
        if kind is Kind.ROW:
            return self._row(index)
        return (
            self._openfasttrace(index)
            or self._strictdoc(index)
            or self._tracey(index)
            or self._item_or_paragraph(index)
            or self._criterion(index)
        )

    def _heading(self, index: int) -> Definition | None:
        heading = self.blocks[index]

        def section(form: Form, key: str, title: str = "") -> Definition:
            end = self._first_after(index, lambda block: 0 < block.level <= heading.level)
            return Definition(form, key, index, end, title=title)

        name = conventions.scenario_name(heading) if self._is_directly_in(Form.OPENSPEC) else None
        if name is not None:
            return section(Form.SCENARIO, name)
        name = conventions.openspec_name(heading)
        if name:
            return section(Form.OPENSPEC, name)
        keyed = conventions.id_in_heading(heading, self.pattern)
        if keyed:
            return section(Form.HEADING, keyed.key, keyed.rest)
        keyed = conventions.kiro_number(heading)
        if keyed:
            return section(Form.KIRO, keyed.key, keyed.rest)
        return None

    def _openfasttrace(self, index: int) -> Definition | None:
        keyed = self._openfasttrace_line(self.blocks[index], self._heading_above(index) is not None)
        if keyed is None:
            return None
        end = self._first_after(index, lambda block: block.level > 0 or self._openfasttrace_line(block) is not None)
        return self._under_heading(Definition(Form.OPENFASTTRACE, keyed.key, index, end, keyed.rest))

    def _openfasttrace_line(self, block: Block, follows_heading: bool = False) -> Keyed | None:
        """In a list, an id is an entry of `Covers:`."""
        if block.kind is not Kind.PARAGRAPH or block.containers or block.is_switched_off:
            return None
        keyed = conventions.openfasttrace_id(block)
        return keyed if keyed and (keyed.is_set_off or follows_heading) else None

    def _strictdoc(self, index: int) -> Definition | None:
        identity = self._identity(self.blocks[index])
        key = identity.get("UID") or identity.get("MID")
        if key is None or identity.get("TYPE") in PROSE_TAGS:
            return None
        end = self._first_after(index, lambda block: block.level > 0 or bool(self._identity(block)))
        definition = Definition(Form.STRICTDOC, key, index, end, self.blocks[index].text, mid=identity.get("MID"))
        if self._heading_above(index) is None and "TYPE" not in identity and not is_key(key, self.pattern):
            return None
        return self._under_heading(definition)

    def _identity(self, block: Block) -> dict[str, str]:
        """The fields of a paragraph that starts one of StrictDoc's records."""
        if block.containers or EMPHASIS not in block.text:
            return {}
        fields = {part.name: plain_name(part.text) for part in split_at_labels(block) if part.name}
        if is_key(fields.get("ID", ""), self.pattern):
            fields.setdefault("UID", fields["ID"])
        if fields.get("UID") or fields.get("MID") or fields.get("TYPE") in PROSE_TAGS:
            return fields
        return {}

    def _under_heading(self, definition: Definition) -> Definition:
        heading = self._heading_above(definition.start)
        if heading is None:
            return definition
        keyed = conventions.id_in_heading(heading, self.pattern)
        if keyed and keyed.key == definition.key:  # The heading has defined it, and has the title.
            return definition._replace(heading=heading)
        return definition._replace(heading=heading, title=conventions.heading_text(heading))

    def _tracey(self, index: int) -> Definition | None:
        first = self.blocks[index]
        keyed = conventions.tracey_marker(first)
        if keyed is None:
            return None

        def has_marker(block: Block) -> bool:
            return block.kind is Kind.PARAGRAPH and conventions.tracey_marker(block) is not None

        end = index + 1
        if first.containers and (first.is_first or not first.containers[-1].is_item):
            container = first.containers[-1]
            end = self._first_after(
                index,
                lambda block: (
                    container not in block.containers or (block.containers == first.containers and has_marker(block))
                ),
            )
        elif not keyed.rest and end < len(self.blocks) and not has_marker(self.blocks[end]):
            end = max(self._end_of_list_code_or_table(index), index + 2)
        return Definition(Form.TRACEY, keyed.key, index, end, keyed.rest)

    def _item_or_paragraph(self, index: int) -> Definition | None:
        first = self.blocks[index]
        keyed = self._plain_id(first)
        if keyed is None:
            return None
        if first.starts_item or (first.is_first and keyed.is_emphasised):
            form = Form.ITEM
            end = self._first_after(index, lambda block: self._leaves(block, first))
        elif keyed.is_emphasised or keyed.is_set_off:
            form = Form.PARAGRAPH
            end = index + 1
            text = plain_text(keyed.rest)
            is_title = keyed.is_emphasised and first.text.endswith(END_EMPHASIS) and first.text.count(END_EMPHASIS) == 1
            if not text or text.endswith((":", "：")):
                end = self._end_of_list_code_or_table(index)
            if (is_title or not text) and end == index + 1:
                end = self._end_of_next_text(index)
        else:
            return None
        if keyed.opens_bracket:
            form = Form.BRACKETED
            end = max(end if first.starts_item else 0, self._end_of_bracket(index, keyed))
        if end == index + 1 and not plain_text(keyed.rest):
            return None
        return Definition(form, keyed.key, index, end, keyed.rest)

    def _leaves(self, block: Block, first: Block) -> bool:
        """Whether `block` is past the item or quote that `first` starts."""
        container = first.containers[-1]
        if container not in block.containers:
            return True
        return not container.is_item and block.containers == first.containers and self._starts_requirement(block)

    def _criterion(self, index: int) -> Definition | None:
        if not self._is_directly_in(Form.KIRO):
            return None
        first = self.blocks[index]
        keyed = conventions.kiro_criterion(first, self.open[-1].key)
        if keyed is None:
            return None
        end = index + 1
        if first.containers:
            end = self._first_after(index, lambda block: self._leaves(block, first))
        return Definition(Form.ITEM, keyed.key, index, end, keyed.rest)

    def _row(self, index: int) -> Definition | None:
        row = self.blocks[index]
        keyed = self._plain_id(row)
        if keyed is None or not (keyed.rest or any(row.cells)):
            return None
        return Definition(Form.ROW, keyed.key, index, index + 1, keyed.rest)

    def _plain_id(self, block: Block) -> Keyed | None:
        """Within a convention that has keys of its own, `- HTTP_404: ...` is just text."""
        keyed = conventions.plain_id(block.text, self.pattern)
        if keyed and not keyed.is_emphasised and self._is_directly_in(*_HAS_OWN_KEYS):
            return None
        return keyed

    def _starts_requirement(self, block: Block) -> bool:
        keyed = conventions.plain_id(block.text, self.pattern) if block.kind is Kind.PARAGRAPH else None
        return keyed is not None and (keyed.is_emphasised or keyed.is_set_off)

    def _end_of_bracket(self, index: int, keyed: Keyed) -> int:
        if not CLOSING_BRACKET.search(keyed.rest):
            for later in range(index + 1, len(self.blocks)):
                block = self.blocks[later]
                if block.level or self._starts_requirement(block):
                    break
                if any(CLOSING_BRACKET.search(text) for text in (block.text, *block.cells)):
                    return later + 1
        return index + 1

    def _end_of_list_code_or_table(self, index: int) -> int:
        """Of those that the paragraph at `index` introduces."""
        outer = self.blocks[index].containers

        def is_past(block: Block) -> bool:
            if block.containers[: len(outer)] != outer:
                return True
            return block.containers == outer and block.kind in (Kind.PARAGRAPH, Kind.HEADING)

        return self._first_after(index, is_past)

    def _end_of_next_text(self, index: int) -> int:
        """A paragraph that is only an id, or is emphasised throughout, serves as the heading of what follows."""
        outer = self.blocks[index].containers

        def is_past(block: Block) -> bool:
            if block.level or block.containers[: len(outer)] != outer:
                return True
            is_emphasised_line = block.text.endswith(END_EMPHASIS) and block.text.count(END_EMPHASIS) == 1
            return block.containers == outer and (self._starts_requirement(block) or is_emphasised_line)

        return self._first_after(index, is_past)

    def _first_after(self, index: int, test: Callable[[Block], bool]) -> int:
        for later in range(index + 1, len(self.blocks)):
            if test(self.blocks[later]):
                return later
        return len(self.blocks)

    def _heading_above(self, index: int) -> Block | None:
        if index > 0 and self.blocks[index - 1].kind is Kind.HEADING:
            return self.blocks[index - 1]
        return None

    def _is_directly_in(self, *forms: Form) -> bool:
        return bool(self.open) and self.open[-1].form in forms
