"""What the reports show so that a reader can judge a pair."""

import re

import pytest

from fixtures.repo import SHOP
from markharness_hooks import limits
from markharness_hooks.analysis.leftovers import position_of, removed_values
from tests.support.reports import texts
from tests.support.shop import EXTERNAL, A, B, R, change_case, change_requirement, findings, impact, rules, trailer

KNOWLEDGE = ".markharness/knowledge"
SHIPPING = f"{KNOWLEDGE}/requirements/free-shipping/requirement.yml"
AT_THRESHOLD = f"{KNOWLEDGE}/features/shipping/quote/at-threshold/scenario.yml"


def start_over(repo):
    repo.git("branch", "--force", "main", repo.commit("Prepare"))


def pairs_of(report, requirement_id):
    return next(each["cases"] for each in report["requirements"] if each["requirement_id"] == requirement_id)


def test_both_ends_of_a_long_description_are_shown(quick):
    filler = "".join(f"  Line {number} of the rules stays exactly as it was written.\n" for number in range(100))
    quick.edit("R", "  A shopper", f"  Start early.\n{filler}  End soon. A shopper")
    start_over(quick)
    quick.edit("R", "Start early", "Start late")
    quick.edit("R", "End soon", "End never")
    quick.commit()
    for text in (*texts(quick), quick.run("impact", "--format", "json").out):
        assert all(words in text for words in ("Start early", "Start late", "End soon", "End never", "left out"))
        assert "Line 50" not in text
        assert "Too long" not in text


def test_both_ends_of_a_long_step_are_shown(quick):
    quick.edit("A", "The order is confirmed.", "First " + "and then more " * 400 + "last")
    start_over(quick)
    quick.edit("A", "First", "Opening")
    quick.edit("A", "more last", "more closing")
    quick.commit()
    assert all("Opening" in text and "closing" in text for text in texts(quick))


def test_a_change_that_cannot_be_shown_whole_says_so(quick):
    quick.edit("R", "pay by ", "pay by " + "any " * limits.SHOWN_TEXT_CHARACTERS)
    quick.commit()
    assert all("Too long to show in full" in text for text in texts(quick))
    assert impact(quick)["requirements"][0]["differences"][0]["cut"] is True


def test_the_side_that_did_not_change_is_shown(quick):
    change_requirement(quick)
    quick.edit(AT_THRESHOLD, "Ask for", "Request")
    quick.commit()
    for text in texts(quick):
        assert "step: Pay with a card that is declined. result: An error is shown." in text
        assert "Orders of 50 euros or more ship for free." in text


def test_a_whole_file_that_did_not_change_is_shown(quick):
    quick.write("CONFIG", "granularity: file\n")
    start_over(quick)
    quick.edit(f"{KNOWLEDGE}/features/refunds/request/last-day/scenario.yml", "accepted", "granted")
    quick.commit()
    assert all("[DOCUMENT]" in text for text in texts(quick))


def test_a_shared_change_is_shown_once(quick):
    quick.write("CONFIG", "granularity: file\n")
    start_over(quick)
    quick.edit("SOURCE", "can return", "may send back")
    quick.edit("BEHAVIOR", "Sign in.", "Log on.")
    quick.commit()
    for text in texts(quick):
        assert (text.count("may send back"), text.count("Log on."), text.lower().count("the same change")) == (1, 1, 2)


def test_a_leftover_value_puts_its_pair_first_everywhere(quick):
    change_requirement(quick)
    quick.edit(SHIPPING, "50 euros", "60 euros")
    quick.commit()
    for text in (*texts(quick), quick.run("alignment").out.replace("`", "")):
        assert text.index("case still says 50: Ask for a quote for an order of 50 euros.") < text.rindex(A)
        assert text.index("tc-shipping-quote-at-threshold") < text.index(A)
    [leftover] = pairs_of(impact(quick), "free-shipping")[0]["leftovers"]
    assert "50 euros" in quick.read(leftover["path"]).splitlines()[leftover["line"] - 1]
    assert f"at {AT_THRESHOLD}:{leftover['line']}" in findings(quick, "alignment")[0]["message"]
    assert rules(quick, "alignment") == ["error[unconfirmed-pair]"] * 4


