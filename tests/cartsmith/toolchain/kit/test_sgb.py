"""<cartsmith/sgb.h>, on mGBA's Super Game Boy and on consoles that are none."""

import numpy as np
import pytest

from cartsmith.cli import main
from cartsmith.emulator.console import EmulatorMissing
from cartsmith.emulator.libretro import super_game_boy
from cartsmith.errors import CartsmithError
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.assets.kinds.borders import WINDOW, random_border, save, widened
from tests.files import write

CART = "name: game\ntargets: [dual]\nsgb: true\nsources: [main.c]\nassets: assets.yaml\n"
COLORS = widened(np.array([(31, 30, 20), (5, 25, 9), (20, 3, 11), (1, 2, 12)]))
# The handler would spoil both packets and transfers, if it ran during one.
MAIN = """
#include <gb/gb.h>
#include <gb/cgb.h>
#include "frame.h"

const uint16_t colors[] = {RGB(31, 30, 20), RGB(5, 25, 9), RGB(20, 3, 11), RGB(1, 2, 12)};
const uint8_t stripes[] = {51, 15, 51, 15, 51, 15, 51, 15, 51, 15, 51, 15, 51, 15, 51, 15};
volatile uint8_t done, found, keys, changed, shades;

void each_frame(void) {
    keys = joypad();
    SCY_REG = 3;
}

void main(void) {
    uint8_t bank = CURRENT_BANK, lcdc;
    CRITICAL { add_VBL(each_frame); }
    SHOW_BKG;
    SHOW_WIN;
    WY_REG = 150;
    SCX_REG = 8;
    BGP_REG = 0x1B;
    lcdc = LCDC_REG;
    cs_sgb_show_border(BANK(frame), &frame_sgb);
    changed = bank != CURRENT_BANK || lcdc != LCDC_REG || SCX_REG != 8 || BGP_REG != 0x1B;
    cs_sgb_set_colors(colors);
    found = cs_sgb_detect();
    set_bkg_data(0, 1, stripes);
    shades = 0xE4;
    done = 1;
    while (1) {
        BGP_REG = shades;
        vsync();
    }
}
"""


def build_with(root, pixels, keys="", cart="mapper: MBC5\nram: 8\nbattery: true"):
    save(pixels, root / "frame.png")
    assets = f"frame: {{kind: sgb_border, {keys}}}"
    write(root, {"cart.yaml": CART + cart, "assets.yaml": assets, "main.c": MAIN})
    assert main(["build", str(root)]) == 0
    return root / "build/game.gb"


def start(console):
    frames = console.run_until(lambda: console.read_int("done") == 1 and console.frame > 9)
    console.tick(3)
    return frames


def television(pixels, colors=COLORS):
    wanted = pixels[..., :3].copy()
    wanted[WINDOW] = colors[np.arange(160) // 2 % 4]
    return wanted


@pytest.mark.usefixtures("on_each_toolchain")
@pytest.mark.parametrize(
    ("tiles", "keys", "cart"),
    [
        (127, "", ""),
        (128, "bank: 3", "mapper: MBC1"),
        (255, "bank: auto, compress: zx0", "mapper: MBC5"),
    ],
)
def test_the_television_shows_the_png(tmp_path, capfd, tiles, keys, cart):
    pixels = random_border(tiles, tiles, most_colors=4)
    rom = build_with(tmp_path, pixels, keys, cart)
    assert "warning" not in capfd.readouterr().err
    with boot(rom, emulator="sgb", noise=1) as console:
        assert start(console) < (130 if "zx0" in keys else 110)
        assert (np.asarray(console.television()) == television(pixels)).all()
        assert (console.read_int("found"), console.read_int("changed")) == (1, 0)
        console.hold("a", "up")
        console.tick()
        for _ in range(4):  # It is back to one joypad, or every other read would be empty.
            console.tick()
            assert console.read_int("keys") == 0x14


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return build_with(tmp_path_factory.mktemp("sgb"), random_border(0), "bank: 2, compress: gb")


@pytest.mark.parametrize(("model", "most_frames"), [("dmg", 30), ("cgb", 10)])
def test_other_consoles_are_left_alone(rom, model, most_frames):
    with boot(rom, model) as console:
        console.hold("a", "right")  # These pull the line that gives a joypad's number.
        assert start(console) <= most_frames
        assert (console.read_int("found"), console.read_int("changed")) == (0, 0)


def test_sending_a_border_breaks_no_rule_of_the_hardware(rom):
    with boot(rom) as console:
        start(console)
        console.write(0x9C00, b"\1")
        console.write("cs_sgb_answer", b"\2")
        console.call("cs_sgb_show_border", a=2, de=console.address("frame_sgb"))
        assert not any(console.vram())


def test_a_dark_screen_stays_dark_while_the_border_is_sent(rom):
    with boot(rom, emulator="sgb") as console:
        console.tick(10)
        while not console.read_int("done"):  # BGP makes colour 0 black, as a fade does.
            assert console.screenshot().convert("L").getextrema()[1] < 64
            console.tick()


def test_the_console_does_what_the_others_do(rom):
    sram = bytes(range(256)) * 32
    with boot(rom, emulator="sgb", sram=sram) as console:
        start(console)
        console.write("shades", b"\x1b")
        console.tick(3)
        wanted = television(random_border(0), COLORS[::-1])
        assert (np.asarray(console.television()) == wanted).all()
        assert (np.asarray(console.screenshot()) == wanted[WINDOW]).all()
        assert (console.read(0xFF47), console.read(0x9000, 2)) == (b"\x1b", bytes([51, 15]))
        console.write(0xA001, b"!")
        console.power_cycle()
        console.tick(5)
        assert (console.read_int("done"), console.sram()) == (0, b"\0!" + sram[2:])


def test_what_the_console_refuses(rom, tmp_path, monkeypatch):
    boot(rom, emulator="sgb").close()
    with pytest.raises(CartsmithError, match="sgb: true"):
        boot(build_game(tmp_path, "", "void main(void) {}\n"), emulator="sgb")
    with pytest.raises(CartsmithError, match="not a cgb"):
        boot(rom, "cgb", emulator="sgb")
    monkeypatch.delenv(super_game_boy.CORE_VARIABLE, raising=False)
    monkeypatch.setattr(super_game_boy, "_CORE_FILES", [])
    with pytest.raises(EmulatorMissing, match="apt install libretro-mgba"):
        boot(rom, emulator="sgb")
