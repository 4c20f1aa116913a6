"""Prints the tables of `docs/performance.md`. Exits 1 if a figure is over its limit."""

import argparse
import os
import platform
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.peers import measure_peers
from benchmarks.project import COMMITS, Project
from benchmarks.stopwatch import Stopwatch, installed, peak_mebibytes

FOLDER = Path("build", "bench").resolve()
MOST_MEBIBYTES = 1024
MEMORY = "Peak memory in MiB, first run over 2,000 commits"
# Floors, at most: at 10,000 cases and at 100,000.
LIMITS = {
    "`trailers`: no trailer, nothing relevant staged": (0.8, 5),
    "`trailers`: one trailer, one case staged, warm": (2, 5),
    "`validate --staged`: one file edited, warm": (2, 5),
    "`pins --staged`: one file edited, warm": (2, 5),
    "`impact` over 50 commits, warm": (2, 5),
    "`impact` over 2,000 commits, warm": (5, 10),
    "The same as JSON, with a sealed trailer for each open pair": (),
    "`validate`, cold": (10, 110),
    "`impact` over 50 commits, cold": (10, 110),
    "`impact` over 2,000 commits, cold": (20, 130),
}


def one_round(stopwatch, program, project, repo, *, cold):
    """Yields floors in the order of `LIMITS`. Each warm run is the first to see its edit."""

    def timed(*arguments):
        return stopwatch.floors(repo, [program, *arguments])

    def stage_a_case():
        path, text, message = project.edit(of_case=True)
        repo.write(path, text)
        repo.git("add", path)
        repo.write(".git/message", message)

    def commit():
        repo.git("commit", "--quiet", "--file=.git/message")

    def impact(commits, *options):
        return timed("impact", "--base", repo.git("rev-parse", f"HEAD~{commits}"), *options)

    repo.write("src/app.py", repo.read("src/app.py") + "# More\n")
    repo.git("add", "src/app.py")
    repo.write(".git/message", "Edit the code\n")
    yield timed("trailers", ".git/message")
    for arguments in (("trailers", ".git/message"), ("validate", "--staged"), ("pins", "--staged")):
        stage_a_case()
        yield timed(*arguments)
        commit()
    for commits, *options in ((50,), (COMMITS,), (COMMITS, "--format=json")):
        impact(commits)
        stage_a_case()
        commit()
        yield impact(commits, *options)
    if cold:
        yield from (timed("validate", "--no-cache"), impact(50, "--no-cache"), impact(COMMITS, "--no-cache"))


def measure(stopwatch, program, project, arguments):
    """Yields each row's name with its cell, and whether that is within its limit."""
    repo = project.checkout(FOLDER)
    memory = peak_mebibytes(repo, [program, "check", f"--base=HEAD~{COMMITS}"])
    figures = defaultdict(list)
    for number in range(arguments.rounds):
        # With `full`, only the warm limits apply.
        cold = not project.full and (project.cases < 100_000 or number < 3)
        for name, floors in zip(LIMITS, one_round(stopwatch, program, project, repo, cold=cold), strict=False):
            figures[name].append(floors)
    for name, floors in figures.items():
        yield name, f"{median(floors):.1f}", not LIMITS[name] or median(floors) <= LIMITS[name][project.cases > 10_000]
    yield MEMORY, str(memory), memory < MOST_MEBIBYTES
    if not (project.full or arguments.no_peers):
        yield from ((name, cell, True) for name, cell in measure_peers(stopwatch, project, repo, FOLDER))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=["1000", "10000", "10000-full", "100000", "100000-full"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    scripts = installed(FOLDER / "markharness-hooks", ".")
    stopwatch = Stopwatch(scripts / "python")
    projects = [Project(int(size.removesuffix("-full")), full=size.endswith("-full")) for size in arguments.sizes]
    table, missed = defaultdict(dict), False
    for project in projects:
        print(f"Measuring {project.name}", file=sys.stderr)
        for row, cell, is_within in measure(stopwatch, scripts / "markharness-hooks", project, arguments):
            table[row][project.name] = cell if is_within else f"{cell} (over)"
            print(f"  {row}: {table[row][project.name]}", file=sys.stderr)
            missed |= not is_within
    print(f"| Floors | {' | '.join(project.name for project in projects)} | Limits |")
    print("|---|" + "--:|" * (len(projects) + 1))
    for row, cells in table.items():
        limits = " / ".join(map(str, LIMITS.get(row, [MOST_MEBIBYTES] if row == MEMORY else ())))
        print(f"| {row} | {' | '.join(cells.get(project.name, '') for project in projects)} | {limits} |")
    floor = median(stopwatch.floor_seconds) * 1000
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    print(f"\nOne floor: {floor:.0f} ms, on {machine}.")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
