"""Reads the object that rgbasm writes. RGBDS describes the format in rgbds(5).

A number has 4 bytes, low first, unless it is marked (1). -1 means none. A text ends with a zero.

    file       "RGB9", revision, the numbers of symbols, sections and nodes; the nodes, last first;
               the symbols; the sections; the number of assertions; the assertions
    node       parent, line in the parent, type (1); a text, or for type 0 a count and that many
               numbers. A node is a file, a macro's call, or (type 0) a REPT block
    symbol     name, type (1); unless it is imported: node, line, section, value
    section    name; since revision 11: node, line; size, type (1), address, bank, alignment (1),
               offset from the alignment; if it is ROM: its bytes, a count, that many patches
    patch      node, line, offset, section and offset of `@`, type (1), length, an expression
    assertion  a patch, and a text

An expression is in reverse Polish notation: a byte for each `Op`, and after some an operand.
"""

import os
from dataclasses import dataclass
from enum import IntEnum

from cartsmith.toolchain.compile.rgbds.messages import Trail

MAGIC = b"RGB9"
REVISIONS = range(8, 14)
RELEASES = "0.5.1 to 1.0"
NONE = -1

_SECTIONS_HAVE_LINES = 11
_IMPORTED, _EXPORTED = 1, 2
_REPT = 0
_NODE_TYPE, _SECTION_TYPE, _FRAGMENT, _UNION = 0x7F, 0x07, 0x40, 0x80
_ADDRESSES = 0x10000


class DamagedError(ValueError):
    """The bytes are not an object of the revision that they claim."""


class Memory(IntEnum):
    WRAM0 = 0
    VRAM = 1
    ROMX = 2
    ROM0 = 3
    HRAM = 4
    WRAMX = 5
    SRAM = 6
    OAM = 7


class Width(IntEnum):
    """The type of a patch."""

    BYTE = 0
    WORD = 1
    LONG = 2
    JR = 3

    @property
    def size(self) -> int:
        return (1, 2, 4, 1)[self]


class Op(IntEnum):
    ADD = 0x00
    SUBTRACT = 0x01
    MULTIPLY = 0x02
    DIVIDE = 0x03
    MODULO = 0x04
    NEGATE = 0x05
    POWER = 0x06
    OR = 0x10
    AND = 0x11
    XOR = 0x12
    INVERT = 0x13
    BOTH = 0x21
    EITHER = 0x22
    NOT = 0x23
    EQUAL = 0x30
    UNEQUAL = 0x31
    GREATER = 0x32
    LESS = 0x33
    AT_LEAST = 0x34
    AT_MOST = 0x35
    LEFT = 0x40
    RIGHT = 0x41
    RIGHT_UNSIGNED = 0x42
    BANK_OF_SYMBOL = 0x50
    BANK_OF_SECTION = 0x51
    BANK_HERE = 0x52
    SIZE_OF_SECTION = 0x53
    START_OF_SECTION = 0x54
    SIZE_OF_MEMORY = 0x55
    START_OF_MEMORY = 0x56
    LDH = 0x60
    RST = 0x61
    BIT = 0x62
    HIGH = 0x70
    LOW = 0x71
    BITWIDTH = 0x72
    TZCOUNT = 0x73
    NUMBER = 0x80
    SYMBOL = 0x81

    @property
    def arity(self) -> int:
        if self >= Op.NUMBER or Op.BANK_OF_SYMBOL <= self <= Op.START_OF_MEMORY:
            return 0
        return 1 if self >= Op.LDH or self in (Op.NEGATE, Op.INVERT, Op.NOT) else 2


@dataclass(frozen=True)
class Term:
    """One step of an expression. Its operand, if it has one, is a number or a section's name."""

    op: Op
    number: int = 0
    name: str = ""


@dataclass(frozen=True)
class Patch:
    """Bytes that rgbasm left open. `here_section` and `here_offset` give the value of `@`."""

    trail: Trail
    offset: int
    here_section: int
    here_offset: int
    type: int
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Assertion:
    patch: Patch
    message: str

    @property
    def only_warns(self) -> bool:
        return self.patch.type == 0


@dataclass(frozen=True)
class Symbol:
    """A label's `value` is its offset in its section. A constant has no section."""

    name: str
    is_imported: bool = False
    is_exported: bool = False
    section: int = NONE
    value: int = 0


@dataclass(frozen=True)
class Section:
    """`sharing` is "UNION", "FRAGMENT" or empty."""

    name: str
    trail: Trail
    size: int
    memory: Memory
    sharing: str
    address: int
    bank: int
    is_aligned: bool
    data: bytes
    patches: tuple[Patch, ...]


@dataclass(frozen=True)
class Module:
    symbols: tuple[Symbol, ...]
    sections: tuple[Section, ...]
    assertions: tuple[Assertion, ...]


