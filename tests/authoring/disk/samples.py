"""A small tree of files, and one write that does everything a write can do to it."""

from markharness_hooks.authoring.disk.transaction import Transaction

K = ".markharness/knowledge"
BEFORE = {f"{K}/a.yml": b"a", f"{K}/gone/deep/b.yml": b"b", f"{K}/same.yml": b"s", f"{K}/z.yml": b"z"}
AFTER = {f"{K}/a.yml": b"A", f"{K}/new/deep/c.yml": b"C", f"{K}/same.yml": b"s", f"{K}/z.yml": b"Z" * 5000}


def lay_out(root, files=BEFORE):
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    return root


def change(root, **options):
    with Transaction(root, **options) as writes:
        writes.remove(f"{K}/gone")
        for path, data in AFTER.items():
            writes.write(path, data)
    return writes


def contents(root):
    """Every file but the lock, and every empty folder (as None)."""
    return {
        path.relative_to(root).as_posix(): path.read_bytes() if path.is_file() else None
        for path in root.rglob("*")
        if path.name != ".identity.lock" and (path.is_file() or not any(path.iterdir()))
    }
