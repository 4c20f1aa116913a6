"""Turns a document's bytes into lines."""

from markharness_hooks.formats.documents.node import DocumentError


def split_lines(data: bytes, max_lines: int) -> list[str]:
    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if data.count(b"\n") > max_lines:
        raise DocumentError(max_lines + 1, f"the file has more than {max_lines:,} lines")
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        raise DocumentError(data.count(b"\n", 0, error.start) + 1, "the file is not UTF-8") from None
    # Not splitlines(): U+2028, U+0085 and form feed are ordinary characters in a value.
    return text.split("\n")
