import csv
import io


def csv_rows(text):
    """The rows of CSV that is meant for Excel, by column name."""
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))
