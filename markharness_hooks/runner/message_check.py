"""Runs `trailers` on a message that is being written, against the files staged with it."""

from functools import cached_property

from markharness_hooks import limits
from markharness_hooks.analysis.alignment import Alignment, Concern
from markharness_hooks.analysis.changes import Comparison, compared_with
from markharness_hooks.analysis.confirmations import UNSEALED, is_broken_seal
from markharness_hooks.analysis.seals import sealed_line
from markharness_hooks.analysis.targets import Outcome, Rejection, Review, resolve, settle
from markharness_hooks.checks import trailers as check
from markharness_hooks.checks.validate.rules import LIMIT_EXCEEDED
from markharness_hooks.formats.trailers import Trailer, read_message
from markharness_hooks.git.files import Files
from markharness_hooks.model.findings import Finding, Place, has_errors, judged
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.runner.message_file import MessageFile
from markharness_hooks.runner.workspace import Workspace


class _StagedProject:
    def __init__(self, project: Snapshot, is_merge: bool) -> None:
        self.project = project
        self._is_merge = is_merge

    @cached_property
    def since_head(self) -> Comparison:
        return compared_with(self.project, self.project.files.tree)

    def resolve(self, trailer: Trailer) -> Outcome:
        needs_changes = len(trailer.targets) == 1 and not self._is_merge
        return resolve(trailer, self.project, self.since_head.changed_identities() if needs_changes else ())

    def amend_would_resolve(self, trailer: Trailer) -> bool:
        """A hook is not told of `--amend`, under which the commit also holds what HEAD changed."""
        repository = self.project.files.repository
        if len(trailer.targets) != 1 or self._is_merge or not repository.head or repository.find_commit("HEAD^2"):
            return False
        amended = compared_with(self.project, self.project.files.trees.of_commit(repository.find_commit("HEAD^")))
        return isinstance(resolve(trailer, self.project, amended.changed_identities()), Review)

    def sealed_line(self, review: Review) -> str:
        requirement = self.project.requirements_with_identity([review.requirement_identity])[0]
        case = next(case for case in self.project.cases_of(requirement) if case.identity == review.case_identity)
        return sealed_line(self.project, requirement, case)

    def unconfirmed_by(self, reviews: list[Review]) -> list[Finding]:
        project, paths = self.project, list(self.project.files.uncommitted_paths)
        if self._is_merge or not paths or not project.relevant_paths(paths):
            return []
        confirmed = {review.pair_key for review in reviews}
        pairs = [pair for pair in Alignment(project, [self.since_head], ()).pairs if pair.needs_review]
        pairs = [pair for pair in pairs if pair.concern is not Concern.BOTH_NEW and pair.key not in confirmed]
        return judged([check.touched(pairs)], project.config.rules) if pairs else []


def check_message(workspace: Workspace, location: str | None) -> list[Finding]:
    """Seals the accepted trailers in the file, unless the message is refused."""
    file = MessageFile(workspace.repository, location)
    chosen = workspace.projects(Files.staged(workspace.repository))
    general_rules = chosen[0].config.rules
    if file.is_too_long:
        message = f"the message is longer than {limits.MESSAGE_BYTES // limits.MIB} MiB"
        return judged([Finding.of(LIMIT_EXCEEDED, message, "shorten it", Place(file.path, 1, 1))], general_rules)
    trailers, uncounted = read_message(file.text)
    is_merge = bool(workspace.repository.merge_heads())
    everyone = chosen[0].all_projects if trailers else chosen
    staged = {project.root: _StagedProject(project, is_merge) for project in everyone}
    findings = judged((check.uncounted(line, file.path) for line in uncounted), general_rules)
    reviews: list[Review] = []
    sealed_lines: dict[int, str] = {}
    seal_notes: list[Finding] = []
    for trailer in trailers:
        root, outcome = settle({root: each.resolve(trailer) for root, each in staged.items()})
        owner = staged[chosen[0].root if root is None else root]
        config = owner.project.config
        if isinstance(outcome, Review) and config.seal == "required" and trailer.is_upstream and not trailer.seal:
            outcome = UNSEALED._replace(suggestions=[owner.sealed_line(outcome)])
        if isinstance(outcome, Rejection):
            lenient = root is not None and owner.amend_would_resolve(trailer)
            findings += judged([check.rejected_in_message(trailer, outcome, file.path, lenient)], config.rules)
        elif is_broken_seal(trailer, outcome):
            right_line = owner.sealed_line(outcome)
            findings += judged([check.broken_seal(trailer, outcome, file.path, right_line)], config.rules)
        else:
            reviews.append(outcome)
            if not (trailer.seal or trailer.is_upstream or config.seal == "off"):
                sealed_lines[trailer.line] = owner.sealed_line(outcome)
                seal_notes += judged([check.sealed(trailer, outcome, file.path)], config.rules)
    if has_errors(findings):
        return findings
    if sealed_lines:
        file.replace_lines(sealed_lines)
    advice = [finding for project in chosen for finding in staged[project.root].unconfirmed_by(reviews)]
    return findings + seal_notes + advice
