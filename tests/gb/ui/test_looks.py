"""The board's screen, pixel by pixel: the frame, the small map, the cursor and the marks."""

from itertools import product

import numpy as np
import pytest

from minesweeper.cartridge.controls import BOARD_MAP, MAP_SIDE
from minesweeper.cartridge.rom import RomGame
from minesweeper.engine import CELL_FLAG, CELL_OPEN, Setup, View
from minesweeper.model import ModelGame
from tests.gb.pixels import GREYS, art, cell_pictures, rest, screen_of
from tests.gb.ui.actions import pick_level, win

TOP, BOTTOM = 17, 22  # tiles of the frame
WHITE, LIGHT, DARK, BLACK = GREYS


def expected_board(cart, state, model):
    """The board in its frame as far as it is in view, and a mask that leaves out the corners."""
    tiles, side = cell_pictures(model), art("cursor.png", model)[8:16, 32:40]
    if model == "dmg":  # Sprites show their first colour as white.
        side = np.where(side == LIGHT, WHITE, side)
    width, height = state.width, len(state.view) // state.width
    sides = (side, side[:, ::-1]) if width > 30 else tiles[19:21]
    rows = [[tiles[TOP]] * (width + 2)]
    for row in range(height):
        rows.append([sides[0], *(tiles[v] for v in state.view[row * width :][:width]), sides[1]])
    rows.append([tiles[BOTTOM]] * (width + 2))
    whole = np.vstack([np.hstack(row) for row in rows])
    mask = np.ones(whole.shape[:2], bool)
    for ys in (slice(8), slice(-8, None)):
        mask[ys, :8] = mask[ys, -8:] = False
    return whole, mask


@pytest.mark.parametrize(
    ("size", "model", "emulator"),
    [
        *product([(32, 32)], ["dmg", "cgb"], ["watchdog", "gambatte"]),
        ((31, 31), "dmg", "pyboy"),
        ((32, 18), "cgb", "watchdog"),
        ((22, 32), "dmg", "gambatte"),
    ],
    ids=str,
)
def test_the_frame_is_whole_in_every_frame_of_a_scroll(switch_on, size, model, emulator):
    cart = switch_on(model, emulator=emulator)
    game = RomGame(Setup(*size, 90, seed=1), cart)
    game.open((9, 9))
    game.open(min(game.state().mines))  # After the end there is no cursor in the way.
    cart.press("b")
    whole, mask = expected_board(cart, cart.state(), model)
    views = {
        (x, y): (whole[y : y + 128, x : x + 160], mask[y : y + 128, x : x + 160])
        for x in range(whole.shape[1] - 159)
        for y in range(whole.shape[0] - 127)
    }
    rest(cart)
    seen = set()
    for direction in ("left", "up", "right", "down", "left", "up"):
        cart.console.hold(direction)
        cameras = [cart.camera]
        for _ in range(80):
            cart.console.tick()
            cameras.append(cart.camera)
            shown = screen_of(cart)[:128]
            # The screen is a frame or two behind the camera, according to the emulator.
            candidates = [(x + 8, y + 8) for x, y in cameras[-3:]]
            matches = [at for at in candidates if (shown == views[at][0])[views[at][1]].all()]
            assert matches, (direction, cart.camera)
            seen.update(matches)
        cart.console.release()
    right, bottom = max(views)
    assert seen >= {(0, 0), (right, 0), (right, bottom), (0, bottom)}


def small_map(cart):
    rest(cart)
    return screen_of(cart)[128:, 144:, 0]


