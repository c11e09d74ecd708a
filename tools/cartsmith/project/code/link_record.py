"""`build/obj/NAME.link`: where a link put each object, and how its source was compiled.

That is all that a build does for debugging. The toolchain works out the rest when asked.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cartsmith.base.files.atomic import write_atomic
from cartsmith.project.files.layout import OBJECTS_FOLDER
from cartsmith.rom.header import code_checksum


class LinkedObject(NamedTuple):
    """`file` counts from the build folder. `starts` has the number and address of each area.

    `source` counts from the root. It is for an object that does not name its own.
    """

    file: str
    flags: Sequence[str]
    starts: Sequence[tuple[int, int]]
    source: str = ""


class LinkRecord(NamedTuple):
    """`settings` are `CodeSettings.portable`."""

    checksum: int
    settings: dict[str, Any]
    objects: Sequence[LinkedObject]

    @staticmethod
    def read(rom: Path, image: bytes) -> "LinkRecord | None":
        """None unless a link of cartsmith's made this very ROM."""
        try:
            checksum, settings, objects = json.loads(record_file(rom).read_bytes())
            record = LinkRecord(checksum, settings, [LinkedObject(*each) for each in objects])
        except (OSError, ValueError, TypeError):
            return None
        return record if checksum == code_checksum(image) else None

    @property
    def toolchain(self) -> str:
        return str(self.settings["toolchain"][0])

    def write(self, rom: Path) -> None:
        write_atomic(record_file(rom), json.dumps(self))


def record_file(rom: Path) -> Path:
    return rom.parent / OBJECTS_FOLDER / f"{rom.stem}.link"
