"""What a module of the kit changes in the rest of a game, and only in a game that links it."""

from collections.abc import Iterator

from cartsmith.toolchain.programs.installation import GBDK, Toolchain

# By module: the names whose uses, in every other module, go to a routine of this one instead.
_TAKEN_OVER = {
    "fade": {"_cs_mapvram_palettes": "_cs_fadecolor_map_palettes"},
    "music": {"_cs_sound_tick": "_cs_music_sound_tick"},
}


def also_wanted(module: str, toolchain: Toolchain) -> Iterator[str]:
    """A game that fades gets the kit's set_bkg_palette, which takes its toolchain's arguments."""
    if module == "fade":
        yield "_cs_fadegbdk_palettes" if toolchain.name == GBDK else "_cs_faderuntime_palettes"


def taken_over(module: str) -> dict[str, str]:
    return _TAKEN_OVER.get(module, {})
