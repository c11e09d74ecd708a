"""ZX0 version 2, Einar Saukas's format, which GBDK has from 4.5.

It is a list of blocks, and each starts with a bit that tells its kind:

    0 N BYTES           N literal bytes. The first block is one of these, without the 0
    0 N                 after literals only: N bytes from the same distance as the last match
    1 HIGH LOW N-1      N bytes from a new distance, which is HIGH * 128 - LOW
    1 256               the end

N and HIGH are Elias gamma codes: each bit below the number's top one follows a 0, and a 1 ends
them. HIGH's own bits are inverted. LOW is the top 7 bits of a byte, whose last bit is the first of
the next code. All other bits are gathered in bytes, each put where its first bit is needed. The
distance before any match is 1.
"""

from cartsmith.codegen.compression.zx0_search import DISTANCE_PAGE, Kind, shortest_blocks

_END = 256


def compress_zx0(data: bytes) -> bytes:
    """For 1 to 65,535 bytes."""
    out = _Writer()
    for kind, start, end, distance in shortest_blocks(data):
        if start:
            out.bits([kind is Kind.NEW_DISTANCE])
        if kind is Kind.NEW_DISTANCE:
            high = -(-distance // DISTANCE_PAGE)
            first, *rest = _gamma(end - start - 1)
            out.bits(_gamma(high, inverted=True))
            out.packed.append((high * DISTANCE_PAGE - distance) << 1 | first)
            out.bits(rest)
        else:
            out.bits(_gamma(end - start))
        if kind is Kind.LITERALS:
            out.packed += data[start:end]
    out.bits([1, *_gamma(_END, inverted=True)])
    return bytes(out.packed)


def _gamma(number: int, inverted: bool = False) -> list[int]:
    return [*(bit for digit in f"{number:b}"[1:] for bit in (0, int(digit) ^ inverted)), 1]


class _Writer:
    def __init__(self) -> None:
        self.packed = bytearray()
        self._byte_of_bits = self._free_bits = 0

    def bits(self, bits: list[int]) -> None:
        for bit in bits:
            if not self._free_bits:
                self._byte_of_bits, self._free_bits = len(self.packed), 8
                self.packed.append(0)
            self._free_bits -= 1
            self.packed[self._byte_of_bits] |= bit << self._free_bits
