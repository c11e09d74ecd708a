"""How much each asset stores. A conversion leaves this in a file, for the link and the report."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError


class AssetUsage(NamedTuple):
    """What an asset stores. Shared tiles and palettes count for their owner alone."""

    name: str
    kind: str
    tiles: int
    palettes: int
    rom_bytes: int
    # What compression saves, and its format.
    saved_bytes: int = 0
    compression: str | None = None
    # For a map that lists `object_types`: its file, those types, and the fields of its struct.
    objects: Sequence[str] = ()


def read_usage(summary: Path) -> tuple[AssetUsage, ...]:
    try:
        return tuple(AssetUsage(**each) for each in json.loads(summary.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        hint = "delete it and build again"
        raise CartsmithError("missing or damaged", file=summary, hint=hint) from error
