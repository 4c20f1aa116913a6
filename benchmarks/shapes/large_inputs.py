"""Inputs far above real use. Each is read, or refused by name, within 10 seconds and 1 GiB."""

import os
from contextlib import contextmanager

from benchmarks import knowledge
from benchmarks.repositories import checkout
from benchmarks.tables import Figure

_ENDLESS_TEMPLATE = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"


def junit_report(stopwatch):
    repo = _small_project(stopwatch)
    log = "INFO the shop answered one more request, and all went well\n" * 3288
    with _scratch_file(stopwatch, "junit.xml") as path:
        with path.open("w", encoding="utf-8") as file:
            file.write("<testsuite>\n")
            for number in range(1000):
                file.write(f'<testcase name="test_{number}"><system-out>{log}</system-out></testcase>\n')
            file.write("</testsuite>\n")
        yield _figure("`results` reads a JUnit report of 194 MB, mostly logs", stopwatch, repo, "results", path)


def wrong_file(stopwatch):
    repo = _small_project(stopwatch)
    commands = {
        "`results`": ["results"],
        "`--verify-report`": ["github", "--dry-run", "--base=main", "--verify-report"],
        "`--input`": ["knowledge", "intent-from-strictdoc", "--input"],
    }
    with _scratch_file(stopwatch, "backup.bin") as path:
        path.write_bytes(b"not a report\n" * 100_000)
        os.truncate(path, 1_200_000_000)
        for label, command in commands.items():
            name = f"{label} refuses a file of 1.2 GB"
            yield _figure(name, stopwatch, repo, *command, path, exit_codes=(0, 1, 2), says=path.name)


def huge_document(stopwatch):
    text = "[DOCUMENT]\nTITLE: Rules\n" + "".join(
        f"\n[REQUIREMENT]\nUID: REQ-{n}\nSTATEMENT: Pay.\n" for n in range(600_000)
    )
    path = "docs/huge.sdoc"
    files = [*knowledge.PROJECT_FILES, (path, text), knowledge.external_requirement(0, path, knowledge.blob_id(text))]
    repo = checkout(stopwatch.folder / "huge-document", files)
    yield _figure("`pins` on a `.sdoc` of 27 MiB and 600,000 nodes", stopwatch, repo, "pins", exit_codes=(0, 1, 2))


def endless_template(stopwatch):
    settings = (".markharness/hooks.yml", "templates:\n  impact: endless.md.j2\n")
    files = [*knowledge.PROJECT_FILES, settings, ("endless.md.j2", _ENDLESS_TEMPLATE)]
    repo = checkout(stopwatch.folder / "endless-template", files)
    command = "impact", "--base=main", "--format=markdown"
    name = "`impact` refuses a template with two nested loops"
    yield _figure(name, stopwatch, repo, *command, exit_codes=[2], says="endless.md.j2")


def _figure(name, stopwatch, repo, *arguments, **options):
    return Figure(name, stopwatch.time(repo, *arguments, weigh=True, **options), most_seconds=10, most_mebibytes=1024)


def _small_project(stopwatch):
    files = [*knowledge.PROJECT_FILES, knowledge.native_requirement(0, knowledge.rule(0)), *knowledge.cases(5, 5)]
    files.append(("docs/rules.sdoc", knowledge.document({1: knowledge.rule(1)})))
    return checkout(
        stopwatch.folder / "small-project", files, [("Edit a case\n", [knowledge.scenario(0, 0, version=1)])]
    )


@contextmanager
def _scratch_file(stopwatch, name):
    path = stopwatch.folder / name
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)
