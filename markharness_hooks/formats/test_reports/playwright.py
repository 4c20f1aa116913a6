"""Reads the report of Playwright's `json` reporter."""

from collections.abc import Iterator

from markharness_hooks.formats.inputs import (
    JsonObject,
    Unusable,
    error_outside_tests,
    excerpt,
    list_at,
    optional_text_at,
    parse_json,
    text_at,
)
from markharness_hooks.formats.test_reports.outcomes import TITLE_SEPARATOR, Outcome, ReportedTest, case_uids


def read_runs(text: str, uid_name: str) -> Iterator[ReportedTest]:
    """One record for each test in each project."""
    report = parse_json(text)
    if not isinstance(report, dict) or "suites" not in report:
        raise Unusable("is JSON, but not a Playwright report: it has no `suites`")
    if errors := list_at(report, "errors"):
        message = optional_text_at(errors[0], "message") or optional_text_at(errors[0], "value")
        raise error_outside_tests(message)
    for file_suite in list_at(report, "suites"):
        # A spec's own `file` is where `test()` was called, which may be a helper that several files share.
        file = text_at(file_suite, "file").replace("\\", "/")
        for name, spec in _specs(file_suite, ()):
            # The `id` is no identity: older versions repeat a spec for each project under a new one.
            definition = _place(spec)
            tags = ["@" + tag.removeprefix("@") for tag in list_at(spec, "tags", str)]
            for test in list_at(spec, "tests"):
                uids = case_uids(_annotated(test, uid_name), tags)
                yield ReportedTest(file, name, uids, _outcome(test), definition)


def _specs(suite: JsonObject, groups: tuple[str, ...]) -> Iterator[tuple[str, JsonObject]]:
    for spec in list_at(suite, "specs"):
        yield TITLE_SEPARATOR.join((*groups, text_at(spec, "title"))), spec
    for group in list_at(suite, "suites"):
        title = text_at(group, "title")
        yield from _specs(group, (*groups, title) if title else groups)


def _place(spec: JsonObject) -> str | None:
    line, column = spec.get("line"), spec.get("column")
    if line and isinstance(line, int) and isinstance(column, int):
        return f"{text_at(spec, 'file')}:{line}:{column}"
    return None


def _annotated(test: JsonObject, uid_name: str) -> Iterator[str]:
    for holder in (test, *list_at(test, "results")):
        for annotation in list_at(holder, "annotations"):
            if annotation.get("type") == uid_name:
                yield optional_text_at(annotation, "description") or ""


def _outcome(test: JsonObject) -> Outcome:
    status = text_at(test, "status")
    passed_once = any(result.get("status") == "passed" for result in list_at(test, "results"))
    proved = passed_once and test.get("expectedStatus") == "passed"
    match status:
        case "expected":
            return Outcome.PASSED if proved else Outcome.SKIPPED
        case "flaky":
            # Playwright also says "flaky" of a test that failed and was skipped on its retry.
            return Outcome.FLAKY if proved else Outcome.FAILED
        case "skipped":
            return Outcome.SKIPPED
        case "unexpected":
            return Outcome.FAILED
    raise Unusable(f"has a test with the unknown status `{excerpt(status)}`")
