import os
import pickle
import shutil
import subprocess
import tempfile

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.toolchain.compile import assembler
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.editor import clangd_arguments
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.programs.installation import Toolchain
from cartsmith.toolchain.programs.process import run
from tests.cartsmith.toolchain.game import build
from tests.files import write

MAIN = "void main(void) {}\n"
AWKWARD = "é ü, 日本 #1 $x (it's) 50%"


def compiled(toolchain, root, files, **options):
    write(root, files)
    source = root / next(iter(files))
    return compile_source(toolchain, source, root / "out.o", CompileOptions(root, **options))


def problems(toolchain, root, files, **options):
    with pytest.raises(CartsmithError) as caught:
        compiled(toolchain, root, files, **options)
    assert not (root / "out.o").exists()
    return caught.value.problems


def own(result, root):
    files = [file for file in result.dependencies if root in file.parents]
    return {file.relative_to(root).as_posix() for file in files}


def test_c_depends_on_the_headers_and_binaries_that_it_reads(toolchain, tmp_path):
    files = {
        "src/a.c": '#include "a.h"\n#if 0\n#include "unused.h"\n#endif\n#include <gb/gb.h>\n'
        'void f(void) __naked { __asm__(".incbin \\"res/b.bin\\""); }\n',
        "src/a.h": '#include "deep one.h"\n',
        "inc/deep one.h": "",
        "src/unused.h": "",
        "res/b.bin": "x",
    }
    result = compiled(toolchain, tmp_path, files, includes=(tmp_path / "inc",))
    assert own(result, tmp_path) == files.keys() - {"src/unused.h"}
    assert "gb.h" in {file.name for file in result.dependencies}
    assert all(file.is_file() for file in result.dependencies)


def test_assembly_depends_on_includes_at_any_depth(toolchain, tmp_path):
    files = {
        "src/a.s": '\ufeff .include "near.inc"\r\n; .include "unused.inc"\r\n .area _CODE\r\n'
        'data:: .incbin "res/b.bin"\r\n .db FAR',
        "src/near.inc": "\t.INCLUDE /far.inc/\n",
        "inc/far.inc": "FAR = 1\n",
        "src/unused.inc": "",
        "res/b.bin": "x",
    }
    result = compiled(toolchain, tmp_path, files, includes=(tmp_path / "inc",))
    assert own(result, tmp_path) == files.keys() - {"src/unused.inc"}


@pytest.mark.parametrize(
    ("files", "file", "line", "words"),
    [
        ({"a.c": "\nvoid f(void) { x = 1; }\n"}, "a.c", 2, "Undefined identifier 'x'"),
        ({"a.c": "int x;\nint y = ;\n"}, "a.c", 2, "syntax error"),
        ({"a.c": '#include "h.h"\n', "h.h": "\n\n#error stop\n"}, "h.h", 3, "stop"),
        ({"a.c": '\n#include "gone.h"\n'}, "a.c", 2, "gone.h"),
        ({"a.c": 'void f(void) {\n\n __asm__("bogus a");\n}\n'}, "a.c", 3, "bogus a"),
        ({"a.s": " nop\n bogus a\n"}, "a.s", 2, "Error"),
        ({"a.s": ' .include "i.inc"\n', "i.inc": "\n\n bogus\n"}, "i.inc", 3, "Error"),
        ({"a.s": '\n .include "gone.inc"\n'}, "a.s", 2, "gone.inc"),
        ({"a.c": MAIN.encode("utf-16")}, "a.c", 1, "UTF-16"),
    ],
)
def test_errors_name_file_and_line(toolchain, tmp_path, files, file, line, words):
    root = tmp_path / "é b"
    first = problems(toolchain, root, files)[0]
    assert (first.file, first.line) == (root / file, line)
    assert words in first.cause


