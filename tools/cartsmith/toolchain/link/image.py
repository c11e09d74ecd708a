"""Turns the linker's Intel HEX into the bytes of a ROM.

A record is `:LLAAAATT`, LL bytes of data and a checksum. Type 0 is data at AAAA; type 4 gives the
upper 16 bits of the addresses that follow. The linker has already made them offsets in the ROM.
"""

from collections.abc import Iterator

from cartsmith.base.errors import CartsmithError
from cartsmith.rom.header import BANK_SIZE
from cartsmith.rom.usage import ROM, Usage

UNUSED_BYTE = b"\xff"

_DATA, _UPPER_ADDRESS = 0, 4
_END = ":00000001FF"
_VECTOR_BYTES = 8
_VECTOR_USERS = {
    0x40: "the start-up code; use add_VBL",
    0x48: "add_LCD, which GBDK's printf and drawing routines bring along",
    0x50: "add_TIM and add_low_priority_TIM, of which a game can use only one",
    0x58: "add_SIO, send_byte and receive_byte",
    0x60: "add_JOY",
}


def rom_image(hex_text: str, usage: Usage) -> bytes:
    size = sum(region.capacity for region in usage.regions if region.kind == ROM)
    image, written = bytearray(UNUSED_BYTE * size), bytearray(size)
    for start, data in _records(hex_text):
        end = start + len(data)
        if end > size:
            raise CartsmithError(f"something is placed at ${start:X}, past the end of the ROM")
        if (taken := written.find(1, start, end)) >= 0:
            place = _describe(usage, taken)
            raise _placed_twice(place, taken)
        image[start:end], written[start:end] = data, b"\1" * len(data)
    return bytes(image)


def _placed_twice(place: str, offset: int) -> CartsmithError:
    users = _VECTOR_USERS.get(offset - offset % _VECTOR_BYTES)
    hint = (
        f"an interrupt's vector has one owner: either an ISR_VECTOR or other code there, or {users}"
        if users
        else "the link moves nothing out of the way of a fixed address: leave it out, or change it"
    )
    return CartsmithError(f"two things are placed at {place}", hint=hint)


def _records(text: str) -> Iterator[tuple[int, bytes]]:
    """Each run of records that follow on from each other, as its address and its bytes."""
    if not text.rstrip().endswith(_END):
        raise CartsmithError("the linker's output is cut short", hint="is the disk full?")
    records, at, upper = bytes.fromhex(text.replace(":", "")), 0, 0
    start, end, pieces = 0, 0, list[bytes]()
    while at < len(records):
        length, high, low, kind = records[at : at + 4]
        data = records[at + 4 : at + 4 + length]
        at += length + 5
        if kind == _UPPER_ADDRESS:
            upper = int.from_bytes(data) << 16
        elif kind == _DATA and length:
            if (address := upper | high << 8 | low) != end:
                yield start, b"".join(pieces)
                start, pieces = address, []
            pieces.append(data)
            end = address + length
    yield start, b"".join(pieces)


def _describe(usage: Usage, offset: int) -> str:
    bank = offset // BANK_SIZE
    address = offset % BANK_SIZE + (BANK_SIZE if bank else 0)
    names = [
        symbol.name
        for region in usage.regions
        for symbol in region.symbols
        if symbol.bank == bank and symbol.address <= address < symbol.address + symbol.size
    ]
    return f"{bank:02X}:{address:04X}" + (f" ({', '.join(names)})" if names else "")
