"""Bytes onto the disk: a `transaction` takes the `lock`, makes a `plan`, and has the `journal` carry it out."""
