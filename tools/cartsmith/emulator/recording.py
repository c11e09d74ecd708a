"""The buttons of a game, by frame, as text that a person can read and type.

    model cgb           the console that it was played on; optional
    save 0020 01FF      what the cartridge's RAM held from this offset, in hex; the rest is zeros
    clock 1E 05 0C 00 00    an MBC3's seconds, minutes, hours, days and flags, in hex; optional
    30 start            from frame 30 on, Start is held
    32 none             and now nothing is
    60 right a
    200 end             frames 0 to 199 are played

Frame 0 is a console's first tick, which starts at $0100: no boot ROM is counted. `#` starts a
comment. Without `end`, the last line's frame is the last that is played.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.outputs import Form, Output, write_outputs
from cartsmith.base.text.textfile import read_text
from cartsmith.emulator.cartridge import CLOCK_REGISTERS, NEW_CLOCK
from cartsmith.emulator.names import BUTTONS, Button, Model

MAX_BYTES = 16 * 1024 * 1024
MAX_FRAMES = 24 * 60 * 60 * 60  # A day.
MAX_SAVE = 128 * 1024
HEADING = "# cartsmith recording: a frame, then the buttons that are held from it on"
RECORDING = Form.starting_with("a recording", HEADING)

Held = frozenset[Button]

_NOTHING: Held = frozenset()
_SAVE_ROW = 32
_WORD = re.compile(r"[^\s,+]+")
_FRAME = re.compile("[0-9]+")
_OFFSET = re.compile("[0-9a-f]{1,8}")
_QUOTED_LETTERS = 20


@dataclass
class Recording:
    model: Model | None = None
    save: bytes = b""
    """How the cartridge's RAM starts. Zeros follow: see `sram`."""
    changes: list[tuple[int, Held]] = field(default_factory=list)
    """A frame, and the buttons held from it on, by rising frame."""
    frames: int = 0
    clock: bytes = NEW_CLOCK
    """The registers of an MBC3's clock at power-on."""

    def held(self, frame: int) -> Held:
        """The buttons to hold during a console's tick number `frame`, counted from 0."""
        index = bisect_right(self.changes, frame, key=lambda change: change[0])
        return self.changes[index - 1][1] if index and frame < self.frames else _NOTHING

    def stretches(self) -> Iterator[tuple[Held, int]]:
        """The whole recording, as buttons and the number of frames to hold them for."""
        start, held = 0, _NOTHING
        for frame, following in [*self.changes, (self.frames, _NOTHING)]:
            if frame > start:
                yield held, frame - start
            start, held = frame, following

    def lasting(self, frames: int) -> "Recording":
        """Cut to that length, or drawn out to it with no button held."""
        changes = [*self.changes, (self.frames, _NOTHING)]
        return replace(self, changes=[each for each in changes if each[0] < frames], frames=frames)

    def sram(self, size: int) -> bytes:
        """The save, for a cartridge with `size` bytes of RAM."""
        return self.save[:size].ljust(size, b"\0")

    def append(self, held: Held) -> None:
        """Adds one frame."""
        if held != (self.changes[-1][1] if self.changes else _NOTHING):
            self.changes.append((self.frames, held))
        self.frames += 1


def read_recording(path: Path | str) -> Recording:
    recording, save, ended = Recording(), bytearray(), False
    for number, line in enumerate(read_text(Path(path), MAX_BYTES).split("\n"), 1):
        words = _WORD.findall(line.partition("#")[0].lower())
        try:
            match words:
                case []:
                    pass
                case ["model", *rest]:
                    _read_model(recording, rest)
                case ["save", *rest]:
                    _read_save(save, rest)
                case ["clock", *rest]:
                    recording.clock = _clock(rest)
                case _ if ended:
                    raise CartsmithError("this line follows `end`", hint="move `end` below it")
                case [frame, *rest]:
                    ended = _read_change(recording, _frame(frame), rest)
        except CartsmithError as error:
            cause, hint = error.problems[0].cause, error.problems[0].hint
            raise CartsmithError(cause, file=path, line=number, hint=hint) from None
    if not (ended or recording.changes):
        raise CartsmithError(
            "it has no frames", file=path, hint="write lines such as `30 start` and `200 end`"
        )
    recording.save = bytes(save).rstrip(b"\0")
    return recording


