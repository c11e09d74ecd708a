"""A game with one of every bug, and with correct code that looks like one."""

from typing import NamedTuple

from cartsmith.project import build
from tests.files import write


class Bug(NamedTuple):
    """`culprit` is in the line that must be blamed, where that is not `code` itself."""

    check: str
    code: str
    cause: str
    culprit: str = ""


BUGS = {
    "write": Bug(
        "bounds",
        "list[four] = 1;",
        "run writes past the end of list (4 bytes), at offset 4, and so changes lives",
    ),
    "constant index": Bug("bounds", "memset(grid[4], 0, four);", "past the end of grid"),
    "read below": Bug("bounds", "out = table[four - 5];", "before the start of table (4 bytes)"),
    "two dimensions": Bug("bounds", "grid[four][1] = 1;", "grid (12 bytes), at offset 13"),
    "struct": Bug("bounds", "foes[four].hp = 1;", "past the end of foes (8 bytes)"),
    "static local": Bug("bounds", "{ static char own[4]; own[four] = 1; }", "end of own (4 bytes)"),
    "through a table": Bug("bounds", "out = names[1][four];", "the string 'two' (4 bytes)"),
    "initialised pointer": Bug("bounds", "cursor[four] = 1;", "past the end of list"),
    "other file": Bug("bounds", "out = near_table[four];", "past the end of near_table"),
    "assembly's table": Bug("bounds", "out = asm_table[four];", "past the end of asm_table"),
    "memcpy": Bug("bounds", "memcpy(grid, table, four + 1);", "memcpy reads past the end of table"),
    "tiles": Bug(
        "bounds", "set_bkg_data(0, four, tile);", "set_bkg_data reads past the end of tile"
    ),
    "sprite": Bug("bounds", "move_sprite(four * 10, 1, 2);", "past the end of shadow_OAM"),
    "fixed address": Bug("bounds", "pinned[four] = 1;", "past the end of pinned (4 bytes)"),
    "local": Bug("bounds", "smash(four * 3);", "a local array of smash", "memset(local"),
    "local, indexed": Bug("bounds", "skip(four * 4);", "a local array of skip", "local[n] = 1"),
    "tail call": Bug("bounds", "last(four);", "past the end of list", "list[n] = 2"),
    "far data": Bug(
        "wrong-bank",
        "out = *far_pointers[0];",
        "run reads far_table, which is in bank 2, while bank 1 is in view",
    ),
    "far code": Bug("wrong-bank", "far_functions[0]();", "calls far_plain, which is in bank 2"),
    "far argument": Bug("wrong-bank", "sum_far(far_pointers[1]);", "other_table", "out = *from"),
    "bank not restored": Bug("wrong-bank", "call_switch();", "returns to call_switch", "leave();"),
    "null call": Bug("null", "handler();", "run calls through a null pointer"),
    "null read": Bug("null", "out = nobody->hp;", "run reads through a null pointer"),
    "null write": Bug("null", "nobody->x = 0;", "run writes through a null pointer"),
    "null copy": Bug("null", "memcpy(list, nobody, four);", "memcpy reads through a null"),
    "assert": Bug("assert", "assert(four == 5);", "assert(four == 5) fails"),
    "spin": Bug("hang", "while (four) { count(); }", "the main program hangs"),
    "no interrupts": Bug("hang", "disable_interrupts(); vsync(); vsync(); vsync();", "hangs"),
    "handler": Bug(
        "bounds", "add_VBL(on_frame); out = wait_far();", "end of list", "list[four] = 3"
    ),
}
CORRECT = {
    "end pointer": "for (uint8_t *p = list; p != list + 4; p++) *p = 1; out = lives;",
    "from the end": "{ uint8_t *volatile p = list + 4; p[-1] = 1; }",
    "counted from one": "{ const uint8_t *volatile p = table - 1; out = p[four]; }",
    "difference": "out = table[cursor + 2 - list]; grid[0][cursor - list] = 1;",
    "as a number": "*(uint8_t *)((uint16_t)list + four - 1) = 1;",
    "cartridge RAM": "DISABLE_RAM; ENABLE_RAM; DISABLE_RAM; *(volatile char *)0 = 0;",
    "switched": "SWITCH_ROM(2); out = far_pointers[0][0]; (*far_functions)(); SWITCH_ROM(1);",
    "partly filled": "{ char half[40], *volatile from = half; memcpy(grid, from, four * 3); }",
    "waits for a partner": "IE_REG |= SIO_IFLAG; SC_REG = 0x80; for (;;) {}",
    "copied code": "memcpy(grid, (void *)count, 12);",
    "assembly walks on": "walk_on();",
    "locals and arguments": "smash(4); skip(3); out = mixed(1, 2, 3, 4);",
    "waits for a handler": "for (;;) { uint16_t then = sys_time; while (sys_time == then) {} }",
    "waits for a line": "for (;;) { while (LY_REG != 144) {} }",
    "reads the buttons": "for (;;) joypad();",
    "delays": "delay(11000);",
}
NUMBERS = {name: number for number, name in enumerate([*BUGS, *CORRECT], 1)}

