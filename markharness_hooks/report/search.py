"""Search results for a terminal."""

from collections.abc import Iterator

from markharness_hooks.model.payloads.search import SearchMatch, SearchResults
from markharness_hooks.report.style import Style
from markharness_hooks.text import counted, listed


def render_search(results: SearchResults, style: Style) -> str:
    lines = []
    for noun, matches in (("requirement", results["requirements"]), ("test case", results["cases"])):
        if matches:
            lines.append(style("strong", counted(len(matches), noun)))
            lines += _match_lines(matches, style)
    if not lines:
        lines.append(f"No requirement or test case holds {listed(results['words'])}.")
    return "\n".join(lines) + "\n"


def _match_lines(matches: list[SearchMatch], style: Style) -> Iterator[str]:
    for match in matches:
        yield style(None, f"  {match['id']}  {match['label'] or ''}".rstrip())
        if match["excerpt"]:
            yield style("faint", f"      {match['excerpt']}")
