"""What the commands that write knowledge, bindings and release scopes print."""

from typing import Annotated, Literal, NotRequired, TypedDict

from markharness_hooks.model.payloads.common import Constraint, Mode, SchemaVersion

Kind = Literal["requirement", "feature", "behavior", "scenario"]
_Mode = Annotated[Mode, "How the case is to be tested."]


class ReconciledElement(TypedDict):
    kind: Kind
    uid: Annotated[str | None, "Null for one that `--check` would create."]
    id: Annotated[str, "The id after the write."]
    path: Annotated[str, "Its file, from the project root."]
    previous_path: NotRequired[Annotated[str, "Present only if the file moved."]]


class IntentReconciled(TypedDict):
    """What `knowledge reconcile --json` wrote or, with `--check`, would write."""

    schema_version: SchemaVersion
    outcome: Literal["intent_reconciled"]
    ok: Literal[True]
    created: Annotated[list[ReconciledElement], "New elements, in the Intent's order."]
    updated: Annotated[
        list[ReconciledElement], "Changed elements, including unlisted ones that name a renamed parent or origin."
    ]
    unchanged: Annotated[list[ReconciledElement], "Listed elements that were already as described."]
    removed: Annotated[list[ReconciledElement], "What `--prune` removed."]


class IntentProblem(TypedDict):
    code: Annotated[str, "The kind of problem, such as `unknown_axis`."]
    location: Annotated[str, "The way to the value, such as `features[0].axis[1]`, or `<document>`."]
    message: Annotated[str, "What is wrong."]
    help: Annotated[str, "What to do."]
    path: Annotated[str | None, "The Intent as it was named, `<stdin>`, or an unreadable knowledge file."]
    line: Annotated[int | None, "From 1."]
    column: Annotated[int | None, "From 1."]


class IntentRefused(TypedDict):
    """Why `knowledge reconcile --json` wrote nothing."""

    schema_version: SchemaVersion
    outcome: Literal["intent_refused"]
    ok: Literal[False]
    diagnostics: Annotated[list[IntentProblem], Constraint("minItems", 1)]


class BindingSet(TypedDict):
    """The output of `binding set --json`. For several cases it prints a list of these."""

    schema_version: SchemaVersion
    outcome: Literal["binding_set"]
    ok: Literal[True]
    case_uid: Annotated[str, "The case's UID, also if its id was given."]
    mode: _Mode
    reference: Annotated[str | None, "Where the test is."]


class StoredBinding(TypedDict):
    schema_version: SchemaVersion
    record_kind: Literal["execution_binding"]
    case_uid: Annotated[str, "The case's UID."]
    mode: _Mode
    reference: NotRequired[Annotated[str, "Where the test is."]]


class BindingsListed(TypedDict):
    """The output of `binding list --json`."""

    schema_version: SchemaVersion
    outcome: Literal["bindings_listed"]
    bindings: Annotated[list[StoredBinding], "The records of the working tree, by case UID."]


class ReleaseScope(TypedDict):
    """The output of `release scope show`: the cases chosen, and nothing else."""

    schema_version: SchemaVersion
    record_kind: Literal["release_scope"]
    release_id: Annotated[str, "The release."]
    case_uids: Annotated[list[str], "In file order."]
