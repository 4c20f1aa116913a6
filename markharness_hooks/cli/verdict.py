"""Prints a check's verdict in the format that was asked for."""

from argparse import Namespace

from markharness_hooks.cli.output import print_document, print_notice, print_text, report_stop, style_for
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.model.verdict import Verdict
from markharness_hooks.report.findings.text import describe_range, render_findings
from markharness_hooks.terminal import person_is_watching


def print_verdict(verdict: Verdict, arguments: Namespace) -> int:
    """Returns the exit code."""
    if arguments.format == "text":
        print_text(render_findings(verdict, style_for(arguments)))
        if not verdict.findings and not verdict.obstacle and person_is_watching():
            print_notice(f"No findings in {describe_range(verdict.range)}." if verdict.range else "No findings.")
    else:
        print_document(_for_programs(verdict, arguments.format))
    if verdict.obstacle:
        report_stop(CannotCheck(verdict.obstacle.message, verdict.obstacle.help), arguments)
    return verdict.exit_code


def _for_programs(verdict: Verdict, format_name: str) -> str | bytes:
    if format_name == "github":
        from markharness_hooks.report.findings.annotations import render_annotations

        return render_annotations(verdict)
    from markharness_hooks.report.json_output import findings_record, render_json

    if format_name == "sarif":
        from markharness_hooks.report.findings.sarif import sarif_log

        return render_json(sarif_log(verdict))
    if format_name == "gitlab":
        from markharness_hooks.report.findings.gitlab import code_quality_report

        return render_json(code_quality_report(verdict))
    return render_json(findings_record(verdict))
