"""What hUGETracker does to a song of an older version when it opens one."""

from collections.abc import Sequence

from cartsmith.audio.music.song import (
    NO_NOTE,
    SUBPATTERN_ROWS,
    Family,
    Instrument,
    Pattern,
    SubpatternTick,
)

_SAME_NOTE = 36
_LOWEST_NOTE_HERTZ = 65.406


def in_families(instruments: Sequence[Instrument], families: Sequence[int]) -> list[Instrument]:
    """Before version 3 there was one list. Each keeps its number, and new ones fill the gaps."""
    return [
        instrument if own == family else Instrument(wave=index if family == Family.WAVE else 0)
        for family in Family
        for index, (instrument, own) in enumerate(zip(instruments, families, strict=True))
    ]


def noise_notes(pattern: Pattern) -> Pattern:
    """Before version 4, the top four bits of a note's period chose the noise's clock."""
    return tuple(
        cell._replace(note=_noise_note(cell.note))
        if cell.instrument and cell.note != NO_NOTE
        else cell
        for cell in pattern
    )


def _noise_note(note: int) -> int:
    period = round(2048 - 131072 / (_LOWEST_NOTE_HERTZ * 2 ** (note / 12)))
    shift = 15 - (period >> 7)
    # The note of the same frequency: four make an octave, but for the highest few.
    return 63 - shift if shift < 3 else 71 - 4 * shift


def with_macro(instrument: Instrument, macro: Sequence[int], ticks_per_row: int) -> Instrument:
    """Versions 4 and 5 had a noise macro: a change of note for each tick after a row's first."""
    if not any(macro):
        return instrument
    steps = [SubpatternTick(), *(SubpatternTick((_SAME_NOTE + change) & 127) for change in macro)]
    last = min(ticks_per_row, len(steps))
    steps[last - 1] = steps[last - 1]._replace(jump=last)
    return instrument._replace(
        subpattern=(*steps, *[SubpatternTick()] * (SUBPATTERN_ROWS - len(steps)))
    )
