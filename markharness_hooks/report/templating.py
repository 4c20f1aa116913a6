"""Renders the sandboxed Jinja templates in `templates/`, or a project's own that extends one of them."""

from collections.abc import Callable, Mapping
from typing import Any

from jinja2 import ChoiceLoader, DictLoader, PackageLoader, StrictUndefined, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from markharness_hooks import limits
from markharness_hooks.formats.knowledge.paths import from_root
from markharness_hooks.model.errors import CannotCheck
from markharness_hooks.project.snapshot import Snapshot
from markharness_hooks.text import abbreviated, counted, printable, quoted, shortened

_OVERRIDE = "the project's template"


def project_template(project: Snapshot, stored_path: str | None) -> str | None:
    """Read through Git like any other file, so that no path or symlink leads out of the repository."""
    if stored_path is None:
        return None
    path = from_root(project.root, stored_path)
    entry = project.files.entry(path) if path else None
    if entry is None or not entry.is_file:
        raise CannotCheck(
            f"the template {quoted(stored_path)} is not a file of this repository at that commit",
            "give a path from the project root to a committed regular file",
        )
    [data] = project.files.repository.objects.read_each([entry.oid], limits.TEMPLATE_BYTES)
    if data is None:
        most = limits.TEMPLATE_BYTES // limits.MIB
        raise CannotCheck(f"the template {quoted(stored_path)} is larger than {most} MiB", "shorten it")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CannotCheck(f"the template {quoted(stored_path)} is not UTF-8", "save it as UTF-8") from error


def render_template(
    name: str,
    context: Mapping[str, Any],
    filters: Mapping[str, Callable[..., Any]] = {},
    override: str | None = None,
) -> str:
    """`override` is the text of a template to use instead, which may `{% extends %}` the one called `name`."""
    environment = ImmutableSandboxedEnvironment(
        loader=ChoiceLoader([DictLoader({_OVERRIDE: override or ""}), PackageLoader(__package__)]),
        autoescape=".html" in name,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(abbreviated=abbreviated, counted=counted, printable=printable, **filters)
    if override is None:
        return environment.get_template(name).render(context)
    try:
        return environment.get_template(_OVERRIDE).render(context)
    except Exception as error:  # A template can fail in any way that Python can.
        where = f" at line {error.lineno}" if isinstance(error, TemplateSyntaxError) else ""
        raise CannotCheck(
            f"{_OVERRIDE} fails{where}: {type(error).__name__}: {shortened(str(error), 200)}",
            f'fix it; it can start with `{{% extends "{name}" %}}` and override single blocks',
        ) from error
