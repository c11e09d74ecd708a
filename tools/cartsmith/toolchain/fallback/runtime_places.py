"""Where cartsmith's runtime goes in memory, around what a game places for itself."""

import re
from collections.abc import Iterator, Sequence

from cartsmith.rom.header import HEADER_END
from cartsmith.rom.usage import STACK_RESERVE
from cartsmith.toolchain.objects.object_file import Object

# A game moves these with the same linker flags as under GBDK.
_DEFAULTS = {
    "-b_CODE": HEADER_END,
    "-b_DATA": 0xC0A0,
    "-b_HRAM": 0xFF80,
    "-g_shadow_OAM": 0xC000,
    "-g.STACK": 0xE000,
}
# GBDK 4.4 and older move the routine that copies sprites with this, and leave their variables.
_OAM_DMA_FLAG, _HRAM_VARIABLES = "-g.refresh_OAM", 0xFF90
_PLACING_FLAG = re.compile(r"(-[bg])\s*(\S+?)\s*=\s*(.*)")

_RESTARTS = (0x20, 0x28, 0x30)
_INTERRUPTS = {0x48: "_add_LCD", 0x50: "_add_TIM", 0x58: "_add_SIO", 0x60: "_add_JOY"}
_VECTOR_BYTES = 8

_HEAP_BYTES = 2048
_VARIABLE_AREAS = ("_DATA", "_BSS", "_INITIALIZED")
_LIBRARY_VARIABLES = 64  # More than SDCC's library has, apart from its heap.
_END_OF_RAM = 0xE000


def with_default_places(flags: Sequence[str], objects: Sequence[Object]) -> list[str]:
    """The game's linker flags, and a place for whatever they do not place."""
    # The linker refuses a place for an area that no object has.
    areas = {area.name for each in objects for area in each.areas if area.fixed_at is None}
    places = _DEFAULTS | ({"-b_HRAM": _HRAM_VARIABLES} if _OAM_DMA_FLAG in _given(flags) else {})
    defaults = [
        f"{name}={address:#x}"
        for name, address in places.items()
        if name not in _given(flags) and (name.startswith("-g") or name[2:] in areas)
    ]
    return [*defaults, *flags]


def assembler_settings(game: Sequence[Object], wanted: set[str], flags: Sequence[str]) -> str:
    """The text of game.inc, which tells the start-up modules what to leave out."""
    # A game that also adds a handler for its own vector gets the link's error for an overlap.
    fills = {
        vector: _INTERRUPTS.get(vector) in wanted or not any(_owners(game, vector))
        for vector in (*_RESTARTS, *_INTERRUPTS)
    }
    lines = [f"FILL_VECTOR_{vector:X} = {fill:d}\n" for vector, fill in fills.items()]
    return "".join([*lines, f"GAME_PLACES_OAM_DMA = {_OAM_DMA_FLAG in _given(flags):d}\n"])


def interrupt_owners(game: Sequence[Object]) -> list[Object]:
    """The objects that put their own code at an interrupt's vector."""
    return [each for vector in _INTERRUPTS for each in _owners(game, vector)]


def has_room_for_heap(objects: Sequence[Object], flags: Sequence[str]) -> bool:
    sizes = [area.size for each in objects for area in each.areas if area.name in _VARIABLE_AREAS]
    end = _address(flags, "-b_DATA") + sum(sizes) + _LIBRARY_VARIABLES + _HEAP_BYTES
    return end + STACK_RESERVE <= _END_OF_RAM


def _owners(game: Sequence[Object], vector: int) -> Iterator[Object]:
    for each in game:
        for area in each.areas:
            start = area.fixed_at
            if start is not None and area.size and -area.size < start - vector < _VECTOR_BYTES:
                yield each


def _given(flags: Sequence[str]) -> dict[str, str]:
    return {found[1] + found[2]: found[3] for found in map(_PLACING_FLAG.match, flags) if found}


def _address(flags: Sequence[str], name: str) -> int:
    """An expression that only the linker can work out counts as the default."""
    try:
        return int(_given(flags)[name], 0)
    except (KeyError, ValueError):
        return _DEFAULTS[name]
