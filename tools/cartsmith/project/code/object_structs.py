"""Warns of maps that look interchangeable to a game, and whose objects are laid out differently."""

from collections.abc import Iterable, Iterator

from cartsmith.assets.usage import AssetUsage
from cartsmith.base.errors import Problem


def differing_structs(assets: Iterable[AssetUsage]) -> Iterator[Problem]:
    """Maps that share nothing are converted apart, so only the link sees them all."""
    first_with: dict[str, tuple[str, str]] = {}
    for asset in assets:
        if asset.objects:
            file, types, fields = asset.objects
            other, others_fields = first_with.setdefault(types, (asset.name, fields))
            if fields != others_fields:
                yield Problem.warning(
                    f"{asset.name} has the 'object_types' of {other}, but {asset.name}_object_t is "
                    f"{{{fields}}} and {other}_object_t is {{{others_fields}}}",
                    file,
                    hint="for one struct, make the maps a `world`, or give each property's type in "
                    "'properties'. If no code takes one for the other, add `silence: true`",
                )
