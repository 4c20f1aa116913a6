"""One requirement or one case in full, for `show`."""
