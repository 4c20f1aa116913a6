"""The three promises of the gate, on random histories of a team. For a longer search, set `TEAM_SEEDS=200`."""

import os
from random import Random

import pytest

from markharness_hooks.checks import rules_of
from tests.support.shop import trailers_in
from tests.support.teams import Team, TrackedProject, YamlProject


def verdict_in(record):
    """The findings of `alignment`, and the range in which they were found."""
    findings = [each for each in record["findings"] if each["rule"] in rules_of("alignment")]
    return record["range"]["merge_bases"], sorted(
        (each["rule"], each["severity"], each["path"] or "") for each in findings
    )


def pairs_in(impact):
    return {
        f"{requirement['requirement_id']} {case['case_id']}": case["status"]
        for requirement in impact["requirements"]
        for case in requirement["cases"]
    }


def assert_one_verdict(team):
    typed = team.author.run("alignment", "--format", "json").json
    action = team.open_pull_request()
    for record in (action, team.push_through_plain_hook(), team.push_through_pre_commit("--format", "json").json):
        assert verdict_in(record) == verdict_in(typed), team.story
    assert pairs_in(action["impacts"][0]) == pairs_in(team.author.run("impact", "--format", "json").json), team.story


def assert_only_reviewed_text_is_confirmed(team):
    impact = team.author.run("impact", "--format", "json").json
    for names, status in pairs_in(impact).items():
        assert status != "confirmed" or team.texts_of(names) in team.reviewed, team.story


def assert_the_remedy_lifts_a_refusal(team):
    refusal = team.push_through_pre_commit()
    assert refusal.code in (0, 1), (refusal.text, team.story)
    if refusal.code == 0:
        return
    lines = trailers_in(refusal.out)
    offered = trailers_in(team.author.run("review", "--print").out)
    team.story.append(("remedy", lines))
    if team.random.random() < 0.5:
        team.confirm(lines)
    else:
        team.reviewed |= {team.texts_of(line) for line in offered}
        done = team.author.run("review", "--amend", "--all", "--allow-empty")
        assert done.code == 0, (done.text, team.story)
    assert team.push_through_pre_commit().code == 0, team.story


@pytest.mark.parametrize("project", [YamlProject, TrackedProject])
@pytest.mark.parametrize("seed", range(int(os.environ.get("TEAM_SEEDS", "2"))))
def test_the_gate_keeps_its_promises(tmp_path, project, seed):
    team = Team(tmp_path, project(), Random(seed))
    for _ in range(2):
        for _ in team.play(3):
            assert_only_reviewed_text_is_confirmed(team)
        assert_one_verdict(team)
        assert_the_remedy_lifts_a_refusal(team)
