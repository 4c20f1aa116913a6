"""The files that writing itself keeps in a project, by path from its root. No write may name them."""

from markharness_hooks.formats.knowledge import paths

JOURNAL = paths.in_project("", paths.JOURNAL)
# These two are the Rust tool's.
LOCK = paths.in_project("", paths.LOCK)
STAGING = paths.in_project("", ".identity-staging")
