"""C's types, as far as reading a variable needs them."""

from typing import NamedTuple


class Number(NamedTuple):
    """An integer, a `_Bool`, an enum or a float. A bit-field has only its `bits` of those bytes."""

    size: int
    is_signed: bool = False
    bits: range | None = None
    is_float: bool = False


class Pointer(NamedTuple):
    """`to` is None for `void` and for functions."""

    to: "CType | None"
    size: int = 2


class Array(NamedTuple):
    """A `size` of 0 is unknown."""

    element: "CType"
    size: int


class Struct(NamedTuple):
    """A struct or a union. `members` has each one's offset and type."""

    members: "dict[str, tuple[int, CType]]"
    size: int


CType = Number | Pointer | Array | Struct
