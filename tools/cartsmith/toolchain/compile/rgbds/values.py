"""Arithmetic on addresses that only the link will know.

rgblink can work out any expression. SDCC's linker can only add up some addresses and a number, and
take one byte of that sum. So a value is kept as a `Sum` for as long as it is one, and after that as
its four bytes, of which some may be unknown. That is no harm unless the ROM needs one of them.

Numbers have 32 bits and a sign, as in RGBDS.
"""

import operator
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from cartsmith.toolchain.compile.rgbds.messages import UntranslatableError
from cartsmith.toolchain.compile.rgbds.reader import Op

BANK_BYTE = 2  # The linker keeps an address's bank above its 16 bits.

_BITS = 32
_MASK = (1 << _BITS) - 1
_MOST_ADDRESSES = 8  # In one sum. Each costs a record in the object.
_FAR_FROM_OVERFLOW = 1 << 24


@dataclass(frozen=True)
class AreaStart:
    """The address of this object's share of an area."""

    number: int
    size: int


@dataclass(frozen=True)
class Sum:
    """A number, plus multiples of areas' addresses and of symbols from other files."""

    number: int
    multiples: frozenset[tuple[AreaStart | str, int]] = frozenset()

    @property
    def is_own_address(self) -> bool:
        """Whether it lies in one of this object's areas, and so has no more than 16 bits."""
        return len(self.multiples) == 1 and all(
            isinstance(base, AreaStart) and times == 1 and 0 <= self.number <= base.size
            for base, times in self.multiples
        )


@dataclass(frozen=True)
class ByteOf:
    """A byte that the linker fills in; 0 is the lowest. It can check that the sum has no others."""

    sum: Sum
    index: int
    must_fit: bool = False


Byte = int | ByteOf | None
Bytes = tuple[Byte, ...]
Value = Sum | Bytes

_UNKNOWN: Bytes = (None,) * 4
_COMPARISONS: dict[Op, Callable[[int, int], int]] = {
    Op.EQUAL: operator.eq,
    Op.UNEQUAL: operator.ne,
    Op.GREATER: operator.gt,
    Op.LESS: operator.lt,
    Op.AT_LEAST: operator.ge,
    Op.AT_MOST: operator.le,
}
_BINARY: dict[Op, Callable[[int, int], int]] = {
    **_COMPARISONS,
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: operator.floordiv,
    Op.MODULO: operator.mod,
    Op.POWER: lambda a, b: pow(a, b, 1 << _BITS),
    Op.OR: operator.or_,
    Op.AND: operator.and_,
    Op.XOR: operator.xor,
    Op.BOTH: lambda a, b: bool(a and b),
    Op.EITHER: lambda a, b: bool(a or b),
    Op.LEFT: lambda a, b: _shifted_left(a, b),
    Op.RIGHT: lambda a, b: _shifted_left(a, -b),
    Op.RIGHT_UNSIGNED: lambda a, b: _shifted_left(a & _MASK, -b),
}
_UNARY: dict[Op, Callable[[int], int]] = {
    Op.NOT: operator.not_,
    Op.BITWIDTH: lambda a: (a & _MASK).bit_length(),
    Op.TZCOUNT: lambda a: (a & -a).bit_length() - 1 if a else _BITS,
}


def address_of(base: AreaStart | str, offset: int = 0) -> Sum:
    return Sum(offset, frozenset({(base, 1)}))


def bank_of(base: AreaStart | str) -> Bytes:
    return (ByteOf(address_of(base), BANK_BYTE), 0, 0, 0)


def known(value: Value) -> int | None:
    if isinstance(value, Sum):
        return None if value.multiples else value.number
    numbers = [byte for byte in value if isinstance(byte, int)]
    return int.from_bytes(numbers, "little", signed=True) if len(numbers) == len(value) else None


def bytes_of(value: Value) -> Bytes:
    if not isinstance(value, Sum):
        return value
    if not value.multiples:
        return tuple((value.number & _MASK).to_bytes(4, "little"))
    counts = [times for _, times in value.multiples]
    if min(counts) < 0 or sum(counts) > _MOST_ADDRESSES:
        return _UNKNOWN
    upper = 0 if value.is_own_address else None
    return (ByteOf(value, 0), ByteOf(value, 1), upper, upper)


def unary(op: Op, value: Value) -> Value:
    match op:
        case Op.LOW:
            return binary(Op.AND, value, Sum(0xFF))
        case Op.HIGH:
            return unary(Op.LOW, binary(Op.RIGHT, value, Sum(8)))
        case Op.NEGATE:
            return binary(Op.SUBTRACT, Sum(0), value)
        case Op.INVERT:
            return binary(Op.SUBTRACT, Sum(-1), value)
    number = known(value)
    return _UNKNOWN if number is None else Sum(int(_UNARY[op](number)))


