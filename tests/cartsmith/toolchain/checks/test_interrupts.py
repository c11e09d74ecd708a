import pytest

from cartsmith.errors import CartsmithError
from cartsmith.rom import Header, Mapper
from tests.cartsmith.toolchain.game import build, toolchain_named

HEAD = """#include <gb/gb.h>
volatile uint8_t v;
void h(void) {}
#define ADD add_VBL(h);
#define REMOVE remove_VBL(h);
"""
VECTOR = "const struct {{ uint8_t jp; void (*to)(void); }} AT({}) {} = {{0xC3, {}}};\n"


def warnings(toolchain, root, body, top="", **more):
    files = {"main.c": f"{HEAD}{top}\nvoid main(void) {{ {body} }}\n"}
    files |= {f"{name}.c": text for name, text in more.items()}
    return build(toolchain, root, files, Header(mapper=Mapper.MBC5))[1].warnings


# The body of main, what stands before it, and the end of the warning.
COUNTS = {
    "four": ("ADD ADD ADD ADD", "", None),
    "branches": ("ADD if (v) { ADD ADD ADD } else { v++; ADD ADD ADD }", "", None),
    "tests that exclude each other": ("if (v) { ADD ADD ADD } if (!v) { ADD ADD }", "", None),
    "a fifth in a branch": ("ADD ADD ADD ADD if (v) ADD", "", "main adds number 5"),
    "removed": ("ADD ADD ADD ADD drop(); ADD", "void drop(void) { REMOVE }", None),
    "too few removed": (
        "two(); two(); REMOVE two();", "void two(void) { ADD ADD }", "two adds number 5"),
    "a handler that removes itself": (
        "ADD ADD ADD add_VBL(once); vsync(); ADD", "void once(void) { remove_VBL(once); }", None),
    "removed in every case": (
        "ADD ADD ADD ADD switch (v & 7) {"
        + "".join(f"case {n}: v = {n * n}; REMOVE break;" for n in range(8)) + "} ADD", "", None),
    "each level": ("for (;;) { level(); while (v) vsync(); }", "void level(void) { ADD v = 1; }",
                   "level adds another in each turn of a loop"),
    "each level, removed": ("for (;;) { ADD while (v) vsync(); REMOVE }", "", None),
    "the first level": ("for (;;) { if (!v) { ADD v = 1; } vsync(); }", "", None),
    "a loop that ends": ("for (v = 0; v < 3; v++) ADD for (;;) vsync();", "", None),
    "removed beside a BANKREF": (
        "ADD ADD ADD ADD drop(); ADD", "BANKREF(a) BANKREF(z) void drop(void) { REMOVE }", None),
    "started afresh": ("for (;;) { ADD over(); }",
        "#include <setjmp.h>\njmp_buf place; void over(void) { v = 1; longjmp(place, 1); }", None),
    "recursion": ("again();", "void again(void) { ADD if (v--) again(); REMOVE }", None),
}  # fmt: skip


@pytest.mark.parametrize("name", COUNTS)
def test_handlers_are_counted_along_paths(toolchain, tmp_path, name):
    body, top, words = COUNTS[name]
    found = [each.cause.partition(", and ")[2] for each in warnings(toolchain, tmp_path, body, top)]
    assert found == ([words] if words else [])


def test_banked_calls_into_other_files_count(toolchain, tmp_path):
    far = (
        "#pragma bank 2\n#include <gb/gb.h>\nvoid h(void);\nvoid far(void) BANKED {\nadd_VBL(h); }"
    )
    (found,) = warnings(
        toolchain, tmp_path, "ADD ADD ADD ADD far();", "void far(void) BANKED;", far=far
    )
    assert (found.file.name, found.line, found.symbols) == ("far.c", 5, ("add_VBL", "far"))


def test_each_interrupt_has_its_own_room(toolchain, tmp_path):
    is_gbdk = toolchain.name == "gbdk"
    body = "add_LCD(h); add_SIO(h); add_TIM(h); add_JOY(h);" * 4 + "add_JOY(h); set_interrupts(31);"
    found = warnings(toolchain, tmp_path, body + "send_byte();" * is_gbdk)
    rooms = [each.cause.partition(" handlers")[0].replace("has room for ", "") for each in found]
    assert rooms == ["add_LCD 3", "add_SIO 3"] * is_gbdk + ["add_JOY 4"]


@pytest.mark.parametrize(
    ("enable", "count"),
    [("", 1), ("set_interrupts(5);", 0), ("IE_REG |= 4;", 0), ("*(uint8_t *)0xFFFF = 5;", 0)],
)
def test_a_handler_whose_interrupt_stays_off(toolchain, tmp_path, enable, count):
    tiles = "const uint8_t tiles[] = {0xE0, 0xFF, 0xFC};"
    found = warnings(toolchain, tmp_path, f"add_TIM(h); {enable}", tiles)
    assert [each.check for each in found] == ["interrupt-off"] * count


def test_a_plain_function_at_a_vector(toolchain, tmp_path):
    top = "void plain(void) { v++; }\nvoid good(void) CRITICAL INTERRUPT { v++; }\n"
    top += 'void nested(void) INTERRUPT { v++; }\nvoid naked(void) NAKED { __asm__("jp _good"); }\n'
    for number, name in enumerate(("plain", "good", "nested", "naked")):
        top += VECTOR.format(0x48 + 8 * number, f"to_{name}", name)
    found = warnings(toolchain, tmp_path, "", top)
    assert [(each.check, each.symbols) for each in found] == [("plain-handler", ("plain",))]


def test_printf_takes_the_lcds_vector(tmp_path):
    top = "#include <stdio.h>\n" + VECTOR.format(0x48, "own", "h")
    with pytest.raises(CartsmithError, match=r"ISR_VECTOR .* add_LCD, which GBDK's printf"):
        warnings(toolchain_named("gbdk"), tmp_path, 'printf("%d", v);', top)
