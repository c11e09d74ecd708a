"""Turns a table of keys into a JSON Schema (Draft 7), for an editor.

An editor gives each scalar a type, where `yamlfile` keeps it as text and accepts many spellings.
So the schema offers the usual spelling of each key and value, and lets the others through.
"""

import re
from collections.abc import Iterable
from typing import Any, assert_never

from cartsmith.base.text import yamlkeys as shapes
from cartsmith.base.text.yamlfile import BOOLEANS
from cartsmith.base.text.yamlkeys import Key, Keys, Shape

Schema = dict[str, Any]

_DRAFT_7 = "http://json-schema.org/draft-07/schema#"
# As `Node.integer` reads them. The range of a number that is written as text is not checked.
_NUMBER_AS_TEXT = r"^\s*[-+]?([0-9]+(\.0+)?|(0[xX]|\$)[0-9a-fA-F]+|0[bB][01]+)\s*$"


def json_schema(title: str, shape: Shape) -> Schema:
    writer = _Writer()
    top = writer.schema(shape)
    return {"$schema": _DRAFT_7, "title": title, **top, "definitions": writer.definitions}


class _Writer:
    """Defines each key once, however many tables have it."""

    def __init__(self) -> None:
        self.definitions: dict[str, Schema] = {}
        self._labels: dict[tuple[str, int], str] = {}

    def schema(self, shape: Shape) -> Schema:
        rules, values = self._rules(shape), _offered(shape)
        # An editor completes from `anyOf`, but not from `else`. This one refuses nothing.
        return {"anyOf": [{"enum": values}, {}], "allOf": [rules]} if values else rules

    def _rules(self, shape: Shape) -> Schema:
        match shape:
            case shapes.Text():
                return _also({"type": ["boolean", "null", "number"]}, {"type": "string"})
            case shapes.Boolean():
                return _also(_text(_any_spelling(BOOLEANS)), {"type": "boolean"})
            case shapes.Number(low, high):
                number = {"type": "integer", "minimum": low, "maximum": high}
                return _also(_text(_NUMBER_AS_TEXT), number)
            case shapes.OneOf(options):
                return _also(_text(_any_spelling(options)), {"enum": list(options)})
            case shapes.ListOf(item):
                each = self.schema(item)
                lone = _also({"type": ["array", "null"]}, each)
                no_mapping = {"if": {"type": "object"}, "then": {"type": "array"}}
                return {"items": each, **no_mapping, "else": lone}
            case shapes.Fields(keys):
                closed = self._mapping(keys) | {"additionalProperties": False}
                return closed if any(key.required for key in keys.values()) else _or_empty(closed)
            case shapes.Named(value):
                return _or_empty({"type": "object", "additionalProperties": self.schema(value)})
            case shapes.Either(first, second):
                return {"anyOf": [self.schema(first), self.schema(second)]}
            case shapes.ChosenBy(key, common, further):
                cases = [
                    {
                        "if": {
                            "properties": {key: _text(_any_spelling([name]))},
                            "required": [key],
                        },
                        "then": self.schema(shapes.Fields({**common, **keys})),
                    }
                    for name, keys in further.items()
                ]
                return {"allOf": [self._mapping(common), *cases]}
        assert_never(shape)

    def _mapping(self, keys: Keys) -> Schema:
        usual = {name: self._reference(name, key) for name, key in keys.items()}
        others = {f"^(?!{name}$){_any_spelling([name])[1:]}": to for name, to in usual.items()}
        schema = {"type": "object", "properties": usual, "patternProperties": others}
        required = [_required(name) for name, key in keys.items() if key.required]
        return schema | {"allOf": required} if required else schema

    def _reference(self, name: str, key: Key) -> Schema:
        if (label := self._labels.get((name, id(key)))) is None:
            label = self._labels[name, id(key)] = f"{name}-{len(self._labels)}"
            default = {} if key.default is None else {"default": key.default}
            schema = self.schema(key.shape)
            self.definitions[label] = {"description": key.description, **default, **schema}
        return {"$ref": f"#/definitions/{label}"}


def _offered(shape: Shape) -> list[object]:
    """The values that an editor completes."""
    match shape:
        case shapes.Text(values) | shapes.OneOf(values):
            return list(values)
        case shapes.Boolean():
            return [True, False]
        case shapes.Either(first, second):
            return [*_offered(first), *_offered(second)]
    return []


def _also(tolerated: Schema, usual: Schema) -> Schema:
    """Accepts both, but an editor's message about a wrong value names only what is usual."""
    return {"if": tolerated, "else": usual}


def _or_empty(schema: Schema) -> Schema:
    return _also({"type": "null"}, schema)


def _required(name: str) -> Schema:
    is_absent = {"propertyNames": {"not": {"pattern": _any_spelling([name])}}}
    return {"if": is_absent, "then": {"required": [name]}}


def _text(pattern: str) -> Schema:
    return {"type": "string", "pattern": pattern}


def _any_spelling(words: Iterable[str]) -> str:
    """Matches any of them in any case, with '-' or a space for '_'. A schema has no flags."""
    either_case = re.sub("[a-z]", lambda c: f"[{c[0]}{c[0].upper()}]", "|".join(words).lower())
    return rf"^\s*({either_case.replace('_', '[-_ ]')})\s*$"
