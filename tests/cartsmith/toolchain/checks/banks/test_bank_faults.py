"""Each mistake with banks: its words, that it goes wrong in an emulator, and that its cure works.

A program is built twice: `CURE(x)` is nothing the first time, and x the second. `FAULT(x)` is
the reverse.
"""

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.rom import Header, Mapper
from cartsmith.toolchain.link.linker import link
from tests.cartsmith.toolchain.game import DONE, PROGRAMS, build, running

MBC5 = Header(mapper=Mapper.MBC5)
FRAMES = 120


@pytest.fixture(autouse=True)
def in_the_project(tmp_path, monkeypatch):
    """There the link finds the sources, for their line numbers."""
    monkeypatch.chdir(tmp_path)


def source(bank, code):
    """The code is on line 3."""
    return f"#pragma bank {bank}\n#include <gb/gb.h>\n{code}\n"


def main(declarations, body):
    return {
        "check.h": (PROGRAMS / "check.h").read_text(),
        "main.c": f'#include "check.h"\n#include <gb/gb.h>\n{declarations}\n'
        f"void main(void) {{ {body} FINISH(); for (;;) {{}} }}\n",
    }


def works(rom):
    with running(rom) as run:
        run.emulator.tick(FRAMES, False)
        return run.read("_done")[0] == DONE and run.read("_failed_line", 2) == bytes(2)


def built(toolchain, root, files, *, cured=False, header=MBC5):
    """Returns the ROM, and its problems. An error is silenced, to see the ROM go wrong."""
    defines = (("CURE(x)", "x" if cured else ""), ("FAULT(x)", "" if cured else "x"))
    try:
        rom, linked = build(toolchain, root, files, header, defines=defines)
        problems = linked.warnings
    except CartsmithError as error:
        problems, rom = error.problems, root / "build" / "game.gb"
        assert not rom.exists()
        objects = [root / "build" / f"{name}.o" for name in files if not name.endswith(".h")]
        link(toolchain, objects, {rom: header}, silence=[each.check for each in problems])
    return rom, [f"{each.file.name}:{each.line}: {each.message}; {each.hint}" for each in problems]


# A bank of `ret`: a call that lands in it does nothing.
RETURNS = {"returns.s": " .area _CODE_3\n" + " ret\n" * 64}
ASKS = main("uint8_t ask(void) BANKED;", "CHECK(ask() == 42);")