def revision_of(data: bytes) -> int | None:
    return int.from_bytes(data[4:8], "little") if data.startswith(MAGIC) else None


def read_module(data: bytes) -> Module:
    """Every index in the result is valid, and every expression gives one value."""
    try:
        return _Reader(data).module()
    except (ValueError, IndexError) as error:
        raise DamagedError from error


def _require(condition: bool) -> None:
    if not condition:
        raise DamagedError


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data, self._position = data, 0
        self._revision = self._symbol_count = self._section_count = 0
        self._nodes: list[tuple[int, int, str | None]] = []

    def module(self) -> Module:
        self._take(len(MAGIC))
        self._revision = self._number()
        self._symbol_count, self._section_count = self._number(), self._number()
        self._nodes = [self._node() for _ in range(self._number())][::-1]
        module = Module(
            tuple(self._symbol() for _ in range(self._symbol_count)),
            tuple(self._section() for _ in range(self._section_count)),
            tuple(Assertion(self._patch(), self._text()) for _ in range(self._number())),
        )
        _require(self._position == len(self._data))
        return module

    def _node(self) -> tuple[int, int, str | None]:
        parent, line = self._number(), self._number()
        if self._byte() & _NODE_TYPE != _REPT:
            return parent, line, self._text()
        self._take(4 * self._number())
        return parent, line, None

    def _trail(self) -> Trail:
        node, line = self._number(), self._number()
        trail: list[tuple[str, int]] = []
        for _ in self._nodes:  # No trail is longer, unless it is a circle.
            if node == NONE:
                break
            parent, parent_line, name = self._nodes[node]
            if name is not None:  # A REPT block's lines are those of what holds it.
                trail.append((name, line))
                line = parent_line
            node = parent
        return tuple(trail)

    def _symbol(self) -> Symbol:
        name, kind = self._text(), self._byte()
        _require(name.split() == [name])
        if kind == _IMPORTED:
            return Symbol(name, is_imported=True)
        self._take(8)
        section = self._index(self._section_count)
        return Symbol(name, False, kind == _EXPORTED, section, self._number())

    def _section(self) -> Section:
        name = self._text()
        trail = self._trail() if self._revision >= _SECTIONS_HAVE_LINES else ()
        size, kind, address, bank = self._number(), self._byte(), self._number(), self._number()
        is_aligned, _ = self._byte() > 0, self._number()
        _require(0 <= size <= _ADDRESSES and NONE <= address < _ADDRESSES and bank >= NONE)
        memory = Memory(kind & _SECTION_TYPE)
        sharing = "UNION" if kind & _UNION else "FRAGMENT" if kind & _FRAGMENT else ""
        is_rom = memory in (Memory.ROM0, Memory.ROMX)
        data = self._take(size if is_rom else 0)
        patches = tuple(self._patch() for _ in range(self._number() if is_rom else 0))
        _require(all(0 <= each.offset <= size - Width(each.type).size for each in patches))
        return Section(name, trail, size, memory, sharing, address, bank, is_aligned, data, patches)

    def _patch(self) -> Patch:
        trail, offset = self._trail(), self._number()
        here_section, here_offset = self._index(self._section_count), self._number()
        kind, length = self._byte(), self._number()
        end, depth, terms = self._position + length, 0, []
        while self._position < end:
            terms.append(self._term())
            _require(depth >= terms[-1].op.arity)
            depth += 1 - terms[-1].op.arity
        _require(depth == 1 and self._position == end)
        return Patch(trail, offset, here_section, here_offset, kind, tuple(terms))

    def _term(self) -> Term:
        match op := Op(self._byte()):
            case Op.NUMBER:
                return Term(op, self._number())
            case Op.SYMBOL | Op.BANK_OF_SYMBOL:
                return Term(op, self._index(self._symbol_count))
            case Op.SIZE_OF_MEMORY | Op.START_OF_MEMORY:
                return Term(op, Memory(self._byte()))
            case Op.BIT:
                return Term(op, self._byte())
            case Op.BANK_OF_SECTION | Op.SIZE_OF_SECTION | Op.START_OF_SECTION:
                return Term(op, name=self._text())
        return Term(op)

    def _index(self, count: int) -> int:
        _require(NONE <= (index := self._number()) < count)
        return index

    def _number(self) -> int:
        return int.from_bytes(self._take(4), "little", signed=True)

    def _byte(self) -> int:
        return self._take(1)[0]

    def _text(self) -> str:
        length = self._data.index(0, self._position) - self._position
        return os.fsdecode(self._take(length + 1)[:-1])

    def _take(self, count: int) -> bytes:
        _require(0 <= count <= len(self._data) - self._position)
        self._position += count
        return self._data[self._position - count : self._position]
