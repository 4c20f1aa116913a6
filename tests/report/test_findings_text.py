from tests.support.shop import A, R, change_requirement, findings, rules_in, trailer, trailers_in


def test_the_pairs_of_one_requirement_stand_under_it_and_are_all_named(quick):
    for number in range(10, 38):
        text = quick.read("A").replace("valid-card", f"card-{number}").replace("00S1", f"S1{number}")
        quick.write(quick.file("A").parent.with_name(f"card-{number}") / "scenario.yml", text)
    quick.git("branch", "--force", "main", quick.commit())
    change_requirement(quick), quick.commit()
    text = quick.run("alignment").out
    assert rules_in(text) == ["error[unconfirmed-pair]"]
    assert "  - and 20 more, named in the lines below" in text
    assert "30 errors" in text
    assert len(trailers_in(text)) == len(findings(quick, "alignment")) == 30


def test_one_mistake_on_many_lines_of_a_message_is_folded(quick):
    quick.commit("Squashed", *[f"    {trailer(R, A)}"] * 10)
    assert "... and 7 more like these, down to line 12." in quick.run("trailers").out


def test_the_marks_stand_under_wide_characters(quick):
    quick.edit("FEATURE", "[ui]", "[画面, 検索]")
    assert "   4 | axis: [画面, 検索]\n     |              ^^^^\n" in quick.run("validate").out
