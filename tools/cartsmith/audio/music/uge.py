"""Reads a .uge file of version 1 to 6, as hUGETracker and GB Studio save them.

A number is 4 bytes, little-endian, unless a size is given. A text is a length byte and 255 more.

    version; the texts title, artist and comment
    45 instruments, 15 of each family. Before version 3: 15 in all, each of any family
        family, name, length, has length (1), volume (1), gets softer, envelope pace (1),
        sweep pace, sweeps down, sweep shift, duty (1), wave level, wave, and then
        version 6:  short noise, has subpattern (1), a pattern as the subpattern
        earlier:    unused, short noise, unused; from version 4, a noise macro (6, signed)
    16 waves of 32 samples, a byte each. Before version 3, each has a spare byte after it
    ticks per row; in version 6, uses the timer (1) and the timer's modulo
    a count of patterns, each with its key (from version 5) and 64 cells
        note, instrument, a subpattern's jump (version 6), effect, parameter (1)
    for each of 4 channels, a count and that many keys of patterns. The last key is a spare
    from version 2, the routines' RGBDS source, which is not read
"""

import struct
from pathlib import Path

from cartsmith.audio.music import uge_upgrades
from cartsmith.audio.music.song import (
    NO_NOTE,
    NOISE_CHANNEL,
    NOTES,
    ROWS,
    SUBPATTERN_ROWS,
    Family,
    Instrument,
    Pattern,
    PatternCell,
    Song,
    SubpatternTick,
)
from cartsmith.base.errors import CartsmithError, Problem
from cartsmith.base.text.textfile import read_bytes

# The longest song that the driver can play takes 0.6 MB. A file also keeps unused patterns.
MAX_BYTES = 4 * 1024 * 1024
# The driver counts orders in twos, in one byte.
MAX_ORDERS = 128
_NEWEST = 6
_PER_FAMILY = 15
_CELL, _OLD_CELL = struct.Struct("<iiiiB"), struct.Struct("<iiiB")
_SAVE_AGAIN = "open it in hUGETracker or GB Studio, and save it again"


class _Reader:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.out_of_range: list[str] = []
        self._data = read_bytes(file, MAX_BYTES)
        self._at = 0

    def take(self, size: int, part: str) -> bytes:
        if not 0 <= size <= len(self._data) - self._at:
            raise self.damaged(f"the file ends in its {part}")
        self._at += size
        return self._data[self._at - size : self._at]

    def numbers(self, layout: str, part: str) -> tuple[int, ...]:
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}"), part))

    def text(self, part: str) -> str:
        field = self.take(256, part)
        text = field[1 : 1 + field[0]].decode(errors="replace")
        return "".join(filter(str.isprintable, text)).strip()

    def damaged(self, cause: str) -> CartsmithError:
        return CartsmithError(f"near byte {self._at}: {cause}", file=self.file, hint=_SAVE_AGAIN)


def read_uge(file: Path) -> Song:
    reader = _Reader(file)
    version = _version(reader)
    title, artist, _ = (reader.text(part) for part in ("title", "artist", "comment"))
    stored = [_instrument(reader, version) for _ in range(_PER_FAMILY * (3 if version > 2 else 1))]
    waves = tuple(_wave(reader.take(32 if version > 2 else 33, "waves")) for _ in range(16))
    (ticks_per_row,) = reader.numbers("i", "tempo")
    uses_timer, modulo = reader.numbers("?i", "tempo") if version > 5 else (False, 0)
    if not 1 <= ticks_per_row <= 255:
        raise reader.damaged(f"the tempo is {ticks_per_row} ticks a row, and not from 1 to 255")
    if uses_timer and not 0 <= modulo <= 255:
        raise reader.damaged(f"the timer's divider is {modulo}, and not from 0 to 255")

    instruments = [
        uge_upgrades.with_macro(instrument, macro, ticks_per_row) for _, instrument, macro in stored
    ]
    if version < 3:
        instruments = uge_upgrades.in_families(instruments, [family for family, _, _ in stored])
    if _saved_by_gb_studio(instruments):
        instruments = list(map(_as_gb_studio_plays, instruments))

    patterns = _stored_patterns(reader, version)
    keys = _order_keys(reader)
    used = {
        key: _pattern(reader, key, patterns.get(key), version)
        for key in sorted({key for each in keys for key in each})
    }
    if version < 4:
        used |= {key: uge_upgrades.noise_notes(used[key]) for key in keys[NOISE_CHANNEL]}
    return Song(
        file,
        title,
        artist,
        ticks_per_row,
        modulo if uses_timer else None,
        tuple(tuple(instruments[n * _PER_FAMILY : (n + 1) * _PER_FAMILY]) for n in Family),
        waves,
        tuple(tuple(used[key] for key in order) for order in zip(*keys, strict=True)),
        _warnings(reader),
    )


def _version(reader: _Reader) -> int:
    (version,) = reader.numbers("I", "version number")
    if version > 255:
        hint = "give the .uge file itself. hUGETracker can import a .mod file and save it as one"
        raise CartsmithError("this is not a hUGETracker song", file=reader.file, hint=hint)
    if version > _NEWEST:
        raise CartsmithError(
            f"the song is in version {version} of the format, and cartsmith reads 1 to {_NEWEST}",
            file=reader.file,
            hint=f"hUGETracker 1.0 saves version {_NEWEST}. For this song, put the C that your "
            "tracker exports in 'sources', with the driver that goes with that tracker",
        )
    return version


