"""Compares JSON as a program that was written against the older version reads it."""

FREE_TEXT = {"message", "help", "reason", "whole_file_reason", "detail", "evidence", "suggestions", "critical_issues"}
VERSIONS = {"producer", "rule_version"}


def losses(old, new, varying=(), path="$", only_types=False):
    """Lists what `new` lacks of `old`. It may add fields and list items, and reword free text."""
    if type(old) is not type(new) or (not isinstance(old, dict | list) and not only_types and old != new):
        return [f"{path} was {old!r}, and is {new!r}"]
    if isinstance(old, list):
        return _list_losses(old, new, varying, path, only_types)
    found = []
    if isinstance(old, dict):
        for key, value in old.items():
            may_differ = key in FREE_TEXT or key in VERSIONS or key in varying or key.endswith("_wording")
            if key in new:
                found += losses(value, new[key], varying, f"{path}.{key}", only_types or may_differ)
            else:
                found.append(f"{path}.{key} is gone")
    return found


def _list_losses(old, new, varying, path, only_types):
    """Each old item needs a new one of its own. Sentences may be joined, so free text can share one."""
    found, unmatched = [], list(new)
    for position, item in enumerate(old):
        attempts = [losses(item, candidate, varying, f"{path}[{position}]", only_types) for candidate in unmatched]
        if [] not in attempts:
            found += min(attempts, key=len, default=[f"{path}[{position}] is gone: {item!r}"])
        elif not only_types:
            del unmatched[attempts.index([])]
    return found
