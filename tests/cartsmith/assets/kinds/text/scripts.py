"""Writes fonts and sheets for text entries. A font is an array of pixels for each character."""

import csv
import io

import numpy as np

from tests.cartsmith.gfx.read.fonts.font_files import bdf


def random_font(chance, characters, height, widths):
    """The ink may touch every edge, and some of a glyph's squares of 8 pixels are empty."""
    font = {" ": np.zeros((height, 3), bool)}
    for character in characters:
        shape = height, chance.choice(widths)
        glyph = np.random.default_rng(chance.getrandbits(32)).random(shape) < 0.5
        glyph[0 if chance.randrange(2) else -1, 0] = True
        if chance.randrange(4) == 0:
            glyph[:, 8:] = False
        if height > 8 and chance.randrange(4) == 0:
            glyph[chance.choice([slice(8), slice(8, None)])] = False
            glyph[chance.choice([0, -1]), 0] = True
        font[character] = glyph
    return font


def font_file(font):
    glyphs = {
        ord(character): (
            glyph.shape[1],
            0,
            0,
            ["".join(".#"[int(n)] for n in row) for row in glyph],
        )
        for character, glyph in font.items()
    }
    return bdf(glyphs, len(font[" "]), 0)


def sheet(languages, rows):
    """The ids are n0, n1 and so on."""
    text = io.StringIO()
    csv.writer(text).writerows([f"n{number}", *row] for number, row in enumerate(rows))
    return f"id,{languages}\n{text.getvalue()}"
