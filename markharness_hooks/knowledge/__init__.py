"""The file format, and a project at one moment."""
