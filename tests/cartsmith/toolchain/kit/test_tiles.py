"""<cartsmith/tiles.h>, on the watchdog."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.gfx.read.tiled.tiled_maps import (
    MOMENTS,
    SAVED,
    animated,
    layer,
    noise,
    tile_set,
    tmx,
)
from tests.cartsmith.toolchain.kit.test_map import REDS, levels

ASSETS = """
sheet: {kind: tiles, file: lake.png, base_tile: 90, bank: 3, silence: true}
lake: {kind: map, file: lake.tmx, metatiles: true, share_tiles: sheet, bank: 2, silence: true}
pond: {kind: map, file: lake.tmj}
rich: {kind: map, file: rich.tmx, bank: auto}
plain: {kind: map, file: rich.tmx, animated: false, bank: auto}
"""
LAKE, POND, RICH, PLAIN = 1, 2, 3, 4


def make_game(root, target):
    """`rich` ends in 20 tiles that all change every 3 frames. Returns the ROM, and their art."""
    shutil.copytree(SAVED / "moving", root, dirs_exist_ok=True)
    rows = 15 if target == "cgb" else 11
    art, last = noise((160, 8 * rows + 8), 7, REDS), range(20 * rows - 20, 20 * rows)
    art.save(root / "art.png")
    moving = "".join(animated(n, (n, 50), (n + 20, 50)) for n in last)
    cells = [range(20 * row + 1, 20 * row + 21) for row in range(rows)]
    (root / "rich.tmx").write_text(tmx((20, rows), tile_set(inside=moving), layer(cells)))
    main = Path(__file__).with_name("tiles.c").read_text()
    return build_game(root, ASSETS, main, target), art


def do(console, name, value):
    console.write_int(name, value)
    console.run_until(lambda: not console.read_int(name))
    console.tick(2)
    assert console.read_int("bank_after") == 1
    return console.screenshot()


@pytest.mark.parametrize(("target", "model"), [("dual", "dmg"), ("cgb", "cgb")])
def test_the_screen_shows_what_tiled_does(tmp_path, on_each_toolchain, target, model):
    rom, art = make_game(tmp_path, target)
    film = levels(Image.open(tmp_path / "drawn.png"), model)
    with boot(rom, model, noise=1) as console:
        console.tick(30)
        for number, is_at_8000 in (LAKE, 0), (POND, 1):
            console.write_int("is_at_8000", is_at_8000)
            assert (levels(do(console, "to_load", number), model)[:48, :64] == film[:48]).all()
            done = 0
            for shot, ms in enumerate(MOMENTS):
                due = round(ms * 0.0597275)
                shown, done = levels(do(console, "steps", due - done), model), due
                assert (shown[:48, :64] == film[48 * shot : 48 * shot + 48]).all(), ms

        top = art.height - 16
        first, second = (levels(art, model)[y : y + 8] for y in (top, top + 8))

        def tiles_in_second_frame(steps):
            row = levels(do(console, "steps", steps), model)[top : top + 8]
            squares = [(slice(None), slice(x, x + 8)) for x in range(0, 160, 8)]
            changed = sum((row[at] == second[at]).all() for at in squares)
            assert changed + sum((row[at] == first[at]).all() for at in squares) == 20
            return changed

        do(console, "to_load", RICH)
        assert [tiles_in_second_frame(1) for _ in range(9)] == [0, 0, 8, 16, 20, 12, 4, 0, 8]
        assert (levels(console.screenshot(), model)[:top] == levels(art, model)[:top]).all()
        console.write_int("to_stop", 1)
        console.tick(2)
        assert tiles_in_second_frame(2) == 8
        console.write_int("to_stop", 0)
        do(console, "to_load", RICH)
        do(console, "to_load", PLAIN)
        assert tiles_in_second_frame(5) == 0
