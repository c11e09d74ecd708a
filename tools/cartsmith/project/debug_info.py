"""What a ROM that cartsmith built means in its source: its pointers, lines and types.

The objects give the pointers. Lines and types need the compiler, so they wait until a fault or a
test asks, and then cost one source at a time.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.project.code.link_record import LinkRecord, record_file
from cartsmith.rom.debug_info import DebugInfo, Layout, SourceLine, c_name, place_of

if TYPE_CHECKING:
    from cartsmith.project.code.settings import CodeSettings
    from cartsmith.rom import Symbol
    from cartsmith.rom.c_types import CType
    from cartsmith.toolchain.compile.options import CompileOptions
    from cartsmith.toolchain.describe.declarations import Declarations
    from cartsmith.toolchain.describe.pointees import Placed


def read_cartridge(rom: Path) -> Cartridge:
    cartridge = Cartridge.read(rom)
    try:
        stamp = record_file(rom).stat().st_mtime_ns, rom.with_suffix(".sym").stat().st_mtime_ns
        debug = _linked(rom.absolute(), cartridge.image, stamp)
    except (OSError, CartsmithError):  # Another build's ROM, or one whose objects are gone.
        return cartridge
    return replace(cartridge, debug=debug or cartridge.debug)


@lru_cache(maxsize=4)  # Each test switches on a console of its own.
def _linked(rom: Path, image: bytes, _stamp: object) -> DebugInfo | None:
    record = LinkRecord.read(rom, image)
    return _LinkedDebugInfo(rom, image, record) if record else None


class _Source:
    """One compiled source, and what the compiler can tell of it."""

    def __init__(self, code: CodeSettings, placed: Placed, flags: tuple[str, ...]) -> None:
        from cartsmith.toolchain.programs.dependencies import normal

        self._code, self.placed, self._flags = code, placed, flags
        self._file = normal(code.root / placed.object.source)
        self._lines: tuple[object, list[int], list[SourceLine]] = None, [], []

    def lines(self) -> tuple[list[int], list[SourceLine]]:
        """The places where lines start, in order, and those lines."""
        from cartsmith.toolchain.describe.lines import line_starts

        # A new comment moves the lines and makes no new ROM.
        if (stamp := self._file.stat().st_mtime_ns if self._file.exists() else 0) != self._lines[0]:
            code, placed = self._code, self.placed
            starts = line_starts(code.compiler, self._file, self._preprocessed[1], placed.object)
            by_place = {placed.place(*at): line for *at, line in starts if at[0] in placed.starts}
            self._lines = stamp, sorted(by_place), [by_place[at] for at in sorted(by_place)]
        return self._lines[1:]

    def mentions(self, name: str) -> bool:
        return name.encode() in self._preprocessed[0]

    @cached_property
    def declarations(self) -> Declarations:
        from cartsmith.toolchain.describe.declarations import declarations_in

        return declarations_in(self._code.compiler, *self._preprocessed)

    @cached_property
    def _preprocessed(self) -> tuple[bytes, CompileOptions]:
        """With the options that the build used."""
        from cartsmith.project.code.compile import compile_options
        from cartsmith.project.code.old_headers import new_headers
        from cartsmith.toolchain.compile.c_compiler import CCompiler
        from cartsmith.toolchain.programs.process import scratch_folder

        code, file = self._code, self._file
        options = compile_options(code, self._flags, file)
        if not self.placed.is_c:
            return b"", options
        with scratch_folder(code.root) as scratch:
            text = (compiler := CCompiler(code.compiler, file, options, *scratch)).preprocess()[0]
            if text and (first := new_headers(code, compiler.headers())):
                options = compile_options(code, self._flags, file, first)
                text = CCompiler(code.compiler, file, options, *scratch).preprocess()[0]
        return text, options


class _LinkedDebugInfo(DebugInfo):
    """It reads the objects at once, since the next build replaces them."""

    def __init__(self, rom: Path, image: bytes, record: LinkRecord) -> None:
        from cartsmith.toolchain.compile.facts import facts_in
        from cartsmith.toolchain.describe.pointees import Placed, lay_out_pointees
        from cartsmith.toolchain.objects.object_file import parse_compiled

        super().__init__(rom)
        code = record.code_settings(rom.parent.resolve())
        self._sources = []
        for name, flags, starts in record.objects:
            data = (file := code.build_dir / name).read_bytes()
            placed = Placed(parse_compiled(data, file), facts_in(data), dict(starts))
            self._sources.append(_Source(code, placed, tuple(flags)))
        game = [source.placed for source in self._sources]
        self.layout: Layout = lay_out_pointees(game, self.known_symbols, image)
        self._types: dict[Symbol, CType | None] = {}
        self._constants: dict[str, int | None] = {}

    def line_at(self, place: int) -> SourceLine | None:
        for source in self._sources:
            for share in (each for each in source.placed.places() if place in each):
                places, lines = self._lines_of(source)
                index = bisect_right(places, place) - 1
                return lines[index] if index >= 0 and places[index] in share else None
        return None

    def c_lines(self) -> list[tuple[range, SourceLine]]:
        from concurrent.futures import ThreadPoolExecutor

        from cartsmith.base.cores import core_count

        sources = [source for source in self._sources if source.placed.facts.functions]
        with ThreadPoolExecutor(core_count()) as pool:
            tables = list(pool.map(self._lines_of, sources))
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
        if name not in self._constants:
            tables = (each.declarations.constants for each in self._sources if each.mentions(name))
            self._constants[name] = next((table[name] for table in tables if name in table), None)
        return self._constants[name]

    def _knowing(self, symbol: Symbol) -> Iterator[_Source]:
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

    @staticmethod
    def _lines_of(source: _Source) -> tuple[list[int], list[SourceLine]]:
        try:
            return source.lines()
        except CartsmithError:  # With no compiler at hand, a fault still has its symbols.
            return [], []
