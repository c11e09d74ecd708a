"""A song as the data that hUGEDriver 6 plays. <cartsmith/music.h> refuses other drivers' headers.

    song        tempo, then pointers: to twice the number of orders, to each channel's list of
                patterns, to each family's instruments, to the routines and to the waves
    instrument  6 bytes; see _INSTRUMENT_TYPES
    pattern     up to 64 rows of   -nnnnnnn iiiieeee pppppppp   note, instrument, effect, parameter
    subpattern  up to 32 rows of   Jnnnnnnn jjjjeeee pppppppp   the jump is Jjjjj
    wave        16 bytes

The driver finds patterns and subpatterns by pointer, so they all overlap in NAME_rows.
"""

from collections.abc import Sequence

from cartsmith.audio.music.huge_needs import Needs
from cartsmith.audio.music.huge_overlap import overlapped
from cartsmith.audio.music.song import (
    FAMILY_OF_CHANNEL,
    NO_NOTE,
    EffectCode,
    Family,
    Instrument,
    Pattern,
    PatternCell,
    Song,
    SubpatternTick,
)
from cartsmith.codegen.data import Array, NamedData, Record, Value, in_rows

_BYTE, _POINTER = "uint8_t", "void* const"
_TRIGGER, _STOP_AFTER_LENGTH, _SHORT_NOISE = 0x80, 0x40, 0x80
_RET = 0xC9


def _record(name: str, fields: str) -> Record:
    """A field that starts with * is a pointer, and the others are bytes."""
    typed = ((_POINTER if "*" in each else _BYTE, each.lstrip("*")) for each in fields.split())
    return Record(name, tuple(typed))


_SONG_TYPE = _record(
    "hUGESong_t",
    "tempo *order_cnt *order1 *order2 *order3 *order4 "
    "*duty_instruments *wave_instruments *noise_instruments *routines *waves",
)
_INSTRUMENT_TYPES = (
    _record("hUGEDutyInstr_t", "sweep len_duty envelope *subpattern highmask"),
    _record("hUGEWaveInstr_t", "length volume waveform *subpattern highmask"),
    _record("hUGENoiseInstr_t", "envelope *subpattern highmask unused1 unused2"),
)


def add_song(
    data: NamedData, song: Song, needs: Needs, routines: str | None, check_timer: bool
) -> None:
    """`routines` names the game's table for effect 6. Without one, that effect does nothing.

    With `check_timer`, the link warns unless the kit plays the song.
    """

    def add(element: str | Record, suffix: str, rows: Sequence[Sequence[Value]]) -> Value:
        """Returns the array's address. With no rows there is no array, and that is null."""
        if rows:
            data.arrays.append(Array(element, f"{data.name}_{suffix}", rows, in_header=False))
        return data.arrays[-1].name if rows else 0

    channels = [
        [_pattern(order[channel], family, needs) for order in needs.orders]
        for channel, family in enumerate(FAMILY_OF_CHANNEL)
    ]
    subpatterns = [
        _subpattern(instrument, family, needs)
        for family in Family
        for instrument in needs.instruments[family].values()
    ]
    stored = overlapped([*(run for each in channels for run in each), *subpatterns])
    rows = add(_BYTE, "rows", in_rows(stored, 24))

    def address(run: bytes) -> Value:
        return f"{rows}+{stored.index(run)}" if run else 0

    # Nothing reads this. It makes the game a user of the kit, whose display_off a song cannot hang.
    add(_POINTER, "needs_cs_timer" if check_timer else "needs", [["cs_display_off"]])
    data.arrays[-1] = data.arrays[-1]._replace(is_for_kit=True)
    fields = [song.ticks_per_row, add(_BYTE, "order_count", [[2 * len(needs.orders) % 256]])]
    for number, patterns in enumerate(channels, 1):
        fields.append(add(_POINTER, f"order{number}", [[address(run)] for run in patterns]))
    for family in Family:
        instruments = [
            _instrument(each, family, address(_subpattern(each, family, needs)), needs)
            for each in needs.instruments[family].values()
        ]
        suffix = f"{family.name.lower()}_instruments"
        fields.append(add(_INSTRUMENT_TYPES[family], suffix, instruments))
    if routines is None and needs.routines:
        nothing = add(_BYTE, "do_nothing", [[_RET]])
        fields.append(add(_POINTER, "idle_routines", [[nothing]] * (needs.routines[-1] + 1)))
    else:
        fields.append(routines or 0)
    fields.append(add(_BYTE, "waves", [tuple(song.waves[number]) for number in needs.waves]))
    data.arrays.append(Array(_SONG_TYPE, data.name, [fields], is_single=True))


def _pattern(pattern: Pattern, family: Family, needs: Needs) -> bytes:
    numbers = {old: new for new, old in enumerate(needs.instruments[family], 1)}
    rows = bytearray()
    for cell in pattern:
        instrument = 0 if cell.note == NO_NOTE else numbers.get(cell.instrument, 0)
        rows.extend((cell.note, instrument << 4 | cell.effect, _parameter(cell, family, needs)))
    return bytes(rows)


def _subpattern(instrument: Instrument, family: Family, needs: Needs) -> bytes:
    rows = bytearray()
    for step in instrument.subpattern:
        high, low = divmod(step.jump, 16)
        rows.extend((high << 7 | step.note, low << 4 | step.effect))
        rows.append(_parameter(step, family, needs))
    return bytes(rows)


def _parameter(row: PatternCell | SubpatternTick, family: Family, needs: Needs) -> int:
    if (
        family == Family.WAVE
        and row.effect == EffectCode.SET_TIMBRE
        and row.parameter in needs.waves
    ):
        return needs.waves.index(row.parameter)
    return row.parameter


def _instrument(it: Instrument, family: Family, subpattern: Value, needs: Needs) -> list[Value]:
    """Most of its bytes go into the channel's registers as they are."""
    envelope = it.volume << 4 | it.gets_louder << 3 | it.envelope_pace
    stop = _STOP_AFTER_LENGTH * it.has_length
    if family == Family.DUTY:
        sweep = it.sweep_pace << 4 | it.sweeps_down << 3 | it.sweep_shift
        return [sweep, it.duty << 6 | it.length & 63, envelope, subpattern, _TRIGGER | stop]
    if family == Family.WAVE:
        wave = needs.waves.index(it.wave)
        return [it.length, it.wave_level << 5, wave, subpattern, _TRIGGER | stop]
    return [envelope, subpattern, _SHORT_NOISE * it.short_noise | stop | it.length & 63, 0, 0]
