"""The published JSON Schema, made from the shape."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from swc.canonical.shape import Workflow


def json_schema() -> dict[str, Any]:
    """Return the JSON Schema, draft 2020-12, of a workflow."""
    schema = Workflow.model_json_schema(schema_generator=_Generator)
    definitions = schema["$defs"]
    return {"$schema": _Generator.schema_dialect, **definitions["Workflow"], "$defs": definitions}


class _Generator(GenerateJsonSchema):
    def tagged_union_schema(self, schema: core_schema.TaggedUnionSchema) -> JsonSchemaValue:
        # The first shape that fits is the one meant, and a later one may fit too.
        return {"anyOf": super().tagged_union_schema(schema)["oneOf"]}

    def field_title_should_be_set(self, schema: object) -> bool:
        return False
