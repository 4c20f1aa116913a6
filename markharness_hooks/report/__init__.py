"""Renderers for findings and reports."""
