"""The GitHub Action: from an event to a verdict, and from the verdict to the pull request."""
