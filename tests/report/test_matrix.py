import json
import re
import subprocess

import cmarkgfm
import pytest

from fixtures.repo import on_branch
from tests.report.test_html import CHROMIUM, CHROMIUM_FLAGS, MARKUP, Page
from tests.support.in_process import quickened
from tests.support.shop import A_UID, A, B, R, change_requirement, trailer
from tests.support.spreadsheets import csv_rows
from tests.support.tracked import DOCUMENT, LAST_DAY, TESTS

LONG_TEXT = "カードで支払える。" + "x" * 700 + "END"
EVERYTHING = ("--release", "v1", "--results", "junit.xml")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A is reviewed, B is suspect, and `free-shipping` has a gap."""
    repo = quickened(on_branch(tmp_path_factory.mktemp("matrix") / "shop"))
    repo.edit("A", "The order is confirmed.", MARKUP)
    repo.run("knowledge", "remove", "shipping")
    repo.run("binding", "set", "--case", A, "--mode", "automated", "--reference", MARKUP)
    repo.run("release", "scope", "set", "--release", "v1", "--case", A)
    repo.commit()
    change_requirement(repo, LONG_TEXT)
    repo.edit("R", "label: Card payment", "label: =1+1")
    repo.commit("Reword", trailer(R, A))
    repo.write("junit.xml", f'<testsuite><testcase name="pays @case:{A_UID}"><failure/></testcase></testsuite>')
    return repo


def matrix(repo, name, *options):
    result = repo.run("status", "--format", name, *options)
    assert result.code == 0, result.text
    return result.out


def page_of(repo, name, *options):
    source = matrix(repo, name, *options)
    return Page(cmarkgfm.github_flavored_markdown_to_html(source) if name == "markdown" else source)


def test_the_csv_has_a_row_for_each_pair_and_gap(shop):
    rows = csv_rows(matrix(shop, "csv", *EVERYTHING))
    assert [(row["case_id"], row["state"], row["in_scope"], row["outcome"]) for row in rows[:3]] == [
        (B, "suspect", "no", "not_run"),
        (A, "reviewed", "yes", "failed"),
        ("", "gap", "", ""),
    ]
    reviewed = rows[1]
    assert (reviewed["reviewer"], reviewed["review_commit"]) == ("Shop QA", shop.git("rev-parse", "HEAD"))
    assert (reviewed["requirement_title"], reviewed["expected_results"]) == ("'=1+1", MARKUP)
    assert LONG_TEXT in reviewed["requirement_text"]


@pytest.mark.parametrize("name", ["html", "markdown"])
@pytest.mark.parametrize("options", [(), EVERYTHING])
def test_a_page_has_the_same_rows_and_keeps_text_whole_and_as_text(shop, name, options):
    page = page_of(shop, name, *options)
    assert page.tags.count("tr") == 1 + len(csv_rows(matrix(shop, "csv", *options)))
    assert (page.text.count(MARKUP), "img" in page.tags) == (2, False)
    assert page.attributes.isdisjoint({"src", "href"})
    assert LONG_TEXT in page.text.replace(" ", "")
    assert all(piece in page.text for piece in ("1. Sign in.", "by Shop QA", "docs/refunds.sdoc:"))
    assert bool(re.search(r"\b(pass(ed)?|fail(ed)?|ran|run|executed)\b", page.text, re.I)) == bool(options)


def test_the_same_commit_gives_the_same_page(shop):
    elsewhere = ("--release", "v1", "--results", shop.file("junit.xml"), "--no-cache")
    assert matrix(shop, "html", *EVERYTHING) == matrix(shop, "html", *elsewhere)


def test_a_page_says_what_it_leaves_out(shop):
    text = page_of(shop, "html", "--requirements", R, "--since", "HEAD~1", "--release", "v9").text
    assert all(piece in text for piece in (f"Narrowed to requirements {R}", "are not seen", "No scope is recorded"))


def test_results_need_a_format_that_shows_them(shop):
    assert shop.run("status", "--results", "junit.xml").code == 2


def test_a_tracked_pair_has_its_passage_and_its_code(tracked):
    rows = {row["case_id"]: row for row in csv_rows(matrix(tracked, "csv"))}
    assert rows[LAST_DAY]["requirement_text"] == "A customer can return an item within 30 days of delivery."
    assert "def test_last_day" in rows[LAST_DAY]["steps"]
    assert (rows[""]["requirement_id"], rows[""]["state"]) == ("REQ-3", "gap")
    found = tracked.run("show", "--search", "last_day", "--format", "json").json
    assert [match["id"] for match in found["cases"]] == [LAST_DAY]


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_a_long_table_is_shown_in_pages_but_searched_and_printed_whole(tracked, tmp_path):
    tracked.write(DOCUMENT, "".join(f"## REQ-{n} Rule\n\nKeep a&b < {n}.\n\n" for n in range(600)))
    tracked.write(TESTS, "def test_all():\n    'REQ-1 </noscript>'\n    pass\n")
    tracked.commit()
    use = """<script>
    const seen = [];
    const look = () => seen.push(document.querySelectorAll("tbody tr").length);
    look(); more.click(); look();
    dispatchEvent(new Event("beforeprint")); look(); dispatchEvent(new Event("afterprint")); look();
    search.value = "a&b < req-599"; search.dispatchEvent(new Event("input")); look();
    document.title = JSON.stringify(seen);
    </script>"""
    source = matrix(tracked, "html")
    assert Page(source).tags.count("tr") == 601
    file = tmp_path / "matrix.html"
    file.write_text(source + use, encoding="utf-8")
    command = [CHROMIUM, *CHROMIUM_FLAGS, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", file.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    assert json.loads(re.search("<title>(.*)</title>", dom)[1]) == [250, 500, 600, 500, 1]
