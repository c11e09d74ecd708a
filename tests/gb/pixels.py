"""The game's pictures and its screen, as arrays that can be compared."""

import numpy as np
from PIL import Image

from cartsmith.emulator.console import SCREEN_HEIGHT, SCREEN_WIDTH
from minesweeper.cartridge.controls import TILE_SIDE
from tests.files import REPOSITORY

GREYS = np.array([31, 20, 10, 0], np.uint8)


def art(name, model):
    """A picture straight from its PNG, as `screen()` should give it."""
    picture = Image.open(REPOSITORY / "assets" / name)
    if model == "dmg":
        return np.dstack([GREYS[np.array(picture) % len(GREYS)]] * 3)
    return np.array(picture.convert("RGBA"))[..., :3] >> 3


def cell_pictures(model, name="cells.png"):
    sheet = art(name, model)
    rows = np.vsplit(sheet, len(sheet) // TILE_SIDE)
    return [tile for row in rows for tile in np.hsplit(row, row.shape[1] // TILE_SIDE)]


def rest(cart):
    cart.console.run_until(cart.camera_still, render=False)
    cart.console.tick(3)


def screen_of(cart):
    return np.frombuffer(cart.console.screen(), np.uint8).reshape(SCREEN_HEIGHT, SCREEN_WIDTH, 3)
