"""rgbgfx's -B: places that are all of one colour get no tile, and that colour no slot."""

from dataclasses import dataclass, replace

from cartsmith.base.errors import CartsmithError
from cartsmith.gfx.cells.cutting import Cell, Sheet
from cartsmith.gfx.model.graphics import SECOND_BANK, Graphics

BLANK = Cell((), b"")


@dataclass(frozen=True)
class WithBackdrop(Graphics):
    """Graphics whose maps have rgbgfx's stand-ins at the places in `blanks`.

    With tiles stored once, the stand-in is tile number 0, whatever the base. Otherwise it is the
    first tile of the VRAM bank that is being filled.
    """

    blanks: tuple[int, ...] = ()

    @property
    def tilemap(self) -> bytes:
        numbers = bytearray(super().tilemap)
        for place, bank in self._blank_banks():
            numbers[place] = 0 if self.options.unique else self.options.base_tiles[bank]
        return bytes(numbers)

    @property
    def attrmap(self) -> bytes:
        attributes = bytearray(super().attrmap)
        for place, bank in self._blank_banks():
            attributes[place] = attributes[place] & ~SECOND_BANK | SECOND_BANK * bank
        return bytes(attributes)

    def _blank_banks(self) -> list[tuple[int, int]]:
        sizes = None if self.options.unique else self.options.bank_sizes
        return [
            (place, int(sizes is not None and place - blanks_before >= sizes[0]))
            for blanks_before, place in enumerate(self.blanks)
        ]


def clear(sheet: Sheet) -> Sheet:
    """The sheet with BLANK for its cell of backdrop."""
    color, file = sheet.options.backdrop, sheet.picture.file
    if color is None:
        return sheet
    cells = [BLANK if {*cell.colors} == {color} else cell for cell in sheet.cells]
    if {*cells} == {BLANK}:
        raise CartsmithError("the whole picture is the background colour of -B", file=file)
    if mixed := [place for place, number in enumerate(sheet.grid) if color in cells[number].colors]:
        more = f", and so do {len(mixed) - 1} more" if mixed[1:] else ""
        name = sheet.color_as_saved(mixed[0], color)
        raise CartsmithError(
            f"this tile has the background colour, {name}, among others{more}",
            file=file,
            at=sheet.pixel_of(mixed[0], color),
            hint="-B leaves out whole tiles: give it a colour that the art does not use",
        )
    return replace(sheet, cells=cells)


def with_stand_ins(graphics: Graphics, sheet: Sheet) -> Graphics:
    options = graphics.options
    if options.backdrop is None:
        return graphics
    blanks = tuple(place for place, number in enumerate(sheet.grid) if sheet.cells[number] == BLANK)
    if not options.unique:  # -x counts places, and a blank one has no tile to lose
        lost = sum(place >= len(sheet.grid) - options.trim for place in blanks)
        graphics = replace(graphics, options=replace(options, trim=options.trim - lost))
    return WithBackdrop(**vars(graphics), blanks=blanks)
