"""Keeps a commit hook's output for `runner/last_run.py` to print again."""

import os
from argparse import Namespace

from markharness_hooks.cli.output import style_for
from markharness_hooks.git.files import Files
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.report.findings.text import render_findings
from markharness_hooks.runner.last_run import Inputs, remember
from markharness_hooks.runner.workspace import Workspace


def inputs_to_collect(arguments: Namespace, workspace: Workspace) -> Inputs | None:
    """None unless this is a hook's usual run: of the staged files, from the top level, and printed as text."""
    repository = workspace.repository
    reads_staged_files = repository.is_committing or getattr(arguments, "staged", True)
    has_other_options = any(getattr(arguments, option, None) for option in ("at", "dir", "fix", "no_cache"))
    if not reads_staged_files or has_other_options or arguments.format != "text":
        return None
    if not os.path.samefile(".", repository.top):
        return None
    return Inputs()


def remember_verdict(verdict: Verdict, inputs: Inputs | None, files: Files, arguments: Namespace) -> None:
    if inputs is None or verdict.exit_code:
        return
    staged = {path: entry and (entry.mode, entry.oid) for path, entry in files.staged_entries.items()}
    output = render_findings(verdict, style_for(arguments))
    remember(arguments.words, files.repository.git_dir, inputs, files.tree, staged, output)
