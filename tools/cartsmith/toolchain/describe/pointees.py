"""Finds the bytes of a ROM that are addresses, and the array or variable that each points into.

A false alarm costs more than a miss, so the bounds are wide wherever the objects leave a doubt.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import repeat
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

    def mentioned_at(self, offset: int) -> list[Symbol]:
        return [
            symbol
            for name, added in self.owner.facts.mentions
            if (symbol := self.symbols.get(name))
            and not (symbol.address + added - self.base - offset) & ADDRESS_MASK
        ]

    def pointee(self, symbols: Sequence[Symbol], user: Placed) -> Pointee:
        """Assembly may walk over neighbouring variables on purpose, and C may copy code."""
        start = min(each.address for each in symbols)
        end = max(each.address + each.size for each in symbols)
        if not user.is_c and self.area.fixed_at is None:
            start, end = self.base, self.base + self.end
        is_code = any(each.name in self.owner.facts.functions for each in symbols)
        is_unsure = is_code or start == end or (not user.is_c and self.area.fixed_at is not None)
        return Pointee(tuple(symbols), _bank(symbols[0]), start, None if is_unsure else end - start)


class _Finder:
    """`symbols` also has those of prebuilt objects and libraries."""

    def __init__(self, game: Sequence[Placed], symbols: Mapping[str, Symbol]) -> None:
        self._symbols = symbols
        self.shares = [{number: _Share(each, number) for number in each.starts} for each in game]
        self._exported = {
            label.name: share
            for by_area in self.shares
            for share in by_area.values()
            for label in share.area.labels
            if label.is_global and label.name in share.symbols
        }
        fixed = (Symbol(name, 0, at, size) for each in game for name, at, size in each.facts.fixed)
        self.fixed = {symbol.name: symbol for symbol in fixed}
        self.fixed |= {name: symbols[name] for name in KNOWN_SIZES if name in symbols}

    def addresses_in(
        self, user: Placed, own: Mapping[int, _Share]
    ) -> Iterator[tuple[int, int, Pointee]]:
        """The place of each high byte, the whole address, and what that points into."""
        uses: dict[tuple[int | None, str, int], list[tuple[int, Use]]] = {}
        for number, code in code_by_area(user.object).items():
            for use in (each for each in code.uses if each.part != LOW and number in own):
                uses.setdefault((use.area, use.name, use.offset), []).append((number, use))
        for (area, name, offset), alike in uses.items():
            places = [user.place(number, use.at + (use.part == WORD)) for number, use in alike]
            if area is None:
                if found := self._named(name, user):
                    yield from ((at, found.symbols[0].address + offset, found) for at in places)
            elif (share := own.get(area)) and (meant := share.meant_by(offset)):
                # Each use is the label that the assembly has in the same turn, if they pair off.
                in_turn = share.mentioned_at(offset) if len(meant) > 1 else []
                if len(in_turn) == len(alike) and alike[0][0] == alike[-1][0]:
                    pointees = [share.pointee([symbol], user) for symbol in in_turn]
                else:
                    pointees = [share.pointee(meant, user)] * len(places)
                yield from zip(places, repeat(share.base + offset), pointees)

    def _named(self, name: str, user: Placed) -> Pointee | None:
        if share := self._exported.get(name):
            return share.pointee([share.symbols[name]], user)
        # A byte at a fixed address often only marks where something starts.
        if (found := self.fixed.get(name)) and found.size > 1 and user.is_c:
            return Pointee((found,), 0, found.address, found.size)
        if (found := self._symbols.get(name)) and found.size and _bank(found):
            return Pointee((found,), _bank(found), found.address, None)
        return None


def lay_out_pointees(game: Sequence[Placed], symbols: Mapping[str, Symbol], image: bytes) -> Layout:
    finder, numbers = _Finder(game, symbols), dict[Pointee, int]()
    origins = {
        place: numbers.setdefault(pointee, len(numbers))
        for user, own in zip(game, finder.shares, strict=True)
        for place, address, pointee in finder.addresses_in(user, own)
        # The ROM has the last word, so an object that has changed since misleads nobody.
        if image[place : place + 1] == bytes([address >> 8 & 0xFF])
    }
    shares = [share for by_area in finder.shares for share in by_area.values()]
    labels = [
        (share.owner, each) for share in shares for each in share.symbols.values() if each.size
    ]
    return Layout(
        list(numbers),
        origins,
        [places for each in game for places in each.places()],
        [places for each in game if each.is_c for places in each.places()],
        [each for owner, each in labels if each.name in owner.facts.functions],
        [*(each for _, each in labels if each.address >= SMALLEST_ROM), *finder.fixed.values()],
    )


def _c_can_name(label: str, is_global: bool) -> bool:
    return is_global and label.startswith("_")


def _bank(symbol: Symbol) -> int:
    end = symbol.address + symbol.size
    return max(symbol.bank, 1) if end > BANK_SIZE and symbol.address < SMALLEST_ROM else 0
