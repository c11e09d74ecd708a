"""C's integer types, and the numbers that each holds."""

from collections.abc import Iterable

# From the smallest.
INTEGERS = {
    "uint8_t": range(1 << 8),
    "int8_t": range(-1 << 7, 1 << 7),
    "uint16_t": range(1 << 16),
    "int16_t": range(-1 << 15, 1 << 15),
    "uint32_t": range(1 << 32),
    "int32_t": range(-1 << 31, 1 << 31),
}


def smallest_integer(least: int, most: int, types: Iterable[str] = INTEGERS) -> str | None:
    """The first of `types` that holds both."""
    return next(
        (each for each in types if least in INTEGERS[each] and most in INTEGERS[each]), None
    )


def index_type(count: int) -> tuple[str, int]:
    """The type that numbers so many things, and its last value, which stands for none of them."""
    return ("uint8_t", 0xFF) if count <= 0xFF else ("uint16_t", 0xFFFF)
