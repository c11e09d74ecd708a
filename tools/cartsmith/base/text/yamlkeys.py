"""Tables of the keys that a YAML file may have. Its reader and its JSON Schema both use them.

    KEYS = {"banks": Key(Number(2, 512), "How many banks the ROM has.", default=2)}

    fields = node.fields(*KEYS)
    banks = read_value(KEYS, fields, "banks")

A shape says what an editor should offer and accept. The reader may ask more of a value.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from cartsmith.base.text.yamlfile import Node

Shape: TypeAlias = "Text | Boolean | Number | OneOf | ListOf | Fields | Named | Either | ChosenBy"


class Key(NamedTuple):
    """`description` is one plain line. `default` is None unless it is always the same value."""

    shape: Shape
    description: str
    default: object = None
    required: bool = False


Keys: TypeAlias = Mapping[str, Key]


class Text(NamedTuple):
    """Any scalar. An editor offers the `examples`."""

    examples: Sequence[str] = ()


class Boolean(NamedTuple):
    """true or false, in any of their spellings."""


class Number(NamedTuple):
    low: int
    high: int


class OneOf(NamedTuple):
    options: Sequence[str]


class ListOf(NamedTuple):
    """A lone scalar counts as a list of one."""

    item: Shape


class Fields(NamedTuple):
    """A mapping that has only these keys."""

    keys: Keys


class Named(NamedTuple):
    """A mapping whose keys are the user's own names."""

    value: Shape


class Either(NamedTuple):
    first: Shape
    second: Shape


class ChosenBy(NamedTuple):
    """A mapping that has the `common` keys. The value of one, `key`, chooses its further keys."""

    key: str
    common: Keys
    further: Mapping[str, Keys]


TEXT, BOOLEAN = Text(), Boolean()
TEXTS = ListOf(TEXT)


def read_value(keys: Keys, fields: Mapping[str, Node], name: str) -> Any:
    """Reads a key whose shape is one scalar. If it was left out, this gives the key's default."""
    key, node = keys[name], fields[name]
    default: Any = key.default
    if not (node.present or key.required):
        return default
    match key.shape:
        case Text():
            return node.text(default=default)
        case Boolean():
            return node.boolean(default=default)
        case Number(low, high):
            return node.integer(low, high, default=default)
        case OneOf(options):
            return node.choice(options, default=default)
    raise TypeError(f"the key '{name}' needs a reader of its own")
