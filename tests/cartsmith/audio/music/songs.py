"""Writes .uge files of every version, and reads hUGEDriver's data back. Shares no code with them.

A cell is (note, instrument, effect, parameter), and a step is (note, jump, effect, parameter).
"""

import struct
from dataclasses import dataclass, field

REST = (90, 0, 0, 0)
FAMILIES = (0, 0, 1, 2)


def pattern(cells=()):
    """`cells` maps a row to its cell."""
    return [dict(cells).get(row, REST) for row in range(64)]


@dataclass
class Voice:
    length: int = 0
    has_length: int = 0
    volume: int = 15
    softer: int = 1
    pace: int = 0
    sweep_pace: int = 0
    down: int = 1
    shift: int = 0
    duty: int = 2
    level: int = 1
    wave: int = 0
    short: int = 0
    macro: tuple = (0,) * 6
    steps: list | None = None


@dataclass
class Tune:
    """`voices` is by (family, number). `orders` has the four channels' keys for each order."""

    patterns: dict = field(default_factory=lambda: {0: pattern()})
    orders: list = field(default_factory=lambda: [(0, 0, 0, 0)])
    voices: dict = field(default_factory=dict)
    waves: list = field(default_factory=lambda: [[n] * 32 for n in range(16)])
    speed: int = 6
    timer: int | None = None
    title: str = ""
    artist: str = ""


def solo(cells, channel=0, **more):
    """One order, in which one channel plays."""
    order = tuple(int(each == channel) for each in range(4))
    return Tune({0: pattern(), 1: pattern(cells)}, [order], **more)


def uge(tune, version=6):
    out = _ints(version) + _text(tune.title) + _text(tune.artist) + _text("")
    if version < 3:
        families = {number: family for family, number in tune.voices}
        slots = [(families.get(number, 0), number) for number in range(1, 16)]
    else:
        slots = [(family, number) for family in range(3) for number in range(1, 16)]
    out += b"".join(_voice(tune.voices.get(slot, Voice()), slot[0], version) for slot in slots)
    out += b"".join(bytes(wave) + b"\7" * (version < 3) for wave in tune.waves)
    out += _ints(tune.speed)
    if version > 5:
        out += bytes([tune.timer is not None]) + _ints(tune.timer or 0)
    out += _ints(len(tune.patterns))
    for key, cells in tune.patterns.items():
        out += _ints(key) * (version > 4)
        for note, number, effect, parameter in cells:
            out += _ints(note, number) + _ints(0) * (version > 5) + _ints(effect)
            out += bytes([parameter])
    for channel in range(4):
        out += _ints(len(tune.orders) + 1, *(order[channel] for order in tune.orders), 9999)
    return out + (_ints(3) + b"ret") * 16 * (version > 1)


def _ints(*numbers):
    return struct.pack(f"<{len(numbers)}i", *numbers)


def _text(text):
    return struct.pack("256p", text.encode())


def _voice(v, family, version):
    out = _ints(family) + _text("name") + _ints(v.length) + bytes([v.has_length, v.volume])
    out += _ints(v.softer) + bytes([v.pace]) + _ints(v.sweep_pace, v.down, v.shift)
    out += bytes([v.duty]) + _ints(v.level, v.wave)
    if version < 6:
        return out + _ints(3, v.short, 5) + struct.pack("6b", *v.macro) * (version > 3)
    out += _ints(v.short) + bytes([v.steps is not None])
    for note, jump, effect, parameter in v.steps or pattern():
        out += _ints(note, 0, jump, effect) + bytes([parameter])
    return out


