"""Readers of the reports that test runners write."""
