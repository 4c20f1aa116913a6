"""Writes the comment and the review comments, and says in one line whatever could not be written."""

from collections.abc import Iterator
from typing import NamedTuple

from markharness_hooks.analysis.impact import Record
from markharness_hooks.github.api import Api, ApiError
from markharness_hooks.github.event import Event
from markharness_hooks.github.pull_request import PullRequest, numbers_for_run
from markharness_hooks.github.review_comments import keep_review_comments
from markharness_hooks.github.sticky_comment import OtherLogin, keep_comment
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.rules import Severity


class Wishes(NamedTuple):
    comment: bool
    review_comments: bool
    login: str
    directory: str


class Remark(NamedTuple):
    """Without a severity, a plain line of the log."""

    text: str
    severity: Severity | None = None


def publish(event: Event, record: Record, text: str, wishes: Wishes) -> Iterator[Remark]:
    try:
        api = Api.from_environment()
        number = event.pull_request or _number_for_run(api, event, record["pull_request"])
        if number is None:
            yield Remark("Nothing was posted: no open pull request has that head any more.")
            return
        pull = PullRequest(api, number, record["head_commit"], wishes.login, wishes.directory)
        if wishes.comment:
            yield Remark(keep_comment(pull, text if record["touched"] else None))
    except OtherLogin as mismatch:
        yield Remark(str(mismatch), Severity.WARNING)
        return
    except ApiError as error:
        if event.name == "workflow_run":  # Posting is all that such a run is for.
            raise CannotCheck(f"nothing was posted: {error}", _remedy(error, event)) from None
        yield _refusal("Nothing was posted", error, event)
        return
    try:
        # Without a verdict, nobody knows whether the pairs of earlier comments are still open.
        if wishes.review_comments and record["impacts"]:
            yield from map(Remark, filter(None, [keep_review_comments(pull, record, event.repository_url)]))
    except ApiError as error:
        yield _refusal("Review comments were not posted", error, event)


def _number_for_run(api: Api, event: Event, claimed: int) -> int | None:
    """The report's own number only chooses among those that GitHub names."""
    numbers = numbers_for_run(api, event)
    if numbers and claimed not in numbers:
        raise CannotCheck("the report is for another pull request than its run", "upload the Action's `report` output")
    return claimed if numbers else None


def _refusal(what: str, error: ApiError, event: Event) -> Remark:
    expected = error.status == 403 and event.is_from_fork
    return Remark(f"{what}: {error}; {_remedy(error, event)}.", Severity.NOTE if expected else Severity.WARNING)


def _remedy(error: ApiError, event: Event) -> str:
    if error.status == 403 and event.is_from_fork:
        return "a pull request from a fork gets a read-only token, so use the `workflow_run` recipe to comment"
    if error.status == 403:
        return "give the job the permission `pull-requests: write`"
    if error.status == 401:
        return "check the `token` input"
    return "the job summary has the report"
