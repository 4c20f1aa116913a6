"""Readers for the files of other tools, turned into plain values at the edge."""
