"""The watchdog's checks, and the exception that tells of one."""

from collections.abc import Iterable
from pathlib import Path

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.emulator.names import Check

# These are legal on hardware, so a test must ask for them.
ON_REQUEST = (Check.SPRITE_OVER_WINDOW,)
CAUSES = {
    Check.VRAM: "VRAM at {} is touched while the LCD draws (mode 3)",
    Check.PALETTE: "palette RAM is touched through {} while the LCD draws (mode 3)",
    Check.OAM: "OAM at {} is touched while the LCD uses it (mode 2 or 3)",
    Check.LCD_OFF: "the LCD is switched off outside the vertical blank",
    Check.UNWRITTEN: "{} is read before it is written",
    Check.SRAM_DISABLED: "SRAM at {} is used while it is disabled",
    Check.SRAM_LEFT_ENABLED: "SRAM is left enabled, across a halt or for a second",
    Check.OAM_BUG: "a 16-bit register that holds {} is stepped, which corrupts a DMG's OAM",
    Check.ECHO: "{} lies in echo RAM or the unusable range after OAM",
    Check.STACK: "the stack runs into {}",
    Check.SPRITE_OVER_WINDOW: "the sprite at {} is drawn over the window",
    Check.DMA: "{} is used during OAM DMA, which has taken its bus",
    Check.CRASH: "the CPU meets an undefined opcode, or runs where no code can be, at {}",
}


class HardwareFault(AssertionError):
    """Raised by `tick` and `call`. The console can go on from the next instruction."""

    def __init__(self, check: Check, message: str, what: str = "", frame: int = 0) -> None:
        super().__init__(check, message)
        self.check = check
        self.what = what
        """The cause and the CPU's place, without the ROM's name and the time."""
        self.frame = frame

    def __str__(self) -> str:
        return f"{self.args[1]} [{self.check}]"

    def as_problem(self, rom: Path) -> Problem:
        """For a command that goes on with the game."""
        severity = Severity.ERROR if self.check == Check.CRASH else Severity.WARNING
        cause = f"in frame {self.frame}, {self.what}"
        return Problem(cause, rom, severity=severity, check=self.check)


def check_bits(checks: Iterable[str]) -> int:
    """As `checks` in machine.h has them."""
    bits = 0
    for check in checks:
        if check not in list(Check):
            raise CartsmithError(f"no check is named {check!r}", hint=", ".join(Check))
        bits |= 1 << list(Check).index(Check(check))
    return bits
