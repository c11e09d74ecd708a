"""The exception that tells of a fault, and which checks are on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import IntEnum

from cartsmith.base.errors import CartsmithError, Problem, Severity
from cartsmith.emulator.names import Check
from cartsmith.emulator.watchdog.backtrace import Frame

# These are legal on hardware, so a test must ask for them.
ON_REQUEST = (Check.SPRITE_OVER_WINDOW,)


class Harm(IntEnum):
    """The worst first. After either of the first two, nothing that the game does can be trusted."""

    FATAL = 0
    DAMAGE = 1
    BAD_VALUE = 2
    GLITCH = 3
    SPARE_TILES = 4


class HardwareFault(AssertionError):
    """Raised by `tick` and `call`. The console can go on from the next instruction."""

    def __init__(
        self, check: Check, problem: Problem, harm: Harm, frame: int, backtrace: Sequence[Frame]
    ) -> None:
        super().__init__(check, problem, harm, frame, backtrace)
        self.check, self.problem, self.harm, self.frame = check, problem, harm, frame
        self.backtrace = backtrace
        """The open routines, the innermost first."""

    def __str__(self) -> str:
        return str(self.problem)

    @property
    def dated(self) -> Problem:
        """With the frame in its first line."""
        lead = "the game crashes in frame {}: " if self.harm is Harm.FATAL else "in frame {}, "
        return replace(self.problem, cause=lead.format(self.frame) + self.problem.cause)

    @property
    def headline(self) -> str:
        return str(replace(self.dated, details=(), hint=None))

    @property
    def as_warning(self) -> Problem:
        """For a command that goes on with the game, if the game can go on."""
        is_over = self.harm is Harm.FATAL
        return self.problem if is_over else replace(self.problem, severity=Severity.WARNING)


def check_bits(checks: Iterable[str]) -> int:
    """As `checks` in machine.h has them."""
    bits = 0
    for check in checks:
        if check not in list(Check):
            raise CartsmithError(f"no check is named {check!r}", hint=", ".join(Check))
        bits |= 1 << list(Check).index(Check(check))
    return bits
