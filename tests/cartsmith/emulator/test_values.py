"""`console.value`, and what a game prints."""

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.testing import boot
from tests.cartsmith.toolchain.game import toolchain_named
from tests.files import write

FILES = {
    "cart.yaml": "name: values\nmapper: MBC5\nsources: [src]\n",
    "src/types.h": """\
#include <stdint.h>
typedef enum { IDLE, RUNNING = 1 << 2, JUMPING, FALLING = -3 } state_t;
typedef struct foe {
    uint8_t hp[3];
    int16_t x;
    state_t state;
    unsigned low : 3;
    signed high : 4;
    struct foe *next;
    union { uint8_t from; uint16_t both; } is;
} foe_t;
""",
    "src/main.c": """\
#include <gb/gb.h>
#include "types.h"
foe_t foes[2] = {{{1, 2, 3}, -300, JUMPING, 5, -2, &foes[1], {0}}, {{4, 5, 6}, 7, IDLE}};
foe_t *chosen = &foes[0];
static volatile int8_t grid[2][3] = {{1, 2, 3}, {4, 5, -6}};
int32_t big = -70000;
_Bool is_on = 1;
struct { _Bool a : 1, b : 1; unsigned char c : 2; _Bool d : 1; } bits = {0, 1, 2, 1};
float half = -0.5;
const char *name = "hi";
uint16_t __at(0xD100) pinned;
extern const uint16_t from_assembly[];
void main(void) {
    foes[0].is.both = 0x1234;
    pinned = from_assembly[1];
    for (;;) vsync();
}
""",
    "src/far.c": "#pragma bank 2\nenum { ONLY_HERE = 300 };\nconst int far[] = {ONLY_HERE, -1};\n",
    "src/table.s": ".area _CODE\n_from_assembly:: .dw 10, 2000\n",
}
SECOND_FOE = {"hp": [4, 5, 6], "x": 7, "state": 0, "low": 0, "high": 0, "next": 0}


@pytest.fixture(scope="module", params=["sdcc", "gbdk"])
def game(request, tmp_path_factory):
    toolchain_named(request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARTSMITH_TOOLCHAIN", request.param)
        write(root := tmp_path_factory.mktemp("values"), FILES)
        console = boot(build(root).roms["dual"])
        console.tick(20)
        yield console


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("foes[0].hp[1]", 2),
        ("foes[0].x", -300),
        ("foes[0].state", 5),
        ("JUMPING", 5),
        ("FALLING", -3),
        ("ONLY_HERE", 300),
        ("foes[0].low", 5),
        ("foes[0].high", -2),
        ("foes[0].is.from", 0x34),
        ("chosen->next->hp[ IDLE ]", 4),
        ("(*chosen).hp[is_on]", 2),
        ("foes[1]", SECOND_FOE | {"is": {"from": 0, "both": 0}}),
        ("grid", [[1, 2, 3], [4, 5, -6]]),
        ("grid[0x1][2]", -6),
        ("big", -70000),
        ("bits", {"a": 0, "b": 1, "c": 2, "d": 1}),
        ("half", -0.5),
        ("name[1]", ord("i")),
        ("pinned", 2000),
        ("from_assembly", [10, 2000]),
        ("far", [300, -1]),
    ],
)
def test_a_value_is_read_by_its_type(game, expression, value):
    assert game.value(expression) == value


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("foes[2]", "has 2 elements, so it has no element 2"),
        ("foes[0].hq", "no member hq\n  hint: the members are hp, x, "),
        ("foes[1].next->x", "the pointer is null"),
        ("big[0]", "only an array, or a pointer"),
        ("chosen.x", "write `->x`"),
        ("foes[grid]", "an index must be a number"),
        ("chosn", "did you mean chosen"),
        ("big + 1", "no variable, member or element"),
        ("foes[", "no variable, member or element"),
        ("", "no variable, member or element"),
    ],
)
def test_a_mistake_in_an_expression_is_named(game, expression, message):
    with pytest.raises(CartsmithError, match=message):
        game.value(expression)


def test_messages_are_formatted_as_gbdk_describes(tmp_path, monkeypatch):
    toolchain_named("gbdk")
    monkeypatch.setenv("CARTSMITH_TOOLCHAIN", "gbdk")
    source = r"""#include <gb/gb.h>
        #include <gbdk/emu_debug.h>
        void main(void) {
            EMU_printf("%d %u %x %hd %hu %hx %c\n", -2, 65535u, 0xBEEF,
                       (char)-3, (char)200, (char)10, 'z');
            EMU_printf("%s is 100%% %04d \033[2J", "this", 7);
            __asm__("ld a, #0x2A");
            EMU_MESSAGE("a is %A%, 50% of %it%");
            EMU_PROFILE_BEGIN("begin");
            __asm__("nop\n nop\n nop");
            EMU_PROFILE_END("clocks: ");
            for (;;) vsync();
        }"""
    write(tmp_path, {"cart.yaml": "name: m\nsources: [main.c]\n", "main.c": source})
    console = boot(build(tmp_path).roms["dual"])
    console.tick(20)
    assert console.messages == [
        "-2 65535 beef -3 200 a z",
        r"this is 100% 0007 \x1b[2J",
        "a is 2A, 50% of %it%",
        "begin",
        "clocks: 6",
    ]
