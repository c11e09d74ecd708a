"""What a ROM that rgblink made means in its source: its pointers, routines and lines."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from cartsmith.base.errors import CartsmithError
from cartsmith.base.text.textfile import read_text
from cartsmith.project.code.link_record import LinkRecord
from cartsmith.project.code.settings import CodeSettings
from cartsmith.rom import Symbol
from cartsmith.rom.c_types import Array, CType, Number
from cartsmith.rom.debug_info import DebugInfo, SourceLine, place_of
from cartsmith.rom.rgblink import placed_sections
from cartsmith.rom.symbols import MAX_FILE_BYTES
from cartsmith.toolchain.programs.dependencies import normal
from cartsmith.toolchain.rgbds.assemble import Assembly
from cartsmith.toolchain.rgbds.describe import Line, lay_out, lines_of, place_modules
from cartsmith.toolchain.rgbds.link import scripts_of


class RgbdsDebugInfo(DebugInfo):
    """Without `assembly`, it has no lines."""

    def __init__(
        self,
        rom: Path,
        image: bytes,
        record: LinkRecord,
        code: CodeSettings,
        assembly: Callable[[Path, Sequence[str]], Assembly] | None,
    ) -> None:
        super().__init__(rom)
        self._record, self._code, self._assembly = record, code, assembly
        sections = placed_sections(read_text(rom.with_suffix(".map"), MAX_FILE_BYTES))
        objects = [(code.build_dir / each.file).read_bytes() for each in record.objects]
        self._modules = place_modules(objects, list(sections))
        has_script = bool(scripts_of(code.flags, code.root))
        self.layout = lay_out(self._modules, self.known_symbols, image, has_script=has_script)
        self._lines: dict[int, list[Line]] = {}

    def line_at(self, place: int) -> SourceLine | None:
        for number, module in enumerate(self._modules):
            if any(place in places for places in module.places()):
                lines = self._lines_of(number)
                at = bisect_right(lines, place, key=lambda line: line.places.start) - 1
                return lines[at].line if at >= 0 and place in lines[at].places else None
        return None

    def code_lines(self) -> list[tuple[range, SourceLine]]:
        lines = (line for number in range(len(self._modules)) for line in self._lines_of(number))
        return [(line.places, line.line) for line in lines if line.is_instruction]

    def routines(self) -> Sequence[Symbol]:
        """The labels that an instruction follows."""
        starts = {places.start for places, _ in self.code_lines()}
        return [
            each for each in self.layout.functions if place_of(each.bank, each.address) in starts
        ]

    def type_of(self, symbol: Symbol) -> CType | None:
        """Assembly has only sizes: one or two bytes are a number, and more are a list of bytes."""
        if symbol.size > 2:
            return Array(Number(1), symbol.size)
        return Number(symbol.size) if symbol.size else None

    def _lines_of(self, number: int) -> list[Line]:
        if number not in self._lines:
            self._lines[number], linked = [], self._record.objects[number]
            with suppress(CartsmithError, OSError):
                if self._assembly and linked.source:
                    assembly = self._assembly(normal(self._code.root / linked.source), linked.flags)
                    self._lines[number] = lines_of(self._modules[number], assembly)
        return self._lines[number]
