"""Puts a VGM's writes, which are timed in samples, into frames.

A tracker's tick is 735 samples (60 Hz) and a Game Boy's frame is 738.4. Rounding one to the other
would merge two ticks every 220, so a file that keeps either beat gets a frame for each tick.
"""

import cmath
import math
from collections.abc import Sequence

from cartsmith.audio.effects.chip import FRAMES_A_SECOND
from cartsmith.audio.effects.effect import Write
from cartsmith.audio.effects.vgm import SAMPLES_A_SECOND, TimedWrite, Vgm

_FRAME = SAMPLES_A_SECOND / FRAMES_A_SECOND
# Some exporters round each frame's wait to a whole number.
_BEATS = (735, _FRAME, 738, 739)
# In a log from an emulator, one tick's writes are spread over up to this many samples.
_BURST = 147
# How well the writes must keep a beat: 1 is exactly, and 0 is not at all.
_GOOD_FIT = 0.9


def in_frames(vgm: Vgm) -> tuple[list[Write], int, list[Write]]:
    """The writes, the file's length, and the writes that undo an earlier tick's in their frame."""
    bursts = _bursts(vgm.writes)
    beat, phase = _beat([burst[0].sample for burst in bursts])

    def frame_of(sample: int) -> int:
        return max(0, math.floor(sample / beat - phase + 0.5))

    writes: list[Write] = []
    crowded: list[Write] = []
    earlier: dict[int, Write] = {}
    for burst in bursts:
        frame = frame_of(burst[0].sample)
        own = [Write(frame, register, value) for _, register, value in burst]
        for write in own:
            other = earlier.get(write.register)
            if other and other.frame == frame and other.value != write.value:
                crowded.append(write)
        earlier.update((write.register, write) for write in own)
        writes += own
    return writes, frame_of(vgm.samples), crowded


def _bursts(writes: Sequence[TimedWrite]) -> list[list[TimedWrite]]:
    bursts: list[list[TimedWrite]] = []
    for write in writes:
        if not bursts or write.sample - bursts[-1][0].sample > _BURST:
            bursts.append([])
        bursts[-1].append(write)
    return bursts


def _beat(times: Sequence[int]) -> tuple[float, float]:
    """The samples in a frame, and how far into a frame the writes come, from -0.5 to 0.5."""
    # Each time is a point on a clock face that goes round once a beat. Points that keep the beat
    # gather, so their mean lies near the rim.
    means = {
        beat: sum(cmath.rect(1, math.tau * time / beat) for time in times) / len(times)
        for beat in _BEATS
    }
    best = max(_BEATS, key=lambda beat: round(abs(means[beat]), 9))
    if abs(means[best]) < _GOOD_FIT:
        return _FRAME, 0
    return best, cmath.phase(means[best]) / math.tau
