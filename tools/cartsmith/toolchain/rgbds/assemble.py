"""One source in, rgbasm's own object out."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError
from cartsmith.base.files.atomic import write_atomic
from cartsmith.base.files.search import Search
from cartsmith.toolchain.compile.rgbds.options import without_outdated
from cartsmith.toolchain.compile.rgbds.program import Rgbds
from cartsmith.toolchain.compile.rgbds.rgbasm import Assembled, run_rgbasm
from cartsmith.toolchain.programs.dependencies import Compiled, normal, refuse_wide_text, relative
from cartsmith.toolchain.programs.installation import KIT
from cartsmith.toolchain.rgbds.flags import sort_flags, take_values


class Places(NamedTuple):
    """rgbasm looks in its working folder first. It works in `objects`, where no source is, so that
    a file in `generated` comes before one that an earlier Makefile left in the project.
    """

    root: Path
    generated: Path
    objects: Path
    include: Sequence[Path]

    def folders(self, source: Path, flags: Iterable[str]) -> list[Path]:
        """Those to search, in order. Each of the project's has a twin among the generated files."""
        named = take_values(sort_flags(flags).assembler, "-I", "-i", "--include")
        folders = [self.root, *self.include, *(self.root / name for name in named), source.parent]
        searched = []
        for folder in map(normal, folders):
            if folder.is_relative_to(self.root) and not folder.is_relative_to(self.generated):
                searched.append(self.generated / folder.relative_to(self.root))
            searched.append(folder)
        return list(dict.fromkeys([*searched, KIT / "include"]))

    def from_root(self, text: str) -> str:
        """`text` with the names that rgbasm gave its files, as they count from the root."""
        to_root = re.escape(relative(self.root, self.objects))
        parent = f"{relative(self.objects.parent, self.root)}/"
        # Only a name's start is ours. Any further `../` is the source's own.
        return re.sub(rf"(?<!\S)(?:({to_root})|\.\.)/", lambda at: "" if at[1] else parent, text)


class Assembly(NamedTuple):
    """How one source is assembled."""

    rgbds: Rgbds
    places: Places
    source: Path
    defines: Sequence[tuple[str, str]]
    flags: Sequence[str]

    @property
    def folders(self) -> list[Path]:
        return self.places.folders(self.source, self.flags)

    def write(self, output: Path) -> Compiled:
        assembled, root = self.run(), self.places.root
        if not assembled.data:
            hint = "a flag such as -V or --help makes it stop early"
            raise CartsmithError("rgbasm wrote no object", file=self.source, hint=hint)
        write_atomic(output, assembled.data)
        search = Search(tuple(map(str, self.folders)), assembled.spellings)
        names, lead = assembled.included, str(root)
        upwards = [normal(root / name) for name in names if ".." in name]
        plain = [os.path.normpath(os.path.join(lead, name)) for name in names if ".." not in name]
        return Compiled((self.source, *upwards), assembled.warnings, (search,), plain)

    def run(self, copy: Path | None = None) -> Assembled:
        """`copy` is a changed text to take in place of the source."""
        places, source = self.places, copy or self.source
        refuse_wide_text([source])
        arguments = without_outdated(sort_flags(self.flags).assembler, lambda: self.rgbds.version)
        take_values(arguments, "-I", "-i", "--include")
        arguments += [f"-D{name}={value}" for name, value in self.defines]
        places.objects.mkdir(parents=True, exist_ok=True)
        folders = [relative(folder, places.objects) for folder in self.folders]
        name = relative(source, places.objects)
        return run_rgbasm(
            self.rgbds.rgbasm,
            places.root,
            name,
            folders,
            arguments,
            places.objects,
            places.from_root,
            # The short form is -i in old releases and -I in new ones, and 0.3 has no long one.
            "-i" if "v0.3." in self.rgbds.version else "--include=",
        )
