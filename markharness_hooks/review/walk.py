"""Takes a person through the open pairs, one requirement after another."""

from collections.abc import Callable

from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.review.choices import Choices
from markharness_hooks.review.commit import run_attached
from markharness_hooks.review.screen import Screen
from markharness_hooks.review.survey import OpenPair, Survey
from markharness_hooks.text import counted


class Walk:
    def __init__(self, survey: Survey, look_again: Callable[[], Survey], choices: Choices, screen: Screen) -> None:
        self._survey = survey
        self._look_again = look_again
        self._choices = choices
        self._screen = screen
        self._skipped: set[tuple[str, str]] = set()
        self.confirmed: dict[str, OpenPair] = {}

    def run(self) -> None:
        self._offer_earlier_choices()
        while waiting := [each for each in self._survey.pairs if self._is_waiting(each)]:
            total = len(self._survey.pairs)
            self._screen.show_pair(waiting[0], total - len(waiting) + 1, total)
            if not self._decide(waiting[0], waiting[1:]):
                return

    def _offer_earlier_choices(self) -> None:
        earlier = [each for each in self._survey.confirmable if each.line in self._choices.lines]
        if not earlier:
            return
        self._screen.say(f"An earlier run confirmed {counted(len(earlier), 'pair')} that no commit holds yet:")
        for each in earlier:
            self._screen.say(f"  {each.name}")
        if self._screen.ask("Keep that?", {"y": "keep", "n": "start again"}) == "y":
            self._confirm(earlier)
        else:
            self._choices.forget(each.line for each in earlier)

    def _is_waiting(self, each: OpenPair) -> bool:
        return each.line not in self.confirmed and each.paths not in self._skipped

    def _decide(self, each: OpenPair, later: list[OpenPair]) -> bool:
        """Whether to go on."""
        rest = [other for other in later if other.paths[0] == each.paths[0] and not other.obstacle]
        files = _editable_files(each)
        answers = {} if each.obstacle else {"c": "confirm"}
        answers["s"] = "skip"
        if rest and not each.obstacle:
            answers["a"] = f"confirm the rest of this requirement ({len(rest) + 1})"
        answers |= {key: f"edit {what}" for key, (what, _) in files.items()} | {"q": "quit"}
        answer = self._screen.ask("What next?" if each.obstacle else "Do they agree?", answers)
        if answer == "c":
            self._confirm([each])
        elif answer == "s":
            self._skipped.add(each.paths)
        elif answer == "a":
            # Nothing is sealed that was not on the screen.
            self._screen.show_cases(rest)
            if self._screen.ask(f"Confirm all {len(rest) + 1}?", {"y": "confirm", "n": "one by one"}) == "y":
                self._confirm([each, *rest])
        elif answer in files:
            self._edit(files[answer][1])
        return answer != "q"

    def _confirm(self, pairs: list[OpenPair]) -> None:
        self.confirmed |= {each.line: each for each in pairs}
        self._choices.add(each.line for each in pairs)

    def _edit(self, path: str) -> None:
        workspace = self._survey.branch.workspace
        editor = workspace.repository.ask("var", "GIT_EDITOR")
        # As an alias, the editor's command line is read by Git's own shell, on Windows too.
        alias = ("-c", f"alias.markharness-edit=!{editor}", "markharness-edit")
        if not (editor and run_attached(workspace.repository, *alias, workspace.location(path))):
            self._screen.say("The editor failed. Name one with `git config core.editor`.", "yellow")
        try:
            self._survey = self._look_again()
        except CannotCheck as error:
            self._screen.say(f"The files cannot be read again: {error.message}", "yellow")


def _editable_files(each: OpenPair) -> dict[str, tuple[str, str]]:
    requirement, case = each.pair.requirement, each.pair.case
    source = each.project.source_text(requirement) if requirement.is_external else None
    home = source.path if source and source.path and source.oid else requirement.path
    files = {"e": ("case", case.path), "r": ("requirement", home)}
    if any("use" in step for phase in case.scenario.fields["phases"] for step in phase["steps"]):
        files["p"] = ("procedures", case.behavior.path)
    return files
