"""GBDK, or SDCC with cartsmith's runtime: C, and assembly in either dialect."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from cartsmith.project.code.old_headers import compile_with_new_headers
from cartsmith.project.code.settings import LinkSettings
from cartsmith.project.code.toolchains import GameToolchain, Linked
from cartsmith.rom.header import Header, code_checksum
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from cartsmith.toolchain.programs.dependencies import Compiled, relative
from cartsmith.toolchain.programs.flags import library_flags

if TYPE_CHECKING:
    from cartsmith.project.code.link_commands import LinkCommands
    from cartsmith.project.code.link_record import LinkRecord
    from cartsmith.project.code.save_layout import Layout
    from cartsmith.rom import Usage
    from cartsmith.rom.debug_info import DebugInfo


class _C(GameToolchain):
    """Imports late: a test needs no compiler, and an edit's compiler starts before the linker."""

    language = "C"

    def __str__(self) -> str:
        return str(self.code.compiler)

    def identity(self, source: Path | None = None) -> str:
        is_assembly = source and source.suffix.lower() != ".c"
        return self.code.compiler.identity + (f" {self._rgbasm}" if is_assembly else "")

    @cached_property
    def _rgbasm(self) -> Path | None:
        return find_rgbasm()

    def compile(self, source: Path, own_flags: tuple[str, ...], output: Path) -> Compiled:
        from cartsmith.toolchain.compile.compiler import compile_source

        code = self.code

        def compile_file(first: Sequence[Path]) -> Compiled:
            options = code.compile_options(own_flags, source, first)
            return compile_source(code.compiler, source, output, options)

        return compile_with_new_headers(code, compile_file)

    def prepare_to_compile(self) -> None:
        from cartsmith.toolchain.compile.compiler import prepare_to_compile

        prepare_to_compile(self.code.compiler)

    def link_outputs(self, roms: Mapping[Path, Header]) -> list[Path]:
        from cartsmith.toolchain.link.linker import link_outputs

        return link_outputs(roms, self.code.is_debug)

    def link_inputs(self, linking: LinkSettings) -> Sequence[Path]:
        from cartsmith.toolchain.link.libraries import linker_flags

        return [*linker_flags(self._link_flags(linking), self.code.root).paths]

    def prepare_to_link(self, linking: LinkSettings) -> None:
        from cartsmith.toolchain.link.linker import prepare_to_link

        prepare_to_link([each.file for each in linking.objects if each.source])

    def link(self, linking: LinkSettings, commands: LinkCommands) -> Linked:
        from cartsmith.project.code.link_record import LinkedObject, LinkRecord
        from cartsmith.toolchain.link.linker import link

        code, compiled = self.code, [each for each in linking.objects if each.source]
        linked = link(
            code.compiler,
            [each.file for each in compiled],
            linking.roms,
            flags=self._link_flags(linking),
            debug=code.is_debug,
            prebuilt=[each.file for each in linking.objects if not each.source],
            root=code.root,
            reserve=linking.reserve,
            silence=code.silence,
            assets=linking.assets,
            cache=code.cache,
            finish=commands.finish,
        )
        objects = [
            LinkedObject(relative(each.file, code.build_dir), each.flags, [*starts.items()])
            for each, starts in zip(compiled, linked.starts, strict=True)
        ]
        settings = code.portable(code.compiler.name)
        record = LinkRecord(code_checksum(linked.image), settings, objects)
        return Linked(
            linked.usage, linked.warnings, linked.dependencies, record, _in_sram(linked.usage)
        )

    def _link_flags(self, linking: LinkSettings) -> tuple[str, ...]:
        # Makefiles often pass every flag to every source.
        own = dict.fromkeys(library_flags(linking.own_flags))
        # The linker takes an object for a library of one module.
        return (*(f"-Wl-l{file}" for file in linking.libraries), *self.code.flags, *own)

    @staticmethod
    def debug_info(rom: Path, image: bytes, record: LinkRecord, is_trusted: bool) -> DebugInfo:
        from cartsmith.project.code.toolchains.c_debug_info import CDebugInfo

        return CDebugInfo(rom, image, record, is_trusted)


def _in_sram(usage: Usage) -> Layout:
    """The game's own variables. `_SRAM` is the toolchain's name for the start of that memory."""
    from cartsmith.rom.usage import SRAM
    from cartsmith.toolchain.checks.overlaps import KIT_SAVE

    return {
        each.name.removeprefix("_"): (each.bank, each.address)
        for region in usage.regions
        if region.kind == SRAM
        for each in region.symbols
        if each.name not in (KIT_SAVE, "__SRAM")
    }


TOOLCHAIN = _C
