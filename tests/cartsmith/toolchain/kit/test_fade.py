"""<cartsmith/fade.h>, judged by what the screen shows in each frame."""

from pathlib import Path

import numpy as np
import pytest

from cartsmith.cli import main
from cartsmith.testing import boot
from tests.cartsmith.assets.game import CART, build_game
from tests.cartsmith.gfx.read.tiled.tiled_maps import GREYS, noise
from tests.cartsmith.toolchain.kit.test_map import REDS
from tests.conftest import toolchain_named
from tests.files import write

OUT, IN, START_OUT, START_IN, RELOAD, POKE, OFF, FAST, HOG, LATE, ROOM = range(1, 12)
WHITE, BLACK = 0, 1
BGP = 0xFF47
FAR = """\
#pragma bank 2
#include <cartsmith/fade.h>
#include <gb/gb.h>
extern volatile uint8_t color, frames;
void far_fade(uint8_t is_out) BANKED {
    if (is_out) cs_fade_out(color, frames); else cs_fade_in(frames);
}
"""
CONSOLES = [("dual", "dmg"), ("dual", "cgb"), ("dmg", "cgb")]


@pytest.fixture(scope="module", params=["sdcc", "gbdk"])
def roms(request, tmp_path_factory):
    toolchain_named(request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARTSMITH_TOOLCHAIN", request.param)
        return {each: make_game(tmp_path_factory.mktemp(each), each) for each in ("dual", "dmg")}


def make_game(root, target):
    noise((8, 8), 1, REDS if target == "dual" else GREYS).save(root / "room.png")
    files = {
        "cart.yaml": CART.format(target=target).replace("main.c", "main.c, far.c"),
        "assets.yaml": "room: {kind: map, base_tile: 1, base_palette: 5, bank: 3}",
        "main.c": Path(__file__).with_name("fades.c").read_text(),
        "far.c": FAR,
    }
    write(root, files)
    assert main(["build", "--strict", str(root)]) == 0
    return root / "build/game.gb"


@pytest.fixture(params=CONSOLES, ids="-on-".join)
def console(request, roms):
    with started(roms[request.param[0]], request.param[1]) as console:
        console.has_color = request.param == ("dual", "cgb")
        yield console


def started(rom, model):
    console = boot(rom, model, noise=1)
    console.tick(30)
    return console


def picture(console):
    """Five bits a channel."""
    return np.asarray(console.screenshot().convert("RGB")).astype(int) >> 3


def give(console, order, color=BLACK, frames=16):
    """Returns the picture of each frame, until the order is done and a fade is over."""
    for name, value in (("color", color), ("frames", frames), ("order", order)):
        console.write_int(name, value)
    film = []
    while console.read_int("order") or console.read_int("is_fading") or len(film) < 2:
        console.tick()
        film.append(picture(console))
        assert len(film) < 600
    console.tick(2)
    return [*film, picture(console)]


def is_all(shown, color):
    return (shown == (0 if color == BLACK else 31)).all()


def levels_of(film, lit, color):
    """Each frame must be all of one level, out of 16."""
    flip = 0 if color == BLACK else 31
    faded = [((lit ^ flip) * (16 - level) + 8) // 16 ^ flip for level in range(17)]
    found = [[n for n, each in enumerate(faded) if (each == shown).all()] for shown in film]
    assert all(found), "a frame is torn, or has a wrong colour"
    return [levels[0] for levels in found]


@pytest.mark.parametrize("color", [BLACK, WHITE])
def test_out_and_in_again(console, color):
    lit = picture(console)
    film = give(console, OUT, color)
    assert console.read_int("took") == 16
    assert is_all(film[-1], color)
    assert len({each.tobytes() for each in film}) == (17 if console.has_color else 4)
    if console.has_color:
        assert sorted(set(levels := levels_of(film, lit, color))) == [*range(17)]
        assert levels == sorted(levels)
    assert all(is_all(each, color) for each in give(console, OUT, color))
    assert console.read_int("took") == 0
    assert (give(console, IN, frames=50)[-1] == lit).all()
    assert console.read_int("took") == 50
    assert all((each == lit).all() for each in give(console, IN))


def test_a_dmgs_shades_each_move_towards_the_colour(roms):
    with started(roms["dual"], "dmg") as console:
        for color, expected in ((BLACK, "e4e41b f9f96f fefebf"), (WHITE, "e4e41b 909006 404001")):
            console.write_int("color", color)
            console.write_int("frames", 16)
            console.write_int("order", START_OUT)
            seen = dict.fromkeys(console.tick() or console.read(BGP, 3).hex() for _ in range(20))
            assert [*seen] == [*expected.split(), "ffffff" if color == BLACK else "000000"]
            give(console, IN, frames=0)


def test_what_is_loaded_in_the_dark_shows_only_with_the_fade_in(console):
    before, state = picture(console), console.save_state()
    give(console, RELOAD)
    expected = give(console, ROOM)[-1]
    assert (expected != before).any()
    console.load_state(state)
    give(console, OUT, frames=0)
    assert console.read_int("took") == 1
    assert all(is_all(each, BLACK) for order in (RELOAD, ROOM) for each in give(console, order))
    assert (give(console, IN)[-1] == expected).all()


def test_the_kits_palette_functions_do_what_the_toolchains_do(roms):
    with started(roms["dual"], "cgb") as console:
        colors = console.value("colors")
        expected = colors.copy()
        expected[28:32], expected[0:4], expected[40:44] = colors[3:7], colors[7:11], colors[9:13]
        expected[13], expected[63] = 31 | 2 << 5 | 9 << 10, 4 | 30 << 5 | 1 << 10
        shown = give(console, RELOAD)[-1] @ [1, 32, 1024]
        for palette in range(8):
            background, sprite = shown[8 * palette, 16:24:2], shown[8 * palette, 6:12:2]
            assert [*background] == [each & 0x7FFF for each in expected[4 * palette :][:4]]
            assert [*sprite] == [each & 0x7FFF for each in expected[32 + 4 * palette :][1:4]]


def test_a_plain_write_to_bgp_in_the_dark_is_taken_up(roms):
    with started(roms["dual"], "dmg") as console:
        give(console, OUT)
        assert sum(not is_all(each, BLACK) for each in give(console, POKE)) <= 1
        give(console, IN)
        assert console.read(BGP, 3) == b"\x4e\xe4\x1b"


def test_it_fades_in_from_white_at_power_on(console):
    lit = picture(console)
    console.power_cycle()
    film = [console.tick() or picture(console) for _ in range(30)]
    brightness = [each.sum() for each in film]
    assert is_all(film[0], WHITE)
    assert brightness == sorted(brightness, reverse=True)
    assert len(set(brightness)) == (9 if console.has_color else 4)
    assert (film[-1] == lit).all()


def test_with_the_screen_off(console):
    lit = picture(console)
    give(console, OFF)
    give(console, OUT, frames=200)
    film = give(console, IN)
    first = next(n for n, each in enumerate(film) if not is_all(each, WHITE))
    brightness = [each.sum() for each in film[first:]]
    assert brightness == sorted(brightness)
    assert brightness[0] < brightness[-1] / 4
    assert (film[-1] == lit).all()


@pytest.mark.parametrize("wait", [1, 7])
def test_a_fade_turns_round(console, wait):
    lit = picture(console)
    console.write_int("frames", 64)
    console.write_int("order", START_OUT)
    console.run_until(lambda: not console.read_int("order"))
    console.tick(wait)
    film = give(console, START_IN, frames=64)
    assert len(film) < 16
    assert (film[-1] == lit).all()
    assert (give(console, RELOAD)[-1] != lit).any()


@pytest.mark.parametrize("orders", [[HOG], [FAST], [FAST, HOG]])
def test_no_frame_is_torn(roms, orders):
    with started(roms["dual"], "cgb") as console:
        lit = picture(console)
        for order in orders:
            give(console, order)
        film = give(console, START_OUT) + give(console, IN)
        assert set(levels_of(film, lit, BLACK)) == {*range(17)}


def test_a_game_that_always_holds_up_the_blank_still_fades(console):
    lit = picture(console)
    give(console, LATE)
    assert is_all(give(console, OUT)[-1], BLACK)
    assert (give(console, IN)[-1] == lit)[8:].all()  # The late copy to OAM hides the top sprite.


@pytest.mark.parametrize("model", ["dmg", "cgb"])
def test_gambatte_shows_the_same_frames(boot, roms, model):
    films = []
    for emulator in ("watchdog", "gambatte"):
        console = boot(model, emulator=emulator, rom=roms["dual"])
        console.tick(30)
        film = [each for order in (HOG, OUT, RELOAD, ROOM, IN) for each in give(console, order)]
        films.append([*dict.fromkeys(each.tobytes() for each in film)])
    assert films[0] == films[1]


def test_palettes_that_the_game_never_set_and_a_game_that_does_not_fade(tmp_path):
    code = "#include <cartsmith/fade.h>\nint is_over;\nvoid main(void) { %s is_over = 1; }\n"
    rom = build_game(tmp_path, "{}", code % "cs_fade_out(CS_FADE_BLACK, 4); cs_fade_in(4);")
    with started(rom, "cgb") as console:
        assert console.read_int("is_over")
    assert "cs_fade" not in build_game(tmp_path, "{}", code % "").with_suffix(".sym").read_text()
