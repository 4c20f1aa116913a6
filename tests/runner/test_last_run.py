"""A commit hook whose inputs have not changed prints its last output again. That may change nothing but its time."""

from random import Random
from unittest import mock

import pytest

from markharness_hooks.cli import parser
from tests.support.in_process import quickened
from tests.support.shop import A, R, change_case, trailer

IN_A_HOOK = {"GIT_INDEX_FILE": ".git/index"}
HOOKS = {"validate": ["validate"], "pins": ["pins"], "trailers": ["trailers", "--commit-msg", ".git/message"]}
OTHER_REQUIREMENT = "other/.markharness/knowledge/requirements/lost/requirement.yml"


def run_hooks(repo, env=IN_A_HOOK):
    """Holds each hook to its run without a cache. Returns the names of those that ran no check."""
    repo.git("add", "--all")
    message = repo.read(".git/message")
    is_first = not repo.file(".git/markharness-hooks").exists()
    repeated = set()
    for name, command in HOOKS.items():
        with mock.patch.object(parser, "parse_arguments", wraps=parser.parse_arguments) as parse:
            result = repo.run(*command, env=env)
        if not parse.called:
            repeated.add(name)
        repo.write(".git/message", message)
        if not is_first:
            assert result == repo.run(*command, "--no-cache", env=env)
            repo.write(".git/message", message)
    return repeated


@pytest.fixture
def warm(quick):
    quick.write(".git/message", "Edit the code\n")
    assert run_hooks(quick) == set()
    return quick


def add_broken_project(repo):
    repo.write("other/.markharness/config.toml", "")
    repo.write(OTHER_REQUIREMENT, "id: [\n")


def append(repo, path, text):
    repo.write(path, (repo.read(path) if repo.file(path).exists() else "") + text)


