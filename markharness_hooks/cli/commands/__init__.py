"""One module per command, named after its words. The table is in `cli/parser.py`."""
