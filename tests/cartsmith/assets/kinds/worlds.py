"""Writes the rooms of a world for the tests."""

import random

from PIL import Image

from tests.cartsmith.gfx.read.tiled.tiled_maps import GREYS, layer, noise, tile_set, tmx
from tests.files import write

REDS = [GREYS[0], (255, 140, 140, 255), (165, 41, 41, 255), GREYS[3]]
# The last looks like the first, and only the last is solid.
SQUARES = [noise((16, 16), n % 6, REDS if n % 2 else GREYS) for n in range(7)]
SOLID = 6


def write_art(root):
    sheet = Image.new("RGBA", (16, 16 * len(SQUARES)))
    for number, square in enumerate(SQUARES):
        sheet.paste(square, (0, 16 * number))
    sheet.save(root / "art.png")
    write(root, {"art.tsx": tile_set({SOLID: {"solid": True}}, 16, more="")})


def typed(**values):
    lines = (
        f'<property name="{name}" type="{"int" if isinstance(value, int) else "string"}" '
        f'value="{value}"/>'
        for name, value in values.items()
    )
    return f"<properties>{''.join(lines)}</properties>"


def thing(type_="", name="", x=0, y=0, **values):
    return f'<object name="{name}" type="{type_}" x="{x}" y="{y}">{typed(**values)}</object>'


def painted(size, seed=0):
    chance = random.Random(seed)
    return [[chance.randrange(len(SQUARES)) for _ in range(size[0])] for _ in range(size[1])]


def room(rows, *things, **own):
    """The map's text. Its objects have a line each, from line 6."""
    return tmx(
        (len(rows[0]), len(rows)),
        typed(**own),
        '<tileset firstgid="1" source="../art.tsx"/>',
        layer([[n + 1 for n in row] for row in rows]),
        '<objectgroup name="things">',
        *things,
        "</objectgroup>",
        side=16,
    )


def picture_of(rows):
    picture = Image.new("RGBA", (16 * len(rows[0]), 16 * len(rows)))
    for y, row in enumerate(rows):
        for x, number in enumerate(row):
            picture.paste(SQUARES[number], (16 * x, 16 * y))
    return picture
