"""markdown-it, set up for reading rather than rendering."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from markharness_hooks import limits
from markharness_hooks.formats.documents.node import DocumentError

BlockRule = Callable[[StateBlock, int, int, bool], bool]

_TABLE_DELIMITER = re.compile(r"\n[> \t]*(?:[|:][-|: \t]|-[-|:])[-|: \t]*\n")
_UNDERLINE = re.compile(r"[^\n]\n[> \t]*(?:-+|=+)[ \t]*\n")


class Parser(MarkdownIt):
    """CommonMark with tables. Nothing is rendered, so every link is a link, with its target as written."""

    def __init__(self) -> None:
        super().__init__("commonmark", {"maxNesting": limits.MARKDOWN_DEPTH})
        self.enable("table")
        self.block.ruler.at("html_block", _comment_block, {"alt": ["paragraph", "reference", "blockquote"]})

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def parser_for(text: str) -> Parser:
    """Gives the same tokens as `Parser()`, sooner: it does not try a rule that cannot match."""
    return _fast_parser(_TABLE_DELIMITER.search(text) is not None, _UNDERLINE.search(text) is not None)


def _comment_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Other HTML blocks would hide the Markdown that follows `<details>` or an MDX component without a blank line."""
    is_comment = state.src.startswith("<!--", state.bMarks[start] + state.tShift[start])
    return is_comment and rules_block.html_block(state, start, end, silent)


_FIRST_CHARACTERS: dict[BlockRule, str] = {
    rules_block.fence: "`~",
    rules_block.blockquote: ">",
    rules_block.hr: "*-_",
    rules_block.list_block: "*+-0123456789",
    rules_block.reference: "[",
    rules_block.heading: "#",
    _comment_block: "<",
}


@cache
def _fast_parser(has_tables: bool, has_underlines: bool) -> Parser:
    parser = Parser()
    if not has_tables:
        parser.disable("table")
    if not has_underlines:
        parser.disable("lheading")
    ruler = parser.block.ruler
    for chain in ("", "paragraph", "reference", "blockquote", "list"):
        rules = ruler.getRules(chain)
        rules[:] = [_by_first_character(list(rules))]
    return parser


def _by_first_character(rules: list[BlockRule]) -> BlockRule:
    for_any = [rule for rule in rules if rule not in _FIRST_CHARACTERS]
    for_character = {
        character: [rule for rule in rules if character in _FIRST_CHARACTERS.get(rule, character)]
        for character in "".join(_FIRST_CHARACTERS.values())
    }

    def try_rules(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        # Short rows are filled up with empty cells, so a small file can hold a huge table.
        if len(state.tokens) > limits.MARKDOWN_TOKENS:
            raise DocumentError(start + 1, "the file has too many blocks or table cells")
        character = state.src[state.bMarks[start] + state.tShift[start]]
        for rule in for_character.get(character, for_any):  # noqa: SIM110 (`any` would cost a generator a line)
            if rule(state, start, end, silent):
                return True
        return False

    return try_rules
