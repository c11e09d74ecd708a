"""RGBDS alone: the game has its own entry point, and rgblink places its sections."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cartsmith.base.errors import raise_errors, unsilenced
from cartsmith.base.files.atomic import write_atomic
from cartsmith.project.code.link_record import LinkedObject, LinkRecord
from cartsmith.project.code.settings import CodeSettings, LinkSettings, ObjectFile
from cartsmith.project.code.toolchains import GameToolchain, Linked
from cartsmith.project.files.layout import GENERATED_FOLDER, OBJECTS_FOLDER
from cartsmith.rom.header import Header, code_checksum
from cartsmith.rom.own_header import padded, with_keys
from cartsmith.rom.usage import SRAM, usage_of
from cartsmith.toolchain.compile.rgbds.program import Rgbds, find_rgbds
from cartsmith.toolchain.programs.dependencies import Compiled, relative
from cartsmith.toolchain.programs.installation import RGBDS
from cartsmith.toolchain.rgbds import link
from cartsmith.toolchain.rgbds.assemble import Assembly, Places

if TYPE_CHECKING:
    from cartsmith.project.code.link_commands import LinkCommands
    from cartsmith.rom.debug_info import DebugInfo

# Flags, and their values, that cannot make rgbasm write a file.
_HARMLESS = re.compile(r"(-Wa)?-(([DEIPQbgp]|W(?!a[-,])).*|[HLhl])|[\w.][\w./=-]*")


class RgbdsToolchain(GameToolchain):
    language = "RGBDS assembly"

    def __init__(self, code: CodeSettings) -> None:
        super().__init__(code)
        folders = code.build_dir / GENERATED_FOLDER, code.build_dir / OBJECTS_FOLDER
        self._places = Places(code.root, *folders, code.include)

    @cached_property
    def _rgbds(self) -> Rgbds:
        return find_rgbds()

    def __str__(self) -> str:
        return str(self._rgbds)

    def identity(self, source: Path | None = None) -> str:
        return self._rgbds.identity

    def assembly(self, source: Path, own_flags: Sequence[str]) -> Assembly:
        flags = (*self.code.flags, *own_flags)
        return Assembly(self._rgbds, self._places, source, self.code.defines_for(source), flags)

    def compile(self, source: Path, own_flags: tuple[str, ...], output: Path) -> Compiled:
        return self.assembly(source, own_flags).write(output)

    def link_outputs(self, roms: Mapping[Path, Header]) -> list[Path]:
        listings = (rom.with_suffix(suffix) for rom in roms for suffix in (".sym", ".map"))
        return [*dict.fromkeys(listings), *roms]

    def link_inputs(self, linking: LinkSettings) -> Sequence[Path]:
        flags, root = self.code.flags, self.code.root
        return [*link.scripts_of(flags, root), *link.overlays_of(flags, root)]

    def link(self, linking: LinkSettings, commands: LinkCommands) -> Linked:
        code, objects = self.code, linking.objects
        linked = link.link(self._rgbds, self._places, [each.file for each in objects], code.flags)
        if any(each.measures for each in objects):
            objects = [self._measured(each, linked.map, commands) for each in objects]
            linked = link.link(self._rgbds, self._places, [o.file for o in objects], code.flags)
        has_overlay = bool(link.overlays_of(code.flags, code.root))
        image = padded(commands.before_header(linked.image), linking.pad)
        problems = [*linked.warnings]
        problems += link.entry_problems(image, linked.sections, has_overlay=has_overlay)
        raise_errors(unsilenced(problems, code.silence))

        roms = {
            path: commands.finish(with_keys(image, h), path) for path, h in linking.roms.items()
        }
        first, rom = next(iter(roms.items()))
        problems = unsilenced([*problems, *link.header_problems(rom, first)], code.silence)
        raise_errors(problems)
        listings = {".sym": linked.symbols, ".map": linked.map}
        for path in self.link_outputs(linking.roms):
            write_atomic(path, roms[path] if path in roms else listings[path.suffix])
        noted = [
            LinkedObject(relative(each.file, code.build_dir), each.flags, (), each.source)
            for each in objects
        ]
        record = LinkRecord(code_checksum(rom), code.portable(RGBDS), noted)
        usage = usage_of(linked.sections, with_symbols=False)
        in_sram = (each for each in linked.sections if each.memory == SRAM)
        layout = {name: (bank, at) for each in in_sram for name, bank, at, _ in each.labels()}
        return Linked(usage, problems, self.link_inputs(linking), record, layout)

    def _measured(self, each: ObjectFile, first_map: bytes, commands: LinkCommands) -> ObjectFile:
        """Assembles a source again, with the defines that its commands work out from the map."""
        if not each.measures:
            return each
        defines = (
            f"-D{name}={commands.measure(words, first_map)}" for name, words in each.measures
        )
        again = each._replace(file=each.measured_file, flags=(*each.flags, *defines))
        self.compile(self.code.root / each.source, again.flags, again.file)
        return again

    @staticmethod
    def debug_info(rom: Path, image: bytes, record: LinkRecord, is_trusted: bool) -> DebugInfo:
        from cartsmith.project.code.toolchains.rgbds_debug_info import RgbdsDebugInfo

        code = CodeSettings.from_portable(record.settings, rom.parent.resolve())
        flags = [*code.flags, *(flag for each in record.objects for flag in each.flags)]
        may_assemble = is_trusted or all(map(_HARMLESS.fullmatch, flags))
        assembly = RgbdsToolchain(code).assembly if may_assemble else None
        return RgbdsDebugInfo(rom, image, record, code, assembly)


TOOLCHAIN = RgbdsToolchain
