"""Fuzzes the Markdown reader. With atheris installed: `python fuzz/markdown_reader.py -max_total_time=60`.

The reader must refuse a file briefly or give well-formed nodes, and its shortcuts must agree with the plain parser.
"""

import re
import sys

# Input bytes below 128 each pick a whole piece, so that mutations reach deep into the format.
PIECES = [
    *["\n", "\n", "\n", "\n\n", "\n\n", " ", "  ", "    ", "\t", "\\\n", "  \n", "word", "Other words.", "30", "要件"],
    *["# ", "\n## ", "\n### ", "\n#### ", "\n- ", "\n  - ", "* ", "\n1. ", "\n3) ", "\n> ", "> ", "[x] "],
    *["\n---\n", "\n===\n", "\n```\n", "~~~", "|", "\n| a | b |\n|---|---|\n", "\n-|-\n", "\n| R-3 | ", "\n[a]: /b\n"],
    *["**", "**", "*", "_", "`", "`code`", "**bold**", "[", "]", "[a]", "(", ")", "](/x)", "!", ":", "\\", "~~"],
    *["[a b](../c_d.md#e)", "[a](a)"],
    *["<!--", "-->", "<!-- oft:off -->", "<b>", "<br>", "<T>", "&amp;", "<", "\n<<<<<<< HEAD\n"],
    *["R-1", "R-2", "**R-1**: ", "**R-2: [** ", " **]**", "Requirement: ", "Requirement 3", "3.1 ", "Scenario: "],
    *["`req~a~1`", "req~b~2", "\nCovers:", "\nStatus: ", "r[a.b]", "r[a+2]", "**UID**: ", "**MID**: ", "**Type**: "],
]


def document(choices):
    return b"".join(
        PIECES[choice % len(PIECES)].encode() if choice < 128 else bytes([choice - 128]) for choice in choices
    )


def check(data):
    from markharness_hooks.formats.documents.markdown import read_nodes
    from markharness_hooks.formats.documents.node import DocumentError

    clean = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    line_count = clean.count(b"\n") + 1
    try:
        nodes = read_nodes(data)
    except DocumentError as error:
        assert 1 <= error.line <= line_count
        assert len(error.reason) < 80
        return
    assert read_nodes(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n")) == nodes
    check_nodes(nodes, line_count)
    check_shortcuts(clean.decode() + "\n")


def check_nodes(nodes, line_count):
    earlier = set()
    for node in nodes:
        assert node.key
        assert node.key not in earlier
        assert node.parent is None or node.parent in earlier
        assert 1 <= node.line <= node.last_line <= line_count
        assert len({name for name, _ in node.fields}) == len(node.fields)
        earlier.add(node.key)


def check_shortcuts(text):
    from markharness_hooks.formats.documents.markdown.inline import marked_by_parser, marked_text
    from markharness_hooks.formats.documents.markdown.parser import Parser, parser_for

    plain, fast = Parser(), parser_for(text)
    references, tokens, fast_tokens = {}, [], []
    plain.block.parse(text, plain, references, tokens)
    fast.block.parse(text, fast, {}, fast_tokens)
    assert fast_tokens == tokens
    for token in tokens:
        if token.type == "inline" and not re.search("[^\x00-\x7f要件]", token.content):
            assert marked_text(token.content, fast, references) == marked_by_parser(token.content, plain, references)


def check_input(data):
    check(data)
    check(document(data))
    check(b"### Requirement 3\n" + document(data))


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["markharness_hooks"]):
        import markharness_hooks.formats.documents.markdown  # noqa: F401

    atheris.Setup(sys.argv, check_input)
    atheris.Fuzz()
