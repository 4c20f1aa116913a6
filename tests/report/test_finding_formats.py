"""`--format github` and `--format sarif`. The scenarios `check-github` and `check-sarif` hold whole outputs."""

from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.findings import Finding, Place
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.report.findings.annotations import render_annotations
from markharness_hooks.report.findings.sarif import sarif_log

OBSTRUCTED = Verdict([], None, CannotCheck("no base", "name one"))


def test_an_annotation_escapes_its_message_and_its_properties():
    finding = Finding("stale-pin", "100%0A\n::error::x ##[group]", None, Place("a,b:c%.yml", 2, 3))
    assert render_annotations(Verdict([finding])) == (
        "::error title=stale-pin,file=a%2Cb%3Ac%25.yml,line=2,col=3::"
        "100%250A\\n::error::x ## [group]%0Aat a,b:c%25.yml:2\n"
    )


def test_a_long_message_is_cut_before_it_is_escaped():
    assert render_annotations(Verdict([Finding("stale-pin", "%" * 5000, None)])).endswith("::" + "%25" * 4093 + "...\n")


def test_what_could_not_be_checked_is_no_clean_result():
    assert render_annotations(OBSTRUCTED) == "::error title=Could not check::no base%0Ahelp: name one\n"
    [invocation] = sarif_log(OBSTRUCTED)["runs"][0]["invocations"]
    assert invocation["executionSuccessful"] is False
    assert invocation["toolExecutionNotifications"][0]["message"]["text"] == "no base\nhelp: name one"


def test_sarif_takes_no_link_or_placeholder_from_the_repository():
    finding = Finding("stale-pin", "[a](b) {0}", None, Place("仕様 #1\udcff.yml"))
    [result] = sarif_log(Verdict([finding]))["runs"][0]["results"]
    assert result["message"]["text"] == r"\[a\](b) {{0}}"
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "%E4%BB%95%E6%A7%98%20%231%FF.yml"
