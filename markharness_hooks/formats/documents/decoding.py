"""Turns a document's bytes into text."""

from markharness_hooks.formats.documents.node import DocumentError


def decoded(data: bytes, max_lines: int) -> str:
    """Every line ends in `\\n`. Do not use `splitlines`: U+2028, U+0085 and form feed are ordinary characters."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if len(data) > max_lines and data.count(b"\n") > max_lines:
        raise DocumentError(max_lines + 1, f"the file has more than {max_lines:,} lines")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError as error:
        raise DocumentError(data.count(b"\n", 0, error.start) + 1, "the file is not UTF-8") from None
