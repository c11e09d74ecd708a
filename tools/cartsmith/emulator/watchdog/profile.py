"""Emulated cycles by symbol."""

from dataclasses import dataclass, field

_SHOWN_ROWS = 25


@dataclass
class Cost:
    """M-cycles. `own` is spent between the symbol and the next one. `total` runs from each call to
    its return, less halts and interrupts. A jump to the symbol adds to that, but not to `calls`."""

    own: int = 0
    total: int = 0
    calls: int = 0


@dataclass
class Profile:
    """Filled in when the `with` block ends. Print it for a table."""

    routines: dict[str, Cost] = field(default_factory=dict)
    """By name, without C's leading underscore, the costliest first."""
    halted: int = 0

    @property
    def busy(self) -> int:
        return sum(cost.own for cost in self.routines.values())

    def __str__(self) -> str:
        lines = [f"{'own':>11} {'share':>6} {'total':>11} {'calls':>8}  routine"]
        for name, cost in list(self.routines.items())[:_SHOWN_ROWS]:
            share = cost.own / (self.busy or 1)
            lines.append(f"{cost.own:11,} {share:6.1%} {cost.total:11,} {cost.calls:8,}  {name}")
        return "\n".join([*lines, f"{self.busy:11,} M-cycles busy, {self.halted:,} halted"])
