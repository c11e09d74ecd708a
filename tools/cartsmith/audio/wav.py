"""An emulator's samples as a WAV file: 16 bits, stereo, with a last chunk that names cartsmith."""

import struct
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

RATE = 48_000
STAMP = b"LIST" + struct.pack("<I", 22) + b"INFOISFT" + struct.pack("<I", 10) + b"cartsmith\0"

_PCM, _CHANNELS, _SAMPLE_BYTES = 1, 2, 2
# The share of its charge that a DMG's output capacitor keeps over one sample, from Pan Docs.
_KEPT = 0.999958 ** (4_194_304 / RATE)
# PyBoy's four channels at their loudest reach just under half of the range.
_GAIN = 2


def is_wav(start: bytes) -> bool:
    return start[:4] == b"RIFF" and start[8:12] == b"WAVE"


def wav_bytes(frames: Iterable[NDArray[np.int16]]) -> bytes:
    """`frames` holds the samples of each frame of the screen: a row a sample, left and right."""
    samples = b"".join(_centred(frames))
    step = _CHANNELS * _SAMPLE_BYTES
    layout = struct.pack(
        "<IHHIIHH", 16, _PCM, _CHANNELS, RATE, RATE * step, step, 8 * _SAMPLE_BYTES
    )
    head = b"WAVEfmt " + layout + b"data" + struct.pack("<I", len(samples))
    size = struct.pack("<I", len(head) + len(samples) + len(STAMP))
    return b"".join((b"RIFF", size, head, samples, STAMP))


def _centred(frames: Iterable[NDArray[np.int16]]) -> Iterator[bytes]:
    """PyBoy's levels are never negative. As in the console, a capacitor takes the offset out."""
    charge = np.zeros(_CHANNELS)
    for levels in filter(len, frames):
        # charge = _KEPT * charge + (1 - _KEPT) * level, for a whole frame at once.
        kept = _KEPT ** np.arange(1, len(levels) + 1)[:, None]
        charges = kept * (charge + (1 - _KEPT) * np.cumsum(levels / kept, axis=0))
        charge = charges[-1]
        yield np.clip(_GAIN * (levels - charges), -32_768, 32_767).astype("<i2").tobytes()
