"""Runs watchdog.wasm under wasmtime, and mirrors those structs of its C that Python uses."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_uint8, c_uint16, c_uint32, c_uint64
from enum import IntEnum, IntFlag
from functools import cache, partial
from typing import Any, TypeVar

import wasmtime
from wasmtime import _ffi

from cartsmith.emulator.cartridge import CLOCK_REGISTERS
from cartsmith.emulator.watchdog.machine import MODULE_FILE
from cartsmith.rom.check import LARGEST_ROM

WRITTEN, VARIABLE, STARTS_VARIABLE = 1, 2, 8
RETURN_ADDRESS, LOCALS = 0x7FFF, 0x8000
DROPPED = 0x80
FIRST_VALUE, VALUE_ROWS, HAS_WORD_ROW = LARGEST_ROM + 1, 2048, 0x8000
REGISTER_ORDER = "bcdehlfa"
MAX_ROUTINES = 1 << 16

_Struct = TypeVar("_Struct", bound=ctypes.Structure)


class Stop(IntFlag):
    FRAME = 1
    VBLANK = 2
    HOOK = 4
    FAULT = 8
    LIMIT = 16
    MESSAGE = 32
    WAIT = 64


class Note(IntFlag):
    HOOKED = 1
    UNSEEN = 2
    ASSERTS = 4
    DELAYS = 8
    IN_C = 16
    STARTS_ROUTINE = 32
    COPIES = 64
    MEANT_FOR_ZERO = 128


Access = IntEnum("Access", "READS READS_FOR_VRAM WRITES CALLS RETURNS SWITCHES SHOWS", start=0)
Way = IntEnum("Way", "BY_CALL BY_INTERRUPT BY_JUMP BY_HOST", start=0)


class Setup(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("checks", "frames_left", "rom_size", "sram_size")),
        *((name, c_uint32) for name in ("longest_work", "frames_after_work")),
        *((name, c_uint8) for name in ("buttons", "render", "listening", "profiling")),
        *((name, c_uint8) for name in ("stops_at_vblank", "stops_at_message", "stops_at_wait")),
        *((name, c_uint8) for name in ("mapper", "has_clock", "has_battery")),
        *((name, c_uint8) for name in ("model", "dmg", "colour")),
    )


class Panel(ctypes.Structure):
    _fields_ = (
        *((name, c_uint64) for name in ("dots", "cycles", "vram_writes")),
        *((name, c_uint64) for name in ("sram_writes", "last_sram_write", "lived_at")),
        *((name, c_uint32 * CLOCK_REGISTERS) for name in ("clock", "latched_clock")),
        *((name, c_uint32) for name in ("clock_writes", "rom_offset")),
        *((name, c_uint8 * len(REGISTER_ORDER)) for name in ("r", "junk")),
        *((name, c_uint16) for name in ("sp", "pc", "stack_top", "stack_floor", "lowest_sp")),
        ("origins", c_uint16 * len(REGISTER_ORDER)),
        *((name, c_uint8) for name in ("ime", "ime_due", "halted", "blank", "depth")),
        *((name, c_uint8) for name in ("has_read_buttons", "crashed")),
        ("vram", c_uint8 * 0x4000),
        ("sram", c_uint8 * 0x20000),
        ("wram", c_uint8 * 0x8000),
        ("high", c_uint8 * 0x200),
        ("wram_marks", c_uint8 * 0x8000),
        ("high_marks", c_uint8 * 0x200),
        ("picture", c_uint8 * (144 * 160 * 3)),
        ("wram_origins", c_uint16 * 0x8000),
        ("high_origins", c_uint16 * 0x200),
    )


class OpenCall(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("caller", "callee")),
        ("sp", c_uint16),
        *((name, c_uint8) for name in ("way", "in_handler")),
    )


class FaultKey(ctypes.Structure):
    _fields_ = (("site", c_uint32), ("origin", c_uint16), ("fault", c_uint8), ("access", c_uint8))


class Incident(ctypes.Structure):
    _fields_ = (
        ("key", FaultKey),
        *((name, c_uint32) for name in ("place", "rom_offset")),
        *((name, c_uint16) for name in ("pc", "address", "locals_end")),
        *((name, c_uint8) for name in ("line", "depth", "bank")),
        ("calls", OpenCall * 64),
        ("mute_count", c_uint32),
        ("mutes", FaultKey * 1024),
    )


class Novelty(ctypes.Structure):
    _fields_ = (
        ("news_count", c_uint32),
        ("news", c_uint32 * (1 << 16)),
        ("watched_end", c_uint32),
        ("rows", c_uint16 * 0x8000),
        ("last_values", c_uint8 * 0x8000),
    )


class ProfilerHead(ctypes.Structure):
    _fields_ = (
        *((name, c_uint64) for name in ("busy", "polling", "halted", "before_wait", "since_wait")),
        ("halted_cycles", c_uint64),
        *((name, c_uint32) for name in ("finds_waits", "delay", "deepest_count")),
        ("deepest", c_uint32 * 256),
        ("depth", c_uint32),
    )


class MachineHead(ctypes.Structure):
    _fields_ = (("setup", Setup), ("panel", Panel))


_MIRRORED = (MachineHead, ProfilerHead, Incident, Novelty)


@cache
def compiled_module() -> tuple[wasmtime.Engine, wasmtime.Module]:
    engine = wasmtime.Engine()
    return engine, wasmtime.Module(engine, MODULE_FILE.read_bytes())


class Machine:
    """One console's instance of the module. `machine.rom()` calls watchdog.c's `watchdog_rom`."""

    def __init__(self) -> None:
        engine, module = compiled_module()
        self._store = wasmtime.Store(engine)
        self._exports: Any = wasmtime.Instance(self._store, module, []).exports(self._store)
        # The memory never grows, and so never moves.
        memory: Any = self._exports["memory"]
        size, start = memory.data_len(self._store), memory.data_ptr(self._store)
        array = (c_uint8 * size).from_address(ctypes.addressof(start.contents))
        array.store = self._store  # So that no view outlives it.
        self._memory = memoryview(array).cast("B")
        self.run = self._bind_run()
        if self.mirrored_size() != sum(map(ctypes.sizeof, _MIRRORED)):
            raise RuntimeError("binding.py no longer mirrors watchdog.wasm")

    def __getattr__(self, name: str) -> Any:
        function = partial(self._exports[f"watchdog_{name}"], self._store)
        setattr(self, name, function)
        return function

    def _bind_run(self) -> Callable[[], int]:
        """wasmtime's own call works out the types each time, which costs as much as a frame."""
        result, trap = _ffi.wasmtime_val_raw_t(), ctypes.POINTER(_ffi.wasm_trap_t)()
        function = self._exports["watchdog_run"]._func
        arguments = (self._store._context(), byref(function), byref(result), 1, byref(trap))

        def run() -> int:
            if _ffi.wasmtime_func_call_unchecked(*arguments) or trap:
                raise RuntimeError("the watchdog's machine has trapped")
            return int(result.i32)

        return run

    def view(self, address: int, size: int) -> memoryview:
        return self._memory[address : address + size]

    def struct(self, kind: type[_Struct], address: int) -> _Struct:
        return kind.from_buffer(self._memory, address)