def test_warnings_are_passed_on_and_can_be_made_errors(toolchain, tmp_path):
    files = {"a.c": "\n\nvoid f(void) { int unused; }\n"}
    assert "unused" in problems(toolchain, tmp_path, files, flags=("--Werror",))[0].cause
    (warning,) = compiled(toolchain, tmp_path, files).warnings
    assert (warning.file, warning.line) == (tmp_path / "a.c", 3)
    assert compiled(toolchain, tmp_path, {"a.c": MAIN}, flags=("--Werror",)).warnings == ()


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("#include <gb/drawing.h>\n", "<gb/drawing.h>"),
        ("#include <rand.h>\n", "<rand.h>"),
        ("#include <gb/gb.h>\nvoid f(void) { set_bkg_submap(0,0,1,1,0,1); }\n", "set_bkg_submap"),
        ("#include <gb/gb.h>\nvoid f(void) { DISABLE_OAM_DMA; }\n", "DISABLE_OAM_DMA"),
        ("#include <gb/gb.h>\njoypads_t pads;\n", "joypads_t"),
        ("void refresh_OAM(void);\nvoid main(void) { refresh_OAM(); }\n", "refresh_OAM"),
        ('#include <stdio.h>\nvoid main(void) { puts("hi"); }\n', "puts"),
    ],
)
def test_what_only_gbdk_has_is_named(sdcc, tmp_path, code, name):
    with pytest.raises(CartsmithError) as caught:
        build(sdcc, tmp_path, {"a.c": code})
    message = str(caught.value.problems[0])
    assert name in message
    assert "GBDK" in message
    assert "cartsmith toolchain install gbdk" in message


def test_a_typing_slip_is_not_blamed_on_gbdk(sdcc, tmp_path):
    found = problems(sdcc, tmp_path, {"a.c": "void f(void) { my_own(1); }\n"})
    assert "GBDK" not in str(CartsmithError(found))


def test_a_sound_banked_function_gets_no_message(toolchain, tmp_path):
    code = (
        "#pragma bank 2\n#include <gb/gb.h>\nvolatile uint8_t n;\n"
        "static void step(void) { if (n) n++; else n = 7; }\n"
        "uint8_t far(void) BANKED { while (n != 3) step(); return n ? n : 2; }\n"
    )
    assert not compiled(toolchain, tmp_path, {"a.c": code}).warnings


def test_defines_stay_text(toolchain, tmp_path):
    text = r"a 'b' \"c\" $HOME `d` %s, */ é"
    code = "const char text[] = TEXT;\nconst char twice = TWICE(21);\n" + MAIN
    defines = (("TEXT", f'"{text}"'), ("TWICE(x)", "((x) * 2)"))
    rom, _ = build(toolchain, tmp_path, {"a.c": code}, defines=defines)
    assert text.replace("\\", "").encode() + b"\0*" in rom.read_bytes()


@pytest.mark.parametrize("spelling", ["-DVALUE=5", "-Wf-DVALUE=5"])
def test_flags_in_either_spelling(toolchain, tmp_path, spelling):
    files = {"a.c": '_Static_assert(VALUE == 5, "");\n' + MAIN}
    assert compiled(toolchain, tmp_path, files, flags=(spelling, "-Wl-m")).warnings == ()


def test_a_makefiles_header_flags_point_to_cart_yaml(toolchain, tmp_path):
    assert "cart.yaml" in problems(toolchain, tmp_path, {"a.c": MAIN}, flags=("-Wm-yC",))[0].hint


@pytest.mark.parametrize("debug", [False, True])
def test_same_bytes_from_any_folder(toolchain, tmp_path, monkeypatch, debug):
    files = {
        "my src/é main.c": '#include "h é.h"\n'
        "const char about[] = __FILE__ __DATE__ __TIME__;\nvoid main(void) { helper(); }\n",
        "my src/-a b.s": ' .include "é.inc"\n .area _CODE\n_helper:: ld a, #ONE\n ret\n',
        f"{AWKWARD}/h é.h": "void helper(void);\n",
        f"{AWKWARD}/é.inc": "ONE = 1\n",
    }

    # On Windows, the names inside a project must be in the code page, and those in code ASCII.
    plain = str.maketrans("éü日本", "eujp") if os.name == "nt" else {}
    files = {name.translate(plain): text.translate(plain) for name, text in files.items()}

    def outputs(root):
        includes = (root / AWKWARD.translate(plain),)
        rom, _ = build(toolchain, root, files, includes=includes, debug=debug)
        return {file.name: file.read_bytes() for file in rom.parent.rglob("*.*")}

    first = outputs(tmp_path / "plain")
    assert b" main.cJan  1 197000:00:00" in first["game.gb"]
    (tmp_path / "temp é, x").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp é, x"))
    assert outputs(tmp_path / "deeper" / AWKWARD) == first


