"""Gives each section a place in one of SDCC's areas.

Sections with no address follow one another in the area that C would use for that memory and bank.
A section with an address gets an absolute area of its own.
"""

from dataclasses import dataclass, field

from cartsmith.rom.header import HEADER_END
from cartsmith.toolchain.compile.rgbds.messages import Sources, UntranslatableError
from cartsmith.toolchain.compile.rgbds.reader import NONE, Memory, Module, Section
from cartsmith.toolchain.objects.banking import AUTOMATIC
from cartsmith.toolchain.objects.layout import BANK_SHIFT
from cartsmith.toolchain.objects.object_file import Area

_ROM_HEADER = range(0x100, HEADER_END)
_START_UP_HRAM = range(0xFF80, 0xFF93)
_EXAMPLE_ADDRESSES = {Memory.HRAM: "FFA0", Memory.VRAM: "8000", Memory.OAM: "FE00"}


@dataclass(frozen=True)
class Banks:
    """For the ROMX and SRAM sections that name no bank."""

    rom: int = 0
    sram: int = 0


@dataclass(frozen=True)
class Spot:
    """Where a section starts. In an absolute area, `offset` is the address with its bank."""

    area: int
    offset: int
    bank: int


@dataclass
class Placement:
    """`spots` has an entry for each of the module's sections."""

    areas: list[Area] = field(default_factory=lambda: [Area("_CODE", 0, None)])
    spots: dict[int, Spot] = field(default_factory=dict)


def place(module: Module, banks: Banks, sources: Sources) -> Placement:
    # A section with fragment literals, `[[ … ]]`, comes in several pieces of one name.
    by_name: dict[str, dict[int, Section]] = {}
    for number, section in enumerate(module.sections):
        by_name.setdefault(section.name, {})[number] = section

    placement = Placement()
    for name, pieces in by_name.items():
        first, *others = pieces.values()
        try:
            _check(first, others)
            bank = _bank(first, banks)
        except UntranslatableError as error:
            raise sources.error(first.trail or sources.find_section(name), error) from None
        number = _area_for(first, bank, placement.areas)
        area = placement.areas[number]
        for index, piece in pieces.items():
            placement.spots[index] = Spot(number, (area.fixed_at or 0) + area.size, bank)
            area.size += piece.size
    return placement


def _check(section: Section, other_pieces: list[Section]) -> None:
    memory, is_fixed = section.memory, section.address != NONE
    if (section.is_aligned and not is_fixed) or any(
        piece.is_aligned or piece.address != NONE for piece in other_pieces
    ):
        raise UntranslatableError(
            "SDCC's linker cannot ALIGN a section", "give the section an address instead"
        )
    if not is_fixed and memory in _EXAMPLE_ADDRESSES:
        raise UntranslatableError(
            f"SDCC's linker cannot choose an address in {memory.name}",
            f"give the section a free one, as in {memory.name}[${_EXAMPLE_ADDRESSES[memory]}]",
        )
    if memory is Memory.WRAMX and section.bank > 1:
        raise UntranslatableError(
            "SDCC's linker has no banks of work RAM", "C's stack lies in bank 1; use WRAM0 or SRAM"
        )
    end = section.address + section.size + sum(piece.size for piece in other_pieces)
    for taken, owner in ((_ROM_HEADER, "the ROM's header"), (_START_UP_HRAM, "C's start-up code")):
        if is_fixed and max(section.address, taken.start) < min(end, taken.stop):
            raise UntranslatableError(
                f"${taken.start:04X} to ${taken.stop - 1:04X} belong to {owner}",
                "a game with C starts at main(). One that is all assembly needs `toolchain: rgbds`",
            )


def _bank(section: Section, banks: Banks) -> int:
    if section.bank >= AUTOMATIC:
        raise UntranslatableError(f"the last bank that can be named is {AUTOMATIC - 1}")
    if section.bank != NONE:
        return section.bank
    if section.memory is Memory.ROMX and section.address != NONE:
        if banks.rom == AUTOMATIC:
            raise UntranslatableError(
                "a section with an address cannot be banked automatically", "give it a BANK[n]"
            )
        return banks.rom or 1
    return {Memory.ROMX: banks.rom, Memory.SRAM: banks.sram}.get(section.memory, 0)


def _area_for(section: Section, bank: int, areas: list[Area]) -> int:
    """The area's number. A new one is added to `areas`."""
    is_work_ram = section.memory in (Memory.WRAM0, Memory.WRAMX)
    if section.address != NONE:
        address = section.address + (0 if is_work_ram else bank << BANK_SHIFT)
        areas.append(Area(f"_FIXED{len(areas)}", 0, address))
        return len(areas) - 1
    if section.memory is Memory.SRAM:
        name = f"_DATA_{bank}"
    else:
        name = "_DATA" if is_work_ram else f"_CODE_{bank}" if bank else "_CODE"
    if all(area.name != name for area in areas):
        areas.append(Area(name, 0, None))
    return [area.name for area in areas].index(name)
