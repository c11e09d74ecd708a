"""What a check is given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.rom.header import Header
from cartsmith.rom.usage import Usage
from cartsmith.toolchain.checks.banks.program import Program
from cartsmith.toolchain.compile.facts import Facts
from cartsmith.toolchain.objects.object_file import Area, Object
from cartsmith.toolchain.programs.installation import Toolchain


@dataclass(frozen=True, eq=False, repr=False)
class LinkedGame:
    toolchain: Toolchain
    root: Path
    headers: Sequence[Header]
    # Those that were compiled for this game, then the prebuilt ones. The toolchain's are left out.
    objects: Sequence[Object]
    # What the compiler noted about each of the compiled objects.
    facts: Sequence[Facts]
    # The areas whose bank the link chose.
    automatic: Sequence[Area]
    # Each bank's symbols, with their sizes. For `__at` variables, see `overlaps.fixed_variables`.
    # To find a symbol's source, look among the labels of the objects' areas. Statics are there too.
    usage: Usage
    # The value of each global symbol, the toolchain's too.
    addresses: Mapping[str, int]

    @property
    def cartridge(self) -> Header:
        """The headers agree on the mapper and the RAM."""
        return self.headers[0]

    @property
    def compiled(self) -> list[tuple[Object, Facts]]:
        return list(zip(self.objects, self.facts, strict=False))

    @cached_property
    def program(self) -> Program:
        return Program(self.objects, self.automatic)

    @cached_property
    def references(self) -> set[str]:
        return {name for each in self.objects for name in each.references}

    @cached_property
    def definitions(self) -> set[str]:
        return {name for each in self.objects for name in each.definitions()}

    def warning(
        self, check: str, cause: str, hint: str, owner: Object | None, *names: str
    ) -> Problem:
        """`names` are the linker's. It points at the first of them, in the source of `owner`."""
        symbols = tuple(map(in_c, names))
        if owner is None:
            return Problem.warning(cause, hint=hint, check=check, symbols=symbols)
        from cartsmith.toolchain.checks.banks.source_lines import SourceText

        text = SourceText(self.root / owner.source)
        line = text.line_of("", *names[:1])
        return Problem.warning(cause, text.file, line, hint=hint, check=check, symbols=symbols)


def in_c(name: str) -> str:
    """A symbol's name as C spells it. The `.map` adds `@FILE` to tell two statics apart."""
    return name.partition("@")[0].removeprefix("_")