_CASES = "".join(
    f"    case {NUMBERS[name]}:\n        {code}\n        break;\n"
    for name, code in [*((name, bug.code) for name, bug in BUGS.items()), *CORRECT.items()]
)
FILES = {
    "cart.yaml": "name: bugs\nmapper: MBC5\nram: 8\nsources: [src]\n",
    "src/main.c": """\
#include <gb/gb.h>
#include <assert.h>
#include <string.h>
typedef struct { uint8_t x, hp; } foe_t;
extern const uint8_t near_table[], asm_table[], far_table[], other_table[];
void far_plain(void), walk_on(void), call_switch(void) BANKED, sum_far(const uint8_t *) BANKED;
uint8_t wait_far(void) BANKED;
uint8_t list[4], lives, grid[4][3];
foe_t foes[4], *volatile nobody;
uint8_t __at(0xD100) pinned[4];
volatile uint8_t which, out, four = 4;
uint8_t *volatile cursor = list;
void (*volatile handler)(void);
const uint8_t table[4] = {1, 2, 3, 4}, tile[16] = {0};
const char *const volatile names[] = {"one", "two"};
const uint8_t *const volatile far_pointers[] = {far_table, other_table};
void (*const volatile far_functions[])(void) = {far_plain};
void count(void) { out++; }
void leave(void) { rROMB0 = four - 3; }
void on_frame(void) { list[four] = 3; }
void smash(uint8_t n) {
    uint8_t local[4];
    memset(local, 0, n);
    out = local[1];
}
void skip(uint8_t n) {
    volatile uint8_t local[4];
    local[n] = 1;
}
uint8_t mixed(uint8_t a, uint8_t b, uint8_t c, uint8_t d) {
    volatile uint8_t local = a;
    return local + c + b + local + d;
}
void inner(uint8_t n) { list[n] = 2; }
void last(uint8_t n) {
    inner(n);
}
void run(void) {
    switch (which) {
"""
    + _CASES
    + """\
    }
    which = 0;
}
void main(void) {
    for (;;) {
        run();
        vsync();
    }
}
""",
    "src/near.c": "const unsigned char near_table[4] = {1}, after[4] = {2};\n",
    "src/far.c": """\
#pragma bank 2
#include <gb/gb.h>
extern volatile uint8_t out;
void leave(void);
const uint8_t far_table[] = {7};
void far_plain(void) { out = 1; }
void sum_far(const uint8_t *from) BANKED { out = *from; }
void call_switch(void) BANKED {
    leave();
    out = 2;
}
uint8_t wait_far(void) BANKED {
    vsync();
    return 1;
}
""",
    "src/other.c": "#pragma bank 3\nconst unsigned char other_table[] = {8};\n",
    "src/walk.s": """\
        .area _DATA
_first:: .ds 1
_second:: .ds 1
        .area _HOME
_asm_table:: .db 1, 2
inner:  .db 3, 4
_walk_on::
        ld hl, #_first
        ld (hl+), a
        ld (hl), a
        ret
""",
}


def make_bugs(root):
    write(root, FILES)
    return build(root).roms["dual"]


def line_with(root, text):
    """The file and the number of the one line that has that text."""
    [found] = [
        (root / name, number)
        for name in FILES
        for number, line in enumerate((root / name).read_text().split("\n"), 1)
        if text in line
    ]
    return found
