"""Runs watchdog.wasm under wasmtime, and mirrors the structs of machine.h and profiler.h."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_uint8, c_uint16, c_uint32, c_uint64
from enum import IntFlag
from functools import cache, partial
from typing import Any, TypeVar

import wasmtime
from wasmtime import _ffi

from cartsmith.emulator.cartridge import CLOCK_REGISTERS
from cartsmith.emulator.watchdog.machine import MODULE_FILE

WRITTEN, VARIABLE = 1, 2
REGISTER_ORDER = "bcdehlfa"
MAX_ROUTINES = 1 << 16

_Struct = TypeVar("_Struct", bound=ctypes.Structure)


class Stop(IntFlag):
    FRAME = 1
    VBLANK = 2
    HOOK = 4
    FAULT = 8
    LIMIT = 16


class Setup(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("checks", "frames_left", "rom_size", "sram_size")),
        *((name, c_uint8) for name in ("buttons", "render", "listening", "profiling")),
        *((name, c_uint8) for name in ("stops_at_vblank", "mapper", "has_clock", "has_battery")),
        *((name, c_uint8) for name in ("model", "dmg", "colour")),
    )


class Panel(ctypes.Structure):
    _fields_ = (
        *((name, c_uint64) for name in ("dots", "cycles", "vram_writes")),
        *((name, c_uint64) for name in ("sram_writes", "last_sram_write")),
        *((name, c_uint32 * CLOCK_REGISTERS) for name in ("clock", "latched_clock")),
        *((name, c_uint32) for name in ("clock_writes", "rom_offset")),
        *((name, c_uint8 * len(REGISTER_ORDER)) for name in ("r", "junk")),
        *((name, c_uint16) for name in ("sp", "pc", "stack_top", "stack_floor", "lowest_sp")),
        *((name, c_uint16) for name in ("fault_pc", "fault_bank", "fault_address")),
        *((name, c_uint8) for name in ("fault", "fault_line", "ime", "ime_due", "halted")),
        *((name, c_uint8) for name in ("blank", "crashed")),
        ("vram", c_uint8 * 0x4000),
        ("sram", c_uint8 * 0x20000),
        ("wram", c_uint8 * 0x8000),
        ("high", c_uint8 * 0x200),
        ("wram_marks", c_uint8 * 0x8000),
        ("high_marks", c_uint8 * 0x200),
        ("picture", c_uint8 * (144 * 160 * 3)),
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


@cache
def _compiled() -> tuple[wasmtime.Engine, wasmtime.Module]:
    engine = wasmtime.Engine()
    return engine, wasmtime.Module(engine, MODULE_FILE.read_bytes())


class Machine:
    """One console's instance of the module. `machine.rom()` calls watchdog.c's `watchdog_rom`."""

    def __init__(self) -> None:
        engine, module = _compiled()
        self._store = wasmtime.Store(engine)
        self._exports: Any = wasmtime.Instance(self._store, module, []).exports(self._store)
        # The memory never grows, and so never moves.
        memory: Any = self._exports["memory"]
        size, start = memory.data_len(self._store), memory.data_ptr(self._store)
        array = (c_uint8 * size).from_address(ctypes.addressof(start.contents))
        array.store = self._store  # So that no view outlives it.
        self._memory = memoryview(array).cast("B")
        self.run = self._bind_run()
        if self.mirrored_size() != ctypes.sizeof(MachineHead) + ctypes.sizeof(ProfilerHead):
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
