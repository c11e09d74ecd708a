"""A table's keys in assets.yaml, and the types that `columns` can give."""

import re
from dataclasses import dataclass
from typing import TypeAlias

from cartsmith.assets.ids import RESERVED_IDS, id_in_c, id_key
from cartsmith.assets.kind import Link
from cartsmith.base.text.sheet import column_name
from cartsmith.base.text.yamlfile import Node, shown
from cartsmith.base.text.yamlkeys import TEXT, TEXTS, Either, Key, Keys, Named, Text, read_value
from cartsmith.codegen.integers import INTEGERS, smallest_integer

SPLIT_HINT = "split the sheet, or leave columns out with `ignore`; long text belongs in a `text`"

_RANGE = re.compile(r"(-?[0-9]{1,12}) *\.\. *(-?[0-9]{1,12})")


@dataclass(frozen=True)
class Numbers:
    """With no `allowed`, any that 32 bits hold."""

    allowed: range | None = None


@dataclass(frozen=True)
class Booleans:
    """0 or 1, in a byte."""


@dataclass(frozen=True)
class Words:
    """With none `listed`, those that the column has."""

    listed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Strings:
    """Pointers to UTF-8."""


@dataclass(frozen=True)
class IdsOf:
    entry: str


ColumnType: TypeAlias = Numbers | Booleans | Words | Strings | IdsOf

_TYPES: dict[str, ColumnType] = {
    **{name: Numbers(held) for name, held in INTEGERS.items()},
    "bool": Booleans(),
    "enum": Words(),
    "string": Strings(),
}

KEYS: Keys = {
    "columns": Key(
        Named(Either(Text(tuple(_TYPES)), TEXTS)),
        "Each column's type, a range such as 1..99, a list of its words, or the entry of its ids.",
    ),
    "ignore": Key(TEXTS, "Columns to leave out, such as a designer's notes."),
    "sheet": Key(TEXT, "Which of a workbook's sheets to read. By default it has the entry's name."),
}


@dataclass(frozen=True)
class Options:
    """Columns have the names that `column_name` gives."""

    kind: str
    columns: dict[str, ColumnType]
    ignore: tuple[str, ...]
    sheet: str | None


def read_options(kind: str, fields: dict[str, Node]) -> Options:
    ignore = tuple(column_name(each.text()) for each in fields["ignore"].items(required=False))
    columns: dict[str, ColumnType] = {}
    for typed, node in fields["columns"].entries(required=False).items():
        name = column_name(typed)
        if name in columns:
            node.problem(f"the column {shown(typed)} is listed twice")
        elif name in ignore:
            node.problem(f"the column {shown(typed)} is in both 'columns' and 'ignore'", "keep one")
        columns[name] = _column_type(node)
    return Options(kind, columns, ignore, read_value(KEYS, fields, "sheet"))


def links(fields: dict[str, Node]) -> list[Link]:
    nodes = fields["columns"].entries(required=False).values()
    return [
        Link(node, other_words=tuple(_TYPES))
        for node in nodes
        if isinstance(_column_type(node), IdsOf)
    ]


def _column_type(node: Node) -> ColumnType:
    if node.is_list:
        return _listed_words(node)
    typed = node.text().strip()
    if ends := _RANGE.fullmatch(typed):
        least, most = int(ends[1]), int(ends[2])
        if least > most or not smallest_integer(least, most):
            node.problem(f"{shown(typed)} must go from low to high, and fit in 32 bits")
        return Numbers(range(least, most + 1))
    if re.fullmatch(r"-?[0-9]+ *(-|to|\.\.\.) *-?[0-9]+", typed):
        node.problem(f"{shown(typed)} is no type", "write a range as 1..99")
        return Numbers()
    return _TYPES.get(typed.lower(), IdsOf(typed))


def _listed_words(node: Node) -> Words:
    words: dict[str, str] = {}
    for item in node.items():
        word = item.text().strip()
        if id_key(word) in words:
            item.problem(f"{shown(word)} is the same word as {shown(words[id_key(word)])}")
        elif id_in_c(word) in RESERVED_IDS:
            item.problem(f"every enum has a constant {word}", "write this word in lower case")
        words[id_key(word)] = word
    if not words:
        node.problem(f"the list of words for {node.name} is empty", "write `enum` to take any word")
    return Words(tuple(words.values()))
