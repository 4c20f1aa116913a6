"""One verdict on a branch: the project's commands, the four checks, and the reports that the tests wrote."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import NamedTuple

from markharness_hooks.analysis.impact import Record, impact_report
from markharness_hooks.analysis.results import results_of, unknown_uids
from markharness_hooks.formats.knowledge.entities import Case
from markharness_hooks.formats.knowledge.paths import in_project
from markharness_hooks.git.files import Files
from markharness_hooks.git.ranges import Range
from markharness_hooks.git.trees import Changes
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.project.bindings import Binding, bindings_of
from markharness_hooks.runner.branch import Branch, open_branch
from markharness_hooks.runner.workspace import Workspace
from markharness_hooks.text import collapsed, listed, quoted
from markharness_hooks.verification.commands import CommandRun, run_command
from markharness_hooks.verification.criteria import criterion_of
from markharness_hooks.verification.e2e import E2eDecision, decide_e2e
from markharness_hooks.verification.evidence import Evidence
from markharness_hooks.verification.own_checks import judge_knowledge, judge_reports
from markharness_hooks.verification.record import Tally

_DEFAULT_TIMEOUT_SECONDS = 1800
_REPORT_WRITERS = ("tests", "e2e")


class Verification(NamedTuple):
    record: Record
    range: Range
    runs: dict[str, CommandRun]


def verify(workspace: Workspace, base: str | None, e2e: bool | None, announce: Callable[[str], None]) -> Verification:
    """`e2e` is True for `--e2e` and False for `--no-e2e`. `CannotCheck` comes before any command has run."""
    branch = open_branch(workspace, base, uncommitted=workspace.working_files(), one_project=True)
    return _Verifier(branch, announce).verify(e2e)


class _Verifier:
    def __init__(self, branch: Branch, announce: Callable[[str], None]) -> None:
        self._branch = branch
        self._workspace = branch.workspace
        [self._project] = branch.projects
        self._settings = self._project.config.verify
        self._evidence = Evidence(self._workspace.repository, self._project.root, self._settings.get("reports", ()))
        self._announce = announce
        self._tally = Tally()
        self._runs: dict[str, CommandRun] = {}

    def verify(self, e2e_asked: bool | None) -> Verification:
        # Working files are read lazily, so all of this is settled before a command can touch them.
        files, tally = self._project.files, self._tally
        uncommitted = any(files.entry(path) != files.trees.entry(files.tree, path) for path in files.uncommitted_paths)
        judged = self._judged_files(files)
        knowledge = judge_knowledge(self._branch)
        cases, bindings = self._affected(knowledge)

        for name in ("build", "typecheck", "lint", "tests"):
            if obstacle := self._obstacle(name):
                tally.skipped(name, obstacle)
            else:
                self._run(name)
        e2e = self._run_e2e(e2e_asked, cases)
        if not self._runs:
            tally.issues.append("nothing was verified: no command ran; set `verify.tests` in `.markharness/hooks.yml`")

        tally.checks += knowledge.checks
        writers = [name for name in _REPORT_WRITERS if name in self._settings]
        judge_reports(tally, self._evidence, all_writers_ran=all(name in self._runs for name in writers))
        self._judge_cases(cases, bindings)
        tally.issues += knowledge.issues
        tally.suggestions += knowledge.suggestions
        self._require_unchanged(judged)
        span = self._branch.range
        return Verification(tally.record(self._project.root, span, e2e, uncommitted), span, self._runs)

    def _affected(self, knowledge: Tally) -> tuple[list[Case], dict[str, Binding]]:
        """Broken files are a FAIL like any other: the caller can fix them and try again."""
        try:
            report = impact_report(self._branch.assessment(self._project))
            bindings = bindings_of(self._project)
        except CannotCheck as error:
            if not error.findings:
                raise
            knowledge.issues.append(f"no acceptance criterion could be judged: {error.message}")
            return [], {}
        if not report["affected_cases"]:
            knowledge.suggestions.append("the range affects no test case, so there is no acceptance criterion")
        return [self._project.cases_named(each["case_id"])[0] for each in report["affected_cases"]], bindings

    def _obstacle(self, name: str) -> str | None:
        if name not in self._settings:
            return f"no `{name}` command is configured"
        # What is left of an earlier build could pass the tests.
        return "the build failed" if "build" in self._runs and self._runs["build"].exit_code else None

    def _run(self, name: str) -> None:
        settings, command = self._settings, self._settings[name]
        timeout = int(settings.get("timeouts", {}).get(name) or settings.get("timeout") or _DEFAULT_TIMEOUT_SECONDS)
        self._announce(f"{name}: {collapsed(command)}")
        # Only these are watched, or a formatter that tidies an old report would make it look new.
        with self._evidence.watching() if name in _REPORT_WRITERS else nullcontext():
            run = self._runs[name] = run_command(command, self._workspace.location(self._project.root), timeout)
        ending = f"timed out after {timeout} s" if run.timed_out_after else f"exited with {run.exit_code}"
        (self._tally.failed if run.exit_code else self._tally.passed)(name, f"{quoted(collapsed(command))} {ending}")

    def _run_e2e(self, asked: bool | None, cases: list[Case]) -> E2eDecision:
        decision = decide_e2e(asked, cases, self._obstacle("e2e"))
        if decision.ran:
            self._run("e2e")
        elif asked and "e2e" not in self._settings:
            self._tally.failed("e2e", decision.reason)
        else:
            self._tally.skipped("e2e", decision.reason)
        return decision

    def _judge_cases(self, cases: list[Case], bindings: dict[str, Binding]) -> None:
        tally, tests = self._tally, self._evidence.tests
        results = results_of(cases, bindings, tests)
        tally.criteria = list(map(criterion_of, results))
        tally.issues += [f"{each['case_id']}: {each['evidence']}" for each in tally.criteria if each["met"] is False]
        remarks = {
            "for a person to check": [each["case_id"] for each in tally.criteria if each["met"] is None],
            "unbound, though a test carries the UID (see `markharness-hooks binding set`)": [
                result.case.id for result in results if result.tests and result.mode is None
            ],
            "several tests carry the UID of": [result.case.id for result in results if result.test_count > 1],
            "tests carry UIDs that match no case": [each["case_uid"] for each in unknown_uids(self._project, tests)],
        }
        tally.suggestions += [f"{remark}: {listed(names)}" for remark, names in remarks.items() if names]
        if not self._evidence.patterns and any(result.is_automated for result in results):
            tally.issues.append("automated cases need evidence: list the tests' reports under `verify.reports`")

    def _judged_files(self, files: Files) -> Changes:
        """The files that a verdict rests on, as far as they differ from HEAD."""
        folder = in_project(self._project.root, "").rstrip("/")
        sources = set(self._project.requirement_units.values("source_path")).intersection(files.uncommitted_paths)
        entries = files.uncommitted_under(folder) | {path: files.entry(path) for path in sources}
        return {path: entry for path, entry in entries.items() if entry != files.trees.entry(files.tree, path)}

    def _require_unchanged(self, before: Changes) -> None:
        after = self._judged_files(self._workspace.working_files())
        if changed := sorted({path for path, _ in before.items() ^ after.items()}):
            self._tally.issues.append(f"changed while the commands ran, so run `verify` again: {listed(changed, 3)}")
