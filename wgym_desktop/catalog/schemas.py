"""JSON Schemas, by which an editor completes and checks task.toml and app.toml."""

import ast
import inspect
import itertools
from collections.abc import Iterator
from typing import Any, Literal

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from wgym_desktop.catalog.task_file import TaskFile, VariantFile
from wgym_desktop.common.python_syntax import parse_python
from wgym_desktop.model.app import AppSpec
from wgym_desktop.model.data import Spec


def _docstrings(model: type) -> Iterator[tuple[str, str]]:
    """Of its fields. Pydantic's own setting for this would read the source on every start."""
    for base in reversed(model.__mro__):
        if issubclass(base, Spec):
            (definition,) = parse_python(inspect.getsource(base)).body
            for pair in itertools.pairwise(ast.iter_child_nodes(definition)):
                match pair:
                    case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        if name in base.model_fields:
                            yield name, text


class _ForToml(GenerateJsonSchema):
    """TOML has no null."""

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        for name, text in _docstrings(schema["cls"]):
            described["properties"][name]["description"] = text
        return described

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        described = super().default_schema(schema)
        if described.get("default") in (None, [], (), {}, ""):
            described.pop("default", None)
        return described

    def tagged_union_schema(self, schema: core_schema.TaggedUnionSchema) -> JsonSchemaValue:
        return {"oneOf": super().tagged_union_schema(schema)["oneOf"]}

    def datetime_schema(self, schema: core_schema.DatetimeSchema) -> JsonSchemaValue:
        """The format `date-time` would demand a time zone."""
        return {"type": "string"}

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def schema(kind: Literal["task", "app"]) -> dict[str, Any]:
    described = (TaskFile if kind == "task" else AppSpec).model_json_schema(schema_generator=_ForToml)
    if kind == "task":
        variant = VariantFile.model_json_schema(schema_generator=_ForToml)
        described["properties"] |= variant["properties"]
        described["anyOf"] = [{"required": described.pop("required")}, {"required": variant["required"]}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | described | {"title": f"{kind}.toml"}
