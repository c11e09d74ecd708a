"""What a ROM that GBDK or SDCC built means in its source: its pointers, lines and types.

The objects give the pointers. Lines and types need the compiler, so they wait until a fault or a
test asks, and then cost one source at a time.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cartsmith.codegen.data import NOTICE
from cartsmith.project.code.link_record import LinkRecord
from cartsmith.project.files.layout import GENERATED_FOLDER
from cartsmith.rom import Symbol
from cartsmith.rom.c_types import CType
from cartsmith.rom.debug_info import DebugInfo, Layout, SourceLine, c_name, place_of
from cartsmith.toolchain.compile.facts import facts_in
from cartsmith.toolchain.describe.pointees import Placed, lay_out_pointees
from cartsmith.toolchain.objects.object_file import parse_compiled

if TYPE_CHECKING:
    from cartsmith.project.code.toolchains.c_source_info import SourceInfo


# Flags and names that cannot make the compiler run or write anything else.
_HARMLESS = re.compile(
    r"(-Wf)?(--(opt|max|std|no|fs|fu|sdcc|debug)[\w=-]*|-[DUIb][\w./=]+)|-W[lm].*|[\w.][\w./ -]*"
)
_NUMBER = re.compile(r"^#define (\w+) \(?(-?\d+|0x[0-9A-Fa-f]+)\)?$", re.MULTILINE)


class CDebugInfo(DebugInfo):
    def __init__(self, rom: Path, image: bytes, record: LinkRecord, is_trusted: bool) -> None:
        super().__init__(rom)
        self._record, self._build_dir, self._is_trusted = record, rom.parent.resolve(), is_trusted
        self._game = []
        for name, _, starts, _ in record.objects:
            data = (file := self._build_dir / name).read_bytes()
            self._game.append(Placed(parse_compiled(data, file), facts_in(data), dict(starts)))
        self.layout: Layout = lay_out_pointees(self._game, self.known_symbols, image)
        self._types: dict[Symbol, CType | None] = {}
        self._constants: dict[str, int | None] = {}

    def line_at(self, place: int) -> SourceLine | None:
        for source in self._sources:
            for share in (each for each in source.placed.places() if place in each):
                places, lines = source.lines()
                index = bisect_right(places, place) - 1
                return lines[index] if index >= 0 and places[index] in share else None
        return None

    def code_lines(self) -> list[tuple[range, SourceLine]]:
        from concurrent.futures import ThreadPoolExecutor

        from cartsmith.base.cores import core_count

        sources = [source for source in self._sources if source.placed.facts.functions]
        with ThreadPoolExecutor(core_count()) as pool:
            tables = list(pool.map(lambda source: source.lines(), sources))
        by_place = {at: line for table in tables for at, line in zip(*table, strict=True)}
        places = sorted(by_place)
        spans = []
        for function in self.layout.functions:
            start = place_of(function.bank, function.address)
            end = start + function.size
            inside = places[bisect_right(places, start - 1) : bisect_right(places, end - 1)]
            spans += [
                (range(*at), by_place[at[0]])
                for at in zip(inside, [*inside[1:], end], strict=False)
            ]
        return spans

    def type_of(self, symbol: Symbol) -> CType | None:
        if symbol not in self._types:
            types = (each.declarations.types.get(c_name(symbol)) for each in self._knowing(symbol))
            self._types[symbol] = next(filter(None, types), None)
        return self._types[symbol]

    def constant(self, name: str) -> int | None:
        if name in self._asset_macros:
            return self._asset_macros[name]
        if name not in self._constants:
            tables = (each.declarations.constants for each in self._sources if each.mentions(name))
            self._constants[name] = next((table[name] for table in tables if name in table), None)
        return self._constants[name]

    @cached_property
    def _asset_macros(self) -> dict[str, int]:
        """Ids and counts. An asset's header has no #if, so its text tells their values."""
        files = (self._build_dir / GENERATED_FOLDER).rglob("*.h")
        texts = (file.read_text("utf-8", "replace") for file in files)
        macros = (m for t in texts if t.startswith(f"/* {NOTICE}") for m in _NUMBER.findall(t))
        return {name: int(value, 0) for name, value in macros}

    @cached_property
    def _sources(self) -> list[SourceInfo]:
        """These bring in the compiler's modules, which most tests never need."""
        from cartsmith.project.code.settings import CodeSettings
        from cartsmith.project.code.toolchains.c_source_info import SourceInfo
        from cartsmith.toolchain.install.find import installed_toolchain

        code = CodeSettings.from_portable(self._record.settings, self._build_dir)
        words = [*code.flags, *self._record.settings["include"], *self._record.settings["headers"]]
        words += [flag for each in self._record.objects for flag in each.flags]
        words += [each.object.source for each in self._game]
        may_compile = self._is_trusted or all(map(_HARMLESS.fullmatch, words))
        if not (may_compile and installed_toolchain(code.toolchain)):
            return []
        pairs = zip(self._game, self._record.objects, strict=True)
        return [SourceInfo(code, placed, tuple(each.flags)) for placed, each in pairs]

    def _knowing(self, symbol: Symbol) -> Iterator[SourceInfo]:
        """The C that defines it; or else the C that may declare it."""
        name = symbol.name.partition("@")[0]
        sources = [source for source in self._sources if source.placed.is_c]
        for source in sources:
            placed = source.placed
            for number, start in placed.starts.items():
                labels = placed.object.areas[number].labels
                if any(
                    at[0] == name and (start + at[1]) & 0xFFFF == symbol.address for at in labels
                ):
                    yield source
                    return
        yield from (source for source in sources if source.mentions(c_name(symbol)))
