"""Mirrors machine.h, and compiles watchdog.c once a process with the host's C compiler."""

import ctypes
import tempfile
from collections.abc import Callable
from ctypes import c_char_p, c_size_t, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from enum import IntEnum, StrEnum
from functools import cache
from pathlib import Path

WRITTEN, VARIABLE = 1, 2
REGISTER_ORDER = "bcdehlfa"


class Check(StrEnum):
    VRAM = "vram"
    PALETTE = "palette"
    OAM = "oam"
    LCD_OFF = "lcd-off"
    UNWRITTEN = "unwritten"
    SRAM_DISABLED = "sram-disabled"
    SRAM_LEFT_ENABLED = "sram-left-enabled"
    OAM_BUG = "oam-bug"
    ECHO = "echo"
    STACK = "stack"
    SPRITE_OVER_WINDOW = "sprite-over-window"
    DMA = "dma"
    CRASH = "crash"


class Stop(IntEnum):
    DONE = 1
    HOOK = 2
    FAULT = 3
    LIMIT = 4


class Mapper(IntEnum):
    NONE = 0
    MBC1 = 1
    MBC3 = 2
    MBC5 = 3


class Setup(ctypes.Structure):
    _fields_ = (
        ("rom", c_char_p),
        ("hooks", c_void_p),
        ("recording", c_char_p),
        ("profiler", c_void_p),
        ("recorded_frames", c_uint32),
        *((name, c_uint32) for name in ("rom_size", "sram_size", "allowed", "frames_left")),
        *((name, c_uint8) for name in ("mapper", "dmg", "colour", "render")),
    )


class Panel(ctypes.Structure):
    _fields_ = (
        *((name, c_uint64) for name in ("cycles", "sram_writes", "last_sram_write")),
        *((name, c_uint32) for name in ("rom_offset", "recorded_frame")),
        *((name, c_uint8 * len(REGISTER_ORDER)) for name in ("r", "junk")),
        *((name, c_uint16) for name in ("sp", "pc", "stack_top", "stack_floor", "lowest_sp")),
        *((name, c_uint16) for name in ("fault_pc", "fault_bank", "fault_address")),
        *((name, c_uint8) for name in ("fault", "fault_line", "ime", "ime_due", "halted")),
        *((name, c_uint8) for name in ("buttons", "blank")),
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
        *((name, c_void_p) for name in ("routine_at", "costs")),
        *((name, c_uint64) for name in ("busy", "polling", "halted", "before_wait", "since_wait")),
        ("halted_cycles", c_uint64),
        *((name, c_uint32) for name in ("finds_waits", "delay", "deepest_count")),
        ("deepest", c_uint32 * 256),
        ("depth", c_uint32),
    )


class MachineHead(ctypes.Structure):
    _fields_ = (("setup", Setup), ("panel", Panel))


@cache
def library(compile_into: Callable[[Path, Path], Path]) -> ctypes.CDLL:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        loaded = ctypes.CDLL(
            str(compile_into(Path(__file__).with_name("watchdog.c"), Path(folder)))
        )
    loaded.watchdog_machine_size.restype = loaded.watchdog_mirrored_size.restype = c_size_t
    loaded.watchdog_profiler_size.restype = c_size_t
    loaded.watchdog_run_to.argtypes = (c_void_p, c_uint16, c_uint64)
    if loaded.watchdog_mirrored_size() != ctypes.sizeof(MachineHead) + ctypes.sizeof(ProfilerHead):
        raise RuntimeError("binding.py no longer mirrors machine.h")
    return loaded
