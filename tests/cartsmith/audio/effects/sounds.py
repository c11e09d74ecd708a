"""Writes VGM files, and reads an effect's bytes back. Shares no code with cartsmith's."""

import struct

from cartsmith.assets.build import write_asset
from cartsmith.assets.manifest import load_manifest
from tests.files import write

TICK = b"\x62"
BEEP = [(0x17, 0xF1), (0x18, 0x06), (0x19, 0x87)]


def put(writes):
    return b"".join(bytes((0xB3, register - 0x10, value)) for register, value in writes)


def wait(samples):
    return b"\x61" + struct.pack("<H", samples)


def vgm(commands, loop=0, clock=4194304):
    header = bytearray(0xC0)
    struct.pack_into("<4sII", header, 0, b"Vgm ", 0xC0 + len(commands) - 3, 0x161)
    for at, value in ((0x1C, loop), (0x34, 0x8C), (0x80, clock)):
        struct.pack_into("<I", header, at, value)
    return bytes(header) + commands + b"\x66"


def vgm_of(frames, beat=735):
    """`frames` maps a frame to its (register, value) pairs."""
    waits = (round(beat * (n + 1)) - round(beat * n) for n in range(max(frames) + 1))
    return vgm(b"".join(put(frames.get(n, ())) + wait(each) for n, each in enumerate(waits)))


def random_frames(chance, count=40, registers=(*range(0x10, 0x15), *range(0x20, 0x24))):
    """Any writes to pulse 1 and noise, between a note on each and their silence."""
    frames = {0: [(0x12, 0xF0), (0x14, 0x87), (0x21, 0xF0), (0x23, 0x80)]}
    now = 0
    for _ in range(count):
        now += chance.choice([1, 1, 1, 1, 1, 2, 5, 5, chance.choice([3, 127, 128, 254])])
        picks = chance.choices(registers, k=chance.randint(1, 6))
        frames[now] = [(register, chance.randrange(256)) for register in picks]
    return frames | {now + 1: [(0x12, 0), (0x21, 0)]}


class Made:
    """The entry `fx`, converted. `frames` is as for `vgm_of`."""

    def __init__(self, folder, content=None, keys="", name="fx.vgm", manifest=None):
        files = {} if content is None else {name: content}
        write(folder, files | {"assets.yaml": manifest or f"fx: {{kind: sound, {keys}}}"})
        (made,) = write_asset(load_manifest(folder / "assets.yaml")[0], folder / "out", dmg=True)
        self.warnings = [str(warning) for warning in made.warnings]
        data = (value for row in made.data.arrays[0].rows for value in row)
        self.channels, self.frames, self.length = next(data) - 0x40, {}, 0
        while (command := next(data)) != 0x80:
            if command > 0x80:
                self.length += command - 0x80
            else:
                self.frames.setdefault(self.length, []).append((command, next(data)))
        assert not list(data)
        assert made.data.macros == {"fx_FRAMES": self.length, "fx_CHANNELS": self.channels}
