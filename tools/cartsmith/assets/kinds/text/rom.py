"""A text entry's bytes, as the kit's text.s and its neighbours read them.

Numbers have their low byte first. A *place* is a bank and an address. An *offset* counts from the
start of its array.

    the head, NAME       columns of tiles; 1 if a line is two tiles high; lines in the box
                         the number of lines (2); the addresses of the characters and placeholders
                         the number of languages; for each, its name's key (2) and its place
    a language           the number of pages of glyphs; the address of its index
                         3 bytes for each code: a page's place, or else the next code and a symbol
    an index             for each chunk, its number of lines (2) and its place
    a chunk              the offset of each line (2); the lines, as codes
    a page of glyphs     the offset of each of up to 128 glyphs (2); the glyphs
    a glyph              its advance; from bit 7 down, which of its top left, bottom left, top right
                         and bottom right squares have ink; the 8 rows of each of those
    the placeholders     for each, its room and the address of its value in RAM
    the characters       a tree of UTF-8. A node is its first byte, its number of bytes, and for
                         each a symbol with its two bytes swapped, or 1 more than a node's offset

A glyph's symbol is 3 times its page, then 2 times its number in the page. In a line, a page's code
is followed by that second byte. The other symbols start with $FC (a placeholder, then its number),
$FD (a line break), $FE (a page break) or $FF (the end). An empty line follows the last.
"""

import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from cartsmith.assets.kinds.text.layout import Layout
from cartsmith.assets.kinds.text.markup import LINE_BREAK, PAGE_BREAK
from cartsmith.assets.kinds.text.packing import packed
from cartsmith.gfx.model.options import TILE_SIDE
from cartsmith.gfx.model.typeface import MAX_SIDE, Glyph

_END = "\0"
_PLACEHOLDER = 0xFC
_BREAKS = {LINE_BREAK: b"\xfd\0", PAGE_BREAK: b"\xfe\0", _END: b"\xff\0"}
_CODES, _CODE_BYTES, _PAGE_GLYPHS = 256, 3, 128
MOST_GLYPHS = _PLACEHOLDER // _CODE_BYTES * _PAGE_GLYPHS
# Small chunks fill the banks' gaps, and large ones are quicker to look up.
_CHUNK_BYTES = 5400
_NOTHING = Glyph(0, ())


class Glyphs(NamedTuple):
    """Characters that look the same share a glyph. `numbers` has that of each."""

    stored: list[Glyph]
    numbers: dict[str, int]

    def pages(self) -> Iterator[bytes]:
        for start in range(0, len(self.stored), _PAGE_GLYPHS):
            yield _with_offsets([*map(_glyph_bytes, self.stored[start : start + _PAGE_GLYPHS])])


class Language(NamedTuple):
    """Its first `pages` codes are for pages of glyphs, and `codes` are the rest of its table.

    Each chunk comes with its number of lines.
    """

    pages: int
    codes: bytes
    chunks: list[tuple[int, bytes]]


def language_key(name: str) -> int:
    """By this, entries agree on a language whatever its number is. 0 means that none is set."""
    return zlib.crc32(name.encode()) % 0xFFFF + 1


def glyphs_of(layout: Layout) -> Glyphs:
    """The space comes first, and then the glyph for a character that a value should not have.

    Small alphabets come before large ones, so that their languages list few pages.
    """
    found = layout.lettering.glyphs
    unknown = found["?"] if "?" in layout.value_characters else _NOTHING
    stored = [found.get(" ", _NOTHING), unknown]
    known = {glyph: number for number, glyph in enumerate(stored)}
    alphabets = sorted((Counter("".join(lines)) for lines in layout.texts.values()), key=len)
    in_use = (character for each in alphabets for character in sorted(each))
    numbers = {}
    for character in (each for each in (*layout.value_characters, *in_use) if each in found):
        numbers[character] = known.setdefault(found[character], len(stored))
        if numbers[character] == len(stored):
            stored.append(found[character])
    return Glyphs(stored, numbers)


