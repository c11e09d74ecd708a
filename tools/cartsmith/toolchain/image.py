"""Turns the linker's Intel HEX into the bytes of a ROM.

A record is `:LLAAAATT`, LL bytes of data and a checksum. Type 0 is data at AAAA; type 4 gives the
upper 16 bits of the addresses that follow, which here are the bank.
"""

from collections.abc import Iterator

from cartsmith.errors import CartsmithError
from cartsmith.rom.header import BANK_SIZE, SMALLEST_ROM
from cartsmith.rom.usage import ROM, Usage

UNUSED_BYTE = b"\xff"

_DATA, _UPPER_ADDRESS = 0, 4
_END = ":00000001FF"


def rom_image(hex_text: str, usage: Usage) -> bytes:
    size = sum(region.capacity for region in usage.regions if region.kind == ROM)
    image, written = bytearray(UNUSED_BYTE * size), bytearray(size)
    for bank, address, data in _records(hex_text):
        start = address + max(bank - 1, 0) * BANK_SIZE
        end = start + len(data)
        if address + len(data) > SMALLEST_ROM or end > size:
            raise CartsmithError(
                f"code or constant data lies at {_describe(usage, bank, address)}, outside the ROM",
                hint="in assembly, put it in `.area _CODE`, and only `.ds` in `.area _DATA`",
            )
        if any(written[start:end]):
            address += written.index(1, start) - start
            raise CartsmithError(f"two things are placed at {_describe(usage, bank, address)}")
        image[start:end], written[start:end] = data, b"\1" * len(data)
    return bytes(image)


def _records(text: str) -> Iterator[tuple[int, int, bytes]]:
    lines = text.split()
    if _END not in lines[-1:]:
        raise CartsmithError("the linker's output is cut short", hint="is the disk full?")
    bank = 0
    for line in lines:
        record = bytes.fromhex(line[1:])
        kind, data = record[3], record[4:-1]
        if kind == _UPPER_ADDRESS:
            bank = int.from_bytes(data, "big")
        elif kind == _DATA and data:
            yield bank, int.from_bytes(record[1:3], "big"), data


def _describe(usage: Usage, bank: int, address: int) -> str:
    names = [
        symbol.name
        for region in usage.regions
        for symbol in region.symbols
        if region.bank == bank and symbol.address <= address < symbol.address + symbol.size
    ]
    return f"{bank:02X}:{address:04X}" + (f" ({', '.join(names)})" if names else "")
