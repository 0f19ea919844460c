"""Holding a JSON value against the shape, and wording what does not fit."""

from difflib import get_close_matches
from typing import Any, NamedTuple, TypeAlias

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from swc.canonical import shape
from swc.canonical.exact import Object
from swc.canonical.located import Place
from swc.diagnostics import Diagnostic
from swc.syntax.limits import MAX_MISTAKES
from swc_runtime.engine.loading import EXTENSION, UnknownFormat, check_version
from swc_runtime.engine.values import Json
from swc_runtime.engine.wording import value_text

Path: TypeAlias = tuple[str | int, ...]

_HOPELESS = 10_000
"""Even listing more wrong values than this would take long."""

_EXPECTED = {
    "string_type": "a string",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "an object",
    "model_type": "an object",
    "greater_than_equal": "0 or more",
}


class Cleaned(NamedTuple):
    """A workflow's known keys, without the nulls that stand for absence, and its unknown keys by path."""

    document: Object
    unknown: dict[Path, Any]


def validated(value: object, place: Place) -> shape.Workflow | list[Diagnostic]:
    own = value.get(EXTENSION) if isinstance(value, dict) else None
    try:
        if isinstance(own, dict) and "version" in own:
            check_version(own["version"])
        return shape.Workflow.model_validate(value)
    except UnknownFormat as error:
        message, _, advice = str(error).partition("; ")
        span = place.at(EXTENSION, "version").value
        return [Diagnostic("syntax", span, message, advice)]
    except ValidationError as error:
        if error.error_count() > _HOPELESS:
            message = f"this is not a workflow: {error.error_count():,} of its values are wrong or missing"
            return [Diagnostic("type-mismatch", place.key, message, "`swc schema` prints what is expected")]
        return [_problem(each, place) for each in error.errors(include_url=False)[:MAX_MISTAKES]]


def cleaned(workflow: shape.Workflow) -> Cleaned:
    """Return `workflow` as the engine's loader takes it. Its callees stay models."""
    unknown: dict[Path, Any] = {}

    def clean(value: Any, path: Path) -> Any:
        if isinstance(value, list):
            return [clean(member, (*path, index)) for index, member in enumerate(value)]
        if isinstance(value, dict):
            return {key: clean(member, (*path, key)) for key, member in value.items()}
        if not isinstance(value, BaseModel) or (path and isinstance(value, shape.Workflow)):
            return value
        unknown.update({(*path, key): member for key, member in (value.model_extra or {}).items()})
        fields = type(value).model_fields
        given = {fields[name].alias or name: member for name, member in vars(value).items()}
        return {key: clean(member, (*path, key)) for key, member in given.items() if member is not None}

    return Cleaned(clean(workflow, ()), unknown)


def _problem(error: ErrorDetails, root: Place) -> Diagnostic:
    path = [step for step in error["loc"] if not (isinstance(step, str) and step.startswith("<"))]
    place, kind = root.at(*error["loc"]), error["type"]
    state = str(path[1]) if len(path) > 1 and path[0] == "states" else None
    if kind == "missing":
        holder = root.at(*error["loc"][:-1])
        near = get_close_matches(str(path[-1]), [str(key) for key in holder.members], 1)
        advice = f"is `{near[0]}` meant to be it?" if near else "add that key"
        span = holder.at(near[0]).key if near else holder.key
        return Diagnostic("syntax", span, f"{_named(path[:-1])} has no `{path[-1]}`", advice, state)
    if kind == "extra_forbidden":
        message = f"`{path[-1]}` is not a key of {_named(path[:-1])}"
        return Diagnostic("syntax", place.key, message, "build the workflow again from its source", state)
    if kind == "recursion_loop":
        return Diagnostic("too-large", place.value, "this is nested too deeply", subject=state)
    if kind == "too_short":
        code = "bad-fork" if path[-1] == "branches" else "type-mismatch"
        message = (
            f"{_named(path)} {'cannot be empty' if error['ctx']['min_length'] == 1 else 'needs two parts'}"
        )
        return Diagnostic(code, place.value, message, subject=state)
    choices = error.get("ctx", {}).get("expected", "").replace("'", '"')
    expected = _EXPECTED.get(kind) or choices or error["msg"]
    message = f"{_named(path)} must be {expected}, not {_described(error['input'])}"
    return Diagnostic("type-mismatch", place.value, message, _advice(kind, error["input"], path), state)


def _named(path: list[str | int]) -> str:
    if not path:
        return "the workflow"
    return f"an entry of {_named(path[:-1])}" if isinstance(path[-1], int) else f"`{path[-1]}`"


def _described(value: Json) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = value_text(value)
    return text if len(text) <= 40 else f"{text[:39]}…"


def _advice(kind: str, value: Json, path: list[str | int]) -> str:
    if kind == "list_type" and isinstance(value, str):
        return f"write [{_described(value)}]"
    is_optional = path[-1:] in (["on"], ["guards"], ["interrupts"])
    return "leave the key out instead" if value is None and is_optional else ""
