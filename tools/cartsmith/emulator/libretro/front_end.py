"""Just enough of a libretro front end to run a core without a window (see libretro.h)."""

import ctypes
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, c_bool, c_char_p, c_int, c_int16, c_size_t, c_uint, c_void_p
from pathlib import Path

MEMORY_SAVE_RAM, MEMORY_SYSTEM_RAM = 0, 2
PIXELS_XRGB8888, PIXELS_RGB565 = 1, 2
BUTTON_IDS = {"b": 0, "select": 2, "start": 3, "up": 4, "down": 5, "left": 6, "right": 7, "a": 8}

_GET_CAN_DUPE, _SET_PIXEL_FORMAT, _GET_VARIABLE = 3, 10, 15
_BYTES_PER_STEREO_SAMPLE = 4
_STDOUT = 1


class _Variable(ctypes.Structure):
    _fields_ = (("key", c_char_p), ("value", c_char_p))


class _Game(ctypes.Structure):
    _fields_ = (("path", c_char_p), ("data", c_char_p), ("size", c_size_t), ("meta", c_char_p))


@contextmanager
def _c_output_dropped() -> Iterator[None]:
    """Older cores print each cartridge's type straight to standard output."""
    flush = ctypes.CDLL("msvcrt" if os.name == "nt" else None).fflush
    flush(None)
    saved = os.dup(_STDOUT)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), _STDOUT)
        yield
    finally:
        flush(None)
        os.dup2(saved, _STDOUT)
        os.close(saved)


class Core:
    """One private copy of a core: a core keeps its console in globals."""

    def __init__(self, library: Path) -> None:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            self._library = core = ctypes.CDLL(shutil.copy(library, folder))
        self.pixel_format = 0
        self.buttons = 0
        """A bit for each of BUTTON_IDS."""
        self.sound: bytearray | None = None
        """Collects 16-bit stereo samples while it is not None."""
        self._options: dict[bytes, bytes] = {}
        self._picture: tuple[int, int, int] | None = None
        self._drew = False
        # The core holds only pointers to these.
        self._callbacks = {
            "environment": CFUNCTYPE(c_bool, c_uint, c_void_p)(self._environment),
            "video_refresh": CFUNCTYPE(None, c_void_p, c_uint, c_uint, c_size_t)(self._video),
            "audio_sample_batch": CFUNCTYPE(c_size_t, c_void_p, c_size_t)(self._audio),
            "input_poll": CFUNCTYPE(None)(lambda: None),
            "input_state": CFUNCTYPE(c_int16, c_uint, c_uint, c_uint, c_uint)(self._button),
        }
        for name, callback in self._callbacks.items():
            core[f"retro_set_{name}"](callback)
        core.retro_load_game.restype = c_bool
        core.retro_get_memory_data.restype = c_void_p
        core.retro_get_memory_size.restype = core.retro_serialize_size.restype = c_size_t
        core.retro_init()

    def load(self, image: bytes, options: dict[bytes, bytes]) -> bool:
        self._options, self._picture, self.buttons = options, None, 0
        game = _Game(None, image, len(image), None)
        with _c_output_dropped():
            return bool(self._library.retro_load_game(ctypes.byref(game)))

    def unload(self) -> None:
        self._library.retro_unload_game()

    def run_frame(self) -> None:
        """A core that is ahead of its audio repeats a picture and emulates nothing: skip those."""
        self._drew = False
        while not self._drew:
            self._library.retro_run()

    def picture(self) -> tuple[bytes, int] | None:
        """The last frame's bytes and its pitch."""
        if self._picture is None:
            return None
        address, height, pitch = self._picture
        return ctypes.string_at(address, height * pitch), pitch

    def memory(self, kind: int) -> memoryview:
        size = self._library.retro_get_memory_size(kind)
        address = self._library.retro_get_memory_data(kind)
        return memoryview((ctypes.c_ubyte * size).from_address(address or 0)).cast("B")

    def serialize(self) -> bytearray:
        state = bytearray(self._library.retro_serialize_size())
        buffer = (ctypes.c_char * len(state)).from_buffer(state)
        self._library.retro_serialize(buffer, c_size_t(len(state)))
        return state

    def unserialize(self, state: bytearray) -> None:
        self._library.retro_unserialize(bytes(state), c_size_t(len(state)))

    def _environment(self, command: int, data: int) -> bool:
        if command == _GET_CAN_DUPE:
            ctypes.cast(data, POINTER(c_bool))[0] = True
            return True
        if command == _SET_PIXEL_FORMAT:
            self.pixel_format = ctypes.cast(data, POINTER(c_int))[0]
            return self.pixel_format in (PIXELS_XRGB8888, PIXELS_RGB565)
        if command == _GET_VARIABLE:
            variable = ctypes.cast(data, POINTER(_Variable))[0]
            variable.value = self._options.get(variable.key)
            return variable.key in self._options
        return False

    def _video(self, address: int | None, _width: int, height: int, pitch: int) -> None:
        if address:
            self._picture, self._drew = (address, height, pitch), True

    def _audio(self, address: int, samples: int) -> int:
        if self.sound is not None:
            self.sound += ctypes.string_at(address, samples * _BYTES_PER_STEREO_SAMPLE)
        return samples

    def _button(self, _port: int, _device: int, _index: int, button: int) -> int:
        return self.buttons >> button & 1
