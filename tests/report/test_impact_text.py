from unittest import mock

from tests.support.shop import change_requirement, impact, trailers_in


def test_too_many_lines_to_paste_are_left_to_review_and_stay_in_the_json(quick):
    change_requirement(quick), quick.commit()
    assert len(trailers_in(quick.run("impact").out)) == 2
    with mock.patch("markharness_hooks.analysis.impact.MOST_TRAILERS_IN_BRIEF", 1):
        text = quick.run("impact").out
        assert all(case["trailer"] for case in impact(quick)["requirements"][0]["cases"])
    assert trailers_in(text) == []
    assert "To confirm the 2 open pairs, run `markharness-hooks review`" in text


def test_on_a_terminal_the_changed_words_stand_out(quick):
    change_requirement(quick), quick.commit()
    assert "\x1b[1;4;32mdebit \x1b[0m" in quick.run("impact", "--color=always").out


def test_a_range_that_touches_nothing_says_so(quick):
    quick.write("notes.txt", "Notes"), quick.commit()
    assert quick.run("impact").out.endswith("\nThe range touches no requirement and no test case.\n")
