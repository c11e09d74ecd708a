"""Prebuilt objects and libraries, made here by each toolchain and linked by each."""

import os
import re
import subprocess

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.rom import Header, Mapper, read_map, read_symbols
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.link.linker import link
from tests.cartsmith.toolchain.game import PROGRAMS, running, toolchain_named
from tests.files import write

ONE = {"one.c": "char one(void) { return 1; }\n"}


@pytest.fixture(scope="module", params=["sdcc", "gbdk"])
def maker(request):
    return toolchain_named(request.param)


def objects_of(toolchain, root, files):
    """As a Makefile would leave them, without cartsmith's notes."""
    write(root, files)
    objects = []
    for name in files:
        objects.append((root / name).with_suffix(".o"))
        compile_source(toolchain, root / name, objects[-1], CompileOptions(root))
        objects[-1].write_text(re.sub(r"(?m)^;.*\n", "", objects[-1].read_text()))
    return objects


def library_of(toolchain, root, files, name="lib/my.lib"):
    (root / name).parent.mkdir(exist_ok=True)
    objects = objects_of(toolchain, root, files)
    subprocess.run([toolchain.program("sdar"), "-rc", root / name, *objects], check=True)
    return root / name


def linked(toolchain, root, code, checks, prebuilt=(), flags=()):
    """Links a game whose main() makes those checks, and runs it."""
    main = f'#include "check.h"\n#include <gb/gb.h>\n{code}\n'
    main += f"void main(void) {{ {checks} FINISH(); for (;;) {{}} }}\n"
    write(root, {"main.c": main, "check.h": (PROGRAMS / "check.h").read_text()})
    compile_source(toolchain, root / "main.c", root / "main.obj", CompileOptions(root))
    roms = {root / "game.gb": Header(mapper=Mapper.MBC5)}
    result = link(toolchain, [root / "main.obj"], roms, prebuilt=prebuilt, flags=flags, root=root)
    with running(root / "game.gb") as game:
        game.finish()
    return result


def calls_one(toolchain, root, **options):
    return linked(toolchain, root, "char one(void);", "CHECK(one() == 1);", **options)


def test_only_the_modules_in_use_are_linked(maker, toolchain, tmp_path):
    files = {
        "a_module_with_a_long_name.c": "char two(void); char three(void) { return two() + 1; }\n",
        "two.c": "char start = 2;\nchar two(void) { return start; }\n",
        "unused.c": "void gone(void); void unused(void) { gone(); }\n",
    }
    prebuilt = [library_of(maker, tmp_path, files), *objects_of(maker, tmp_path, ONE)]
    assert (
        linked(toolchain, tmp_path, "char three(void);", "CHECK(three() == 3);", prebuilt).warnings
        == ()
    )
    sizes = {
        symbol.name: symbol.size
        for region in read_map(tmp_path / "game.map").regions
        for symbol in region.symbols
    }
    assert (sizes["_one"], sizes["_start"], "_unused" in sizes) == (3, 1, False)


def test_banked_code_counts_in_the_placement(maker, toolchain, tmp_path):
    code = """#pragma bank {bank}
#include <gb/gb.h>
BANKREF({name})
const char {name}_data[10000] = {{{number}}};
char {name}(void) BANKED {{ return CURRENT_BANK == BANK({name}) ? {name}_data[0] : 0; }}
""".replace("BANKREF({name})", "BANKREF({name})\nBANKREF_EXTERN({name})")
    files = {
        f"{name}.c": code.format(name=name, bank=bank, number=number)
        for number, (name, bank) in enumerate([("a", 255), ("b", 1), ("c", 255)], 1)
    }
    prebuilt = objects_of(maker, tmp_path, {"c.c": files.pop("c.c")})
    prebuilt.append(library_of(maker, tmp_path, files))
    declared = "".join(f"char {name}(void) BANKED;" for name in "abc")
    linked(toolchain, tmp_path, declared, "CHECK(a() == 1 && b() == 2 && c() == 3);", prebuilt)
    symbols = read_symbols(tmp_path / "game.sym")
    assert [symbols[f"_{name}_data"].bank for name in "bca"] == [1, 2, 3]


@pytest.mark.parametrize("kind", ["lib", "o"])
def test_the_games_definition_wins_even_inside_a_module(toolchain, tmp_path, kind):
    files = {"a.c": "char hook(void) { return 1; }\nchar run(void) { return hook() + 10; }\n"}
    made = (
        [library_of(toolchain, tmp_path, files)]
        if kind == "lib"
        else objects_of(toolchain, tmp_path, files)
    )
    code = "char run(void); char hook(void) { return 2; }"
    assert (
        linked(toolchain, tmp_path, code, "CHECK(hook() == 2 && run() == 12);", made).warnings == ()
    )


