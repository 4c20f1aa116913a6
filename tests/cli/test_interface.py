"""What all commands have in common: help, flags, colour, completion and the error boundary."""

import os
import re
import shlex
import shutil
from collections import defaultdict
from unittest import mock

import pytest

from markharness_hooks.checks import all_rules
from markharness_hooks.cli.parser import COMMANDS, PROGRAM, parse_arguments
from tests.support.shop import change_case
from tests.support.terminal import on_a_terminal


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example_that_parses(quick, command):
    result = quick.run(*command.split(), "--help")
    examples = re.findall(rf"{PROGRAM} ({command}\b[^|>)\n#]*)", result.out.partition("\nexample:\n")[2])
    assert result.code == 0
    assert examples
    for example in examples:
        parse_arguments(shlex.split(example.removesuffix("2")))


def test_a_flag_takes_the_same_kind_of_value_everywhere(quick):
    values = defaultdict(set)
    for command in COMMANDS:
        for flag, value in re.findall(r"\[(--[a-z-]+)(?: ([A-Z]+))?[] ]", quick.run(*command.split(), "--help").out):
            values[flag].add(bool(value))
    assert {"--base", "--at", "--no-cache"} <= values.keys()
    assert {flag for flag, kinds in values.items() if len(kinds) > 1} <= {"--format", "--color"}


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("valdate", "did you mean `validate`?"),
        ("release scope sett", "did you mean `release scope set`?"),
        ("impact --worktre", "did you mean `--worktree`?"),
        ("impact --format yaml", "see `markharness-hooks impact --help`"),
        ("validate --staged --at HEAD", "not allowed with"),
        ("-d . validate", "options go after the command"),
        ("pins --all", "pins --fix --all"),
        ("explain stale-pins", "did you mean `stale-pin`?"),
        ("trailers missing.txt", "cannot read the message file"),
        ("knowledge", "knowledge reconcile"),
        ("", "usage:"),
    ],
)
def test_a_usage_error_is_exit_2_with_what_to_do(quick, words, advice):
    result = quick.run(*words.split())
    assert (result.code, result.out) == (2, "")
    assert advice in result.err


def test_at_and_head_are_accepted_for_each_other_unless_a_command_has_both():
    assert parse_arguments(["coverage", "--head", "v1"]).at == "v1"
    assert parse_arguments(["impact", "--at=v1"]).head == "v1"
    both = parse_arguments(["check", "--at", "v1", "--head", "v2"])
    assert (both.at, both.head) == ("v1", "v2")


def test_every_rule_is_explained(quick):
    listing = quick.run("explain").out
    for rule, severity in ((each.id, each.severity) for each in all_rules().values()):
        assert re.search(rf"(?m)^  {rule} +{severity} +\S", listing)
        assert len(quick.run("explain", rule).out.split("\n\n")[1]) > 40


def test_it_runs_as_a_module(shop):
    assert shop.call("python", "-m", "markharness_hooks", "--version").out.startswith(f"{PROGRAM} 0.")


def test_a_bug_is_exit_2_without_a_traceback(quick):
    with mock.patch("markharness_hooks.checks.validate.check.check", side_effect=KeyError("oops")):
        result = quick.run("validate", env={"MARKHARNESS_HOOKS_TRACEBACK": ""})
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith("error: internal error: KeyError")


def test_a_missing_git_is_named(shop):
    result = shop.run("validate", env={"PATH": str(shop.path)})
    assert result.code == 2
    assert "install Git" in result.err


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
class TestOnATerminal:
    def test_colour(self, shop):
        change_case(shop), shop.commit()
        assert "\x1b[1;31merror" in on_a_terminal(shop, PROGRAM, "alignment").out
        assert "\x1b" not in on_a_terminal(shop, PROGRAM, "alignment", env={"NO_COLOR": "1"}).out
        assert "\x1b" not in shop.run("alignment").out
        assert "\x1b" in shop.run("alignment", "--color=always", env={"NO_COLOR": "1"}).out

    def test_a_clean_check_speaks_to_a_person_and_not_in_a_hook(self, shop):
        assert on_a_terminal(shop, PROGRAM, "validate").out == "No findings.\r\n"
        assert on_a_terminal(shop, PROGRAM, "validate", env={"PRE_COMMIT": "1"}).out == ""

    @pytest.mark.parametrize("variable", ["", "PRE_COMMIT", "CI"])
    def test_a_long_run_shows_progress_except_in_a_log(self, shop, variable):
        script = (
            "from markharness_hooks import progress; progress._QUIET_SECONDS = 0\n"
            "from markharness_hooks.cli.main import main; main(['validate'])"
        )
        output = on_a_terminal(shop, "python", "-c", script, env={variable: "1"} if variable else {}).out
        assert ("Reading files" in output) == (not variable)


@pytest.mark.skipif(os.name != "posix" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"), [("val", ["validate"]), ("impact --work", ["--worktree"]), ("release scope sh", ["show"])]
)
def test_bash_completion(shop, typed, offered):
    script = (
        f'eval "$({PROGRAM} completion bash)"; COMP_WORDS=({PROGRAM} {typed}); COMP_CWORD={len(typed.split())}; '
        f'$(complete -p {PROGRAM} | sed -E "s/.*-F ([^ ]+).*/\\1/"); echo "${{COMPREPLY[@]}}"'
    )
    assert shop.call("bash", "-c", script).out.split() == offered
