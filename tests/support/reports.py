"""Change Impact in each format that people read."""

import html
import re

from tests.support.markdown import as_html

REPORTS = {
    "text": ["impact"],
    "markdown": ["impact", "--format", "markdown"],
    "html": ["impact", "--format", "html"],
    "comment": ["github", "--dry-run"],
}


def texts(repo):
    """Each report as a reader sees it, on one line."""
    for name, command in REPORTS.items():
        output = repo.run(*command).out
        if name != "text":
            page = output if name == "html" else as_html(output)
            output = html.unescape(re.sub(r"(?s)<(style|script)>.*?</\1>|<[^>]*>", "", page))
        yield " ".join(output.replace("`", "").split())
