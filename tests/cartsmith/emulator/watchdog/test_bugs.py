"""The checks that follow pointers and calls, and what their faults say."""

import shutil
from itertools import pairwise

import pytest

from cartsmith.cli import main
from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.testing import boot
from cartsmith.testing.watchdog import HardwareFault
from cartsmith.toolchain.compile.rgbds.program import find_rgbasm
from tests.cartsmith.emulator.watchdog.bugs import BUGS, CORRECT, NUMBERS, line_with, make_bugs
from tests.cartsmith.project.tiny import replace
from tests.cartsmith.toolchain.game import toolchain_named
from tests.files import write

ELEVEN_SECONDS = 660


@pytest.fixture(scope="module", params=["sdcc", "gbdk"])
def rom(request, tmp_path_factory):
    toolchain_named(request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CARTSMITH_TOOLCHAIN", request.param)
        yield make_bugs(tmp_path_factory.mktemp("my bugs"))


def start(rom, name):
    console = boot(rom)
    console.tick(10)
    console.write_int("which", NUMBERS[name])
    return console


def fault_of(rom, name):
    with pytest.raises(HardwareFault) as caught:
        start(rom, name).tick(ELEVEN_SECONDS, render=False)
    return caught.value


def copy_of(rom, tmp_path):
    return shutil.copytree(rom.parents[1], tmp_path / "moved") / "build" / rom.name


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_is_named_at_its_line(rom, name):
    bug, fault = BUGS[name], fault_of(rom, name)
    file, line = line_with(rom.parents[1], bug.culprit or bug.code)
    first, quoted, *_ = str(fault).split("\n")
    assert fault.check == bug.check
    assert first.startswith(f"{file}:{line}: ") and first.endswith(f" [{bug.check}]")
    assert bug.cause in first and (bug.culprit or bug.code) in quoted
    assert fault.backtrace[-1].routine == "main"


@pytest.mark.parametrize("name", CORRECT)
def test_correct_code_raises_no_alarm(rom, name):
    console = start(rom, name)
    console.tick(ELEVEN_SECONDS + 30, render=False)
    assert bool(console.value("which")) == ("for (;;)" in CORRECT[name])


@pytest.mark.parametrize(
    ("name", "routines"),
    [
        ("tail call", ["inner", "last", "run", "main"]),
        ("far argument", ["sum_far", "run", "main"]),
        ("local", ["memset", "smash", "run", "main"]),
        ("handler", ["on_frame", "vsync", "wait_far", "run", "main"]),
        ("spin", ["run", "main"]),
    ],
)
def test_the_backtrace_goes_through_jumps_banks_and_interrupts(rom, name, routines):
    frames = fault_of(rom, name).backtrace
    assert [frame.routine for frame in frames] == routines
    assert [frame.interrupt for frame in frames if frame.interrupt] == ["VBlank"] * (
        name == "handler"
    )
    assert (frames[-1].file, frames[-1].line) == line_with(rom.parents[1], "run();")
    for inner, outer in pairwise(frames[:-1]):
        assert inner.interrupt or inner.routine in outer.text


@pytest.mark.parametrize("silenced", ["bounds", "list", "inner"])
def test_a_check_an_object_or_a_function_can_be_allowed(rom, silenced):
    console = start(rom, "tail call")
    console.allow(silenced)
    console.tick(3)
    assert console.value("lives") == 2
    console.write_int("which", NUMBERS["null call"])
    with pytest.raises(HardwareFault, match="null"):
        console.tick(3)


def test_allowing_one_object_leaves_the_others_checked(rom):
    console = start(rom, "struct")
    console.allow("list")
    with pytest.raises(HardwareFault, match="foes"):
        console.tick(3)
    with pytest.raises(CartsmithError, match="no check is named 'lsit'"):
        console.allow("lsit")


def test_lines_are_right_after_a_spliced_build_and_after_a_comment(rom, tmp_path):
    rom = copy_of(rom, tmp_path)
    root = rom.parents[1]
    assert fault_of(rom, "write").backtrace[0].file == root / "src/main.c"
    build(root)
    for old, new in [
        ("void count(void) { out++; }", "void count(void) {\n    out += 2;\n    out ^= 1;\n}"),
        ("void run(void) {", "/* A comment\n * makes no new ROM. */\nvoid run(void) {"),
    ]:
        replace(root / "src/main.c", old, new)
        build(root)
        frame = fault_of(rom, "write").backtrace[0]
        assert (frame.file, frame.line) == line_with(root, "list[four] = 1;")


def test_a_source_that_has_changed_since_the_build_gives_no_wrong_line(rom, tmp_path):
    rom = copy_of(rom, tmp_path)
    replace(rom.parents[1] / "src/main.c", "void count(void) { out++; }", "void count(void) {\n}")
    fault = fault_of(rom, "write")
    assert fault.backtrace[0].file is None and "past the end of list" in str(fault)


def test_a_rom_from_another_build_gets_its_symbols(rom, tmp_path):
    for suffix in (".gb", ".sym"):
        shutil.copy(rom.with_suffix(suffix), tmp_path)
    fault = fault_of(tmp_path / rom.name, "null call")
    assert [(each.routine, each.file) for each in fault.backtrace] == [
        ("run", None),
        ("main", None),
    ]
    assert "assert(four == 5) fails" in str(fault_of(tmp_path / rom.name, "assert"))


def test_a_functions_last_call_has_its_own_line(rom):
    assert fault_of(rom, "tail call").backtrace[1].text == "inner(n);"


def test_a_time_out_says_where_the_game_is(rom):
    file, line = line_with(rom.parents[1], BUGS["spin"].code)
    console = start(rom, "spin")
    with pytest.raises(TimeoutError) as caught:
        console.run_until(lambda: False, limit=5)
    assert f" run, {file}:{line}\n  called from main" in str(caught.value)
    with pytest.raises(TimeoutError) as caught:
        console.call("run", limit=1000)
    assert str(caught.value).endswith(f" run, {file}:{line}")


def test_profile_calls_a_hang_a_hang(tmp_path, capsys):
    source = "#include <gb/gb.h>\nvoid main(void) {\n while (sys_time < 99) vsync();\n for (;;);\n}"
    write(tmp_path, {"cart.yaml": "name: h\nsources: [main.c]\n", "main.c": source})
    assert main(["profile", str(tmp_path)]) == 1
    out, err = capsys.readouterr()
    assert "main.c:4: " in err and "[hang]" in err
    assert "busy" not in out and "Missed" not in out


ASSEMBLY = {
    "sdas": (
        '.area _CODE\n.macro twice\n nop\n nop\n.endm\n_f:: twice\n.include "part.inc"\n ret\n',
        "1$: nop\n ld (0xF000), a\n",
    ),
    "rgbasm": (
        'SECTION "a", ROM0\nMACRO twice\n nop\n nop\nENDM\n_f:: twice\nINCLUDE "part.inc"\n ret\n',
        ".here: nop\n ld [$F000], a\n",
    ),
}


@pytest.mark.parametrize("dialect", ASSEMBLY)
def test_assembly_gets_its_own_file_and_line(tmp_path, dialect):
    if dialect == "rgbasm" and not find_rgbasm():
        pytest.skip("rgbasm is neither on PATH nor in $RGBDS")
    files = dict(zip(("src/f.s", "src/part.inc"), ASSEMBLY[dialect], strict=True))
    files["src/main.c"] = "void f(void);\nvoid main(void) {\n    f();\n    for (;;);\n}\n"
    write(tmp_path, {"cart.yaml": "name: a\nsources: [src]\n", **files})
    with pytest.raises(HardwareFault) as caught:
        boot(build(tmp_path).roms["dual"]).tick(20)
    places = [(each.file.name, each.line) for each in caught.value.backtrace]
    assert places == [("part.inc", 2), ("main.c", 3)]
