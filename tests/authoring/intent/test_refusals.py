import pytest

from markharness_hooks.authoring.disk.lock import identity_lock
from tests.authoring.intents import KNOWLEDGE, apply, in_pay, problems, reconcile, scenario, uid
from tests.support.contracts import assert_matches_contract

pytestmark = pytest.mark.usefixtures("quick")

SCENARIOS = "features[0].behaviors[0].scenarios"


def test_every_problem_of_the_requirements_is_listed(shop):
    external = {"source": "external", "source_key": "K", "source_revision": "current"}
    assert problems(
        shop,
        mode="replace",
        requirements=[
            {"id": "Bad Id", "source": "nativ"},
            {"id": "a", "key": "k", "source": "native", "label": "a\nb", "source_revision": "current"},
            {"id": "a", "key": "k", "source": "native"},
            {"id": "b", "source": "external", "source_locator": "docs/refunds.sdoc", "source_revision": "9d85d50c"},
            {"id": "c", **external, "source_locator": "../outside.sdoc"},
            {"id": "card-payment", "source": "native"},
            {"uid": uid("R2"), "id": "refund-fee", "lable": "x"},
            {"uid": uid("R2")},
            {"uid": uid("F1")},
            {"label": " "},
            "text",
        ],
    ) == [
        "invalid_format mode",
        "invalid_slug requirements[0].id",
        "missing_required_field requirements[0].source",
        "multiline_label requirements[1].label",
        "invalid_source_revision requirements[1].source_revision",
        "duplicate_id requirements[2].id",
        "duplicate_key requirements[2].key",
        "missing_required_field requirements[3].source_key",
        "invalid_source_revision requirements[3].source_revision",
        "invalid_source_revision requirements[4].source_locator",
        "ambiguous_identity requirements[5].id",
        "conflicting_existing_value requirements[6].id",
        "misspelt_key requirements[6].lable",
        "duplicate_uid requirements[7].uid",
        "unknown_uid requirements[8].uid",
        "missing_required_field requirements[9].id",
        "missing_required_field requirements[9].label",
        "invalid_format requirements[10]",
    ]


def test_every_problem_of_the_features_is_listed(shop):
    bad_steps = [{"steps": ["plain", {"action": "a", "use": "b"}], "results": []}]
    unknown_use = [{"steps": [{"use": "open-kart"}], "results": ["Seen."]}]
    twins = {"id": "valid", "description": "D", "scenarios": [scenario("card")]}
    assert problems(
        shop,
        features=[
            *in_pay(
                scenario("pay-late"), scenario("a", phases=bad_steps), scenario("b", phases=unknown_use), {"id": "c"}
            ),
            {"id": "new", "axis": ["iu"], "forked_from": "gone", "contributes_to": ["card-paymnt", uid("R9")]},
            {"id": "other", "behaviors": [{"uid": uid("B2")}]},
            {"id": "checkout-pay", "behaviors": [twins]},
        ],
    ) == [
        f"redundant_prefix {SCENARIOS}[0].id",
        f"invalid_format {SCENARIOS}[1].phases[0].steps[0]",
        f"invalid_format {SCENARIOS}[1].phases[0].steps[1]",
        f"missing_required_field {SCENARIOS}[1].phases[0].results",
        f"invalid_procedure_reference {SCENARIOS}[2].phases[0].steps[0].use",
        f"missing_required_field {SCENARIOS}[3].description",
        f"missing_required_field {SCENARIOS}[3].phases",
        "unknown_axis features[1].axis[0]",
        "unknown_forked_from features[1].forked_from",
        "unknown_local_reference features[1].contributes_to[0]",
        "unknown_uid features[1].contributes_to[1]",
        "conflicting_scope features[2].behaviors[0].uid",
        "duplicate_case_id features[3].behaviors[0].scenarios[0].id",
    ]


def test_no_problem_is_cut_off(shop):
    phases = [{"steps": [{"action": ""}] * 40, "results": ["Seen."]}]
    assert len(problems(shop, features=in_pay(*(scenario(f"s{n}", phases=phases) for n in range(30))))) == 1200


def test_a_problem_has_its_line_its_location_and_a_suggestion(shop):
    shop.write(
        "new.yml", "format: markharness/knowledge-intent/v1\nmode: merge\nfeatures:\n  - id: a\n    axis: [uii]\n"
    )
    result = shop.run("knowledge", "reconcile", "new.yml")
    assert (result.code, result.out) == (1, "")
    assert result.err.startswith(
        "new.yml:5:12: error[unknown_axis] the axis `uii` is not registered (features[0].axis[0])\n"
        "   5 |     axis: [uii]\n"
        "     |            ^^^\n"
        "  help: did you mean `ui`?\n"
    )


@pytest.mark.parametrize("data", [b"", b"a: [", "mode: merge\n".encode("utf-16")])
def test_what_is_no_intent_is_an_invalid_document(shop, data):
    result = shop.run("knowledge", "reconcile", "-", "--json", stdin=data)
    assert result.code == 1
    assert [(each["code"], each["location"]) for each in result.json["diagnostics"]] == [
        ("invalid_format", "<document>")
    ]
    assert_matches_contract("intent_refused", result.json)


def test_a_missing_intent_is_a_usage_error(shop):
    result = shop.run("knowledge", "reconcile", "gone.yml")
    assert result.code == 2
    assert "cannot read the Intent `gone.yml`" in result.err


def test_procedures_must_stay_for_unlisted_and_moved_scenarios(shop):
    moved = {"uid": uid("F2"), "behaviors": [{"uid": uid("B2"), "scenarios": [{"uid": uid("S1")}]}]}
    assert problems(shop, features=[*in_pay(procedures=[]), moved]) == [
        "invalid_procedure_reference features[0].behaviors[0].procedures",
        "invalid_procedure_reference features[1].behaviors[0].scenarios[0].uid",
    ]


def test_a_folder_that_a_renamed_element_kept_is_not_reused(shop):
    assert problems(shop, features=[{"uid": uid("F1"), "id": "till"}, {"id": "checkout"}, {"id": "x" * 300}]) == [
        "conflicting_existing_value features[1].id",
        "conflicting_existing_value features[2].id",
    ]


def test_an_element_without_uid_or_with_broken_events_is_not_guessed_at(shop):
    apply(shop, requirements=[{"uid": uid("R1"), "id": "card"}])
    min(shop.file(f".markharness/identity-events/requirements/{uid('R1')}").iterdir()).write_bytes(b"type: issued\n")
    shop.edit("A", f"uid: {uid('S1')}\n", "")
    assert problems(shop, requirements=[{"uid": uid("R1"), "id": "cards"}], features=in_pay({"id": "valid-card"})) == [
        "invariant_violation requirements[0].id",
        f"invariant_violation {SCENARIOS}[0].id",
    ]


def test_an_unreadable_file_may_hold_any_id_so_nothing_is_written(shop):
    shop.write(f"{KNOWLEDGE}/features/draft/feature.yml", "id: [wallet\n")
    assert problems(shop, features=[{"id": "wallet"}]) == ["invariant_violation <document>"]


def test_a_held_lock_is_a_refusal_in_json_too(shop):
    with identity_lock(shop.path):
        result = reconcile(shop, "--json", features=[{"id": "wallet"}])
    assert (result.code, result.json["diagnostics"][0]["code"]) == (1, "write_refused")
    assert_matches_contract("intent_refused", result.json)