FAULTS = {
    "plain-call": (
        {
            **ASKS,
            "ask.c": source(
                1,
                "uint8_t answer(void) CURE(BANKED); uint8_t decoy(void) { return 1; }\n"
                "uint8_t ask(void) BANKED {\n return answer() + 1;\n}",
            ),
            "answer.c": source(2, "uint8_t answer(void) CURE(BANKED) { return 41; }"),
        },
        "ask.c:5: ask, in bank 1, makes a plain call to answer, in bank 2 (answer.c)",
        "make answer BANKED",
    ),
    "missing-banked": (
        {
            **main("uint8_t twice(uint8_t) CURE(BANKED);", "CHECK(twice(21) == 42);"),
            "twice.c": source(1, "uint8_t twice(uint8_t n) BANKED { return 2 * n; }"),
        },
        "main.c:4: main, in bank 0, calls twice as a plain function, "
        "but it is BANKED, in bank 1 (twice.c)",
        "add BANKED to the prototype of twice",
    ),
    "far-read": (
        {
            **ASKS,
            "ask.c": source(
                1,
                "extern const uint8_t table[]; uint8_t index = 1;\n"
                "uint8_t peek(void) CURE(NONBANKED) {\n"
                " CURE(uint8_t saved = CURRENT_BANK; SWITCH_ROM(2);)\n"
                " uint8_t value = table[index];\n CURE(SWITCH_ROM(saved);)\n return value;\n}\n"
                "uint8_t ask(void) BANKED { return peek(); }",
            ),
            "table.c": source(2, "const uint8_t table[] = {41, 42};"),
        },
        "ask.c:6: peek, in bank 1, reads table, in bank 2 (table.c)",
        "read it in a NONBANKED function",
    ),
    "self-switch": (
        {
            **main("uint8_t n; void count(void) BANKED;", "count(); CHECK(n == 1);"),
            **RETURNS,
            "count.c": source(
                1,
                "extern uint8_t n; void inner(void) CURE(NONBANKED) {\n"
                " uint8_t saved = CURRENT_BANK;\n SWITCH_ROM(3); n++;\n SWITCH_ROM(saved);\n}\n"
                "void count(void) BANKED { inner(); }",
            ),
        },
        "count.c:5: inner, in bank 1, switches to bank 3 under its own code",
        "make inner NONBANKED",
    ),
    "banked-handler": (
        {
            **main(
                "volatile uint8_t ticks; void tick(void);",
                "SWITCH_ROM(3); CRITICAL { add_VBL(tick); } vsync(); vsync(); CHECK(ticks);",
            ),
            **RETURNS,
            "tick.c": source(
                2, "extern uint8_t ticks; void tick(void) CURE(NONBANKED) { ticks++; }"
            ),
        },
        "main.c:4: warning: the interrupt handler tick is in bank 2 (tick.c), "
        "and must be in bank 0",
        "make tick NONBANKED",
    ),
    "handler-bank": (
        {
            **main(
                "volatile uint8_t seen; void tick(void);",
                "SWITCH_ROM(3); CRITICAL { add_VBL(tick); } vsync(); vsync(); CHECK(seen == 42);",
            ),
            **RETURNS,
            "tick.c": source(
                2,
                "extern uint8_t seen; uint8_t index; extern const uint8_t table[];"
                " void tick(void) NONBANKED {\n"
                " CURE(uint8_t saved = CURRENT_BANK; SWITCH_ROM(2);)\n"
                " seen = table[index];\n CURE(SWITCH_ROM(saved);)\n}",
            ),
            "table.c": source(2, "const uint8_t table[] = {42};"),
        },
        "tick.c:5: warning: the interrupt handler tick uses table, in bank 2 (table.c), but any",
        "let it save CURRENT_BANK",
    ),
    "no-bank": (
        {
            **main("extern const uint8_t high[];", "SWITCH_ROM(CURE(1 +) 0); CHECK(*high == 42);"),
            "high.s": " .area _LIT\n .ds 0x4000\n_high:: .db 42\n",
        },
        "main.c:4: warning: main switches to bank 0, which MBC5 shows at $4000 in place of",
        "switch to bank 1",
    ),
    "far-argument": (
        {
            **ASKS,
            "ask.c": source(
                1,
                'uint8_t first(const char *text) BANKED; char copy[] = "*";\n'
                'uint8_t ask(void) BANKED {\n return first(FAULT("*") CURE(copy));\n}',
            ),
            "first.c": source(2, "uint8_t first(const char *text) BANKED { return *text; }"),
        },
        "ask.c:5: first reads with bank 2 in view, but ask passes it a string in bank 1",
        "pass a copy in RAM",
    ),
    "banked-main": (
        {
            "check.h": ASKS["check.h"],
            "main.c": source(
                2, '#include "check.h"\nvoid main(void) CURE(NONBANKED) { FINISH(); for (;;) {} }'
            ),
            "loop.s": " .area _CODE_1\n jr .\n",
        },
        "main.c:4: main is in bank 2, which is not in view when the console starts",
        "make main NONBANKED",
    ),
    "bank-number": (
        {
            **main(
                "BANKREF_EXTERN(table) extern const uint8_t table[];",
                "SWITCH_ROM(BANK(table)); CHECK(*table == 42);",
            ),
            "other.c": source(1, "FAULT(BANKREF(table)) const uint8_t other = 1;"),
            "table.c": source(2, "CURE(BANKREF(table))\nconst uint8_t table[] = {42};"),
        },
        "table.c:3: warning: BANK(table) is 1, but table is in bank 2",
        "define BANK(table) in the file of table",
    ),
}


@pytest.mark.parametrize("check", FAULTS)
def test_a_fault_is_named_and_goes_wrong_until_it_is_cured(toolchain, tmp_path, check):
    files, cause, cure = FAULTS[check]
    rom, (warning,) = built(toolchain, tmp_path, files)
    assert warning.startswith(cause) and f"[{check}]; {cure}" in warning
    assert not works(rom)
    rom, warnings = built(toolchain, tmp_path, files, cured=True)
    assert warnings == [] and works(rom)


def test_a_call_that_works_by_chance_breaks_when_a_file_grows(toolchain, tmp_path):
    files = dict(FAULTS["plain-call"][0])
    files["ask.c"] = files["ask.c"].replace("bank 1", "bank 255")
    files["answer.c"] = files["answer.c"].replace("bank 2", "bank 255")
    rom, (warning,) = built(toolchain, tmp_path, files)
    assert "ask, in bank 1, makes a plain call to answer, in bank 1 (answer.c)" in warning
    assert "warning" in warning and "only by chance" in warning and works(rom)
    files["answer.c"] += "const uint8_t more[16380] = {1};\n"
    rom.unlink()
    rom, (warning,) = built(toolchain, tmp_path, files)
    assert "5: ask, in bank 2, makes a plain call to answer, in bank 1 (answer.c) [" in warning
    assert not works(rom)


def test_a_banked_prototype_of_a_plain_function_does_not_link(toolchain, tmp_path):
    files = {**ASKS, "ask.c": source(2, "uint8_t ask(void) { return 42; }")}
    with pytest.raises(CartsmithError) as caught:
        build(toolchain, tmp_path, files, MBC5)
    assert str(caught.value) == (
        "main.c: ask is declared BANKED, but nothing defines it so: this file, in bank 0, calls "
        "the plain function in bank 2 (ask.c)\n  hint: add BANKED to the definition of ask"
    )
