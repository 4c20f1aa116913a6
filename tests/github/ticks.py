"""A person who ticks boxes in the comment, and the two jobs of the `confirm.yml` workflow."""

import re

from tests.github.fake_github import NUMBER

OWNER = "product-owner"
SUBMIT = "**Record the ticked pairs**"
_BOX = re.compile(r"(?m)^ *- \[([ x])\] (?=I have|\*\*Record)")
_OPTIONS = ("--confirm", "--review-comments=false")


def boxes_in(text):
    """Each as " " or "x"."""
    return _BOX.findall(text)


def ticked(text, *which):
    """`which` are the numbers of boxes, or `SUBMIT`."""
    boxes = list(_BOX.finditer(text))
    for each in which:
        position = boxes[-1 if each == SUBMIT else each].start(1)
        text = f"{text[:position]}x{text[position + 1 :]}"
    return text


class Browser:
    def __init__(self, job):
        self.job, self.github = job, job.github
        self.github.permissions[OWNER] = "write"
        job.origin.git("config", "receive.denyCurrentBranch", "updateInstead")
        job.check_out("main", keep_credentials=False)
        self.default_branch_clone = job.checkout

    @property
    def text(self):
        return self.job.comment

    @property
    def head(self):
        return self.job.origin.git("rev-parse", "work")

    def check(self):
        """The job for `pull_request`."""
        self.job.checkout = self.job.origin
        return self.job.pull_request(*_OPTIONS)

    def edit(self, text):
        """Returns the event that GitHub would send."""
        [comment] = self.github.comments
        earlier, comment["body"] = comment["body"], text
        return {
            "action": "edited",
            "issue": {"number": NUMBER, "pull_request": {"url": "unused"}},
            "comment": dict(comment),
            "changes": {"body": {"from": earlier}},
            "sender": {"login": OWNER},
            "repository": {"default_branch": "main"},
        }

    def deliver(self, event, *arguments, head=None):
        """The job for `issue_comment`. `head` is what the API names, if the branch moves after that."""
        self.github.head = head or self.head
        self.job.checkout = self.default_branch_clone
        return self.job.run("issue_comment", event, *_OPTIONS, *arguments)

    def submit(self, *numbers):
        """Each click is an edit of its own."""
        self.edit(ticked(self.text, *numbers))
        return self.deliver(self.edit(ticked(self.text, SUBMIT)))
