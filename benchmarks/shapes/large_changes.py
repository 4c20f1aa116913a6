"""One commit that changes or confirms a great deal. Linear work is held to its time on a quarter of the input."""

from benchmarks import knowledge
from benchmarks.repositories import checkout, trailer
from benchmarks.stopwatch import median_timing
from benchmarks.tables import Figure


def paragraphs(stopwatch):
    def text(size, version):
        return "\n\n".join(knowledge.rule(number, version) for number in range(size))

    yield from _growth(
        "`impact` as Markdown, one word changed in each of {:,} paragraphs",
        500,
        lambda size: _reworded(stopwatch, f"paragraphs-{size}", "markdown", text(size, 0), text(size, 1)),
    )


def table_row(stopwatch):
    def text(size, version):
        return "".join(f"| {(cell + version) % 2}{'ab'[version]} " for cell in range(size // 5))

    yield from _growth(
        "`impact` as HTML, a table row of {:,} characters changed throughout",
        1000,
        lambda size: _reworded(stopwatch, f"table-row-{size}", "html", text(size, 0), text(size, 1)),
    )


def unsealed_trailers(stopwatch):
    def line(case):
        return trailer("req-0", knowledge.case_id(case))

    yield from _trailers(stopwatch, "unsealed", 4000, line)


def one_sided_trailers(stopwatch):
    def line(case):
        return trailer(knowledge.case_id(case))

    yield from _trailers(stopwatch, "one-sided", 3000, line)


def comment(stopwatch):
    def requirements(version):
        return [knowledge.native_requirement(number, knowledge.rule(number, version)) for number in range(3000)]

    files = [*knowledge.PROJECT_FILES, *requirements(0), *knowledge.cases(15_000, per_requirement=5)]
    repo = checkout(stopwatch.folder / "open-pairs", files, [("Edit every requirement\n", requirements(1))])
    timing = stopwatch.repeat(repo, "github", "--dry-run", "--base=main", "--no-cache", exit_codes=[1], weigh=True)
    yield Figure("The Action's comment for 15,000 open pairs, cold", timing, 22, most_mebibytes=1024)


def _growth(name, size, measure):
    baseline = measure(size // 4)
    yield Figure(name.format(size // 4), baseline)
    yield Figure(f"The same with {size:,}", measure(size), most_times=4, baseline=baseline)


def _one_requirement(stopwatch, name, cases, before, after, message):
    files = [*knowledge.PROJECT_FILES, knowledge.native_requirement(0, before), *knowledge.cases(cases, cases)]
    return checkout(stopwatch.folder / name, files, [(message, [knowledge.native_requirement(0, after)])])


def _reworded(stopwatch, name, format_name, before, after):
    repo = _one_requirement(stopwatch, name, 5, before, after, "Reword\n")
    return stopwatch.repeat(repo, "impact", "--base=main", f"--format={format_name}", "--no-cache")


def _trailers(stopwatch, kind, size, line):
    def message(cases):
        return "Confirm every case\n\n" + "".join(map(line, range(cases)))

    def repository(cases):
        wordings = knowledge.rule(0), knowledge.rule(0, 1)
        return _one_requirement(stopwatch, f"{kind}-trailers-{cases}", cases, *wordings, message(cases))

    def in_a_message(cases):
        repo = repository(cases)
        repo.git("reset", "--soft", "main")
        timings = []
        for _ in range(min(stopwatch.rounds, 3)):
            repo.write(".git/message", message(cases))
            timings.append(stopwatch.time(repo, "trailers", ".git/message", "--no-cache"))
        return median_timing(timings)

    def in_history(cases):
        return stopwatch.repeat(repository(cases), "alignment", "--base=main", "--no-cache")

    yield from _growth(f"`trailers` on a message with {{:,}} {kind} trailers for one requirement", size, in_a_message)
    yield from _growth("`alignment` on a commit with {:,} of them", size, in_history)