@pytest.mark.parametrize("size", [(32, 32, 200), (22, 22, 99), (31, 5, 20)], ids=str)
def test_the_small_map_shows_the_covered_cells_and_the_view(switch_on, size):
    cart, setup = switch_on("dmg"), Setup(*size, seed=1, no_guess=True)
    game, model, cell = RomGame(setup, cart), ModelGame(setup), (2, 2)
    top, left = (16 - (setup.height + 1) // 2) // 2, (16 - (setup.width + 1) // 2) // 2
    move, lit_corners = "open", set()
    for _ in range(60):
        for each in (game, model):
            getattr(each, move)(cell)
        covered = np.zeros((16, 16), bool)
        for row, col in set(setup.cells()) - model.opened - model.flags:
            covered[top + row // 2, left + col // 2] = True
        dots = small_map(cart)
        lit = np.isin(dots, (WHITE, DARK))
        assert (np.isin(dots, (WHITE, LIGHT)) == covered).all()
        assert lit[top + cell[0] // 2, left + cell[1] // 2]
        assert lit.sum() == 10 * min(8, (setup.height + 1) // 2)
        lit_corners.add(tuple(np.argwhere(lit)[0]))
        hint = model.hint((setup.height, setup.width))
        move, cell = "flag" if hint.is_mine else "open", hint.cell
    for corner in [(0, 0), (setup.height - 1, setup.width - 1)]:
        cart.move_to(corner)
        lit_corners.add(tuple(np.argwhere(np.isin(small_map(cart), (WHITE, DARK)))[0]))
    assert len(lit_corners) > 1


def test_the_small_map_is_blank_for_a_small_board_and_has_nothing_left_after_a_win(switch_on):
    cart = switch_on("dmg")
    pick_level(cart, "Easy")
    assert (small_map(cart) == BLACK).all()
    cart.begin(Setup(32, 20, 30))
    win(cart)
    cart.press("b")
    assert set(small_map(cart).flat) == {DARK, BLACK}
    pick_level(cart, "Easy")
    assert (small_map(cart) == BLACK).all()


@pytest.mark.parametrize("model", ["dmg", "cgb"])
@pytest.mark.parametrize("sheet", ["cells.png", "cells_contrast.png"])
def test_the_cursor_and_the_marks_change_no_pixel_of_a_digit(switch_on, model, sheet):
    cart = switch_on(model)
    if sheet != "cells.png":
        pick_level(cart, "High contrast")
        cart.press("b")
    tiles, shades = cell_pictures(model, sheet), cell_pictures("dmg", sheet)
    game = RomGame(Setup(12, 12, 35, seed=2, no_guess=True), cart)
    game.open((6, 6))

    def look():
        rest(cart)
        (left, top), pixels, marked = cart.camera, screen_of(cart), 0
        for index, view in enumerate(cart.state().view):
            y, x = index // 12 * 8 - top, index % 12 * 8 - left
            if 0 < view < View.COVERED:
                shown, ink = pixels[y : y + 8, x : x + 8], shades[view][..., 0] <= DARK
                assert (shown == tiles[view])[ink].all(), divmod(index, 12)
                marked += (shown != tiles[view]).any()
        return marked

    for _ in range(25):
        hint = cart.ask_for_hint()
        assert max(look() for _ in range(7)) >= len(hint.proofs)
        cart.press("b" if hint.is_mine else "a")
        look()


def test_on_a_dmg_the_high_contrast_cursor_is_bold_and_blinks_on_every_look(switch_on):
    cart = switch_on("dmg")
    pick_level(cart, "High contrast")
    cart.press("b")
    tiles = np.array(cell_pictures("dmg", "cells_contrast.png"), int)[..., 0]
    RomGame(Setup(14, 14, 60, seed=2), cart).open((7, 7))
    cart.move_to((5, 5))
    (left, top), around = cart.camera, [View.COVERED, View.FLAG, 0, 3]
    for view, other in product(range(View.FLAG + 1), around):
        views = np.full((3, 3), other)
        views[1, 1] = view
        show_looks(cart, views)
        bare = np.block([[tiles[each] for each in row] for row in views])
        looks = []
        for frames in (4, 24):
            cart.console.tick(frames)
            looks.append(screen_of(cart)[32 - top :, 32 - left :, 0][:24, :24].astype(int))
            inside = [at % 8 in range(1, 7) for at in range(24)]
            assert (looks[-1] == bare)[np.ix_(inside, inside)].all(), "it hides a cell's face"
        strong = WHITE - DARK
        assert (abs(looks[0] - bare) >= strong).sum() >= 24, (view, other)
        assert (abs(looks[0] - looks[1]) == WHITE).sum() >= 80, (view, other)


def show_looks(cart, views):
    """Puts those looks on the 3x3 cells round the cursor, since no board has them all."""
    row, col = cart.cursor
    for y, line in enumerate(views, row - 1):
        cart.console.write(BOARD_MAP + y * MAP_SIDE + col - 1, bytes(line.tolist()))
        for x, view in enumerate(line, col - 1):
            bits = {View.COVERED: 0, View.FLAG: CELL_FLAG}.get(view, CELL_OPEN)
            cart.console.write_int(cart.address_of((y, x)), bits)
    cart.console.write_int("sprites_moved", 1)


def test_on_a_dmg_a_flag_is_the_darkest_cell_of_a_game_in_play():
    lightness = [tile.mean() for tile in cell_pictures("dmg")]
    assert lightness[View.FLAG] < min(lightness[: View.FLAG]) / 2
