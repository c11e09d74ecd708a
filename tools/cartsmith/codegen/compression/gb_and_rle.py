"""GBDK's two compressed formats, each by the shortest encoding that there is.

Both are a list of commands that ends with a zero byte. A command starts with a count, N:

    gb   00nnnnnn B       the byte B, N times                  N is nnnnnn + 1
         01nnnnnn B C     the bytes B C, N times
         10nnnnnn LO HI   N bytes from earlier in the output, at this negative distance
         11nnnnnn ...     N bytes as they are

    rle  0nnnnnnn ...     N bytes as they are
         -N B             the byte B, N times

A command's size does not depend on what came before it. So the shortest encoding of each tail of
the data follows from those of the shorter tails, and the work goes from the end to the start.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

_END = b"\0"
_GB_COUNT = 64
_RLE_COUNT = 127  # GBDK's routine can take -128, but its gbcompress cannot.


class _Repeat(NamedTuple):
    """A command of `size` bytes that gives N times `step` bytes, N from 2 to `counts[position]`."""

    size: int
    step: int
    counts: Sequence[int]
    encode: Callable[[int, int], bytes]


def compress_gb(data: bytes) -> bytes:
    """For up to 65,535 bytes."""
    lengths, distances = _earlier_matches(data)

    def copy(at: int, count: int) -> bytes:
        return bytes([0x80 | count - 1]) + (0x10000 - distances[at]).to_bytes(2, "little")

    repeats = [
        _Repeat(2, 1, _runs(data, 1, _GB_COUNT), lambda at, n: bytes([n - 1, data[at]])),
        _Repeat(
            3, 2, _runs(data, 2, _GB_COUNT), lambda at, n: bytes([0x40 | n - 1, *data[at : at + 2]])
        ),
        _Repeat(3, 1, lengths, copy),
    ]
    return _shortest(data, repeats, _GB_COUNT, lambda count: 0xC0 | count - 1)


def compress_rle(data: bytes) -> bytes:
    run = _Repeat(2, 1, _runs(data, 1, _RLE_COUNT), lambda at, n: bytes([0x100 - n, data[at]]))
    return _shortest(data, [run], _RLE_COUNT, lambda count: count)


def _shortest(
    data: bytes, repeats: Sequence[_Repeat], most_plain: int, plain_command: Callable[[int], int]
) -> bytes:
    # The size of the best encoding from each position on, and that size plus the position.
    sizes, ends = [0] * (len(data) + 1), list(range(len(data) + 1))
    choices: list[tuple[_Repeat | None, int]] = [(None, 0)] * len(data)
    for at in reversed(range(len(data))):
        after = ends[at + 1 : at + 1 + most_plain]
        least = min(after)
        size, choices[at] = 1 + least - at, (None, after.index(least) + 1)
        for repeat in repeats:
            if (most := repeat.counts[at]) > 1:
                # Longest first: of two equal sizes, that has fewer commands and unpacks sooner.
                after = sizes[at + most * repeat.step : at + repeat.step : -repeat.step]
                least = min(after)
                if repeat.size + least < size:
                    size, choices[at] = repeat.size + least, (repeat, most - after.index(least))
        sizes[at], ends[at] = size, size + at

    packed, at = bytearray(), 0
    while at < len(data):
        chosen, count = choices[at]
        if chosen:
            packed += chosen.encode(at, count)
            at += count * chosen.step
        else:
            packed += bytes([plain_command(count)]) + data[at : at + count]
            at += count
    return bytes(packed + _END)


def _runs(data: bytes, step: int, most: int) -> list[int]:
    """How many times the `step` bytes at each position come in a row."""
    counts = [1] * len(data)
    for at in reversed(range(len(data) - 2 * step + 1)):
        if data[at : at + step] == data[at + step : at + 2 * step]:
            counts[at] = min(counts[at + step] + 1, most)
    return counts


def _earlier_matches(data: bytes) -> tuple[list[int], list[int]]:
    """For each position, the longest match that starts before it: its length, and how far back.

    A match may run on into the bytes that it makes, since the routines copy a byte at a time.
    With the positions sorted by what follows them, the best match is the nearest earlier position
    on one side or the other.
    """
    padded = data + bytes(_GB_COUNT)
    texts = [int.from_bytes(padded[at : at + _GB_COUNT]) for at in range(len(data))]
    lengths, distances = [0] * len(data), [0] * len(data)

    def scan(order: Iterable[int]) -> None:
        earlier: list[int] = []
        for at in order:
            while earlier and earlier[-1] > at:
                earlier.pop()
            if earlier:
                unequal = ((texts[at] ^ texts[earlier[-1]]).bit_length() + 7) // 8
                length = min(_GB_COUNT - unequal, len(data) - at)
                if length > lengths[at]:
                    lengths[at], distances[at] = length, at - earlier[-1]
            earlier.append(at)

    order = sorted(range(len(data)), key=texts.__getitem__)
    scan(order)
    scan(reversed(order))
    return lengths, distances
