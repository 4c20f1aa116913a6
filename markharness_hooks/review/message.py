"""The commit message that carries the trailers."""

import re
from collections.abc import Iterator, Mapping, Sequence

from markharness_hooks.analysis.targets import Review, resolve
from markharness_hooks.formats.trailers import read_message, trailer_line
from markharness_hooks.model.errors import Refused
from markharness_hooks.review.survey import OpenPair
from markharness_hooks.runner.branch import Branch
from markharness_hooks.text import counted

_GIT_TRAILER = re.compile(r"[A-Za-z0-9-]+: .*|\(cherry picked from commit .*")


def default_subject(pairs: Sequence[OpenPair]) -> str:
    requirements = {each.pair.requirement.path: each.pair.requirement.id for each in pairs}
    what = next(iter(requirements.values())) if len(requirements) == 1 else counted(len(requirements), "requirement")
    return f"Review {what} against {counted(len({each.pair.case.path for each in pairs}), 'test case')}"


def with_trailers(message: str, lines: Sequence[str]) -> str:
    """The lines join a closing block of trailers, so that Git still sees those. An open code fence is closed."""
    body = message.rstrip("\r\n \t")
    _, has_body, last_paragraph = body.replace("\r\n", "\n").rpartition("\n\n")
    in_block = has_body and all(map(_GIT_TRAILER.fullmatch, last_paragraph.split("\n")))
    joints = ["\n" if in_block else "\n\n"]
    joints += [f"\n{max(runs, key=len)}\n\n" for mark in "`~" if (runs := re.findall(f"{mark}{{3,}}", body))]
    for joint in joints:
        whole = body + joint + "".join(f"{line}\n" for line in lines)
        if any(trailer.line == whole.count("\n") for trailer in read_message(whole).trailers):
            return whole
    raise Refused("the message would be too long to be read", "confirm fewer pairs at once, with `--requirement`")


def amended(message: str, branch: Branch, pairs: Sequence[OpenPair]) -> str:
    """HEAD's message, with the lines of `pairs` in place of any that it has for them."""
    rows: Mapping[int, str | None] = dict(enumerate(message.split("\n"), 1)) | dict(_revised_lines(branch, pairs))
    kept = "\n".join(row for row in rows.values() if row is not None)
    return with_trailers(kept if kept.strip() else default_subject(pairs), [each.line for each in pairs])


def _revised_lines(branch: Branch, pairs: Sequence[OpenPair]) -> Iterator[tuple[int, str | None]]:
    """By line number, what takes the place of a trailer of HEAD."""
    head = branch.range.head
    has_staged_files = bool(branch.projects[0].files.uncommitted_paths)
    renewed = {(each.project.root, each.pair.requirement.uid, each.pair.case.scenario.uid) for each in pairs}
    for project in branch.projects[0].all_projects:
        ledger = branch.ledger(project)
        for commit, trailer, review, voided_by, _ in ledger.confirmations:
            if commit.id != head:
                continue
            if (project.root, *review[:2]) in renewed:
                yield trailer.line, None
            elif not trailer.seal and has_staged_files and (voided_by or len(trailer.targets) == 1):
                # Left as it is, the line would be read against the amended commit, whose text nobody confirmed.
                targets = trailer.targets if len(trailer.targets) == 2 else (review.requirement_id, review.case_id)
                yield trailer.line, trailer_line(targets[0], targets[1], review.seal)
        spoilt = [trailer for commit, trailer, _ in ledger.rejected if commit.id == head]
        for indented in (line for commit, line in ledger.uncounted if commit.id == head):
            spoilt += [each._replace(line=indented.line) for each in read_message(indented.text.strip()).trailers]
        for trailer in spoilt:
            outcome = resolve(trailer, project, ())
            if isinstance(outcome, Review) and (project.root, *outcome[:2]) in renewed:
                yield trailer.line, None