def language_of(layout: Layout, name: str, glyphs: Glyphs) -> Language:
    lines = [line + _END for line in (*layout.texts[name], "")]
    characters = {*"".join(lines)}
    marks = _BREAKS | {
        each.mark: bytes([_PLACEHOLDER, n]) for n, each in enumerate(layout.placeholders)
    }
    used = {
        each: glyphs.numbers[each]
        for each in {*layout.value_characters, *characters} - marks.keys()
    }
    pages = max(used.values(), default=0) // _PAGE_GLYPHS + 1
    codes, packed_lines = packed(lines, sorted(characters & marks.keys()), _CODES - pages)

    numbers = {code.mark: number for number, code in enumerate(codes, pages)}
    table = b"".join(
        bytes([numbers[then] if then else 0]) + (marks.get(symbol) or _symbol(used[symbol]))
        for _, symbol, then in codes
    )
    spellings = {ord(mark): chr(number) for mark, number in numbers.items()}
    for character, glyph in used.items():
        page, index = divmod(glyph, _PAGE_GLYPHS)
        spellings.setdefault(ord(character), chr(page) + chr(2 * index))
    strings = [line.translate(spellings).encode("latin-1") for line in packed_lines]
    return Language(pages, table, [(len(each), _with_offsets(each)) for each in _chunks(strings)])


def character_tree(characters: str, glyphs: Glyphs) -> bytes:
    tree = bytearray()
    _add_node(tree, {each.encode(): glyphs.numbers[each] for each in sorted(characters)})
    return bytes(tree)


def _add_node(tree: bytearray, glyphs: Mapping[bytes, int]) -> None:
    """`glyphs` are by the bytes that are left to read, in order."""
    start, unknown = len(tree), _symbol(1)[::-1]
    first, last = min(glyphs, default=b" ")[0], max(glyphs, default=b" ")[0]
    tree += bytes([first, last - first + 1]) + unknown * (last - first + 1)
    for byte, group in groupby(glyphs, key=lambda spelling: spelling[0]):
        rests = {spelling[1:]: glyphs[spelling] for spelling in group}
        at = start + 2 + 2 * (byte - first)
        if b"" in rests:
            tree[at : at + 2] = _symbol(rests[b""])[::-1]
        else:
            tree[at : at + 2] = _word(len(tree) + 1)
            _add_node(tree, rests)


def _symbol(glyph: int) -> bytes:
    page, index = divmod(glyph, _PAGE_GLYPHS)
    return bytes([_CODE_BYTES * page, 2 * index])


def _glyph_bytes(glyph: Glyph) -> bytes:
    rows = [*glyph.rows, *[0] * (MAX_SIDE - len(glyph.rows))]
    squares = [
        bytes(row >> shift & 0xFF for row in rows[top : top + TILE_SIDE])
        for shift in (TILE_SIDE, 0)
        for top in (0, TILE_SIDE)
    ]
    inked = sum(0x80 >> number for number, square in enumerate(squares) if any(square))
    return bytes([glyph.advance, inked]) + b"".join(each for each in squares if any(each))


def _chunks(strings: Sequence[bytes]) -> Iterator[list[bytes]]:
    chunk: list[bytes] = []
    size = 0
    for each in strings:
        if chunk and size + len(each) + 2 > _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
        chunk.append(each)
        size += len(each) + 2
    yield chunk


def _with_offsets(items: Sequence[bytes]) -> bytes:
    """Items that are the same are stored once."""
    distinct = list(dict.fromkeys(items))
    offsets = dict(
        zip(distinct, accumulate(map(len, distinct), initial=2 * len(items)), strict=False)
    )
    return b"".join([*(_word(offsets[each]) for each in items), *distinct])


def _word(number: int) -> bytes:
    return number.to_bytes(2, "little")
