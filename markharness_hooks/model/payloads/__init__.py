"""The type of every JSON document that a command prints.

`make docs` writes the published JSON Schemas from these types. A string in `Annotated` is the field's description,
and the docstring of a whole document's type is that of its schema. Fields are only ever added.
"""
