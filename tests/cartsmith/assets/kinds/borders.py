"""Random borders that are known to fit, and a reader of the SNES's formats to check them with."""

import numpy as np
from PIL import Image

WINDOW = np.s_[40:184, 48:208]


def widened(levels):
    return (levels << 3 | levels >> 2).astype(np.uint8)


def random_border(seed, tiles=200, palettes=3, shared=0, most_colors=15):
    """RGBA pixels. It has `tiles` tiles beside the blank one, and each has one palette.

    The first `shared` colours are in every palette.
    """
    random = np.random.default_rng(seed)
    words = random.choice(1 << 15, (palettes, 15), replace=False)
    words[:, :shared] = words[0, :shared]
    colors = widened(np.dstack([words & 31, words >> 5 & 31, words >> 10, words * 0 + 31]))
    drawn = []
    for number in range(tiles):
        slots = random.choice(15, random.integers(2, most_colors + 1), replace=False)
        drawn.append(colors[number % palettes][random.choice(slots, (8, 8))])
    pixels = np.zeros((224, 256, 4), np.uint8)
    corners = [
        (y, x)
        for y in range(0, 224, 8)
        for x in range(0, 256, 8)
        if not (40 <= y < 184 and 48 <= x < 208)
    ]
    for number, (y, x) in enumerate(random.permutation(corners)):
        down, across = random.choice([1, -1], 2)
        pixels[y : y + 8, x : x + 8] = drawn[number % tiles][::down, ::across]
    return pixels


def save(pixels, path):
    Image.fromarray(pixels).save(path)


def decode(tiles, tilemap, palettes):
    """RGBA pixels, from the bytes that a game sends."""
    planes = np.unpackbits(np.frombuffer(tiles, np.uint8)).reshape(-1, 2, 8, 2, 8)
    slots = sum(planes[:, plane // 2, :, plane % 2] << plane for plane in range(4))
    words = np.array(palettes).reshape(-1, 16)
    colors = widened(np.dstack([words & 31, words >> 5 & 31, words >> 10, words * 0 + 31]))
    colors[:, 0] = 0
    pixels = np.zeros((224, 256, 4), np.uint8)
    for place, entry in enumerate(np.frombuffer(tilemap, "<u2").tolist()):
        palette = (entry >> 10 & 15) - 4
        assert 0 <= palette < 3
        tile = slots[entry & 0x3FF][:: -1 if entry >> 15 else 1, :: -1 if entry >> 14 & 1 else 1]
        y, x = place // 32 * 8, place % 32 * 8
        pixels[y : y + 8, x : x + 8] = colors[palette][tile]
    return pixels
