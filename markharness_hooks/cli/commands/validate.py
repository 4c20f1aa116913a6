"""Check that every knowledge file is well formed, and that the references between them hold."""

from argparse import ArgumentParser, Namespace

from markharness_hooks.cli.options import add_check_options, add_file_options, files_of, workspace_of
from markharness_hooks.cli.verdict import print_verdict
from markharness_hooks.findings import Verdict
from markharness_hooks.runner.file_checks import validate

EXAMPLE = "markharness-hooks validate --staged"


def configure(parser: ArgumentParser) -> None:
    add_file_options(parser)
    add_check_options(parser)


def run(arguments: Namespace) -> int:
    with workspace_of(arguments) as workspace:
        findings = validate(workspace, workspace.projects(files_of(arguments, workspace)))
        return print_verdict(Verdict(findings), arguments)
