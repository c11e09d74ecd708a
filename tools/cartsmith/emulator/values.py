"""Reads a C expression such as `hero.hp[1]` or `foes[BOSS].target->x` from a console's memory."""

import re
import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.rom.c_types import Array, CType, Number, Pointer, Struct
from cartsmith.rom.debug_info import DebugInfo

# A function of an address, a size and a bank. With None for the bank, it takes the one in view.
Read = Callable[[int, int, int | None], bytes]

_TOKEN = re.compile(r"->|\w[\w@#]*|\S")


class _Location(NamedTuple):
    address: int
    bank: int | None
    type: CType


def value_of(expression: str, debug: DebugInfo, read: Read) -> Any:
    """A number or a pointer is an int, an array a list, and a struct a dict."""
    reader = _Reader(expression, debug, read)
    value = reader.value()
    reader.expect("")
    return value


class _Reader:
    def __init__(self, expression: str, debug: DebugInfo, read: Read) -> None:
        self._expression, self._debug, self._read = expression, debug, read
        self._tokens = ["", *reversed(_TOKEN.findall(expression))]

    def value(self) -> Any:
        word = self._tokens[-1]
        if re.fullmatch(r"0[xX][0-9a-fA-F]+|0|[1-9][0-9]*", word):
            return int(self._tokens.pop(), 0)
        is_symbol = f"_{word}" in self._debug.symbols or word in self._debug.symbols
        if (
            word.isidentifier()
            and not is_symbol
            and (known := self._debug.constant(word)) is not None
        ):
            self._tokens.pop()
            return known
        found = self._location()
        return _decoded(self._read(found.address, found.type.size, found.bank), found.type)

    def expect(self, token: str) -> None:
        if not self._takes(token):
            raise self._error("this is no variable, member or element", "write it as `hero.hp[1]`")

    def _takes(self, token: str) -> bool:
        is_next = self._tokens[-1] == token
        if is_next and token:
            self._tokens.pop()
        return is_next

    def _name(self) -> str:
        if not re.match(r"[^\W\d]", self._tokens[-1]):
            self.expect("a name")
        return self._tokens.pop()

    def _location(self) -> _Location:
        if self._takes("*"):
            return self._element(self._location(), 0)
        if self._takes("("):
            found = self._location()
            self.expect(")")
        else:
            found = self._variable(self._name())
        while True:
            if self._takes("["):
                found = self._element(found, self.value())
                self.expect("]")
            elif self._takes("."):
                found = self._member(found, self._name())
            elif self._takes("->"):
                found = self._member(self._element(found, 0), self._name())
            else:
                return found

    def _variable(self, name: str) -> _Location:
        if self._tokens[-1] == "." and f"{name}.{self._tokens[-2]}" in self._debug.symbols:
            name += self._tokens.pop() + self._tokens.pop()  # A local label of RGBDS.
        symbol = self._debug.symbol(name)
        kind = self._debug.type_of(symbol)
        if kind is None:
            hint = "types come from a game that cartsmith built; `read` needs none"
            raise self._error(f"the type of {name} is not known", hint)
        if isinstance(kind, Array) and not kind.size:
            kind = kind._replace(size=symbol.size - symbol.size % kind.element.size)
        return _Location(symbol.address, symbol.bank, kind)

    def _element(self, whole: _Location, index: object) -> _Location:
        address, bank, kind = whole
        if not isinstance(index, int):
            raise self._error("an index must be a number")
        if isinstance(kind, Array):
            if not 0 <= index < (count := kind.size // kind.element.size):
                raise self._error(f"the array has {count} elements, so it has no element {index}")
            return _Location(address + index * kind.element.size, bank, kind.element)
        if not isinstance(kind, Pointer) or kind.to is None:
            raise self._error("only an array, or a pointer with a type, can take `[]`, `*` or `->`")
        if not (target := int.from_bytes(self._read(address, kind.size, bank), "little")):
            raise self._error("the pointer is null")
        return _Location(target + index * kind.to.size, None, kind.to)

    def _member(self, whole: _Location, name: str) -> _Location:
        if isinstance(whole.type, Pointer):
            raise self._error(f"it is a pointer that has the member {name}", f"write `->{name}`")
        members = whole.type.members if isinstance(whole.type, Struct) else {}
        if name not in members:
            hint = f"the members are {', '.join(members)}" if members else None
            raise self._error(f"there is no member {name}", hint)
        offset, kind = members[name]
        return _Location(whole.address + offset, whole.bank, kind)

    def _error(self, cause: str, hint: str | None = None) -> CartsmithError:
        return CartsmithError(f"cannot read `{self._expression}`: {cause}", hint=hint)


def _decoded(data: bytes, kind: CType) -> Any:
    if isinstance(kind, Array):
        step = kind.element.size
        return [_decoded(data[at : at + step], kind.element) for at in range(0, kind.size, step)]
    if isinstance(kind, Struct):
        members = kind.members.items()
        return {name: _decoded(data[at : at + each.size], each) for name, (at, each) in members}
    value = int.from_bytes(data, "little")
    if not isinstance(kind, Number):
        return value
    if kind.is_float:
        return struct.unpack("<f", data)[0]
    bits = kind.bits or range(8 * kind.size)
    value = value >> bits.start & (1 << len(bits)) - 1
    return value - (1 << len(bits)) if kind.is_signed and value >> len(bits) - 1 else value
