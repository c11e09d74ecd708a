"""The sound chip's registers, each by the low byte of its address, as in Pan Docs."""

from enum import IntEnum

FRAMES_A_SECOND = 4_194_304 / 70_224

NR10, NR30 = 0x10, 0x1A
NR50, NR51, NR52 = 0x24, 0x25, 0x26
WAVE_RAM = range(0x30, 0x40)
# Of NRx4.
TRIGGER, LENGTH_ON = 0x80, 0x40
# Of NRx2: the volume rises. At volume 0 and pace 0 it keeps a silent channel on, with no click.
RISES = 0x08

_REGISTERS_A_CHANNEL = 5
_UNUSED = (0x15, 0x1F)


class Channel(IntEnum):
    PULSE1 = 0
    PULSE2 = 1
    WAVE = 2
    NOISE = 3

    def __str__(self) -> str:
        return self.name.lower()

    def register(self, number: int) -> int:
        """NRx0 to NRx4: sweep, length and duty, volume, pitch, and trigger."""
        return NR10 + _REGISTERS_A_CHANNEL * self + number

    @property
    def power(self) -> tuple[int, int]:
        """The register that switches its output on, and the bits of which one must be set."""
        return (NR30, 0x80) if self is Channel.WAVE else (self.register(2), 0xF8)

    def is_audible_at(self, volume: int) -> bool:
        """Whether this value of NRx2 gives any sound, now or as it rises."""
        return bool(volume & 0x60) if self is Channel.WAVE else volume > RISES


# The channel that each register belongs to.
OWNERS = dict.fromkeys(WAVE_RAM, Channel.WAVE) | {
    channel.register(number): channel
    for channel in Channel
    for number in range(_REGISTERS_A_CHANNEL)
    if channel.register(number) not in _UNUSED
}
