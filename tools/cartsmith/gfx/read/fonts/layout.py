"""Which character each cell of a sheet holds."""

from pathlib import Path
from typing import NamedTuple

from cartsmith.gfx.model.options import ASCII, TILE_SIDE
from cartsmith.gfx.model.picture import Picture
from cartsmith.gfx.model.typeface import TypefaceOptions
from cartsmith.gfx.read.fonts import gb_studio


class Layout(NamedTuple):
    """`characters` has one for each cell in use. `cells` has the number of each character's."""

    characters: str
    cells: dict[str, int]
    is_gb_studios: bool = False
    read: tuple[Path, ...] = ()


def layout_of(picture: Picture, options: TypefaceOptions) -> Layout:
    is_usual = options.characters is None and options.cell == (TILE_SIDE, TILE_SIDE)
    if not (is_usual and gb_studio.is_gb_studios(picture)):
        characters = options.characters or ASCII
        return Layout(characters, _cells(characters))
    file = Path(picture.file).with_suffix(".json")
    mapped = _cells(gb_studio.CHARACTERS) | gb_studio.read_mapping(file)
    cells = {character: cell for character, cell in mapped.items() if cell is not None}
    return Layout(gb_studio.CHARACTERS, cells, True, (file,))


def _cells(characters: str) -> dict[str, int]:
    cells: dict[str, int] = {}
    for cell, character in enumerate(characters):
        cells.setdefault(character, cell)  # of several spaces, the first counts
    return cells
