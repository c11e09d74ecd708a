"""Memory that is too full, and what could make room in it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cartsmith.base.errors import Problem
from cartsmith.rom.header import BANK_SIZE, Header, Mapper
from cartsmith.rom.usage import LARGEST_SHOWN, ROM, SRAM, STACK_RESERVE, WRAM, Region, Usage
from cartsmith.toolchain.checks.overlaps import KIT_SAVE
from cartsmith.toolchain.compile.rgbds.dialect import is_rgbds
from cartsmith.toolchain.objects.banking import BANK_REGISTER, MAIN
from cartsmith.toolchain.objects.layout import SRAM_BANK_SIZE
from cartsmith.toolchain.objects.object_file import Object

# A file that switches banks or adds a handler must stay in view, as must main().
_TIES_TO_BANK_0 = (BANK_REGISTER, "_add_VBL", "_add_LCD", "_add_TIM", "_add_SIO", "_add_JOY")


def overflows(
    usage: Usage, cartridge: Header, own: Sequence[Object], assets: Mapping[Path, str], root: Path
) -> Iterator[Problem]:
    """`own` are the objects that have a source. `assets` names the asset that a source holds."""
    for region in usage.regions:
        reserve = STACK_RESERVE if region.kind == WRAM else 0
        if (over := region.used + reserve - region.capacity) > 0:
            what = (
                f"{region.kind} bank {region.bank}" if region.kind in (ROM, SRAM) else region.kind
            )
            stack = f", counting {reserve} for the stack" if reserve else ""
            yield Problem(
                f"{what} is {over:,} {'byte' if over == 1 else 'bytes'} over its "
                f"{region.capacity:,}{stack}; largest: {region.largest()}",
                hint=_what_could_move(region, cartridge.mapper, own, assets, root)
                if region.kind == ROM
                else "make read-only tables `const`, or variables smaller",
            )
        end = region.bank * SRAM_BANK_SIZE + min(region.used, SRAM_BANK_SIZE)
        if region.kind == SRAM and region.used and end > cartridge.ram_bytes:
            is_own = cartridge.mapper is Mapper.MBC2
            size = f"{cartridge.ram_bytes} half-bytes" if is_own else f"{cartridge.ram_kib} KiB"
            if any(symbol.name == KIT_SAVE for symbol in region.symbols):
                yield Problem(
                    f"<cartsmith/save.h> needs 8 KiB of RAM, but the cartridge has {size}",
                    hint="set `mapper: MBC5`, `ram: 8` and `battery: true` in cart.yaml",
                )
                continue
            yield Problem(
                f"SRAM bank {region.bank} holds {region.largest()}, "
                f"but the cartridge has {size} of RAM",
                hint=None if is_own else "raise `ram` in cart.yaml",
            )


def _what_could_move(
    region: Region, mapper: Mapper, own: Sequence[Object], assets: Mapping[Path, str], root: Path
) -> str:
    areas = (f"_CODE_{region.bank}", *["_CODE"] * (region.bank == 0))
    sizes = [
        (size, each)
        for each in own
        if (size := sum(area.size for area in each.areas if area.name in areas))
        and (region.bank or _may_leave_bank_0(each))
    ]
    lines = []
    for size, each in sorted(sizes, key=lambda pair: -pair[0])[:LARGEST_SHOWN]:
        asset = assets.get(root / each.source)
        how = (_how_to_move if size <= BANK_SIZE else _how_to_shrink)(
            root / each.source, bool(asset)
        )
        # With no mapper, that area has what the link would place, such as a world's rooms.
        if asset and mapper is Mapper.NONE and any(a.name == "_CODE_0" for a in each.areas):
            how = "the mapper alone moves it"
        name = f"the asset {asset}" if asset else each.source
        lines.append(f"\n    {name} ({size:,} bytes): {how}")
    if not lines:
        lines = ["\n    data and functions, into a file that starts with `#pragma bank 255`"]
    if mapper is Mapper.NONE:
        start = "with `mapper: MBC5` in cart.yaml, 16,384 bytes stay in bank 0, and these"
    else:
        start = "these"
    return f"{start} could move to other banks, where data needs a SWITCH_ROM:{''.join(lines)}"


def _may_leave_bank_0(each: Object) -> bool:
    return MAIN not in each.definitions() and each.references.isdisjoint(_TIES_TO_BANK_0)


def _how_to_move(source: Path, is_asset: bool) -> str:
    if is_asset:
        return "`bank: auto` in assets.yaml"
    if source.suffix.lower() == ".c":
        return "`#pragma bank 255`, and BANKED on each function that other files call"
    if source.is_file() and is_rgbds(source.read_bytes()):
        return "ROMX sections that name no bank, and the flag -Wf-bo255"
    return "`.area _CODE_255`"


def _how_to_shrink(source: Path, is_asset: bool) -> str:
    if is_asset:
        return (
            "it must first fit in one bank, with `bank: auto` in assets.yaml: split it, "
            "or try `compress`, or a map's `metatiles: true` or `attributes: false`"
        )
    return f"split it, since a file goes into one bank whole; then {_how_to_move(source, False)}"