def test_a_module_that_keeps_its_own_variable_is_named(toolchain, tmp_path):
    made = library_of(
        toolchain, tmp_path, {"a.c": "char lives = 3;\nchar get(void) { return lives; }\n"}
    )
    result = linked(
        toolchain, tmp_path, "char get(void); char lives = 5;", "CHECK(lives == 5); get();", [made]
    )
    warning = str(result.warnings[0]).replace(os.sep, "/")
    assert warning.startswith("lib/my.lib(a.o): warning: lives is also defined")


def test_a_library_may_serve_the_toolchains_own(sdcc, tmp_path):
    made = library_of(sdcc, tmp_path, {"put.c": "char last;\nint putchar(int c) { return c; }\n"})
    linked(sdcc, tmp_path, "int puts(const char *);", 'puts("a");', [made])


@pytest.mark.parametrize(
    "flags",
    [
        ["-Wl-lmy lib/a.lib"],
        ["-Wl-lmy lib\\a.lib"],
        ["-Lmy lib", "-la"],
        ["-Wl-l", "my lib/a.lib"],
        ["-Wl-kmy lib/", "-Wl-la.lib"],
        ["-Wl-la", "-Wl-knowhere", "-Wl-kmy lib", "-Wl-lsm83.lib"],
    ],
)
def test_flags_count_from_the_root(toolchain, tmp_path, flags):
    made = library_of(toolchain, tmp_path, ONE, "my lib/a.lib")
    result = calls_one(toolchain, tmp_path, flags=flags)
    assert (made in result.dependencies, result.warnings) == (True, ())


def test_a_list_of_objects_and_windows_line_ends(toolchain, tmp_path):
    (made,) = objects_of(toolchain, tmp_path, ONE)
    write(tmp_path, {"one.o": made.read_text().replace("\n", "\r\n"), "old.lib": "one.o\r\n"})
    assert made in calls_one(toolchain, tmp_path, prebuilt=[tmp_path / "old.lib"]).dependencies


def test_an_object_that_sdcc_itself_built_for_a_debugger(maker, toolchain, tmp_path):
    write(tmp_path, ONE)
    command = [maker.program("sdcc"), "-msm83", "--debug", "-c", "-o", "one.rel", "one.c"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert calls_one(toolchain, tmp_path, prebuilt=[tmp_path / "one.rel"]).warnings == ()


def test_a_missing_library_is_named(toolchain, tmp_path):
    with pytest.raises(CartsmithError) as caught:
        calls_one(toolchain, tmp_path, flags=["-Wl-llib/gone.lib"])
    assert [each.message for each in caught.value.problems] == [
        "the library lib/gone.lib of the flag -Wl-llib/gone.lib is missing"
    ]
    (warning,) = linked(toolchain, tmp_path, "", "", flags=["-Wl-llib/gone.lib"]).warnings
    assert warning.message.startswith("warning: the library lib/gone.lib")


@pytest.mark.parametrize(
    ("note", "message"),
    [
        ("-mgbz80", "another calling convention"),
        ("-msm83 sdcccall(0)", "another calling convention"),
        ("-mz80 sdcccall(1)", "another CPU"),
        ("-msm83 sdcccall(1)", None),
    ],
)
def test_what_it_was_built_for(toolchain, tmp_path, note, message):
    (made,) = objects_of(toolchain, tmp_path, ONE)
    text = re.sub(r"(?m)^O .*\n", "", made.read_text())
    made.write_text(text.replace("M one\n", f"M one\nO {note}\n"))
    if message is None:
        assert calls_one(toolchain, tmp_path, prebuilt=[made]).warnings == ()
    else:
        with pytest.raises(CartsmithError, match=f"^one.o: it was built for {message}"):
            calls_one(toolchain, tmp_path, prebuilt=[made])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-40], "damaged or cut short"),
        (lambda data: data[:8] + data[8:].replace(b"\n", b"\r\n"), "damaged or cut short"),
        (lambda data: data.replace(b"\n", b"\r\n"), "damaged or cut short"),
        (lambda data: b"\x7fELF\0\0", "not an object or a library of SDCC's"),
        (lambda data: b"RGB9\0", "RGBDS made it"),
        (lambda data: b"", "not an object or a library"),
        (lambda data: b"XL3\nA _CODE\n", "damaged or too old"),
    ],
)
def test_a_file_that_is_no_library(sdcc, tmp_path, damage, message):
    made = library_of(sdcc, tmp_path, ONE)
    made.write_bytes(damage(made.read_bytes()))
    with pytest.raises(CartsmithError, match=f"my.lib: .*{message}"):
        calls_one(sdcc, tmp_path, prebuilt=[made])
