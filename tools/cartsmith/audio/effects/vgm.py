"""Reads the Game Boy's writes out of a VGM file, plain or packed with gzip (.vgz).

A VGM is a header, then commands: a write to one of many chips, or a wait in 44,100ths of a second.
"""

import gzip
import io
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from cartsmith.audio.effects.chip import NR10
from cartsmith.audio.effects.effect import MOST_SECONDS
from cartsmith.base.errors import CartsmithError, Problem

SAMPLES_A_SECOND = 44_100
MOST_BYTES = 1024 * 1024

_MAGIC, _GZIP_MAGIC = b"Vgm ", b"\x1f\x8b"
_LOOP_AT, _DATA_OFFSET_AT, _SHORTEST_HEADER, _CLOCK_AT = 0x1C, 0x34, 0x40, 0x80
_CLOCK, _CLOCK_BITS = 4_194_304, 0x3FFF_FFFF
_WAIT, _END, _DATA_BLOCK, _GAME_BOY, _NOTHING = 0x61, 0x66, 0x67, 0xB3, 0x00
_SECOND_CHIP = 0x80
_WAITS = {0x62: 735, 0x63: 882} | {0x70 + n: n + 1 for n in range(16)}
# Each of these plays a sample on the Mega Drive's chip, and then waits.
_SAMPLE_WAITS = {0x80 + n: n for n in range(16)}
# The bytes that follow each command.
_OPERANDS = {
    **dict.fromkeys((_NOTHING, _END, *_WAITS, *_SAMPLE_WAITS), 0),
    **dict.fromkeys((*range(0x30, 0x40), 0x4F, 0x50), 1),
    **dict.fromkeys((*range(0x40, 0x4F), *range(0x51, 0x60), _WAIT, *range(0xA0, 0xC0)), 2),
    **dict.fromkeys(range(0xC0, 0xE0), 3),
    **dict.fromkeys(range(0xE0, 0x100), 4),
    **{_DATA_BLOCK: 6, 0x68: 11, 0x90: 4, 0x91: 4, 0x92: 5, 0x93: 10, 0x94: 1, 0x95: 4},
}
_EXPORT_AGAIN = "export it again, for the Game Boy"


class TimedWrite(NamedTuple):
    sample: int
    register: int
    value: int


@dataclass
class Vgm:
    file: Path
    writes: list[TimedWrite] = field(default_factory=list)
    samples: int = 0
    warnings: list[Problem] = field(default_factory=list)

    def warn(self, cause: str, hint: str) -> None:
        self.warnings.append(Problem.warning(cause, self.file, hint=hint))


def is_vgm(data: bytes) -> bool:
    return data.startswith((_MAGIC, _GZIP_MAGIC))


def parse_vgm(data: bytes, file: Path) -> Vgm:
    data = _unpacked(data, file) if data.startswith(_GZIP_MAGIC) else data
    if not data.startswith(_MAGIC):
        raise CartsmithError("it is not a VGM file", file=file, hint=_EXPORT_AGAIN)
    offset = _number(data, _DATA_OFFSET_AT)
    start = _DATA_OFFSET_AT + offset if offset else _SHORTEST_HEADER
    vgm = Vgm(file)
    others = _read_commands(data, start, vgm)
    if not vgm.writes:
        raise CartsmithError("it has nothing for a Game Boy's chip", file=file, hint=_EXPORT_AGAIN)
    if vgm.samples > MOST_SECONDS * SAMPLES_A_SECOND:
        cause = f"it is over the limit of {MOST_SECONDS} seconds"
        raise CartsmithError(cause, file=file, hint="cut it short")
    if others:
        vgm.warn(
            f"commands for other chips or for samples are left out: {len(others)}, "
            f"the first at byte {others[0]:#x}",
            "export it for one Game Boy alone",
        )
    if _number(data, _LOOP_AT):
        vgm.warn("it loops, but an effect plays once", "export it without the loop")
    # The commands may start early, in place of the header's later fields.
    clock = _number(data[:start], _CLOCK_AT) & _CLOCK_BITS
    if clock and abs(clock / _CLOCK - 1) > 0.01:
        vgm.warn(
            f"it is for a chip at {clock:,} Hz, so a Game Boy plays it at another pitch",
            f"export it with a clock of {_CLOCK:,} Hz",
        )
    return vgm


def _unpacked(data: bytes, file: Path) -> bytes:
    """Stops at the limit, whatever size the file claims."""
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise CartsmithError(
            "its gzip packing is damaged", file=file, hint=_EXPORT_AGAIN
        ) from error
    if len(unpacked) > MOST_BYTES:
        cause = f"unpacked, it is over the limit of {MOST_BYTES:,} bytes"
        raise CartsmithError(cause, file=file, hint="cut it short")
    return unpacked


def _read_commands(data: bytes, at: int, vgm: Vgm) -> list[int]:
    """Fills in `vgm`, and returns where the commands for other chips are."""
    others: list[int] = []
    while at < len(data):
        command = data[at]
        if command not in _OPERANDS:
            cause = f"byte {at:#x} is {command:#04x}, which is no VGM command"
            raise CartsmithError(cause, file=vgm.file, hint=_EXPORT_AGAIN)
        end = at + 1 + _OPERANDS[command]
        if end > len(data):
            break
        if command == _END:
            return others
        if command == _GAME_BOY and not data[at + 1] & _SECOND_CHIP:
            vgm.writes.append(TimedWrite(vgm.samples, NR10 + data[at + 1], data[at + 2]))
        elif command == _WAIT:
            vgm.samples += _number(data, at + 1, 2)
        elif command in _WAITS:
            vgm.samples += _WAITS[command]
        elif command != _NOTHING:
            others.append(at)
            vgm.samples += _SAMPLE_WAITS.get(command, 0)
            if command == _DATA_BLOCK:
                end += _number(data, at + 3) & 0x7FFF_FFFF  # The top bit picks a second chip.
        at = end
    raise CartsmithError(
        "it is cut short: it has no end command", file=vgm.file, hint=_EXPORT_AGAIN
    )


def _number(data: bytes, at: int, size: int = 4) -> int:
    return int.from_bytes(data[at : at + size], "little")
