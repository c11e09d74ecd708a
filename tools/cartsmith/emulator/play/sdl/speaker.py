"""Plays a console's sound, a frame at a time. With no sound device it does nothing."""

import numpy as np
import sdl2
from numpy.typing import NDArray

RATE, _CHANNELS, _DEVICE_SAMPLES = 48_000, 2, 512
_BYTES_PER_MS = RATE * _CHANNELS * 2 // 1000
# The silence that covers a late frame, and the most by which sound may lag.
_LEAD, _MAX_LAG = 50 * _BYTES_PER_MS, 150 * _BYTES_PER_MS


class Speaker:
    def __init__(self) -> None:
        self._device = 0
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO) == 0:
            wanted = sdl2.SDL_AudioSpec(RATE, sdl2.AUDIO_S16SYS, _CHANNELS, _DEVICE_SAMPLES)
            self._device = sdl2.SDL_OpenAudioDevice(None, 0, wanted, None, 0)
            sdl2.SDL_PauseAudioDevice(self._device, 0)

    def play(self, samples: NDArray[np.int16]) -> None:
        queued = sdl2.SDL_GetQueuedAudioSize(self._device)
        if self._device and queued <= _MAX_LAG:
            data = bytes(0 if queued else _LEAD) + samples.tobytes()
            sdl2.SDL_QueueAudio(self._device, data, len(data))
