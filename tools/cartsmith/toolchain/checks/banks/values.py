"""What the registers and the stack hold, as far as banks are concerned, and how code moves it.

Each byte is followed by itself. Of a pointer only the high byte counts, since adding an index to it
leaves it in its bank. Whatever is stored in a variable is lost from sight.
"""

from typing import NamedTuple

from cartsmith.toolchain.checks.banks.program import Piece, Place


class OnStack(NamedTuple):
    """A pointer to that many bytes above the stack pointer."""

    offset: int


# A Place is the high byte of its address, a Piece is the number of its bank, a string is either
# byte of the address of that variable, and None is anything else.
Value = Place | Piece | OnStack | str | int | None


class Values:
    """`held` has a letter for a register, and an offset for a byte of the stack."""

    def __init__(self, held: dict[str | int, Value] | None = None) -> None:
        self.held = dict(held or {})

    def knows_anything(self) -> bool:
        return bool(self.held)

    def points_to_a_bank(self) -> bool:
        return Place in map(type, self.held.values())

    def join(self, other: "Values") -> None:
        """Where two paths meet, a pointer from either one may be used."""
        for key in self.held.keys() | other.held.keys():
            mine, theirs = self.held.get(key), other.held.get(key)
            if mine != theirs and not isinstance(mine, Place):
                self.held[key] = theirs if isinstance(theirs, Place) else None

    def move_stack(self, by: int) -> None:
        self.held = {
            key - by if isinstance(key, int) else key: _moved(value, -by)
            for key, value in self.held.items()
            if isinstance(key, str) or key >= by
        }

    def push(self, high: str, low: str) -> None:
        self.move_stack(-2)
        self.held[1], self.held[0] = self.held.get(high), self.held.get(low)

    def pop(self, high: str, low: str) -> None:
        self.held[high], self.held[low] = self.held.get(1), self.held.get(0)
        self.move_stack(2)

    def step(self, high: str, low: str, by: int) -> None:
        self.held[high], self.held[low] = _moved(self.held.get(high), by), None

    def add(self, register: str, other: Value) -> None:
        """A pointer plus an index is that pointer."""
        places = [each for each in (self.held.get(register), other) if isinstance(each, Place)]
        self.held[register] = places[0] if len(places) == 1 else None


def _moved(value: Value, by: int) -> Value:
    return OnStack(value.offset + by) if isinstance(value, OnStack) else value
