"""Whole projects of any size, YAML or tracked, each with a branch of reviewed edits."""

from itertools import count
from random import Random

from benchmarks import knowledge, repositories
from benchmarks.repositories import CODE, MARKER, trailer

CASES_PER_REQUIREMENT = 5


class Project:
    def __init__(self, name, cases, commits):
        self.name = name
        self.cases = cases
        self.requirements = cases // CASES_PER_REQUIREMENT
        self.commits = commits
        self._random = Random(cases)
        self._versions = count(1)

    def checkout(self, folder):
        # The edits are drawn even if the repository exists, because later edits go on from them.
        history = [self.edit(of_case=number % 2) for number in range(self.commits)]
        return repositories.checkout(folder / self.name, self._files(), history)

    def edit_code(self):
        """A commit that touches no requirement, test or source."""
        path, text = CODE
        return "Edit the code\n", [(path, f"{text}# Version {next(self._versions)}\n")]


class YamlProject(Project):
    """`full` adds an identity event per entity, a binding per case and 1,000 external requirements."""

    _NODES_PER_DOCUMENT = 100

    def __init__(self, cases, *, full=False, commits=2000):
        super().__init__(f"yaml-{cases}-{commits}" + ("-full" if full else ""), cases, commits)
        self._is_full = full
        self._external = min(1000, self.requirements // 2) if full else 0

    def edit(self, *, of_case):
        """A commit that changes one side of a pair, and confirms the pair."""
        case = self._random.randrange(self._external * CASES_PER_REQUIREMENT, self.cases)
        requirement = case // CASES_PER_REQUIREMENT
        version = next(self._versions)
        if of_case:
            file = knowledge.scenario(case, requirement, version)
        else:
            file = knowledge.native_requirement(requirement, knowledge.rule(requirement, version))
        return f"Edit {version}\n\n" + trailer(f"req-{requirement}", knowledge.case_id(case)), [file]

    def _files(self):
        yield from knowledge.PROJECT_FILES
        for first in range(0, self._external, self._NODES_PER_DOCUMENT):
            numbers = range(first, first + self._NODES_PER_DOCUMENT)
            path, text = f"docs/rules-{first}.sdoc", knowledge.document({n: knowledge.rule(n) for n in numbers})
            yield path, text
            yield from (knowledge.external_requirement(n, path, knowledge.blob_id(text)) for n in numbers)
        for number in range(self._external, self.requirements):
            yield knowledge.native_requirement(number, knowledge.rule(number))
        yield from knowledge.cases(self.cases, CASES_PER_REQUIREMENT)
        if self._is_full:
            yield from map(knowledge.binding, range(self.cases))
            entities = {
                "requirement": self.requirements,
                "feature": self.cases // knowledge.CASES_PER_FEATURE,
                "behavior": self.cases // knowledge.CASES_PER_BEHAVIOR,
                "scenario": self.cases,
            }
            for kind, total in entities.items():
                yield from (knowledge.issued_event(kind, number) for number in range(total))


_SETTINGS = 'track:\n  requirements: ["docs/spec/**/*.md"]\n  tests: ["tests/**"]\n'
_SECTION = """
## REQ-{number} Rule {number}

{rule}
It holds for guests as well as for **signed-in** shoppers, and for every [payment method](../payments.md).

- The order keeps its items when the rule fails.
- The shopper is told which rule failed.
"""
_PYTHON_TEST = """

# REQ-{requirement}
def test_order_{number}(shop):
    cart = shop.open_cart(items=[{number}])
    order = shop.pay(cart, wait={version})
    assert order.state == "confirmed"
    assert order.items == cart.items
"""
_TYPESCRIPT_TEST = """
// REQ-{requirement}
test("test_order_{number}", async () => {{
  const cart = await shop.openCart([{number}]);
  const order = await shop.pay(cart, {{ wait: {version} }});
  expect(order.state).toBe("confirmed");
  expect(order.items).toEqual(cart.items);
}});
"""
_LANGUAGES = (
    ("test_{}.py", "import pytest\n", _PYTHON_TEST),
    ("orders_{}.spec.ts", 'import { shop } from "../shop";\n', _TYPESCRIPT_TEST),
)


class TrackedProject(Project):
    """Markdown requirements, and tests in Python and TypeScript."""

    _REQUIREMENTS_PER_DOCUMENT = 20
    _TESTS_PER_FILE = 10
    _FILES_PER_FOLDER = 50

    def __init__(self, cases):
        super().__init__(f"tracked-{cases}", cases, commits=60)
        self._requirement_versions = {}
        self._test_versions = {}

    def edit(self, *, of_case):
        """A commit that changes one side of a pair, and confirms the pair."""
        case = self._random.randrange(self.cases)
        requirement = case // CASES_PER_REQUIREMENT
        version = next(self._versions)
        if of_case:
            self._test_versions[case] = version
            file = self._test_file(case // self._TESTS_PER_FILE, self._test_versions)
        else:
            self._requirement_versions[requirement] = version
            file = self._document(requirement // self._REQUIREMENTS_PER_DOCUMENT, self._requirement_versions)
        return f"Edit {version}\n\n" + trailer(f"REQ-{requirement}", f"test_order_{case}"), [file]

    def _files(self):
        yield from (MARKER, CODE, (".markharness/hooks.yml", _SETTINGS))
        for index in range(self.requirements // self._REQUIREMENTS_PER_DOCUMENT):
            yield self._document(index, {})
        for index in range(self.cases // self._TESTS_PER_FILE):
            yield self._test_file(index, {})

    def _document(self, index, versions):
        text = f"# Rules, part {index}\n"
        for number in _numbers(index, self._REQUIREMENTS_PER_DOCUMENT):
            text += _SECTION.format(number=number, rule=knowledge.rule(number, versions.get(number, 0)))
        return f"docs/spec/rules-{index}.md", text

    def _test_file(self, index, versions):
        name, text, test = _LANGUAGES[index % len(_LANGUAGES)]
        for number in _numbers(index, self._TESTS_PER_FILE):
            text += test.format(
                number=number, requirement=number // CASES_PER_REQUIREMENT, version=versions.get(number, 0)
            )
        return f"tests/area_{index // self._FILES_PER_FOLDER}/{name.format(index)}", text


def _numbers(index, per_file):
    return range(index * per_file, (index + 1) * per_file)
