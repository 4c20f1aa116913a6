"""The table of commands. A command's module is imported only when that command is run.

Each module has `configure(parser)`, `run(arguments) -> exit code`, an `EXAMPLE`, and a docstring for `--help`.
"""

import argparse
import sys
from importlib import import_module
from typing import Any, NoReturn

from markharness_hooks import __version__
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.text import did_you_mean, quoted

PROGRAM = "markharness-hooks"

COMMANDS_BY_HEADING = {
    "checks": {
        "validate": "check the knowledge files",
        "pins": "find requirements whose source changed after they were pinned",
        "trailers": "check the Spec-Reviewed trailers of a message or a range",
        "alignment": "find requirements that changed without their tests, and the reverse",
        "check": "run all four checks",
    },
    "reports": {
        "impact": "show what a branch touches",
        "coverage": "show which cases cover which requirements, and a release's scope",
        "show": "show one requirement or test case",
        "results": "match test reports to cases",
        "verify": "run the project's commands and the checks, and give one verdict",
        "inventory": "write the whole project as JSON",
        "prime": "print a short digest of the project",
    },
    "writing": {
        "init": "set up a project, its hooks and its workflow",
        "review": "confirm open pairs with sealed trailers",
        "knowledge reconcile": "create, edit, rename and move knowledge from an Intent",
        "knowledge remove": "remove a requirement, feature, behavior or scenario",
        "knowledge intent-from-strictdoc": "print an Intent for the requirements of StrictDoc documents",
        "axes add": "register an axis",
        "binding set": "record how a case is run",
        "binding list": "list the bindings",
        "release scope set": "record the cases chosen for a release",
        "release scope show": "show the cases chosen for a release",
    },
    "other": {
        "explain": "explain a rule",
        "github": "run as a GitHub Action",
        "completion": "print a shell completion script",
    },
}
COMMANDS = {name: summary for commands in COMMANDS_BY_HEADING.values() for name, summary in commands.items()}


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # No abbreviations: a script that relied on one would break when a flag is added.
        super().__init__(allow_abbrev=False, formatter_class=_formatter, **options)

    def error(self, message: str) -> NoReturn:
        usage = f"see `{self.prog} --help`"
        _, found, unknown = message.partition("unrecognized arguments: -")
        flags = self._option_string_actions if found else ()
        raise CannotCheck(message[:500], did_you_mean(f"-{unknown}".split()[0].partition("=")[0], flags, usage))


def parse_arguments(words: list[str]) -> argparse.Namespace:
    for name in COMMANDS:
        if words[: name.count(" ") + 1] == name.split():
            parser = _configured(_Parser(prog=f"{PROGRAM} {name}"), name)
            return parser.parse_args(words[name.count(" ") + 1 :])
    typed = " ".join(word for word in words[:3] if not word.startswith("-"))
    group = [name for name in COMMANDS if f"{name} ".startswith(f"{typed} ".lstrip())]
    if not group and not words[0].startswith("-"):
        raise CannotCheck(
            f"there is no command {quoted(typed)}", did_you_mean(typed, COMMANDS, f"see `{PROGRAM} --help`")
        )
    overview = _overview(group)
    options = [word for word in words if word.startswith("-")]
    if options and options[0] not in ("-h", "--help", "--version"):
        raise CannotCheck("options go after the command", f"write `{PROGRAM} COMMAND {options[0]} ...`")
    overview.parse_args(options[:1])
    overview.print_help(sys.stderr)
    raise SystemExit(CannotCheck.exit_code)


def whole_parser() -> argparse.ArgumentParser:
    """With every command imported, for shell completion."""
    top = _overview([])
    groups = {"": top.add_subparsers()}
    for name, summary in COMMANDS.items():
        *parents, last = name.split()
        for depth, word in enumerate(parents):
            if (path := " ".join(parents[: depth + 1])) not in groups:
                groups[path] = (
                    groups[" ".join(parents[:depth])].add_parser(word, help=f"{path} commands").add_subparsers()
                )
        _configured(groups[" ".join(parents)].add_parser(last, help=summary), name)
    return top


def _configured(parser: argparse.ArgumentParser, name: str) -> argparse.ArgumentParser:
    module = import_module(f"{__package__}.commands.{name.replace(' ', '_').replace('-', '_')}")
    parser.description = module.__doc__
    parser.epilog = "example:\n" + "\n".join(f"  {line}" for line in module.EXAMPLE.splitlines())
    parser.add_argument("-d", "--dir", metavar="DIR", help="the project's root (default: found from here)")
    module.configure(parser)
    parser.add_argument(
        "--color",
        choices=("auto", "always", "never"),
        default="auto",
        help="auto honours NO_COLOR (default: auto)",
    )
    parser.set_defaults(run=module.run)
    return parser


def _overview(names: list[str]) -> argparse.ArgumentParser:
    sections = [
        f"{heading}:\n" + "\n".join(rows)
        for heading, commands in COMMANDS_BY_HEADING.items()
        if (rows := [f"  {name:32} {summary}" for name, summary in commands.items() if name in names])
    ]
    parser = _Parser(
        prog=PROGRAM,
        usage="%(prog)s COMMAND [OPTIONS]",
        description="Catches the requirement that changed without its test, and the reverse.\n\n"
        + "\n\n".join(sections),
        epilog="exit codes: 0 no error, 1 errors or a refused write, 2 could not check\n\n"
        f"example:\n  {PROGRAM} {names[0] if 0 < len(names) < len(COMMANDS) else 'impact'} --help",
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    return parser


def _formatter(prog: str) -> argparse.HelpFormatter:
    # Left to find the width, argparse imports shutil in every run.
    return argparse.RawDescriptionHelpFormatter(prog, width=100, max_help_position=32)
