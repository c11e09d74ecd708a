"""An emulator's samples as a WAV file: 16 bits, stereo, with a last chunk that names cartsmith."""

import struct

import numpy as np
from numpy.typing import NDArray

RATE = 48_000
STAMP = b"LIST" + struct.pack("<I", 22) + b"INFOISFT" + struct.pack("<I", 10) + b"cartsmith\0"

_PCM, _CHANNELS, _SAMPLE_BYTES = 1, 2, 2


def is_wav(start: bytes) -> bool:
    return start[:4] == b"RIFF" and start[8:12] == b"WAVE"


def wav_bytes(sound: NDArray[np.int16]) -> bytes:
    """`sound` has a row a sample, left and right."""
    samples = sound.astype("<i2").tobytes()
    step = _CHANNELS * _SAMPLE_BYTES
    layout = struct.pack(
        "<IHHIIHH", 16, _PCM, _CHANNELS, RATE, RATE * step, step, 8 * _SAMPLE_BYTES
    )
    head = b"WAVEfmt " + layout + b"data" + struct.pack("<I", len(samples))
    size = struct.pack("<I", len(head) + len(samples) + len(STAMP))
    return b"".join((b"RIFF", size, head, samples, STAMP))