@pytest.mark.parametrize(
    ("before", "after", "step", "value"),
    [
        ("Wait 30 days.", "Wait 14 days.", "Wait 30s.", "30"),
        ("Wait 30 days.", "Wait 14 days.", "Pay 300, 4.30 or 30.5 for REQ-30 and utf30.", None),
        ("Wait 30 days, and 30 more.", "Wait 14 days, and 30 more.", "Wait 30 days.", None),
        ("Up to 1,000 items.", "Up to 500 items.", "Add 1000 items.", "1,000"),
        ("30日以内", "14日以内", "30日前の注文", "30"),
        ('It says "Out of stock".', 'It says "Sold out".', "Out of stock is shown.", "Out of stock"),
        ("It's red, and that's all.", "It is blue.", "It's red, and that's all.", None),
        ("Set max_retries.", "Set retry_limit.", "Unset max_retries.", "max_retries"),
        ("Call payNow.", "Call pay.", "Call payNowOrLater.", None),
        ("Pass --dry-run.", "Pass --check.", "Run with --dry-run.", "--dry-run"),
        ("Use a red card.", "Use a blue card.", "Use a red card.", None),
    ],
)
def test_what_counts_as_a_leftover_value(before, after, step, value):
    assert [each for each in removed_values(before, after) if position_of(each, step)] == ([value] if value else [])


def test_a_requirement_can_be_what_was_left_behind(quick):
    quick.edit(AT_THRESHOLD, "50 euros", "60 euros")
    quick.commit()
    [leftover] = pairs_of(impact(quick), "free-shipping")[0]["leftovers"]
    assert (leftover["side"], leftover["path"]) == ("requirement", SHIPPING)
    assert quick.read(SHIPPING).splitlines()[leftover["line"] - 1].endswith("50 euros or more ship for free.")


def test_the_documents_own_name_and_the_ignore_fields_hint(quick):
    quick.edit("SOURCE", "STATUS: Active", "STATUS: Draft")
    quick.commit()
    for text in (*texts(quick), quick.run("alignment").out):
        assert all(words in text for words in ("REF-1", "Refund window", EXTERNAL, "ignore_fields"))
    quick.edit("SOURCE", "30 days", "14 days")
    quick.commit()
    assert all("ignore_fields" not in text for text in (*texts(quick), quick.run("alignment").out))


def test_a_pin_that_is_merely_behind_shows_only_if_the_range_touched_its_file(quick):
    quick.write("SOURCE", quick.read("SOURCE") + "\n[TEXT]\nSTATEMENT: A remark.\n")
    quick.commit()
    assert all("2 pins behind" in text for text in texts(quick))
    start_over(quick)
    change_case(quick)
    quick.commit()
    assert all("behind" not in text for text in texts(quick))
    assert len(impact(quick)["stale_pins"]) == 2


def test_only_a_named_reviewer_is_credited(quick):
    change_requirement(quick)
    quick.commit("Edit", trailer(R, A), "Spec-Reviewed-By: Product owner")
    quick.commit("Review", trailer(R, B))
    assert [pair["confirmed_by"]["reviewer"] for pair in pairs_of(impact(quick), R)] == [None, "Product owner"]
    for text in texts(quick):
        assert (text.count("reviewed by"), text.count("a commit by Shop QA")) == (1, 1)
        assert "reviewed by Product owner" in text


def test_the_comment_gives_a_uid_to_paste(quick):
    path = f"{KNOWLEDGE}/requirements/gift-cards/requirement.yml"
    quick.write(path, "id: gift-cards\nsource: native\nlabel: Gift cards\naxis: []\n")
    quick.edit("A", "uid: 01K5A0000000000000000000S1\n", "")
    change_case(quick)
    quick.commit()
    comment = quick.run("github", "--dry-run").out
    assert comment == quick.run("github", "--dry-run").out
    for file, line in zip((SHOP["A"], path), re.findall(r"uid: \w{26}", comment), strict=True):
        quick.write(file, f"{quick.read(file)}{line}\n")
    assert rules(quick, "validate") == []


def test_a_reference_to_a_test_in_a_file_is_shown_as_found(quick):
    quick.write("tests/test_pay.py", "def test_card(): ...\n")
    for case, file in ((A, "tests/test_pay.py"), (B, "tests/gone.py")):
        quick.run("binding", "set", "--case", case, "--mode", "automated", "--reference", f"{file}::test_card")
    quick.commit()
    for command in (["show", R], *(["coverage", "--format", name] for name in ("text", "markdown", "html"))):
        output = quick.run(*command).out
        assert output.count("(no such path)") == 1
        assert re.search(r"gone\.py::test_card[^\n]*\(no such path\)", output)
    assert quick.run("show", A, "--format", "json").json["reference_status"] == "missing"
