"""What the consoles, their buttons and the watchdog's checks are called."""

from enum import StrEnum
from typing import Literal, get_args

Model = Literal["dmg", "cgb", "gba"]
# In the order of their bits in GBDK's joypad().
Button = Literal["right", "left", "up", "down", "a", "b", "select", "start"]
BUTTONS: tuple[Button, ...] = get_args(Button)


class Check(StrEnum):
    """In the order of `Fault` in the watchdog's machine.h."""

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
    BOUNDS = "bounds"
    WRONG_BANK = "wrong-bank"
    NULL = "null"
    ASSERT = "assert"
    HANG = "hang"
