"""A sound effect as writes to the chip, and its bytes for <cartsmith/sound.h>:

0x40 + CHANNELS       first: take those channels, a bit for each
0x10 to 0x3F, VALUE   write VALUE to that register
0x80 + FRAMES         wait 1 to 127 frames
0x80                  the end
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cartsmith.audio.effects.chip import FRAMES_A_SECOND, LENGTH_ON, OWNERS, RISES, TRIGGER, Channel
from cartsmith.base.errors import Problem

MOST_SECONDS = 300

_TAKE, _WAIT, _LONGEST_WAIT = 0x40, 0x80, 0x7F
_FADE_STEPS_A_SECOND, _LENGTH_STEPS_A_SECOND = 64, 256


class Write(NamedTuple):
    frame: int
    register: int
    value: int


@dataclass(frozen=True)
class Effect:
    """`writes` are in order. The effect holds its channels for `frames`."""

    writes: Sequence[Write]
    frames: int
    warnings: Sequence[Problem] = ()

    @property
    def channels(self) -> list[Channel]:
        return sorted({OWNERS[write.register] for write in self.writes})

    @property
    def channel_bits(self) -> int:
        return sum(1 << channel for channel in self.channels)

    def to_bytes(self) -> bytes:
        data, now = bytearray([_TAKE + self.channel_bits]), 0
        for frame, register, value in self.writes:
            data += _wait(frame - now) + bytes((register, value))
            now = frame
        return bytes(data + _wait(self.frames - now) + bytes([_WAIT]))


def _wait(frames: int) -> bytes:
    whole, rest = divmod(frames, _LONGEST_WAIT)
    return bytes([_WAIT + _LONGEST_WAIT] * whole + [_WAIT + rest] * bool(rest))


def silencing(channel: Channel, frame: int) -> list[Write]:
    if channel is Channel.WAVE:
        return [Write(frame, channel.register(2), 0)]
    return [Write(frame, channel.register(2), RISES), Write(frame, channel.register(4), TRIGGER)]


def silent_from(channel: Channel, writes: Iterable[Write]) -> int | None:
    """A frame by which the channel's last note has ended by itself, or None if it may never."""
    _, length, volume, _, control = map(channel.register, range(5))
    power, power_bits = channel.power
    longest = 256 if channel is Channel.WAVE else 64
    state = dict.fromkeys((length, volume, control, power), 0)
    is_on, is_length_new = False, False
    faded: float = 0
    steps, counted_from = longest, 0
    for frame, register, value in writes:
        if register not in state:
            continue
        before, state[register] = state[register], value
        if register == length:
            steps, counted_from, is_length_new = longest - value % longest, frame, True
        elif register == volume:
            faded = math.inf  # Without a trigger, each model takes a new volume in its own way.
        elif register == control and value & TRIGGER:
            is_on, faded = True, frame + _fade_frames(channel, state[volume])
            steps, counted_from, is_length_new = steps if is_length_new else longest, frame, False
        elif register == control and not before & LENGTH_ON:
            counted_from = frame
        is_on = is_on and bool(state[power] & power_bits)
    if not is_on or (channel is Channel.WAVE and not channel.is_audible_at(state[volume])):
        return 0
    if state[control] & LENGTH_ON:
        faded = min(faded, counted_from + steps / _LENGTH_STEPS_A_SECOND * FRAMES_A_SECOND)
    return None if faded == math.inf else math.ceil(faded)


def _fade_frames(channel: Channel, envelope: int) -> float:
    start, pace = envelope >> 4, envelope & 7
    if channel is Channel.WAVE:
        return math.inf
    if not channel.is_audible_at(envelope):
        return 0
    if envelope & RISES or not pace:
        return math.inf
    return start * pace / _FADE_STEPS_A_SECOND * FRAMES_A_SECOND
