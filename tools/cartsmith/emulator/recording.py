"""The buttons of a game, by frame, as text that a person can read and type.

    model cgb           the console that it was played on; optional
    save 0020 01FF      what the cartridge's RAM held from this offset, in hex; the rest is zeros
    clock 1E 05 0C 00 00    an MBC3's seconds, minutes, hours, days and flags, in hex; optional
    noise 7             RAM starts as noise from this seed, and so does a save that is not given
    30 start            from frame 30 on, Start is held
    32 none             and now nothing is
    60 right a
    90 power-cut        the console is switched off and on before frame 90
    150 power-cut 5     the same, and in frame 149 only five bytes have reached the save
    200 end             frames 0 to 199 are played

Frame 0 is a console's first tick, which starts at $0100: no boot ROM is counted. `#` starts a
comment. Without `end`, the last line's frame is the last that is played.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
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
_POWER_CUT = "power-cut"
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
    noise: int | None = None
    cuts: dict[int, int | None] = field(default_factory=dict)
    """The frames that follow a power cut, each also a change to no button. With each, the number of
    bytes that reach SRAM in the frame before it, if not all do."""

    def held(self, frame: int) -> Held:
        """The buttons to hold during a console's tick number `frame`, counted from 0."""
        index = bisect_right(self.changes, frame, key=lambda change: change[0])
        return self.changes[index - 1][1] if index and frame < self.frames else _NOTHING

    def stretches(self) -> Iterator[range]:
        """The whole recording, as frames in which neither the buttons nor the power change."""
        failing = (frame - 1 for frame, count in self.cuts.items() if count is not None)
        starts = {0, *(frame for frame, _ in self.changes), *failing}
        edges = [*sorted(start for start in starts if start < self.frames), self.frames]
        return map(range, edges, edges[1:])

    def lasting(self, frames: int) -> "Recording":
        """Cut to that length, or drawn out to it with no button held."""
        changes = [*self.changes, (self.frames, _NOTHING)]
        changes = [each for each in changes if each[0] < frames]
        cuts = {frame: count for frame, count in self.cuts.items() if frame < frames}
        return replace(self, changes=changes, cuts=cuts, frames=frames)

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
                case ["noise", *rest]:
                    recording.noise = _count(rest, "`noise` takes a seed", "as `noise 7`")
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
    write_outputs([Output(path, RECORDING, format_recording(recording).encode())])


def format_recording(recording: Recording, comments: Iterable[str] = ()) -> str:
    lines = [HEADING, *(f"# {line}".rstrip() for each in comments for line in each.splitlines())]
    if recording.model:
        lines.append(f"model {recording.model}")
    if recording.noise is not None:
        lines.append(f"noise {recording.noise}")
    if recording.clock != NEW_CLOCK:
        lines.append(f"clock {recording.clock.hex(' ').upper()}")
    for offset in range(0, len(recording.save), _SAVE_ROW):
        if row := recording.save[offset : offset + _SAVE_ROW].rstrip(b"\0"):
            lines.append(f"save {offset:04X} {row.hex().upper()}")
    for frame, held in recording.changes:
        words: list[str] = [button for button in BUTTONS if button in held] or ["none"]
        if frame in recording.cuts:
            count = recording.cuts[frame]
            words = [_POWER_CUT, *([] if count is None else [str(count)])]
        lines.append(f"{frame} {' '.join(words)}")
    return "\n".join([*lines, f"{recording.frames} end\n"])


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


def _count(words: list[str], cause: str, hint: str) -> int:
    if len(words) != 1 or not re.fullmatch("[0-9]{1,10}", words[0]):
        raise CartsmithError(f"{cause}: a number of up to ten digits", hint=hint)
    return int(words[0])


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
    if words[0] == _POWER_CUT:
        cause, hint = f"`{_POWER_CUT}` takes only a count of bytes", f"as `90 {_POWER_CUT} 5`"
        recording.cuts[frame] = _count(words[1:], cause, hint) if words[1:] else None
        words = ["none"]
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
