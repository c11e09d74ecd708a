"""A call gets a warning just if it prints something other than its author meant."""

import pytest

from cartsmith.rom import Header
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.object_cache import Cache
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.link.linker import link
from tests.cartsmith.toolchain.game import build, program, running
from tests.files import write

HEAD = """#include "check.h"
#include <stdio.h>
typedef uint8_t byte;
#define PAIR "%c" "%c"
volatile uint8_t three = 3, x = 'X', list[2] = {4, 5};
volatile uint16_t big = 300;
volatile uint32_t score = 70000;
uint8_t six(void) { return 6; }
char out[32][16];
void main(void) {
"""
# The arguments, and what they should print.
CALLS = [
    ('"%u %d", three, -three', "3 -3"),
    ('"%c%c", (char)x, (byte)x', "XX"),
    ("PAIR, x, x", "XX"),
    ('"%u%c", big, x', "300X"),
    ('"%c%u", x, big', "X300"),
    ('"%u %u", (uint8_t)three, big', "3 300"),
    ('"%hu %u", ((byte)(three + 1)), big', "4 300"),
    ('"%hu,%u", (byte)three + 1, big', "4,300"),
    ('"%u;%u", (byte)three + 1, big', "4;300"),
    ('"%hu %hu", (byte)list[1], (byte)three', "5 3"),
    ('"%hu %d", (byte)six(), big', "6 300"),  # SDCC drops this cast.
    ('"%d %u", (byte)six(), big', "6 300"),
    ('"%u", score', "70000"),
    ('"%d %d", (int)score - 4464, big, three', "0 300"),
    ('"%s(%x,", "a,\\"", big', 'a,"(012C,'),
    ('"%04x %02hx", big, (byte)three', "012C 03"),
    ('"%02x", three', "03"),
    ('"%3d", three', "  3"),
    ('"%i", three', "3"),
    ('"%u % off", three', "3 % off"),
    ('"%u %x", big', "300 ?"),
]


def lines_warned_of(linked):
    return [each.line for each in linked.warnings if each.check == "printf-arguments"]


def test_just_the_calls_that_misprint(toolchain, tmp_path):
    body = "".join(f"sprintf(out[{n}], {call});\n" for n, (call, _) in enumerate(CALLS))
    files = program("check.h") | {"main.c": f"{HEAD}{body}FINISH(); }}\n"}
    rom, linked = build(toolchain, tmp_path, files)
    with running(rom) as run:
        run.finish()
        out = run.read("_out", 16 * len(CALLS))
    printed = [out[at : at + 16].partition(b"\0")[0] for at in range(0, len(out), 16)]
    wrong = [
        call for (call, meant), got in zip(CALLS, printed, strict=True) if got != meant.encode()
    ]
    first = HEAD.count("\n") + 1
    assert [CALLS[line - first][0] for line in lines_warned_of(linked)] == wrong
    assert len(wrong) == 11


def test_each_function_has_its_own_rules(toolchain, tmp_path):
    code = """void sprintf(char *, char *, ...); void EMU_printf(const char *, ...);
    void gprintf(char *, ...); void printf(char *a, ...) { *a = 0; }
    volatile char c; void main(void) { volatile char frame[6];
    EMU_printf("%c %hu %04d %f", c, (char)c, c, c);
    EMU_printf("%c %d", (char)c, c);
    sprintf(0, "%c %d", (char)c, c);
    sprintf(0, "%c %d",
           c, c);
    gprintf("%d %u", (char)c, c);
    gprintf("%d %d", c, c);
    printf("%lu", 1L);
    frame[0] = 1; sprintf(0, "%d", c);
    }"""
    lacking = ("gprintf", "EMU_printf") if toolchain.name == "sdcc" else ()
    flags = tuple(f"-Wl-g_{name}=0x150" for name in lacking)
    _, linked = build(toolchain, tmp_path, {"main.c": code}, flags=flags)
    assert lines_warned_of(linked) == [5, 7, 10]


@pytest.mark.parametrize("debug", [False, True])
def test_cached_and_spliced_compiles_know_as_much(toolchain, tmp_path, debug):
    code = (
        "#include <stdio.h>\nvolatile char __at(0xD000) a[{}]; char c;\nchar __at(0xD010) b;\n"
        'void show(void) {{ sprintf(a, "%c%c", c, c); }}\nvoid main(void) {{ a[0] = {}; }}\n'
    )
    options = CompileOptions(tmp_path, debug=debug, cache=Cache(tmp_path / "cache", "test"))

    def found(text):
        write(tmp_path, {"main.c": text})
        compile_source(toolchain, tmp_path / "main.c", tmp_path / "main.o", options)
        linked = link(toolchain, [tmp_path / "main.o"], {tmp_path / "a.gb": Header()})
        return [each.check for each in linked.warnings], lines_warned_of(linked)

    checks, lines = found(code.format(16, 1))
    assert ("at-overlap" in checks, lines) == (False, [4])
    assert found("\n" + code.format(16, 1)) == (checks, [5])
    assert found(code.format(16, 2)) == (checks, [4])
    assert found(code.format(17, 2)) == ([*checks, "at-overlap"], [4])
