"""Pictures to convert, and a reader of the outputs that shares no code with the converter."""

import random
import struct

import numpy as np
import pytest
from PIL import Image

from cartsmith.gfx import Picture
from tests.files import REPOSITORY

SHARED = REPOSITORY.parent / "shared" / "png"
CLEAR = 0x8000
WHITE, LIGHT, DARK, BLACK = 0x7FFF, 0x56B5, 0x294A, 0x0000
RED, GREEN, BLUE, YELLOW = 0x001F, 0x03E0, 0x7C00, 0x03FF


def public(pattern):
    """Parameters for the public pictures that match, or one that skips."""
    found = [pytest.param(path, id=path.stem) for path in sorted(SHARED.glob(pattern))]
    return found or [pytest.param(None, marks=pytest.mark.skip(reason=f"{SHARED} is absent"))]


def image_of(colors):
    """An RGBA image from rows of 15-bit colours."""
    colors = np.asarray(colors)
    bands = [(colors >> shift & 31) * 255 // 31 for shift in (0, 5, 10)]
    return Image.fromarray(np.dstack([*bands, 255 * (colors != CLEAR)]).astype(np.uint8))


def picture_of(colors):
    return Picture("test.png", image_of(colors))


def save(path, colors):
    image_of(colors).save(path)
    return path


def save_indexed(path, indices, entries):
    image = Image.fromarray(np.asarray(indices, np.uint8))
    image.putpalette(image_of([entries]).tobytes(), "RGBA")
    image.save(path)
    return path


def colors_of(image):
    if not isinstance(image, Image.Image):
        with Image.open(image) as opened:
            return colors_of(opened)
    red, green, blue, alpha = np.asarray(image.convert("RGBA")).astype(int).transpose(2, 0, 1)
    return np.where(alpha < 128, CLEAR, red >> 3 | green >> 3 << 5 | blue >> 3 << 10)


def tile(*colors, seed=0):
    """A tile with every one of these colours. One seed and count of colours give one shape."""
    labels = [n % len(colors) for n in range(64)]
    random.Random(seed).shuffle(labels)
    return np.array(colors)[labels].reshape(8, 8)


def row(*tiles):
    return np.hstack(tiles)


def legal(seed, columns=6, rows=5, palettes=4, size=4, shapes=8, transparent=False):
    """A random picture that fits, with shapes repeated, mirrored and recoloured."""
    chance = random.Random(seed)
    pool = chance.sample(range(CLEAR), chance.randint(size, size * palettes))
    sets = [
        [CLEAR] * transparent + chance.sample(pool, size - transparent) for _ in range(palettes)
    ]
    forms = [
        tile(*chance.sample(range(size), chance.randint(1, size)), seed=chance.random())
        for _ in range(shapes)
    ]

    def any_tile():
        form = chance.choice(forms)[:: chance.choice((1, -1)), :: chance.choice((1, -1))]
        return np.array(chance.choice(sets))[form]

    return np.block([[any_tile() for _ in range(columns)] for _ in range(rows)])


def slots_of(data, number, bpp=2):
    planes = np.frombuffer(data, np.uint8, 8 * bpp, number * 8 * bpp).reshape(8, bpp, 1)
    bits = np.unpackbits(planes, axis=2)
    return bits[:, 0] + 2 * bits[:, 1] if bpp == 2 else bits[:, 0]


def draw(tiles, palettes, tilemap, attrmap, columns, bpp=2, bases=(0, 0), split=256, first=0):
    """What a CGB shows. `first` is the base palette, and `split` the size of VRAM bank 0."""
    colors = np.array(struct.unpack(f"<{len(palettes) // 2}H", palettes)).clip(0, CLEAR)
    cells = []
    for number, attribute in zip(tilemap, attrmap, strict=True):
        bank = attribute >> 3 & 1
        slots = slots_of(tiles, (number - bases[bank]) % 256 + bank * split, bpp)
        slots = slots[:: -1 if attribute & 0x40 else 1, :: -1 if attribute & 0x20 else 1]
        cells.append(colors[(((attribute & 7) - first) % 8 << bpp) + slots])
    return np.block([cells[start : start + columns] for start in range(0, len(cells), columns)])


def draw_graphics(graphics):
    options = graphics.options
    return draw(
        graphics.tile_data,
        graphics.palette_data,
        graphics.tilemap,
        graphics.attrmap,
        graphics.columns,
        options.bpp,
        options.base_tiles,
        (options.max_tiles or [256])[0],
        options.base_palette,
    )


def outputs(folder):
    """Flags that write the four usual files into `folder`."""
    names = {"-o": "2bpp", "-p": "pal", "-t": "tilemap", "-a": "attrmap"}
    return [word for flag, end in names.items() for word in (flag, str(folder / f"out.{end}"))]


def draw_outputs(folder, columns, **layout):
    names = ("2bpp", "pal", "tilemap", "attrmap")
    return draw(*((folder / f"out.{end}").read_bytes() for end in names), columns, **layout)
