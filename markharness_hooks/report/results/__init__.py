"""Test results matched to cases."""