def _instrument(reader: _Reader, version: int) -> tuple[int, Instrument, tuple[int, ...]]:
    """Its family, itself, and its noise macro. Values are cut to their bits, as in the tracker."""
    part = "instruments"
    family, length, has_length, volume, softer, pace = reader.numbers("i256xi?BiB", part)
    if family not in tuple(Family):
        raise reader.damaged(f"an instrument has the unknown type {family}")
    sweep_pace, down, shift, duty, level, wave = reader.numbers("iiiBii", part)
    steps: tuple[SubpatternTick, ...] = ()
    macro: tuple[int, ...] = ()
    if version > 5:
        short_noise, has_subpattern = reader.numbers("i?", part)
        rows = reader.take(ROWS * _CELL.size, part)
        steps = _subpattern(rows) if has_subpattern else ()
    else:
        (short_noise,) = reader.numbers("4xi4x", part)
        macro = reader.numbers("6b", part) if version > 3 else ()
    instrument = Instrument(
        length=length & 255,
        has_length=bool(has_length),
        volume=volume & 15,
        gets_louder=not softer,
        envelope_pace=pace & 7,
        sweep_pace=sweep_pace & 7,
        sweeps_down=bool(down),
        sweep_shift=shift & 7,
        duty=duty & 3,
        wave_level=level & 3,
        wave=wave & 15,
        short_noise=bool(short_noise),
        subpattern=steps,
    )
    return family, instrument, macro if family == Family.NOISE else ()


def _saved_by_gb_studio(instruments: list[Instrument]) -> bool:
    """Duty instruments have no use for a wave level. GB Studio saves 0 there, and the tracker 1."""
    return not any(instrument.wave_level for instrument in instruments[:_PER_FAMILY])


def _as_gb_studio_plays(instrument: Instrument) -> Instrument:
    """It saves a steady volume as one that rises at no pace, but plays it with that bit clear."""
    return instrument if instrument.envelope_pace else instrument._replace(gets_louder=False)


def _subpattern(rows: bytes) -> tuple[SubpatternTick, ...]:
    return tuple(
        SubpatternTick(note & 127, max(0, min(jump, SUBPATTERN_ROWS)), effect & 15, parameter)
        for note, _, jump, effect, parameter in _CELL.iter_unpack(rows)
    )[:SUBPATTERN_ROWS]


def _wave(samples: bytes) -> bytes:
    return bytes((samples[n] << 4 | samples[n + 1]) & 255 for n in range(0, 32, 2))


def _stored_patterns(reader: _Reader, version: int) -> dict[int, bytes]:
    (count,) = reader.numbers("I", "patterns")
    patterns: dict[int, bytes] = {}
    for position in range(count):
        key = reader.numbers("i", "patterns")[0] if version > 4 else position
        # GB Studio up to 3.0.2 saved repeated keys, and went by position.
        if version == 5 and key in patterns:
            key = position
        patterns[key] = reader.take(ROWS * (_CELL if version > 5 else _OLD_CELL).size, "patterns")
    return patterns


def _order_keys(reader: _Reader) -> list[tuple[int, ...]]:
    channels = []
    for _ in range(4):
        (count,) = reader.numbers("I", "orders")
        stored = reader.take(4 * count, "orders")
        if count - 1 > MAX_ORDERS:
            raise CartsmithError(
                f"the song has {count - 1} orders, and hUGEDriver plays up to {MAX_ORDERS}",
                file=reader.file,
                hint="split it into two songs",
            )
        channels.append(struct.unpack(f"<{count}i", stored)[:-1])
    if len(set(map(len, channels))) > 1:
        raise reader.damaged("the channels have different numbers of orders")
    if not channels[0]:
        raise CartsmithError("the song has no orders", file=reader.file, hint="add a pattern")
    return channels


def _pattern(reader: _Reader, key: int, rows: bytes | None, version: int) -> Pattern:
    """As in the tracker, a pattern that the file lacks is empty."""
    if rows is None:
        return (PatternCell(),) * ROWS
    cells = []
    layout = _CELL if version > 5 else _OLD_CELL
    for row, (note, instrument, *_, effect, parameter) in enumerate(layout.iter_unpack(rows)):
        cell = PatternCell(
            note if 0 <= note < NOTES else NO_NOTE,
            instrument if 0 <= instrument <= _PER_FAMILY else 0,
            *((effect, parameter) if 0 <= effect <= 15 else (0, 0)),
        )
        if cell != (note, instrument, effect, parameter):
            reader.out_of_range.append(f"pattern {key}, row {row}")
        cells.append(cell)
    return tuple(cells)


def _warnings(reader: _Reader) -> tuple[Problem, ...]:
    if not reader.out_of_range:
        return ()
    first, *others = reader.out_of_range
    cause = f"{first}: a note, instrument or effect is out of range, and is left out"
    more = f"; so are those of {len(others)} more cells" if others else ""
    return (Problem.warning(cause + more, reader.file, hint="type the cell again in the tracker"),)
