import pytest
from hypothesis import given
from hypothesis import strategies as st

from markharness_hooks.formats.trailers import read_message

CLEAN = "Spec-Reviewed: no-change-required (r, tc-a)"


def targets(message):
    return [trailer.malformed or trailer.targets for trailer in read_message(message).trailers]


@pytest.mark.parametrize(
    "line",
    [
        CLEAN,
        CLEAN + "\r",
        "spec-reviewed: No-Change-Required (r, tc-a)",
        "SPEC-REVIEWED:no-change-required(r,tc-a)",
        "Spec-Reviewed :  no-change-required  ( r ,  tc-a )  \t",
        "Spec-Reviewed：no-change-required（r，tc-a）",
        "Spec-Reviewed：\u3000no-change-required（r、tc-a）",
        "Spec-Reviewed:\xa0no-change-required (r, tc-a)",
        "Spec-Reviewed: requirement=r case=tc-a reason=no-change-required",
        "Spec-Reviewed: case=tc-a   requirement=r",
        "Spec-Reviewed: Requirement = r Case = tc-a REASON=NO-CHANGE-REQUIRED",
    ],
)
def test_spellings_give_the_clean_result(line):
    assert targets(f"Subject\n\n{line}\n") == [("r", "tc-a")]
    assert read_message(line).uncounted == []


@pytest.mark.parametrize(
    "message",
    [
        CLEAN,
        f"\ufeff{CLEAN}",
        f"Subject\n{CLEAN}",
        f"Title (#1)\r\n\r\n* One\r\n\r\n{CLEAN}\r\n\r\n* Two\r\n\r\n---------\r\n\r\nCo-authored-by: QA",
        f"Subject\n\nSome prose.\n{CLEAN}\nFixes #12",
        f"Subject\n\n---\n{CLEAN}",
        f"Subject\n\n{CLEAN}\n(cherry picked from commit abc)",
        f"Subject\n\n```\ncode\n```\n{CLEAN}",
        f"Subject\n\n```inline``` is no fence\n{CLEAN}",
        f"Subject\n\n````\n```\n````\n{CLEAN}",
    ],
)
def test_any_line_in_column_0_counts(message):
    assert targets(message) == [("r", "tc-a")]


def test_a_repeated_key_keeps_every_value():
    assert targets(f"{CLEAN}\n{CLEAN.replace('tc-a', 'tc-b')}") == [("r", "tc-a"), ("r", "tc-b")]


@pytest.mark.parametrize(
    "message",
    [
        f"> {CLEAN}",
        f"# {CLEAN}",
        f"```\n{CLEAN}\n```",
        f"~~~text\n  {CLEAN}\n~~~",
        f"~~~\n```\n{CLEAN}\n~~~",
        "Add Spec-Reviewed trailers",
        "Spec-Reviewed trailers are sealed now",
        "Signed-off-by: QA\nReviewed-by: QA\nCode-Reviewed: yes\nPeer-reviewed: yes",
    ],
)
def test_quotations_and_prose_are_passed_over(message):
    assert read_message(message) == ([], [])


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (f"    {CLEAN}", "column 0"),
        (f"\t{CLEAN}", "column 0"),
        (f"\u3000{CLEAN}", "column 0"),
        (f"* {CLEAN}", "column 0"),
        (f"1. {CLEAN}", "column 0"),
        (f"Subject\r\r{CLEAN}\r", "lone CR"),
        (f"```\n{CLEAN}", "never closed"),
        (CLEAN.replace("Reviewed", "Review"), "is not the key"),
        (CLEAN.replace("Spec-", "Sepc-"), "is not the key"),
        (CLEAN.replace("Spec-", "Spec_"), "is not the key"),
        (CLEAN.replace("Spec-", "Spec "), "is not the key"),
        (CLEAN.replace("Spec-", "Spec\u2010"), "is not the key"),
        (CLEAN.replace("Spec-", "Spec\u2013"), "is not the key"),
        (CLEAN.replace("Reviewed", "Reviewed-by"), "is not the key"),
        (CLEAN.replace(":", ""), "a colon"),
        (CLEAN.replace(":", "="), "a colon"),
        (CLEAN.replace(":", ";"), "a colon"),
        ("x" * 5_000_000 + f"\n{CLEAN}", "longer than 4 MiB"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_near_misses_are_reported_and_not_counted(message, reason):
    trailers, [uncounted] = read_message(message)
    assert trailers == []
    assert reason in uncounted.reason


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("", "no reason"),
        ("no-change-required", "no target"),
        ("no-change-required ( , )", "no target"),
        ("(r, tc-a)", "no reason"),
        ("looks-fine (r, tc-a)", "the only reason"),
        ("no-change-required (r, tc-a, tc-b)", "more than one pair"),
        ("no-change-required (r, tc-a) (r, tc-b)", "one pair of brackets"),
        ("no-change-required r tc-a", "one pair of brackets"),
        ("no-change-required (r, tc-a", "one pair of brackets"),
        ("no-change-required (r, tc-a) @123", "8 hex digits"),
        ("requirement=r", "needs both"),
        ("requirement=r case=tc-a case=tc-b", "given twice"),
        ("requirement=r case=tc-a by=me", "is none of"),
        ("requirement=r case=tc-a reason=tired", "the only reason"),
        ("no-change-required (r, tc-a)" + " " * 3000 + "x", "longer than"),
    ],
    ids=lambda value: value[:40],
)
def test_malformed_values_are_rejected(value, reason):
    [found] = targets(f"Spec-Reviewed: {value}")
    assert reason in found


def test_a_seal_is_read_in_any_case():
    [trailer] = read_message(f"{CLEAN} ＠3F9A1C07").trailers
    assert (trailer.targets, trailer.seal) == (("r", "tc-a"), "3f9a1c07")


@pytest.mark.parametrize("wrap", ["\n", "\n ", "\r\n\t"])
def test_a_seal_that_was_wrapped_onto_the_next_line_still_seals(wrap):
    [trailer] = read_message(f"{CLEAN}{wrap}@3f9a1c07\n").trailers
    assert (trailer.targets, trailer.seal) == (("r", "tc-a"), "3f9a1c07")


PIECES = st.sampled_from(["Spec-Reviewed:", " ", "no-change-required", "(", ")", ",", "@", "=", "r", "case=", "\r"])


@given(st.lists(PIECES | st.text(st.characters(exclude_characters="\n"), max_size=3)).map("".join))
def test_a_line_with_the_key_is_never_dropped_in_silence(value):
    [trailer] = read_message(f"Spec-Reviewed: {value}").trailers
    assert bool(trailer.targets) != bool(trailer.malformed)
