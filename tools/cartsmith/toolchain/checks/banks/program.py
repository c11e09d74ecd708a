"""The game's objects as pieces of ROM: the bank of each, and what each address in them means."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from cartsmith.toolchain.checks.banks.opcodes import CALL
from cartsmith.toolchain.objects.bank_numbers import DATA_BANK, FUNCTION_BANK
from cartsmith.toolchain.objects.banking import BANKREF_LABEL, switchable_bank_of
from cartsmith.toolchain.objects.object_code import WORD, AreaCode, Use, code_by_area
from cartsmith.toolchain.objects.object_file import Area, Object


class Piece:
    """One object's share of an area of ROM. `bank` is 0 for all that is always in view."""

    def __init__(self, module: "Module", number: int, is_automatic: bool) -> None:
        self.module, self.number, self.is_automatic = module, number, is_automatic
        self.area = module.object.areas[number]
        self.bank = switchable_bank_of(self.area)

    @cached_property
    def data(self) -> bytearray:
        return self.module.code[self.number].data

    @cached_property
    def uses(self) -> dict[int, Use]:
        return {use.at: use for use in self.module.code[self.number].uses}

    @cached_property
    def calls(self) -> list[Use]:
        return [use for at, use in self.uses.items() if at and self.data[at - 1] == CALL]

    @cached_property
    def _labels(self) -> list[tuple[int, str]]:
        # A prebuilt object has no labels for its static functions, but it calls them.
        local = [use for use in self.calls if use.area == self.number and use.part == WORD]
        names = dict.fromkeys([0, *(use.offset for use in local)], "")
        for label in sorted(self.area.labels, key=lambda label: label.is_global):
            if not label.name.startswith(BANKREF_LABEL):
                names[label.offset] = label.name
        return sorted(names.items())

    def extent(self, offset: int) -> tuple["Place", int]:
        """The function or the data that holds that offset, and the offset of its end."""
        index = bisect_right(self._labels, offset, key=lambda label: label[0])
        end = self._labels[index][0] if index < len(self._labels) else len(self.data)
        return Place(self, *self._labels[index - 1]), min(end, len(self.data))

    def may_hide(self, other: "Piece") -> bool:
        """Whether `other` is out of view while this piece runs, or can be after the next link."""
        if self is other or not (self.bank and other.bank):
            return False
        return self.bank != other.bank or self.is_automatic or other.is_automatic


class Place(NamedTuple):
    """`name` is the linker's, and empty if no label is known."""

    piece: Piece
    offset: int
    name: str


class Module:
    """An object, whose code is read only when a check needs it."""

    def __init__(self, linked: Object, automatic: set[int]) -> None:
        self.object = linked
        self.pieces = {
            number: Piece(self, number, id(area) in automatic)
            for number, area in enumerate(linked.areas)
            if area.size and (area.has_contents or switchable_bank_of(area))
        }
        self.banked = [piece for piece in self.pieces.values() if piece.bank]

    @cached_property
    def code(self) -> Mapping[int, AreaCode]:
        return code_by_area(self.object)

    @cached_property
    def is_c(self) -> bool:
        """SDCC opens this area in every file, so it shows a prebuilt object's language too."""
        return any(area.name == "_CABS" for area in self.object.areas)


class Program:
    """`automatic` are the areas whose bank the link chose."""

    def __init__(self, game: Sequence[Object], automatic: Sequence[Area]) -> None:
        moved = set(map(id, automatic))
        self.modules = [Module(each, moved) for each in game]
        self.pieces = [piece for module in self.modules for piece in module.pieces.values()]
        self.banked = [piece for piece in self.pieces if piece.bank]
        self.labels = {
            label.name: (piece, label.offset)
            for piece in self.pieces
            for label in piece.area.labels
            if label.is_global
        }
        self.constants = {
            name: module for module in self.modules for name in module.object.constants
        }

    def find(self, name: str) -> Place | None:
        return Place(*self.labels[name], name) if name in self.labels else None

    def target(self, user: Piece, use: Use) -> Place | None:
        """None for an address in RAM or in the toolchain's library, and for a constant."""
        if use.area is None:
            return self.find(use.name)
        piece = user.module.pieces.get(use.area)
        return Place(piece, use.offset, use.name) if piece else None

    def bank_named(self, name: str) -> Piece | int | None:
        """What `BANK(x)` stands for: the piece that it moves with, or else a plain number."""
        if not name.startswith((DATA_BANK, FUNCTION_BANK)) or name not in self.constants:
            return None
        module = self.constants[name]
        moved = [piece for piece in module.banked if piece.is_automatic]
        number = module.object.constants[name]
        return moved[0] if moved and number == moved[0].bank else number
