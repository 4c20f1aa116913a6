import json
import re
import shutil
import subprocess
from html.parser import HTMLParser

import cmarkgfm
import pytest

from fixtures.demo import build_demo
from tests.support.in_process import quickened
from tests.support.shop import A, B

MARKUP = "</td><script>x</script><img src=x> | & ` {{ 1 }}"
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
CHROMIUM_FLAGS = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"),
)


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(source)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        if self.tags and self.tags[-1] not in ("style", "script"):
            self.text += data


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    repo = quickened(build_demo(tmp_path_factory.mktemp("html") / "demo"))
    repo.edit("R", "label: Card payment", f"label: {json.dumps(MARKUP)}")
    repo.edit("A", "The order is confirmed.", MARKUP)
    repo.run("binding", "set", "--case", A, "--mode", "automated", "--reference", MARKUP)
    repo.run("binding", "set", "--case", B, "--mode", "manual")
    repo.run("release", "scope", "set", "--release", "v1", "--case", A)
    repo.commit("Use markup as text", f"Spec-Reviewed: {MARKUP}")
    return repo


@pytest.mark.parametrize("command", [["impact"], ["coverage", "--release", "v1"]])
def test_a_page_is_self_contained_repeatable_and_keeps_text_as_text(demo, command):
    source = demo.run(*command, "--format", "html").out
    page = Page(source)
    assert (page.tags.count("script"), "img" in page.tags) == (1, False)
    assert page.attributes.isdisjoint({"src", "href"})
    assert page.text.count(MARKUP) >= 2
    assert source == demo.run(*command, "--format", "html", "--no-cache").out


def test_markdown_keeps_text_in_its_cell(demo):
    page = Page(cmarkgfm.github_flavored_markdown_to_html(demo.run("coverage", "--format", "markdown").out))
    assert (MARKUP in page.text, page.tags.count("td")) == (True, 6 * 3)


def test_the_impact_page_drops_nothing_of_the_text_report(demo):
    page = Page(demo.run("impact", "--format", "html").out)
    lines = demo.run("impact").out.splitlines()[1:]
    pieces = [piece for line in lines if not line.startswith("To confirm") for piece in re.split(r"  +|; ", line)]
    wanted = {piece.removeprefix("- ").removeprefix("+ ").strip("()").replace("`", "") for piece in pieces}
    assert len(wanted) > 30
    assert [piece for piece in wanted if piece not in page.text.replace("`", "")] == []


def test_an_empty_range_says_so(demo):
    assert "nothing was compared" in demo.run("impact", "--base", "HEAD", "--format", "html").out


@pytest.mark.parametrize("name", ["text", "markdown", "html"])
def test_no_word_suggests_that_a_case_was_run(demo, name):
    output = demo.run("coverage", "--release", "v1", "--format", name).out
    text = Page(output).text if name == "html" else output
    assert "Neither is a test result" in text
    assert not re.search(r"\b(pass(ed)?|fail(ed)?|ran|run|executed|verified)\b", text, re.I)


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_filter_works_in_a_browser(demo, tmp_path):
    use = """<script>
    const seen = [];
    const look = () => seen.push([...document.querySelectorAll("tbody tr")]
      .filter((row) => row.lastElementChild.checkVisibility())
      .map((row) => [...row.querySelectorAll("th code, td:first-of-type code")].map((id) => id.textContent).join(" ")));
    const press = (selector) => { document.querySelector(selector).click(); look(); };
    press("[data-tag=automated]"); press("[data-tag=manual]"); press("[data-tag=out-of-scope]"); press("#clear");
    search.value = "FREE below"; search.dispatchEvent(new Event("input")); look();
    document.title = JSON.stringify(seen);
    </script>"""
    file = tmp_path / "coverage.html"
    file.write_text(demo.run("coverage", "--release", "v1", "--format", "html").out + use, encoding="utf-8")
    command = [CHROMIUM, *CHROMIUM_FLAGS, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", file.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    automated, either, unchosen, everything, typed = json.loads(re.search("<title>(.*)</title>", dom)[1])
    assert automated == [f"card-payment {A}"]
    assert either == [f"card-payment {B}", A]
    assert unchosen == [f"card-payment {B}"]
    assert len(everything) == 6
    assert typed == ["free-shipping tc-shipping-quote-below-threshold"]
