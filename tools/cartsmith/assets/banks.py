"""Keeps assets in one ROM bank with the tiles or palettes that they share.

A game switches to BANK(cave) and reads cave_tiles, which may be another name for world_tiles.
"""

from collections.abc import Sequence

from cartsmith.assets.job import Asset
from cartsmith.base.errors import Problem
from cartsmith.codegen.data import AUTO_BANK
from cartsmith.rom.header import BANK_SIZE


def joining_the_owner(assets: Sequence[Asset], sizes: Sequence[int]) -> list[Asset]:
    """Those whose data goes in the first asset's source, which the linker places as one."""
    owner, joining, room = assets[0], [], BANK_SIZE - sizes[0]
    if owner.bank == AUTO_BANK and not owner.is_c:
        for asset, size in zip(assets[1:], sizes[1:], strict=True):
            if asset.bank == AUTO_BANK and size <= room:
                joining.append(asset)
                room -= size
    return joining


def apart_from_owner(asset: Asset, owner: Asset, joining: Sequence[Asset]) -> list[Problem]:
    """ZGB's structs name the tiles' bank themselves, so they get no warning."""
    in_view = owner.bank is None or asset.bank == owner.bank != AUTO_BANK
    if in_view or asset is owner or asset in joining or asset.is_c:
        return []
    shared = ["tiles", "palettes"] if asset.share_tiles else ["palettes"]
    names = " and ".join(f"{asset.name}_{each}" for each in shared)
    cure = "give both the same 'bank', or " if asset.bank != owner.bank else ""
    return [
        Problem.warning(
            f"{names} are in the bank of {owner.name}, which is not that of {asset.name}: "
            f"read from BANK({asset.name}), they are garbage",
            asset.file,
            hint=f"{cure}switch to BANK({owner.name}) to load them and add `silence: true`",
        )
    ]