def write_recording(path: Path | str, recording: Recording) -> None:
    lines = [HEADING, *([f"model {recording.model}"] if recording.model else [])]
    if recording.clock != NEW_CLOCK:
        lines.append(f"clock {recording.clock.hex(' ').upper()}")
    for offset in range(0, len(recording.save), _SAVE_ROW):
        if row := recording.save[offset : offset + _SAVE_ROW].rstrip(b"\0"):
            lines.append(f"save {offset:04X} {row.hex().upper()}")
    for frame, held in recording.changes:
        lines.append(f"{frame} {' '.join(b for b in BUTTONS if b in held) or 'none'}")
    text = "\n".join([*lines, f"{recording.frames} end\n"])
    write_outputs([Output(path, RECORDING, text.encode())])


def _read_model(recording: Recording, words: list[str]) -> None:
    if recording.model is not None:
        raise CartsmithError("`model` is given twice")
    for model in get_args(Model):
        if words == [model]:
            recording.model = model
            return
    raise CartsmithError(
        f"no model is named {_quoted(' '.join(words))}", hint="use dmg, cgb or gba"
    )


def _hex_bytes(words: list[str]) -> bytes:
    try:
        return bytes.fromhex("".join(words))
    except ValueError:
        return b""


def _clock(words: list[str]) -> bytes:
    if len(registers := _hex_bytes(words)) != CLOCK_REGISTERS:
        raise CartsmithError("`clock` takes five bytes, in hex", hint="as `clock 1E 05 0C 00 00`")
    return registers


def _read_save(save: bytearray, words: list[str]) -> None:
    data = _hex_bytes(words[1:])
    if not (data and _OFFSET.fullmatch(words[0])):
        raise CartsmithError("`save` takes an offset and bytes, in hex", hint="as `save 0020 01FF`")
    start = int(words[0], 16)
    if start + len(data) > MAX_SAVE:
        raise CartsmithError(f"the save is over the limit of {MAX_SAVE:,} bytes")
    save += bytes(max(0, start - len(save)))
    save[start : start + len(data)] = data


def _read_change(recording: Recording, frame: int, words: list[str]) -> bool:
    """Returns whether the line is the end."""
    if recording.changes and frame <= (last := recording.changes[-1][0]):
        raise CartsmithError(
            f"frame {frame} does not come after frame {last}",
            hint="frames count from power-on; buttons that are held together share a line",
        )
    if words == ["end"]:
        recording.frames = frame
        return True
    if not words:
        raise CartsmithError(f"frame {frame} has no buttons", hint="write `none` to let go of all")
    for word in words:
        if word not in BUTTONS and words != ["none"]:
            raise CartsmithError(
                f"no button is named {_quoted(word)}",
                hint=f"use {', '.join(BUTTONS)}; or else `none` or `end`, alone",
            )
    recording.changes.append((frame, frozenset(b for b in BUTTONS if b in words)))
    recording.frames = frame + 1
    return False


def _frame(word: str) -> int:
    if not _FRAME.fullmatch(word):
        raise CartsmithError(
            f"{_quoted(word)} is not a frame's number", hint="write a line as `30 right a`"
        )
    # The length comes first, since Python refuses to convert thousands of digits.
    if len(word) > _QUOTED_LETTERS or int(word) > MAX_FRAMES:
        raise CartsmithError(f"the frame is over the limit of {MAX_FRAMES:,}, which is a day")
    return int(word)


def _quoted(word: str) -> str:
    return repr(word if len(word) <= _QUOTED_LETTERS else f"{word[:_QUOTED_LETTERS]}...")
