"""`build/obj/NAME.link`: where a link put each object, and how its source was compiled.

That is all that a build does for debugging. project/debug_info.py works out the rest when asked.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cartsmith.base.files.atomic import write_atomic
from cartsmith.project.code.settings import CodeSettings
from cartsmith.project.files.layout import OBJECTS_FOLDER
from cartsmith.rom.header import code_checksum
from cartsmith.toolchain.install.choice import Choice
from cartsmith.toolchain.programs.dependencies import normal, relative


class LinkedObject(NamedTuple):
    """`file` counts from the build folder. `starts` has the number and address of each area."""

    file: str
    flags: Sequence[str]
    starts: Sequence[tuple[int, int]]


class LinkRecord(NamedTuple):
    checksum: int
    settings: dict[str, Any]
    objects: Sequence[LinkedObject]

    @staticmethod
    def of(
        code: CodeSettings,
        image: bytes,
        objects: Sequence[Path],
        flags: Sequence[Sequence[str]],
        starts: Sequence[dict[int, int]],
    ) -> "LinkRecord":
        """Its paths are relative, so that it holds for a project that is moved."""
        lead = len(str(code.build_dir)) + len(os.sep)
        settings = {
            "root": relative(code.root, code.build_dir),
            "toolchain": (code.compiler.name, code.toolchain.version),
            "include": [relative(folder, code.root) for folder in code.include],
            "flags": code.flags,
            "defines": code.defines,
            "is_debug": code.is_debug,
            "uses_cache": code.uses_cache,
            "headers": [str(h)[lead:] for same in code.generated_headers.values() for h in same],
        }
        rows = zip(objects, flags, starts, strict=True)
        linked = [LinkedObject(str(file)[lead:], own, [*at.items()]) for file, own, at in rows]
        return LinkRecord(code_checksum(image), settings, linked)

    @staticmethod
    def read(rom: Path, image: bytes) -> "LinkRecord | None":
        """None unless a link of cartsmith's made this very ROM."""
        try:
            checksum, settings, objects = json.loads(record_file(rom).read_bytes())
            record = LinkRecord(checksum, settings, [LinkedObject(*each) for each in objects])
        except (OSError, ValueError, TypeError):
            return None
        return record if checksum == code_checksum(image) else None

    def write(self, rom: Path) -> None:
        write_atomic(record_file(rom), json.dumps(self))

    def code_settings(self, build_dir: Path) -> CodeSettings:
        settings = self.settings
        root = normal(build_dir / settings["root"])
        headers: dict[str, list[Path]] = {}
        for header in map(build_dir.joinpath, settings["headers"]):
            headers.setdefault(header.name, []).append(header)
        return CodeSettings(
            root=root,
            build_dir=build_dir,
            toolchain=Choice(*settings["toolchain"]),
            version="",
            include=tuple(normal(root / folder) for folder in settings["include"]),
            flags=tuple(settings["flags"]),
            defines=tuple((name, value) for name, value in settings["defines"]),
            is_debug=settings["is_debug"],
            uses_cache=settings["uses_cache"],
            silence=(),
            generated_headers=headers,
        )


def record_file(rom: Path) -> Path:
    return rom.parent / OBJECTS_FOLDER / f"{rom.stem}.link"
