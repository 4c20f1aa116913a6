"""`alignment`: no requirement changed without its test, and no test without its requirement."""