def random_tune(rng, version):
    """Each channel has three patterns of its own. Pattern 12 is empty, and serves them all."""
    count = rng.randint(1, 5)
    voices = {}
    for number in range(1, 16):
        for family in [number % 3] if version < 3 else range(3):
            voices[family, number] = _random_voice(rng, family, version)
    patterns = {}
    for key in range(12):
        family = FAMILIES[key // 3]
        numbers = rng.sample([n for f, n in voices if f == family], 2)
        rows = rng.sample(range(64), rng.choice([1, 6, 40]))
        patterns[key] = pattern({row: _random_cell(rng, numbers, count) for row in rows})
    patterns[12] = pattern()
    orders = [
        tuple(rng.choice([3 * c, 3 * c + 1, 3 * c + 2, 12]) for c in range(4)) for _ in range(count)
    ]
    if version > 4:
        patterns = {3 * key: patterns[key] for key in rng.sample(range(13), 13)}
        orders = [tuple(3 * key for key in order) for order in orders]
    waves = [[rng.randrange(16) for _ in range(32)] for _ in range(16)]
    return Tune(patterns, orders, voices, waves, rng.randint(1, 9))


def _random_cell(rng, numbers, orders):
    effects = [(0, 0)] * 30 + [(0xB, rng.randint(0, orders)), (0xD, rng.choice([1, 1, 9]))]
    effects += [(0xF, rng.randint(1, 9)), (9, rng.randrange(16))]
    effects += [(code, rng.randrange(256)) for code in (1, 2, 3, 4, 0xA, 0xC, 0xE)]
    return rng.choice([90, *range(0, 72, 7)]), rng.choice([0, *numbers]), *rng.choice(effects)


def _random_voice(rng, family, version):
    limits = (256 if family == 1 else 64, 2, 16, 2, 8, 8, 2, 8, 4)
    voice = Voice(*map(rng.randrange, limits), rng.randint(1, 3), rng.randrange(16))
    voice.short = rng.randrange(2)
    if rng.random() < 0.5 and version == 6:
        effects = [(0, 0), (9, rng.randrange(16)), (0xC, rng.randrange(16))]
        voice.steps = pattern(
            {
                row: (rng.choice([90, 36, 48]), rng.choice([0, 0, rng.randrange(32)]), *effect)
                for row, effect in zip(rng.sample(range(32), 9), effects * 3, strict=True)
            }
        )
    elif rng.random() < 0.5 and version in (4, 5) and family == 2:
        voice.macro = tuple(rng.randint(-31, 32) for _ in range(6))
    return voice


class Stored:
    """Follows the pointers of the hUGESong_t at `address`, as the driver does."""

    def __init__(self, memory, address):
        self.memory = memory
        self.speed, count, *pointers = struct.unpack_from("<B10H", memory, address)
        self.order_count = (memory[count] or 256) // 2
        self._orders, self._voices = pointers[:4], pointers[4:7]
        self.routines, self._waves = pointers[7:]

    def word(self, address):
        return int.from_bytes(self.memory[address : address + 2], "little")

    def row(self, start, row):
        """A cell or a step."""
        note, mixed, parameter = self.memory[start + 3 * row :][:3]
        return note & 127, note >> 7 << 4 | mixed >> 4, mixed & 15, parameter

    def cell(self, order, row, channel):
        return self.row(self.word(self._orders[channel] + 2 * order), row)

    def voice(self, family, number):
        """Its four plain bytes, and the address of its subpattern."""
        at = self._voices[family] + 6 * (number - 1)
        data, split = list(self.memory[at : at + 6]), 1 if family == 2 else 3
        return data[:split] + data[split + 2 :], self.word(at + split)

    def wave(self, number):
        data = self.memory[self._waves + 16 * number :][:16]
        return [sample for byte in data for sample in divmod(byte, 16)]


def linked(data, start=0x4000):
    """NamedData as the linker would lay it out, read from its song."""
    places, at = {"cs_display_off": 0}, start
    for array in data.arrays:
        places[array.name], at = at, at + array.rom_bytes
    memory = bytearray(start)
    for array in data.arrays:
        for value, width in (pair for row in array.rows for pair in array.with_widths(row)):
            if isinstance(value, str):
                name, _, offset = value.partition("+")
                memory += (places[name] + int(offset or 0)).to_bytes(width, "little")
            else:
                memory += value.to_bytes(width, "little")
    return Stored(bytes(memory), places[data.name])
