"""The Intent: a description of the knowledge that should exist, and its way into the files."""
