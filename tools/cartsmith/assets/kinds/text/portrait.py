"""Draws every box of a text entry in every language, for the report."""

import io
from collections.abc import Iterator, Sequence
from itertools import count

from PIL import Image

from cartsmith.assets.job import Asset
from cartsmith.assets.kind import Figure, Listing, Portrait
from cartsmith.assets.kinds.text.layout import Layout, lay_out
from cartsmith.assets.kinds.text.markup import LINE_BREAK, PAGE_BREAK
from cartsmith.assets.kinds.text.rom import glyphs_of
from cartsmith.gfx.model.options import TILE_SIDE
from cartsmith.gfx.model.typeface import LEFTMOST, Glyph

_PAPER, _INK, _ROOM, _BETWEEN_PAGES = range(4)
_PALETTE = bytes.fromhex("ffffff 000000 a8c8f0 c9c9c9")
_UNTRANSLATED_PALETTE = bytes.fromhex("ffffff c01818 a8c8f0 c9c9c9")
_GAP, _ZOOM = 2, 2
# A browser lays out only the listings that are open.
_LINES_A_LISTING = 200


def portrait(asset: Asset) -> Portrait:
    layout, options = lay_out(asset), asset.options
    lines = layout.script.lines
    facts = [
        f"{len(lines):,} line{'s' * (len(lines) > 1)} in {', '.join(layout.texts)}",
        f"a box of {options.width}x{options.lines}",
        f"{len({*glyphs_of(layout).numbers.values()}):,} glyphs of {options.font}",
        *(f"{each.room} pixels for {{{each.name}}}" for each in layout.placeholders),
    ]
    for language in layout.texts:
        if gaps := sum(language not in line.translations for line in lines):
            facts.append(f"{gaps:,} not translated into {language}, shown in red")
    return Portrait(facts, tables=list(_listings(asset, layout)))


def _listings(asset: Asset, layout: Layout) -> Iterator[Listing]:
    lines, painter = layout.script.lines, _Painter(asset, layout)
    for start in range(0, len(lines), _LINES_A_LISTING):
        some = lines[start : start + _LINES_A_LISTING]
        rows: list[list[str | Sequence[Figure]]] = [[line.id] for line in some]
        for language, texts in layout.texts.items():
            for number, line in enumerate(some):
                figure = painter.figure(texts[start + number], language in line.translations)
                rows[number].append([figure])
        caption = "every box" if some == lines else f"{some[0].id} to {some[-1].id}"
        yield Listing(caption, ["id", *layout.texts], rows)


class _Painter:
    """A glyph is kept as its columns of pixels, so that a line is only those joined together."""

    def __init__(self, asset: Asset, layout: Layout) -> None:
        self._width, self._lines = asset.options.width, asset.options.lines
        self._height = layout.lettering.bands * TILE_SIDE
        self._columns = {
            each: self._drawn(glyph) for each, glyph in layout.lettering.glyphs.items()
        }
        for each in layout.placeholders:
            self._columns[each.mark] = bytes([_ROOM]) * self._height * each.room
        self._spellings = {ord(each.mark): f"{{{each.name}}}" for each in layout.placeholders}
        self._spellings[ord(PAGE_BREAK)] = LINE_BREAK

    def figure(self, text: str, is_translated: bool) -> Figure:
        """All the pages are one picture, since a browser is slow to load many."""
        pages = text.split(PAGE_BREAK)
        page_height = self._height * self._lines
        size = (page_height + _GAP) * len(pages) - _GAP, self._width
        on_its_side = Image.new("P", size, _BETWEEN_PAGES)
        for top, page in zip(count(0, page_height + _GAP), pages):
            on_its_side.paste(_PAPER, (top, 0, top + page_height, self._width))
            for y, line in zip(count(top, self._height), page.split(LINE_BREAK)):
                pixels = b"".join(map(self._columns.__getitem__, line))
                size = self._height, len(pixels) // self._height
                on_its_side.paste(Image.frombytes("P", size, pixels), (y, 0))
        on_its_side.putpalette(_PALETTE if is_translated else _UNTRANSLATED_PALETTE)
        png = io.BytesIO()
        on_its_side.transpose(Image.Transpose.TRANSPOSE).save(png, "PNG")
        return Figure(text.translate(self._spellings), png.getvalue(), _ZOOM)

    def _drawn(self, glyph: Glyph) -> bytes:
        rows = [*glyph.rows, *[0] * (self._height - len(glyph.rows))]
        return bytes(
            _INK if row & LEFTMOST >> x else _PAPER for x in range(glyph.advance) for row in rows
        )
