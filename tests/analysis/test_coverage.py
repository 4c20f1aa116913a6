import pytest

from fixtures.repo import Repo
from markharness_hooks.analysis.coverage import gaps_of
from markharness_hooks.runner.workspace import open_workspace
from tests.support.contracts import assert_matches_contract
from tests.support.in_process import quickened
from tests.support.shop import A_UID, EXTERNAL, R_UID, A, B, R

SHIPPING_UID = "01K5A0000000000000000000R2"


def coverage(repo, *arguments):
    report = repo.run("coverage", "--format", "json", *arguments).json
    assert_matches_contract("release_coverage", report)
    return report


def cases_in(report):
    return {each["requirement_id"]: [case["case_id"] for case in each["cases"]] for each in report["requirements"]}


def test_requirements_come_in_the_order_given(quick):
    assert list(cases_in(coverage(quick, "--requirements", f"{EXTERNAL},{R_UID},{R}"))) == [EXTERNAL, R]
    assert coverage(quick, "--requirements", "all") == coverage(quick)


def test_a_feature_whose_cases_all_link_elsewhere_is_a_gap(quick):
    for case in "AB":
        quick.edit(case, "\nuid:", f"\nrequirement_uids: [{SHIPPING_UID}]\nuid:")
    quick.commit()
    report = coverage(quick)
    assert report["gaps"] == [{"kind": "feature_has_no_case", "requirement_id": R, "feature_id": "checkout"}]
    assert report["requirements"][1]["feature_ids"] == ["checkout", "shipping"]
    with open_workspace(str(quick.path)) as workspace:
        assert gaps_of(workspace.project(workspace.files(at="HEAD"))) == report["gaps"]
    assert coverage(quick, "--features", "checkout")["gaps"] == report["gaps"]
    assert [quick.run("coverage", "--fail-on-gaps", *more).code for more in ([], ["--features", "shipping"])] == [1, 0]


def test_a_requirement_without_uid_is_only_a_gap_and_its_cases_stay_in_sight(quick):
    quick.edit("R", "uid:", "# uid:")
    quick.commit()
    report = coverage(quick)
    assert R not in cases_in(report)
    assert report["gaps"] == [{"kind": "requirement_has_no_feature", "requirement_id": R}]
    assert [case["case_id"] for case in report["cases_without_requirement"]] == [B, A]
    assert f"No requirement\n  {B}" in quick.run("coverage").out


@pytest.mark.parametrize("narrowing", [["--features", "checkout"], ["--axis", "ui"]])
def test_narrowing_hides_cases_without_making_gaps(quick, narrowing):
    assert cases_in(coverage(quick, *narrowing)) == {R: [B, A]}
    named = coverage(quick, *narrowing, "--requirements", EXTERNAL)
    assert (cases_in(named), named["gaps"]) == ({EXTERNAL: []}, [])


def test_a_scope_is_split_over_the_whole_project(quick):
    quick.run("release", "scope", "set", "--release", "v1", "--case", A)
    quick.commit()
    arguments = ("--release", "v1", "--requirements", EXTERNAL)
    assert coverage(quick, *arguments)["release"]["selected_case_uids"] == [A_UID]
    assert "1 in scope (1 not listed here), 1 possibly overlooked" in quick.run("coverage", *arguments).out


def test_an_unrecorded_release_is_said_in_every_format(quick):
    report = coverage(quick, "--release", "v9")
    assert report.pop("unrecorded_release") == "v9"
    assert report == coverage(quick)
    for name in ("text", "markdown", "html"):
        result = quick.run("coverage", "--release", "v9", "--format", name)
        assert (result.code, "is unrecorded" in result.out, A in result.out) == (0, True, True)


def test_references_are_exact_paths_from_the_project_root(tmp_path):
    repo = quickened(Repo.init(tmp_path / "repo"))
    repo.add_project(root="shop")
    statuses = dict.fromkeys(("./docs", "docs/", "docs/refunds.sdoc::x", "..", "shop/docs", "/shop/docs"), "missing")
    statuses |= {"docs": "exists", "docs/refunds.sdoc": "exists", "https://ci.example/1": "not_checked"}
    for reference, status in statuses.items():
        repo.run("binding", "set", "--case", B, "--mode", "automated", "--reference", reference)
        repo.commit()
        assert coverage(repo)["requirements"][0]["cases"][0]["reference_status"] == status, reference


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--requirements", "card-paymnet"], f"did you mean `{R}`?"),
        (["--requirements", ","], "at least one id"),
        (["--features", "chekout"], "did you mean `checkout`?"),
        (["--axis", "zz"], "choose from `api`, `ui`"),
        (["--release", "../x"], "cannot be a release id"),
        (["--at", "nowhere"], "names no commit"),
    ],
)
def test_what_cannot_be_found_is_exit_2(quick, arguments, said):
    result = quick.run("coverage", *arguments)
    assert (result.code, result.out, said in result.err) == (2, "", True)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".markharness/knowledge/features/checkout/pay/valid-card/scenario.yml", "id: ["),
        (
            ".markharness/knowledge/features/checkout/feature.yml",
            "id: checkout\nrequirement_uids: []\nlabel: C\naxis: ui",
        ),
        (f".markharness/bindings/{A_UID}.yml", "mode: sometimes"),
        (".markharness/bindings", "not a folder"),
        (".markharness/releases/v1.yaml", "case_uids: []"),
    ],
)
def test_a_file_that_could_change_the_report_stops_it(quick, path, text):
    quick.write(path, text)
    quick.commit()
    result = quick.run("coverage", "--release", "v1", "--axis", "ui")
    assert (result.code, result.out, path in result.err) == (2, "", True)


def test_uncommitted_changes_do_not_count_and_that_is_said(quick):
    before = quick.run("coverage")
    quick.remove("A")
    after = quick.run("coverage")
    assert (after.out, before.err, "uncommitted changes" in after.err) == (before.out, "", True)


def test_the_markdown_template_can_be_overridden(quick):
    quick.write("CONFIG", "templates:\n  coverage: report.j2\n")
    quick.write(
        "report.j2", '{% extends "coverage.md.j2" %}{% block cases %}{{ groups | length }} groups{% endblock %}'
    )
    quick.commit()
    page = quick.run("coverage", "--format", "markdown").out
    assert (page.startswith("## Release Coverage"), page.endswith("4 groups"), A in page) == (True, True, False)