def test_the_toolchain_crosses_to_another_process(toolchain):
    assert pickle.loads(pickle.dumps(toolchain)) == toolchain
    assert toolchain.version.startswith("4.")


@pytest.mark.skipif(not shutil.which("clang"), reason="clang is not installed")
def test_clang_reads_the_sources_with_the_arguments_for_clangd(toolchain, tmp_path):
    code = (
        "#include <gbdk/platform.h>\n#include <gbdk/metasprites.h>\n#include <string.h>\n"
        '#include <stdbool.h>\n_Static_assert(sizeof(int) == 2 && LIVES == 3, "");\nBANKREF(f)\n'
        "void f(void) BANKED { CRITICAL { SHOW_BKG; SWITCH_ROM(2); } memset(_SRAM, 0, 4); }\n"
    )
    write(tmp_path, {"a.c": code + MAIN})
    options = CompileOptions(tmp_path, defines=(("LIVES", "3"),))
    command = [*clangd_arguments(toolchain, tmp_path / "a.c", options), "-fsyntax-only"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("folder", ["50%", "long" * 30])
def test_a_path_that_would_crash_lcc_is_refused(toolchain, tmp_path, folder):
    gbdk = Toolchain("gbdk", toolchain.programs, tmp_path / folder, "")
    assert "lcc cannot run from" in problems(gbdk, tmp_path, {"a.c": MAIN})[0].cause


def test_output_lost_to_a_full_disk_is_noticed(sdcc, tmp_path, monkeypatch):
    def run_on_a_full_disk(*arguments):
        step = run(*arguments)
        for file in tmp_path.glob("temp/*/a.[os]*"):
            file.write_bytes(file.read_bytes()[:60])
        return step

    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    monkeypatch.setattr(assembler, "run", run_on_a_full_disk)
    assert "disk full" in problems(sdcc, tmp_path, {"a.s": " .db 1, 2, 3\n"})[0].hint


def test_includes_that_start_with_a_byte_order_mark(toolchain, tmp_path):
    files = {
        "src/a.s": ' .area _CODE\n_main:: ret\n .include "deep/one.inc"\n',
        "src/deep/one.inc": '\ufeff .include "deep/two.inc"\r\n'
        ' .incbin "src/deep/two.inc", 0, 3\r\n',
        "src/deep/two.inc": '\ufeff .ascii "mark"\r\n',
    }
    rom, _ = build(toolchain, tmp_path / "é b", files)
    assert b"\xc9mark\xef\xbb\xbf" in rom.read_bytes()
    first = problems(toolchain, tmp_path, files | {"src/deep/two.inc": "\ufeff bogus\n"})[0]
    assert (first.file, first.line) == (tmp_path / "src/deep/two.inc", 1)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
@pytest.mark.parametrize(
    ("source", "code", "text"),
    [
        ("a.c", '#include "near.h"\nchar a = ONE;\n', "#define ONE 1\r\n"),
        ("a.s", ' .include "far.h"\n .db ONE\n', "ONE = 1\r\n"),
    ],
)
def test_a_header_in_utf_16_is_named(toolchain, tmp_path, source, code, text, encoding):
    files = {source: code, "near.h": "#include <far.h>\n", "inc/far.h": text.encode(encoding)}
    (problem,) = problems(toolchain, tmp_path, files, includes=(tmp_path / "inc",))
    assert (problem.file, problem.cause) == (
        tmp_path / "inc/far.h",
        "the compiler cannot read UTF-16",
    )


@pytest.mark.parametrize("name", ["MAIN.C", "it's (1).c", "a+b=c, d;e@[f]!.c", "{x}/a{b.c"])
@pytest.mark.parametrize("debug", [False, True])
def test_any_name_of_a_c_file(toolchain, tmp_path, name, debug):
    code = (
        '#include <gb/gb.h>\n_Static_assert((char)-1 < 0, "");\nvoid main(void) { DISPLAY_ON; }\n'
    )
    assert compiled(toolchain, tmp_path, {name: code}, debug=debug).warnings == ()
    assert "S _main Def" in (tmp_path / "out.o").read_text()
