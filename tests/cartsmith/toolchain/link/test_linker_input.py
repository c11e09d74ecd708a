"""The skeleton must give the addresses that the linker lists for the real objects."""

import pytest

from cartsmith.rom import Header, Mapper
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.object_cache import Cache
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.link import sdld
from cartsmith.toolchain.link.linker import link
from cartsmith.toolchain.link.linker_input import skeleton_of
from tests.cartsmith.toolchain.game import PROGRAMS, build
from tests.files import write

# The order of FIRST and SECOND is that of their first mention, even though that one is empty.
SOURCES = {
    "order.s": " .area FIRST\n .area SECOND\n .area _HOME\n_home:: .dw _home\n",
    "filled.s": " .area _GSINIT\n .area SECOND\n_two:: .ds 2\n .area FIRST\n_one:: .ds 1\n",
    "label.s": " .area _CODE\n .area _HOME\n1$:\n .area _GSINIT\n .area _CODE\n .dw end\n"
    " .db <end, >end\n .area _LIT\nend:\n",
    "fixed.s": " .area PLACED (ABS)\n .org 0x3000\n_low:: .db 1\n .org 0x3100\n_high:: .db 2\n",
    "library.c": "#include <string.h>\nlong cube(long n) { return n * n * strlen((char *)n) / 7; }",
}


def real_objects(objects, flags):
    records = skeleton_of(objects, flags)[1]
    return "".join(each.code for each in objects).encode(), records


def outputs_of(toolchain, objects, folder, **options):
    link(toolchain, objects, {folder / "game.gb": Header(mapper=Mapper.MBC5)}, **options)
    outputs = {file.name: file.read_bytes() for file in folder.iterdir()}
    if "game.cdb" in outputs:  # Symbols at one address come in any order.
        outputs["game.cdb"] = sorted(outputs["game.cdb"].splitlines())
    return outputs


def compiled(toolchain, folder, debug=False):
    write(folder, SOURCES)
    sources = [PROGRAMS / "banks/main.c", PROGRAMS / "banks/far.c"]
    sources += [folder / name for name in SOURCES]
    objects = [folder / f"{source.name}.o" for source in sources]
    for source, output in zip(sources, objects, strict=True):
        compile_source(toolchain, source, output, CompileOptions(source.parent, debug=debug))
    return objects


@pytest.mark.parametrize("debug", [False, True])
def test_the_outputs_are_those_of_the_real_objects(toolchain, tmp_path, monkeypatch, debug):
    objects = compiled(toolchain, tmp_path, debug)
    by_skeleton = outputs_of(toolchain, objects, tmp_path / "skeleton", debug=debug)
    monkeypatch.setattr(sdld, "skeleton_of", real_objects)
    assert by_skeleton == outputs_of(toolchain, objects, tmp_path / "real", debug=debug)


def test_a_flag_can_name_the_bank_of_a_function(toolchain, tmp_path):
    far = "#pragma bank 2\nvoid far(void) __banked {}\n"
    main = "extern char its_bank; volatile char got;\nvoid main(void) { got = (char)&its_bank; }\n"
    files, flags = {"main.c": main, "far.c": far}, ("-Wl-g_its_bank=b_far",)
    rom, _ = build(toolchain, tmp_path, files, Header(mapper=Mapper.MBC5), flags=flags)
    assert rom.exists()


def test_a_listing_is_reused_only_while_nothing_moves(toolchain, tmp_path, monkeypatch):
    objects, cache, runs = compiled(toolchain, tmp_path), Cache(tmp_path / "cache", ""), []
    monkeypatch.setattr(sdld, "run", lambda *words, run=sdld.run: runs.append(words) or run(*words))
    counts = []
    for data in (".db 1", ".db 2", ".dw 2"):
        write(tmp_path, {"order.s": f" .area _HOME\n_home:: {data}\n"})
        compile_source(toolchain, tmp_path / "order.s", objects[2], CompileOptions(tmp_path))
        runs.clear()
        reused = outputs_of(toolchain, objects, tmp_path / "reused", cache=cache)
        counts.append(len(runs))
        assert reused == outputs_of(toolchain, objects, tmp_path / "fresh")
    assert counts == [2, 1, 2]
