"""Compare each open pair of a requirement and a test case, and record those that agree as sealed trailers.

It judges HEAD plus what is staged, and commits only what is staged.
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from contextlib import ExitStack

from markharness_hooks.cli.lines import print_lines, print_remark
from markharness_hooks.cli.options import add_base, add_no_cache, workspace_of
from markharness_hooks.cli.output import print_document, print_notice, print_text, style_for
from markharness_hooks.model.errors import CannotCheck, Refused
from markharness_hooks.review.choices import Choices
from markharness_hooks.review.commit import Destination, commit, require_committable
from markharness_hooks.review.survey import OpenPair, Selection, Survey, take_survey
from markharness_hooks.text import abbreviated, counted, listed, printable

EXAMPLE = """\
markharness-hooks review --amend
markharness-hooks review --requirement card-payment --all -m "Name the kinds of card"
markharness-hooks review --base v1.4.0 --print"""

_Look = Callable[[], Survey]


def configure(parser: ArgumentParser) -> None:
    add_base(parser)
    for flag, name in (("requirement", "R"), ("case", "C")):
        help = f"only the pairs of this {flag}, by id or UID; may be repeated"
        parser.add_argument(f"--{flag}", metavar=name, action="append", default=[], help=help)
    parser.add_argument("--all", action="store_true", help="confirm every chosen pair without asking")
    parser.add_argument("--print", action="store_true", help="only print the chosen pairs' trailers")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("-m", "--message", metavar="TEXT", action="append", help="a paragraph of the commit's message")
    where.add_argument("--amend", action="store_true", help="record in the last commit, keeping its message")
    parser.add_argument("--allow-empty", action="store_true", help="commit even if nothing is staged")
    add_no_cache(parser)


def run(arguments: Namespace) -> int:
    if arguments.print and (arguments.message or arguments.amend or arguments.allow_empty):
        raise CannotCheck("`--print` makes no commit", "leave out `--message`, `--amend` and `--allow-empty`")
    selection = Selection(arguments.base, arguments.requirement, arguments.case)
    with ExitStack() as workspaces:

        def look() -> Survey:
            """In a new workspace each time, because an editor or a hook may have changed HEAD or the index."""
            with workspace_of(arguments) as for_disk:
                return take_survey(workspaces.enter_context(workspace_of(arguments)), for_disk, selection)

        survey = look()
        if survey.unstaged_paths:
            print_remark(arguments, "note", f"edits that are not staged do not count: {listed(survey.unstaged_paths)}")
        if not survey.pairs:
            print_notice(_nothing_open(survey, selection) + ("" if arguments.print else " No commit was made."))
            return 0
        if arguments.print:
            print_document("".join(f"{each.line}\n" for each in survey.confirmable))
            return int(_report_obstacles(survey.pairs, arguments))
        return _review(survey, look, arguments)


def _review(survey: Survey, look: _Look, arguments: Namespace) -> int:
    on_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    names_one_pair = len(arguments.requirement) == len(arguments.case) == len(survey.pairs) == 1
    if not (arguments.all or on_terminal or names_one_pair):
        raise CannotCheck(
            f"there is no terminal on which to ask about {counted(len(survey.pairs), 'open pair')}",
            "list them with `--print`, choose with `--requirement` and `--case`, and confirm those with `--all`",
        )
    destination = Destination("\n\n".join(arguments.message or ()).strip(), arguments.amend, arguments.allow_empty)
    require_committable(survey.branch, destination)
    choices = Choices(survey.branch.workspace.repository)
    if on_terminal and not arguments.all:
        return _walk(survey, look, choices, destination, arguments)
    if _report_obstacles(survey.pairs, arguments):
        raise Refused("nothing was recorded", "fix that, or choose other pairs with `--requirement` and `--case`")
    return _record(survey, survey.pairs, look, choices, destination, arguments)


def _walk(survey: Survey, look: _Look, choices: Choices, destination: Destination, arguments: Namespace) -> int:
    from markharness_hooks.review.screen import Screen
    from markharness_hooks.review.walk import Walk

    walk = Walk(survey, look, choices, Screen(style_for(arguments).colour))
    try:
        walk.run()
        print_text("\n")
        now = look()
        pairs = [each for each in now.confirmable if each.line in walk.confirmed]
        for line in sorted(walk.confirmed.keys() - {each.line for each in pairs}):
            print_remark(
                arguments, "warning", f"{walk.confirmed[line].name} is left out: it changed after you confirmed it"
            )
        choices.forget(walk.confirmed.keys() - {each.line for each in now.pairs})
        if edited := [path for path in now.unstaged_paths if path not in survey.unstaged_paths]:
            print_remark(arguments, "note", f"stage your edits to {listed(edited)} with `git add`, then review again")
        if not pairs:
            print_notice(f"Nothing was recorded. {_still_open(now)}")
            return 0
        return _record(now, pairs, look, choices, destination, arguments)
    finally:
        if kept := choices.lines.intersection(walk.confirmed):
            print_notice(f"\nThe next `review` will offer again the {counted(len(kept), 'pair')} that you confirmed.")


def _record(
    survey: Survey, pairs: list[OpenPair], look: _Look, choices: Choices, destination: Destination, arguments: Namespace
) -> int:
    warnings = require_committable(survey.branch, destination)
    sys.stdout.flush()
    if not commit(survey.branch, pairs, destination):
        raise Refused("Git refused the commit, so nothing was recorded", "fix what it says above, and review again")
    after = look()
    head = abbreviated(str(after.branch.range.head))
    # A hook can rewrite the message, or stage other text than was sealed.
    still_open = {each.paths for each in after.pairs}
    failed = [each for each in pairs if each.paths in still_open]
    recorded = [each.line for each in pairs if each.paths not in still_open]
    choices.forget(recorded)
    print_lines(recorded)
    print_notice(f"Confirmed {counted(len(recorded), 'pair')} in {head}. {_still_open(after)}".rstrip())
    for warning in warnings:
        print_remark(arguments, "warning", warning)
    for each in failed:
        print_remark(
            arguments, "error", f"{each.name} is still open: a hook changed a side or the message; review again"
        )
    return int(bool(failed))


def _report_obstacles(pairs: Iterable[OpenPair], arguments: Namespace) -> bool:
    obstacles = [(each.name, each.obstacle) for each in pairs if each.obstacle]
    for name, (cause, remedy) in obstacles:
        print_remark(arguments, "error", f"{name} cannot be confirmed: {cause}; {remedy}")
    return bool(obstacles)


def _nothing_open(survey: Survey, selection: Selection) -> str:
    span = survey.branch.range
    which = "No chosen pair" if selection.requirements or selection.cases else "No pair"
    since = f"since {printable(span.base_name)}" if span.base_name else "in the whole history"
    merged = "" if selection.base else " For work that is already merged, pass `--base LAST_TAG`."
    return f"{which} is open {since} ({counted(len(span.commits) - 1, 'commit')}, and what is staged).{merged}"


def _still_open(survey: Survey) -> str:
    return f"Still open: {counted(survey.open_count, 'pair')}." if survey.open_count else ""