def binary(op: Op, left: Value, right: Value) -> Value:
    a, b = known(left), known(right)
    if b == 0 and op in (Op.DIVIDE, Op.MODULO):
        raise UntranslatableError("division by zero")
    if b is not None and b < 0 and op is Op.POWER:
        raise UntranslatableError("a negative exponent")
    if a is not None and b is not None:
        return Sum(_wrapped(_BINARY[op](a, b)))
    if a is not None and op in (Op.ADD, Op.MULTIPLY):
        return binary(op, right, left)
    if op in _COMPARISONS:
        return _compared(op, left, right)
    if op in (Op.AND, Op.OR, Op.XOR):
        pairs = zip(bytes_of(left), bytes_of(right), strict=True)
        return _simplest(tuple(_bitwise(op, *pair) for pair in pairs))
    if isinstance(left, Sum) and isinstance(right, Sum) and op in (Op.ADD, Op.SUBTRACT):
        return _added(left, right, 1 if op is Op.ADD else -1)
    if op is Op.ADD:
        return _added_bytes(bytes_of(left), bytes_of(right))
    return _UNKNOWN if b is None else _with_number(op, left, b)


def _with_number(op: Op, value: Value, number: int) -> Value:
    match op, number:
        case Op.SUBTRACT, _:
            return binary(Op.ADD, value, Sum(_wrapped(-number)))
        case Op.MULTIPLY, 256:
            return _with_number(Op.LEFT, value, 8)
        case Op.DIVIDE, 256:
            return _with_number(Op.RIGHT, value, 8)
        case Op.MODULO, 256:
            return unary(Op.LOW, value)
        case Op.LEFT, 8 | 16 | 24:
            return _simplest(((0,) * (number // 8) + bytes_of(value))[:4])
        case Op.RIGHT | Op.RIGHT_UNSIGNED, 8 | 16 | 24:
            old = bytes_of(value)
            sign = 0 if op is Op.RIGHT_UNSIGNED or old[-1] == 0 else None
            return _simplest(old[number // 8 :] + (sign,) * (number // 8))
        case Op.LEFT, _ if 0 <= number < _BITS:
            return _with_number(Op.MULTIPLY, value, 1 << number)
        case Op.MULTIPLY, _ if isinstance(value, Sum):
            return _added(Sum(0), value, number)
    return _UNKNOWN


def _added(left: Sum, right: Sum, times: int) -> Sum:
    counts = Counter(dict(left.multiples))
    counts.update({base: count * times for base, count in right.multiples})
    multiples = frozenset(pair for pair in counts.items() if pair[1])
    return Sum(_wrapped(left.number + right.number * times), multiples)


def _added_bytes(left: Bytes, right: Bytes) -> Value:
    """The result is known up to the first byte that may carry."""
    result: list[Byte] = []
    for a, b in zip(left, right, strict=True):
        if a == 0 or b == 0:
            result.append(b if a == 0 else a)
            continue
        if isinstance(a, ByteOf) and isinstance(b, int):
            result.append(replace(a, sum=_added(a.sum, Sum(b), 1 << 8 * a.index)))
        break
    return _simplest((*result, *_UNKNOWN)[:4])


def _bitwise(op: Op, a: Byte, b: Byte) -> Byte:
    if isinstance(a, int) and isinstance(b, int):
        return _BINARY[op](a, b)
    if op is Op.AND and 0 in (a, b):
        return 0
    neutral = 0xFF if op is Op.AND else 0
    return b if a == neutral else a if b == neutral else None


def _compared(op: Op, left: Value, right: Value) -> Value:
    """Two values can be compared if the same addresses are in both."""
    if isinstance(left, Sum) and isinstance(right, Sum):
        in_range = max(abs(left.number), abs(right.number)) < _FAR_FROM_OVERFLOW
        if left.multiples == right.multiples and in_range and None not in bytes_of(left)[:2]:
            return Sum(int(_COMPARISONS[op](left.number, right.number)))
    elif left == right and None not in bytes_of(left):
        return Sum(int(_COMPARISONS[op](0, 0)))
    return _UNKNOWN


def _simplest(value: Bytes) -> Value:
    number = known(value)
    return value if number is None else Sum(number)


def _shifted_left(number: int, bits: int) -> int:
    return number << min(bits, _BITS) if bits >= 0 else number >> -bits


def _wrapped(number: int) -> int:
    half = 1 << _BITS - 1
    return (number + half & _MASK) - half
