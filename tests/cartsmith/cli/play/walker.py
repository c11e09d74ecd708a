"""A game whose state shows every button, its save and its exact timing."""

from dataclasses import replace

from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.game import Game
from cartsmith.project import build
from cartsmith.rom import Header, Mapper, read_symbols
from cartsmith.rom.debug_info import DebugInfo
from cartsmith.rom.header import with_header
from tests.files import write

HEADER = Header("WALKER", Mapper.MBC5, ram_kib=8, battery=True)
FILES = {
    "cart.yaml": "name: walker\ntargets: [dual]\nmapper: MBC5\nram: 8\nbattery: true\n"
    "sources: [src]\n",
    "src/main.c": """\
#include <gb/gb.h>
#include <gb/cgb.h>
volatile const uint8_t speed = 1;
const uint8_t undefined_opcode[] = {0xD3};
const uint8_t block[16] = {255, 255, 255, 255, 255, 255, 255, 255};
const uint16_t colours[4] = {0x7FFF, 0, 0, 0};
uint8_t x, boots, seed;
void main(void) {
    *(volatile uint8_t *)0 = 10;
    boots = ++*(volatile uint8_t *)0xA000;
    *(volatile uint8_t *)0 = 0;
    set_sprite_data(0, 1, block);
    set_bkg_palette(0, 1, colours);
    set_sprite_palette(0, 1, colours);
    SHOW_SPRITES;
    DISPLAY_ON;
    for (;;) {
        uint8_t buttons = joypad();
        if (buttons & J_RIGHT) x += speed;
        if (buttons & J_A) seed += DIV_REG;
        if ((buttons & J_SELECT) && speed != 2) ((void (*)(void))undefined_opcode)();
        if (buttons & J_B) *(volatile uint8_t *)0xF000 = 0;
        move_sprite(0, 8 + x, 24);
        wait_vbl_done();
    }
}
""",
}
NOTHING, RIGHT, A = frozenset(), frozenset({"right"}), frozenset({"a"})
SELECT, B = frozenset({"select"}), frozenset({"b"})
# The buttons of each frame. It ends with `x` at 7 times the speed.
WALK = [NOTHING] * 30 + [RIGHT] * 5 + [A] * 3 + [NOTHING] * 9 + [RIGHT | A] * 2 + [NOTHING] * 4


def make_walker(root):
    write(root, FILES)
    return build(root).roms["dual"]


def game_of(rom, speed=1, silence=(), **header):
    """As a build would give after an edit to the speed or to cart.yaml."""
    image, chosen = bytearray(rom.read_bytes()), replace(HEADER, **header)
    image[read_symbols(rom.with_suffix(".sym"))["_speed"].address] = speed
    return Game((Cartridge(rom, with_header(bytes(image), chosen), DebugInfo(rom)),), silence)


def state_of(console):
    return console.read(0xC000, 0x2000), console.sram(), console.screen(), console.cycles
