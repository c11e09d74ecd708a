"""What a game prints with GBDK's EMU_printf and EMU_MESSAGE.

Each is `ld d, d`, a `jr` over the rest, $6464, and a word of flags. With no flags the text follows,
and `%A%` in it stands for a register. With $0200, HL points to a format and DE to its arguments.
"""

import re
from contextlib import suppress

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.console import Console
from cartsmith.emulator.debugger import Debugger

_IS_TEXT, _IS_FORMAT = b"\0\0", b"\0\2"
_LY = 0xFF44
_JR_BYTES, _HEAD_BYTES, _LONGEST_TEXT = 2, 6, 256
_CONVERSION = re.compile(r"%([-+ 0#]*\d{0,2})(hh?|l|)([duixXcs%])")
_SIZES = {"h": 1, "hh": 1, "": 2, "l": 4}
_EXPRESSION = re.compile(r"%(-\d+\+|)(\w+)%")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def text_at(console: Console, address: int) -> str:
    """The C string there, with nothing in it that a terminal would obey."""
    data = b""
    with suppress(CartsmithError):  # It may run off the end of a memory.
        while (
            len(data) < _LONGEST_TEXT
            and (byte := console.read_as_mapped(address + len(data), 1))[0]
        ):
            data += byte
    return _printable(data.decode(errors="replace"))


class Printer:
    def __init__(self, console: Debugger) -> None:
        self._console, self._clock_zero = console, 0

    def message(self) -> str | None:
        """The one whose `ld d, d` has just run."""
        read, registers = self._console.read_as_mapped, self._console.registers
        head = read(registers.pc, _HEAD_BYTES)
        if head[-2:] == _IS_FORMAT:
            return self._formatted(text_at(self._console, registers.hl), registers.de).rstrip("\n")
        if head[-2:] != _IS_TEXT:
            return None
        text = read(registers.pc + _HEAD_BYTES, max(head[1] + _JR_BYTES - _HEAD_BYTES, 0))
        return _EXPRESSION.sub(self._value, _printable(text.decode(errors="replace"))).rstrip("\n")

    def _formatted(self, form: str, at: int) -> str:
        def convert(found: re.Match[str]) -> str:
            nonlocal at
            flags, length, letter = found.groups()
            if letter == "%":
                return "%"
            at += (size := _SIZES[length])
            try:
                data = self._console.read_as_mapped(at - size, size)
            except CartsmithError:
                return "?"
            value = int.from_bytes(data, "little", signed=letter in "di")
            if letter in "cs":
                text = text_at(self._console, value) if letter == "s" else chr(value & 0xFF)
                return f"%{flags}s" % _printable(text)
            return f"%{flags}{letter}" % value

        return _CONVERSION.sub(convert, form)

    def _value(self, found: re.Match[str]) -> str:
        """As in BGB, a clock counts two for each M-cycle."""
        name, registers, clock = found[2].lower(), self._console.registers, 2 * self._console.cycles
        if name == "zeroclks":
            self._clock_zero = clock
            return ""
        if name in ("lastclks", "totalclks"):
            return str(clock - self._clock_zero * (name == "lastclks") + int(found[1][:-1] or 0))
        if name in (*"abcdefhl", "bc", "de", "hl", "sp", "pc"):
            return f"{getattr(registers, name):0{2 * len(name)}X}"
        return str(self._console.read_int(_LY)) if name == "scanline" else found[0]


def _printable(text: str) -> str:
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)
