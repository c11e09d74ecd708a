"""Refuses assets that surely need more banks than the mapper has, before any is converted."""

from collections.abc import Collection
from math import ceil
from pathlib import Path

from cartsmith.assets.kind import kinds
from cartsmith.project.plan import Plan
from cartsmith.rom.header import BANK_SIZE, Mapper
from cartsmith.toolchain.objects.banking import AUTOMATIC, last_bank, too_few_banks


def check_bank_room(plan: Plan, linked: Collection[Path]) -> None:
    """`linked` are the sources that are sure to be in the ROM."""
    mapper, sizes = plan.cart.headers[0].mapper, []
    if plan.cart.headers[0].given is not None:  # The source may have a say in the mapper.
        return
    for asset in (asset for job in plan.jobs for asset in job.assets):
        if not asset.bank or asset.source(plan.generated) not in linked:
            continue
        if last_bank(mapper) < asset.bank != AUTOMATIC:
            cause = f"{asset.name} asks for bank {asset.bank}"
            raise too_few_banks(cause, mapper, plan.cart.assets, asset.line)
        if not plan.files.will_be_made(asset.file):
            sizes.append(min(kinds()[asset.kind].least_rom_bytes(asset), BANK_SIZE))
    # No two that are over half a bank share one.
    needed = max(ceil(sum(sizes) / BANK_SIZE), sum(size > BANK_SIZE / 2 for size in sizes))
    if mapper is not Mapper.NONE and needed > last_bank(mapper):
        cause = f"the banked assets need at least {needed} banks"
        raise too_few_banks(cause, mapper, plan.cart.assets)
