"""Finds the bytes of a ROM that are addresses, and the array or variable that each points into.

A false alarm costs more than a miss, so the bounds are wide wherever the objects leave a doubt.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from cartsmith.rom.debug_info import NO_ADDRESS, Layout, Pointee, place_of
from cartsmith.rom.header import BANK_SIZE, SMALLEST_ROM
from cartsmith.rom.symbols import Symbol
from cartsmith.toolchain.compile.facts import Facts
from cartsmith.toolchain.objects.layout import ADDRESS_MASK, BANK_SHIFT, KNOWN_SIZES
from cartsmith.toolchain.objects.object_code import LOW, WORD, Use, code_by_area
from cartsmith.toolchain.objects.object_file import Object


class Placed(NamedTuple):
    """A compiled object, with the address that each of its areas' offsets count from."""

    object: Object
    facts: Facts
    starts: Mapping[int, int]

    @property
    def is_c(self) -> bool:
        return not self.object.source.lower().endswith((".s", ".asm"))

    def place(self, area: int, offset: int) -> int:
        address = self.starts[area] + offset
        return place_of(address >> BANK_SHIFT, address & ADDRESS_MASK)

    def places(self) -> Iterator[range]:
        """All that it fills of the ROM."""
        for number in self.starts:
            if (area := self.object.areas[number]).has_contents:
                start = self.place(number, area.fixed_at or 0)
                yield range(start, start + area.size)


class _Share:
    """One object's share of an area."""

    def __init__(self, owner: Placed, number: int) -> None:
        self.owner, self.area = owner, owner.object.areas[number]
        self._bank, self.base = divmod(owner.starts[number], 1 << BANK_SHIFT)
        self.end = (self.area.fixed_at or 0) + self.area.size

    @cached_property
    def symbols(self) -> dict[str, Symbol]:
        """Each runs to the next. In assembly, that is the next one that C can name."""
        labels = [each for each in self.area.labels if not NO_ADDRESS.fullmatch(each.name)]
        bounds = {each.offset for each in labels if self.owner.is_c or _c_can_name(*each[::2])}
        ends = sorted({*bounds, self.end})
        symbols = {}
        for name, offset, _ in sorted(labels, key=lambda label: label.offset):
            end = ends[min(bisect_right(ends, offset), len(ends) - 1)]
            bank, address = divmod(self.base + offset, 1 << BANK_SHIFT)
            symbols[name] = Symbol(name, self._bank + bank, address, max(end - offset, 0))
        return symbols

    @cached_property
    def _meanings(self) -> dict[int, list[Symbol]]:
        meanings: dict[int, list[Symbol]] = {}
        for name, symbol in self.symbols.items():
            for offset in (0, *self.owner.facts.offsets.get(name, ())):
                meanings.setdefault(symbol.address + offset & ADDRESS_MASK, []).append(symbol)
        return meanings

    def meant_by(self, offset: int) -> list[Symbol]:
        """Within an object, an address names only the area, and `a + sizeof a` is `b` too."""
        address = self.base + offset & ADDRESS_MASK
        holders = (
            each for each in self.symbols.values() if 0 <= address - each.address < each.size
        )
        return self._meanings.get(address) or [*holders][-1:]

    def pointee(self, symbols: Sequence[Symbol], user: Placed) -> Pointee:
        """Assembly may walk over neighbouring variables on purpose, and C may copy code."""
        start = min(each.address for each in symbols)
        end = max(each.address + each.size for each in symbols)
        if not user.is_c and self.area.fixed_at is None:
            start, end = self.base, self.base + self.end
        is_code = any(each.name in self.owner.facts.functions for each in symbols)
        is_unsure = is_code or start == end or (not user.is_c and self.area.fixed_at is not None)
        return Pointee(tuple(symbols), _bank(symbols[0]), start, None if is_unsure else end - start)


def lay_out_pointees(game: Sequence[Placed], symbols: Mapping[str, Symbol], image: bytes) -> Layout:
    """`symbols` also has those of prebuilt objects and libraries."""
    shares = [{number: _Share(each, number) for number in each.starts} for each in game]
    all_shares = [share for by_area in shares for share in by_area.values()]
    exported = {
        label.name: share
        for share in all_shares
        for label in share.area.labels
        if label.is_global and label.name in share.symbols
    }
    fixed = {
        name: Symbol(name, 0, at, size) for each in game for name, at, size in each.facts.fixed
    }
    fixed |= {name: symbols[name] for name in KNOWN_SIZES if name in symbols}

    def follow(user: Placed, own: Mapping[int, _Share], use: Use) -> tuple[Pointee, int] | None:
        """What the address points into, and its value."""
        if use.area is not None:
            meant = own[use.area].meant_by(use.offset) if use.area in own else []
            return (own[use.area].pointee(meant, user), own[use.area].base) if meant else None
        if share := exported.get(use.name):
            symbol = share.symbols[use.name]
            return share.pointee([symbol], user), symbol.address
        # A byte at a fixed address often only marks where something starts.
        if (found := fixed.get(use.name)) and found.size > 1 and user.is_c:
            return Pointee((found,), 0, found.address, found.size), found.address
        if (found := symbols.get(use.name)) and found.size and _bank(found):
            return Pointee((found,), _bank(found), found.address, None), found.address
        return None

    pointees: dict[Pointee, int] = {}
    origins = {}
    for user, own in zip(game, shares, strict=True):
        known: dict[tuple[object, ...], tuple[int, int] | None] = {}
        for number, code in code_by_area(user.object).items():
            for use in (each for each in code.uses if each.part != LOW and number in own):
                if (key := (use.name, use.area, use.offset)) not in known:
                    found = follow(user, own, use)
                    known[key] = found and (pointees.setdefault(found[0], len(pointees)), found[1])
                place = user.place(number, use.at + (use.part == WORD))
                # The ROM has the last word, so an object that has changed since misleads nobody.
                if (meant := known[key]) and image[place : place + 1] == _high(
                    meant[1] + use.offset
                ):
                    origins[place] = meant[0]

    labelled = [(share, symbol) for share in all_shares for symbol in share.symbols.values()]
    return Layout(
        list(pointees),
        origins,
        [places for each in game for places in each.places()],
        [places for each in game if each.is_c for places in each.places()],
        [
            each
            for share, each in labelled
            if each.name in share.owner.facts.functions and each.size
        ],
        [*(each for _, each in labelled if each.address >= SMALLEST_ROM), *fixed.values()],
    )


def _c_can_name(label: str, is_global: bool) -> bool:
    return is_global and label.startswith("_")


def _bank(symbol: Symbol) -> int:
    end = symbol.address + symbol.size
    return max(symbol.bank, 1) if end > BANK_SIZE and symbol.address < SMALLEST_ROM else 0


def _high(address: int) -> bytes:
    return bytes([address >> 8 & 0xFF])
