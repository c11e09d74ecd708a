"""How much each asset stores. A conversion leaves this in a file, for the link and the report."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cartsmith.base.errors import CartsmithError, Problem


class Trait(NamedTuple):
    """What the assets of one `group` should have alike. `value` reads on from "NAME has"."""

    group: str
    value: str
    file: str
    hint: str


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
    # The fields of a `Trait`, if it has one.
    trait: Sequence[str] = ()


def disagreements(assets: Iterable[AssetUsage]) -> Iterator[Problem]:
    """Assets are converted apart, so only the link sees them all."""
    firsts: dict[str, tuple[str, str]] = {}
    for name, trait in ((each.name, Trait(*each.trait)) for each in assets if each.trait):
        other, value = firsts.setdefault(trait.group, (name, trait.value))
        if trait.value != value:
            cause = f"{name} has {trait.value}, but {other} has {value}"
            hint = f"{trait.hint}. If that is meant, add `silence: true` to the odd one"
            yield Problem.warning(cause, trait.file, hint=hint)


def read_usage(summary: Path) -> tuple[AssetUsage, ...]:
    try:
        return tuple(AssetUsage(**each) for each in json.loads(summary.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        hint = "delete it and build again"
        raise CartsmithError("missing or damaged", file=summary, hint=hint) from error
