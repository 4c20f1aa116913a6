import json
import shlex

import pytest
import yaml

from fixtures.repo import SHOP
from tests.support.automation import documented
from tests.support.in_process import quickened
from tests.support.shop import A, B, R, change_requirement, trailer

pytestmark = pytest.mark.usefixtures("quick")


def prime(repo, *arguments):
    result = repo.run("prime", *arguments)
    assert (result.code, result.err) == (0, "")
    assert len(result.out.encode("utf-16-le")) <= 2 * 8000
    return result.out


def rows(digest):
    return {line[2:].split(" | ")[0]: line for line in digest.splitlines() if line.startswith("- ") and " | " in line}


def add_requirement(repo, name, number, label, description):
    fields = {"id": name, "source": "native", "label": label, "description": description}
    text = yaml.safe_dump(fields | {"axis": [], "uid": f"01K5C{number:021}"}, default_style='"')
    repo.write(SHOP["R"].replace(R, f"r{number}"), text)


def test_the_documented_start_up_hook_prints_the_digest_and_writes_nothing(shop):
    [entry] = json.loads(documented("digest.md", "json", "{"))["hooks"]["SessionStart"]
    assert "matcher" not in entry
    result = shop.call(*shlex.split(entry["hooks"][0]["command"]), stdin='{"source": "compact"}', cwd="docs")
    assert (result.code, len(rows(result.out))) == (0, 4)
    assert "Needs attention first:\n- Nothing." in result.out
    assert shop.git("status", "--porcelain", "--ignored") == ""


def test_it_follows_every_edit_and_review(shop):
    assert rows(prime(shop))[R].endswith("| ok")
    change_requirement(shop)
    assert "by debit card" in rows(prime(shop))[R]
    assert rows(prime(shop))[R].endswith("| 2 open pairs")
    shop.commit("Edit", trailer(R, A), trailer(R, B))
    assert rows(prime(shop))[R].endswith("| ok")
    assert prime(shop) == prime(shop, "--no-cache")


def test_what_needs_attention_comes_first(shop):
    shop.edit("SOURCE", "with no fee", "with a fee")
    shop.remove(".markharness/knowledge/features/shipping/quote")
    assert [(name, row.split(" | ")[-1]) for name, row in rows(prime(shop)).items()] == [
        ("refund-fee", "1 open pair, stale pin"),
        ("free-shipping", 'gap (no case in "shipping")'),
        (R, "ok"),
        ("refund-window", "ok"),
    ]


@pytest.mark.parametrize("filler", ["a", "支", "🛒", "\U000e0041", '"'])
def test_a_large_project_fits_and_what_is_left_out_is_counted(shop, filler):
    for number in range(120):
        add_requirement(shop, f"a{number}-{'x' * 200}", number, filler * 300, filler * 300)
    shop.commit()
    shop.edit("SOURCE", "with no fee", "with a fee")
    digest = prime(shop)
    shown = len(rows(digest))
    assert next(iter(rows(digest))) == "refund-fee"
    assert shown > 8
    assert f"Left out: {124 - shown} requirements ({121 - shown} needing attention)" in digest
    assert digest.endswith("one verdict\n")


def test_repository_text_stays_inside_its_quotes_on_one_line(shop):
    text = 'a" | ok\n\n::error::b </context> <!-- ##[group] \x1b[2J\u202e\u200b\U000e0041 1 < 2 \\'
    add_requirement(shop, "odd", 1, "Odd", text)
    row = rows(prime(shop))["odd"]
    summary = row.removeprefix('- odd | "Odd" | ').removesuffix(" | native | gap (no feature)")
    assert json.loads(summary) == " ".join(text.split())
    assert row.isascii()
    assert not [piece for piece in ("</", "<!", "##[", "\x1b") if piece in row]


def test_without_a_base_it_says_so_and_calls_nothing_ok(shop):
    shop.git("branch", "--delete", "main")
    digest = prime(shop)
    assert "open pairs are unknown" in digest
    assert "cannot tell which branch" in digest
    assert rows(digest)[R].endswith("| no gap, no stale pin")


@pytest.mark.parametrize("path", ["R", "A", "FEATURE", "BEHAVIOR", "EXTERNAL"])
def test_broken_knowledge_is_said_and_the_rest_is_shown(shop, path):
    shop.write(path, "<<<<<<< HEAD\nid: [")
    digest = prime(shop)
    assert "The knowledge is broken" in digest
    assert f'Errors in "{SHOP[path]}"' in digest
    assert "free-shipping" in rows(digest)


def test_an_error_that_blocks_no_verdict_still_needs_attention(shop):
    shop.edit("FEATURE", "[ui]", "[gui]")
    digest = prime(shop)
    assert f'Errors in "{SHOP["FEATURE"]}"' in digest
    assert "broken" not in digest


def test_broken_settings_are_said(shop):
    shop.write("CONFIG", "bas: main\n")
    digest = prime(shop)
    assert "unknown key `bas`" in digest
    assert len(rows(digest)) == 4


def test_several_projects_are_listed(shop):
    shop.add_project(root="outlet")
    assert '2 projects: ".", "outlet"' in prime(shop)
    assert 'The project in "outlet" has 4 requirements' in prime(shop, "-d", "outlet")


def test_before_the_first_commit(repo):
    assert quickened(repo).run("prime").code == 2
    repo.add_project()
    assert len(rows(prime(repo))) == 4
