"""Readers: bytes in, values out."""
