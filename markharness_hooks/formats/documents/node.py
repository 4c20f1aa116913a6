"""What every reader of requirement documents gives."""

from typing import NamedTuple

PROSE_TAGS = frozenset({"TEXT", "SECTION"})


class Field(NamedTuple):
    name: str
    text: str


class Scenario(NamedTuple):
    """A test case that is written inside its requirement's document."""

    name: str
    line: int
    last_line: int
    text: str


class Node(NamedTuple):
    """One requirement, or one block of prose, with its own text only: nested nodes are nodes of their own."""

    tag: str
    line: int
    mid: str | None  # StrictDoc's machine id.
    uid: str | None  # The key by which people and tests name it.
    fields: tuple[Field, ...]
    relations: tuple[str, ...] = ()
    last_line: int = 0
    parent: str | None = None  # The key of the requirement that it is nested in.
    refines: tuple[str, ...] = ()  # The keys of the requirements that it refines.
    scenarios: tuple[Scenario, ...] = ()
    markdown_form: str | None = None  # How it is written, such as "heading" or "strictdoc". None in a `.sdoc` file.

    @property
    def key(self) -> str | None:
        return self.uid or self.mid

    @property
    def title(self) -> str | None:
        for name, text in self.fields:
            if name == "TITLE":
                return text
        return None

    @property
    def is_strictdoc(self) -> bool:
        """To StrictDoc, an id at the start of a Markdown list item is only text."""
        return self.markdown_form in (None, "strictdoc")

    @property
    def is_requirement(self) -> bool:
        return self.tag not in PROSE_TAGS


class DocumentError(Exception):
    """The file cannot be split with certainty. `reason` never quotes the file."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(line, reason)
        self.line = line
        self.reason = reason

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"
