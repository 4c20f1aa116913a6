"""Renders Markdown with GitHub's own parser."""

import html
import re

import cmarkgfm
from cmarkgfm.cmark import Options

HOSTILE = (
    "@octocat #12 <img src=x> | ` ``` [a]: [b](c) www.x.example ##[error] %0A\n::error::x\n```\n</details> @octocat"
)
_OUR_TAGS = {"h3", "h4", "p", "ul", "li", "strong", "a", "br", "details", "summary", "sub", "blockquote"}


def as_html(markdown):
    return cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE)


def outside_code(markdown):
    return re.sub(r"(?s)<pre.*?</pre>|<code>.*?</code>|<!-- markharness-hooks.*?-->", "", as_html(markdown))


def assert_inert(markdown, site="no links"):
    live = outside_code(markdown)
    assert set(re.findall(r"<(\w+)", live)) <= _OUR_TAGS
    assert live.count("<details>") == live.count("</details>")
    assert all(target.startswith(site) for target in re.findall(r'href="([^"]*)"', live))
    assert not re.search(r"[@#`]", html.unescape(re.sub(r"<[^>]*>", "", live)))