# Each change, with the hooks that it leaves alone.
CHANGES = {
    "code": (lambda repo: append(repo, "src/app.py", "pass\n"), set(HOOKS)),
    "case": (lambda repo: append(repo, "A", "# A comment\n"), {"pins"}),
    "broken-case": (lambda repo: append(repo, "B", "lable: x\n"), {"pins"}),
    "requirement": (lambda repo: append(repo, "R", "# A comment\n"), set()),
    "source": (lambda repo: append(repo, "SOURCE", "\n[TEXT]\nSTATEMENT: More.\n"), set()),
    "deleted-source": (lambda repo: repo.file("docs/refunds.sdoc").unlink(missing_ok=True), set()),
    "settings": (lambda repo: repo.write("CONFIG", "rules:\n  unknown-key: warning\n"), set()),
    "new-project": (add_broken_project, set()),
    "trailer": (lambda repo: repo.write(".git/message", f"Edit\n\n{trailer(R, A)}\n"), {"validate", "pins"}),
    "near-trailer": (lambda repo: repo.write(".git/message", "Edit\n\nSpec-Review: x\n"), {"validate", "pins"}),
    "utf-16": (lambda repo: repo.write(".git/message", "Edit".encode("utf-16-le")), {"validate", "pins"}),
    "merge": (lambda repo: repo.write(".git/MERGE_HEAD", repo.git("rev-parse", "main")), {"validate", "pins"}),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_hook_runs_again_when_one_of_its_inputs_changes(warm, name):
    change, left_alone = CHANGES[name]
    change(warm)
    assert run_hooks(warm) == left_alone


def test_random_changes_commits_and_resets_never_repeat_a_wrong_output(warm):
    random = Random(0)
    steps = [change for name, (change, _) in CHANGES.items() if name != "merge"]
    steps += [lambda repo: repo.commit()] * 6 + [lambda repo: repo.write(".git/message", "Edit\n")] * 3
    steps += [lambda repo: repo.git("reset", "--soft", "main"), lambda repo: repo.git("reset", "--hard", "main")] * 2
    repeated = set()
    for step in random.choices(steps, k=15):
        step(warm)
        repeated |= run_hooks(warm)
    assert repeated


@pytest.mark.parametrize("folder", ["", "sub/"])
def test_tracked_files_are_inputs(repo, folder):
    repo = quickened(repo)
    repo.write(f"{folder}.markharness/config.toml", "")
    repo.write(
        f"{folder}.markharness/hooks.yml", 'track:\n  requirements: [docs]\n  tests: ["**/test_*", "!data/**"]\n'
    )
    repo.write(f"{folder}docs/spec.md", "## REQ-1 Pay\n\nA shopper can pay.\n")
    repo.write(f"{folder}test_pay.py", "def test_pay():  # REQ-1\n    assert pay()\n")
    repo.commit()
    repo.write(".git/message", "Edit\n")
    run_hooks(repo)
    for path, left_alone in {
        "src/pay.py": set(HOOKS),
        "data/test_input.txt": set(HOOKS),
        "test_pay.py": {"pins"},
        "src/test_new.py": {"pins"},
        "docs/empty.md": {"pins"},
    }.items():
        append(repo, folder + path, "pass\n")
        assert run_hooks(repo) == left_alone, path
        repo.commit()


def test_the_commit_after_an_edit_runs_no_check(warm):
    change_case(warm)
    run_hooks(warm)
    warm.commit()
    assert run_hooks(warm) == set(HOOKS)


def test_a_journal_on_disk_is_an_input(warm):
    warm.write(".git/info/exclude", ".hooks-journal\n")
    warm.write(".markharness/.hooks-journal", "")
    assert run_hooks(warm) == {"trailers"}


def test_a_warning_is_repeated_in_the_right_colours(warm):
    warm.edit("A", "label: Valid card", "label: 404")
    warm.commit()
    run_hooks(warm)
    assert "validate" in run_hooks(warm)
    assert "warning[upstream-incompatible]" in warm.run("validate", env=IN_A_HOOK).out
    assert run_hooks(warm, IN_A_HOOK | {"NO_COLOR": "1"}) == set()


def test_an_error_is_excused_only_while_head_has_it(warm):
    warm.edit("A", "label:", "lable:")
    warm.commit()
    assert warm.run("validate", env=IN_A_HOOK).code == 0
    warm.git("reset", "--soft", "main")
    assert warm.run("validate", env=IN_A_HOOK).code == 1


def test_a_tolerated_duplicate_is_judged_again_because_head_decides_which_file_is_the_copy(warm):
    warm.write("CONFIG", "rules:\n  duplicate-id: warning\n")
    warm.edit("B", "id: declined-card", "id: valid-card")
    run_hooks(warm)
    warm.commit()
    assert "validate" not in run_hooks(warm)


def test_a_note_comes_back_when_its_file_is_staged_again(warm):
    warm.edit("SOURCE", "Refund policy", "Returns policy")
    warm.commit()
    run_hooks(warm)
    assert "pins" in run_hooks(warm)
    warm.git("reset", "--soft", "main")
    assert "note[pin-behind]" in warm.run("pins", env=IN_A_HOOK).out


def test_a_pinned_version_that_git_has_pruned_is_noticed(warm):
    warm.edit("SOURCE", "Refund policy", "Returns policy")
    warm.git("checkout", "--quiet", "--orphan", "rewritten")
    warm.commit()
    run_hooks(warm)
    assert "pins" in run_hooks(warm)
    warm.git("branch", "--delete", "--force", "main", "work")
    warm.git("reflog", "expire", "--expire=now", "--all")
    warm.git("gc", "--quiet", "--prune=now")
    assert "pins" not in run_hooks(warm)


def test_the_working_tree_is_never_answered_from_the_staged_files(warm):
    warm.edit("A", "label:", "lable:")
    assert warm.run("validate", "--staged").code == warm.run("validate", "--staged").code == 0
    assert warm.run("validate").code == 1


def test_a_damaged_record_is_passed_over(warm):
    record = warm.file(".git/markharness-hooks/last-validate")
    record.write_bytes(record.read_bytes()[:-1])
    assert run_hooks(warm) == {"pins", "trailers"}


def test_a_repeated_hook_imports_no_check(shop):
    shop.run("validate", env=IN_A_HOOK)
    imports = shop.run("validate", env=IN_A_HOOK | {"PYTHONPROFILEIMPORTTIME": "1"}).err
    imported = {line.split()[-1] for line in imports.splitlines()}
    assert "markharness_hooks.runner.last_run" in imported
    assert imported.isdisjoint({"argparse", "subprocess", "typing", "sqlite3", "markharness_hooks.checks"})


def test_a_message_without_trailers_loads_nothing_that_judges_them(shop):
    change_case(shop), shop.git("add", "--all")
    shop.write(".git/message", "Edit a case\n")
    result = shop.run(*HOOKS["trailers"], env=IN_A_HOOK | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split()[-1] for line in result.err.splitlines()}
    assert "touched-pairs" in result.out
    assert "markharness_hooks.analysis.alignment" in imported
    assert imported.isdisjoint({"markharness_hooks.analysis.targets", "markharness_hooks.analysis.confirmations"})
