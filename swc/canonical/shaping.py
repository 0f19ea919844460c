"""The terms in which `shape` is written.

They are pydantic's core schemas. Its models would give the same checks, but take as long to load as all the
rest of `swc check`.
"""

from typing import Any, NamedTuple

from pydantic_core import CoreSchema, core_schema
from pydantic_core.core_schema import TypedDictField

STRING = core_schema.str_schema(strict=True)
BOOLEAN = core_schema.bool_schema(strict=True)
COUNT = core_schema.int_schema(ge=0, strict=True)
ANYTHING = core_schema.any_schema()


class Unknown(NamedTuple):
    """What validation puts for the value of a key that swc only carries along."""

    value: object


def among(*values: object) -> CoreSchema:
    return core_schema.literal_schema(list(values))


def list_of(items: CoreSchema, at_least: int | None = None) -> CoreSchema:
    return core_schema.list_schema(items, min_length=at_least, strict=True)


def map_of(values: CoreSchema, at_least: int | None = None) -> CoreSchema:
    return core_schema.dict_schema(STRING, values, min_length=at_least, strict=True)


def named(name: str) -> CoreSchema:
    """Refer to an object, which may be defined further on."""
    return core_schema.definition_reference_schema(name)


def one_of(expected: str, **choices: CoreSchema) -> CoreSchema:
    """Choose `str` or `list` by the value's type, and for an object the first choice that is a key of it."""
    keys = [key for key in choices if key not in ("str", "list")]

    def tag(value: object) -> str:
        if isinstance(value, dict) and keys:
            return f"<{next((key for key in keys if value.get(key) is not None), keys[0])}>"
        return f"<{type(value).__name__}>"

    tagged = {f"<{key}>": schema for key, schema in choices.items()}
    return core_schema.tagged_union_schema(
        tagged, tag, custom_error_type="shape", custom_error_message=expected
    )


def required(schema: CoreSchema, description: str | None = None) -> TypedDictField:
    return core_schema.typed_dict_field(schema, metadata={"description": description})


def optional(schema: CoreSchema, description: str | None = None) -> TypedDictField:
    """A key that may be left out or be null."""
    return _with_default(
        schema if schema is ANYTHING else core_schema.nullable_schema(schema), None, description
    )


def optional_map(values: CoreSchema, description: str | None = None) -> TypedDictField:
    """A map that is empty if it is left out, and may not be null."""
    return _with_default(map_of(values), {}, description)


def open_object(name: str, description: str | None, fields: dict[str, TypedDictField]) -> CoreSchema:
    """Define an object of Statewright's, which may hold keys that swc only carries along."""
    carried = core_schema.no_info_after_validator_function(Unknown, ANYTHING)
    return _object(name, description, fields, extra_behavior="allow", extras_schema=carried)


def closed_object(name: str, description: str | None, fields: dict[str, TypedDictField]) -> CoreSchema:
    """Define an object of swc's own, in which an unknown key is a mistake."""
    return _object(name, description, fields, extra_behavior="forbid")


def _with_default(schema: CoreSchema, default: object, description: str | None) -> TypedDictField:
    filled = core_schema.with_default_schema(schema, default=default)
    return core_schema.typed_dict_field(filled, required=False, metadata={"description": description})


def _object(
    name: str, description: str | None, fields: dict[str, TypedDictField], **extras: Any
) -> CoreSchema:
    about = {"title": name, "description": description}
    members = core_schema.typed_dict_schema(fields, strict=True, metadata=about, **extras)
    return core_schema.no_info_after_validator_function(_without_nulls, members, ref=name)


def _without_nulls(members: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in members.items() if value is not None}
