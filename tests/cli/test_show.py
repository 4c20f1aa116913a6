import pytest

from tests.support.contracts import assert_matches_contract
from tests.support.shop import A_UID, EXTERNAL, R_UID, A, B, R, change_case


def show(repo, *arguments):
    details = repo.run("show", *arguments, "--format", "json").json
    assert_matches_contract(details["record_kind"], details)
    return details


def test_a_requirement_has_its_features_and_cases(quick):
    quick.run("binding", "set", "--case", A, "--mode", "automated", "--reference", "tests")
    quick.write("tests/test_pay.py", "")
    details = show(quick, R)
    assert details == show(quick, R_UID.lower())
    assert [feature["feature_id"] for feature in details["features"]] == ["checkout"]
    assert [(case["case_id"], case.get("reference_status")) for case in details["cases"]] == [(B, None), (A, "exists")]


def test_an_external_requirement_has_its_node_or_says_that_the_file_is_gone(quick):
    assert {"name": "TITLE", "text": "Refund window"} in show(quick, EXTERNAL)["source_text"]["fields"]
    quick.remove("SOURCE")
    assert "docs/refunds.sdoc (no such file)" in quick.run("show", EXTERNAL).out


def test_a_case_is_read_from_the_working_tree_or_a_commit(quick):
    committed = show(quick, A)
    assert committed == show(quick, A_UID) == show(quick, "01K5A0000000000000000000S1")
    assert committed["phases"][0]["steps"] == ["Sign in.", "Open the cart.", "Pay with a valid card."]
    change_case(quick)
    assert show(quick, A)["case_revision"] != committed["case_revision"]
    assert show(quick, A, "--at", "HEAD") == committed


def test_a_dangling_link_is_shown(quick):
    quick.remove("R")
    assert f"{R_UID}  (no requirement has this UID)" in quick.run("show", A).out


@pytest.mark.parametrize(
    ("name", "hint"),
    [("card-paymnet", f"did you mean `{R}`?"), ("valid-card", f"did you mean `{A}`?"), ("checkout", "--features")],
)
def test_an_unknown_name_gets_a_hint(quick, name, hint):
    result = quick.run("show", name)
    assert (result.code, hint in result.err) == (2, True)


def test_no_case_is_left_out_in_silence(quick):
    quick.write("B", "id: [")
    result = quick.run("show", R)
    assert (result.code, result.out, "declined-card/scenario.yml" in result.err) == (2, "", True)
