"""Names and short cuts for tests on the `shop` project."""

import re

from tests.support.contracts import assert_matches_contract

R = "card-payment"
A = "tc-checkout-pay-valid-card"
B = "tc-checkout-pay-declined-card"
EXTERNAL = "refund-window"
EXTERNAL_CASE = "tc-refunds-request-last-day"
R_UID = "01K5A0000000000000000000R1"
A_UID = "c67a97b8-83ad-5690-8536-e478cb2b6eb7"


def trailer(*targets):
    return f"Spec-Reviewed: no-change-required ({', '.join(targets)})"


def change_requirement(repo, word="debit"):
    repo.edit("R", "pay by ", f"pay by {word} ")


def change_case(repo, which="A", word="new"):
    repo.edit(which, "Pay with a ", f"Pay with a {word} ")


def impact(repo, *arguments, **options):
    result = repo.run("impact", "--format", "json", *arguments, **options)
    assert result.code == 0, result.text
    assert_matches_contract("change_impact", result.json)
    return result.json


def states_in(report):
    return {(r["requirement_id"], c["case_id"]): c["status"] for r in report["requirements"] for c in r["cases"]}


def states(repo, *arguments, **options):
    return states_in(impact(repo, *arguments, **options))


def findings(repo, *arguments, **options):
    record = repo.run(*arguments, "--format", "json", **options).json
    assert_matches_contract("findings", record)
    return record["findings"]


def rules(repo, *arguments, **options):
    return [f"{each['severity']}[{each['rule']}]" for each in findings(repo, *arguments, **options)]


def rules_in(text):
    return re.findall(r"\b(?:error|warning|note)\[[a-z-]+\]", text)


def trailers_in(text):
    return [line for line in text.splitlines() if line.startswith("Spec-Reviewed:")]
