"""Leaving the empty areas out of the linker's input must change nothing that it makes."""

import pytest

from cartsmith.rom import Header, Mapper
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.link import linker_input
from cartsmith.toolchain.link.linker import link
from cartsmith.toolchain.objects.object_file import read_object
from tests.cartsmith.toolchain.game import PROGRAMS
from tests.files import write

# The order of FIRST and SECOND is that of their first mention, even though that one is empty.
ASSEMBLY = {
    "order.s": " .area FIRST\n .area SECOND\n .area _HOME\n_home:: .dw _home\n",
    "filled.s": " .area _GSINIT\n .area SECOND\n_two:: .ds 2\n .area FIRST\n_one:: .ds 1\n",
    "label.s": " .area _CODE\n .area _HOME\n1$:\n .area _GSINIT\n .area _CODE\n .dw end\n"
    " .db <end, >end\n .area _LIT\nend:\n",
}


@pytest.mark.parametrize("debug", [False, True])
def test_the_outputs_are_the_same_without_empty_areas(toolchain, tmp_path, monkeypatch, debug):
    write(tmp_path, ASSEMBLY)
    sources = [PROGRAMS / "banks/main.c", PROGRAMS / "banks/far.c"]
    sources += [tmp_path / name for name in ASSEMBLY]
    objects = [tmp_path / f"{source.name}.o" for source in sources]
    for source, output in zip(sources, objects, strict=True):
        compile_source(toolchain, source, output, CompileOptions(source.parent, debug=debug))

    outputs, area_counts = [], []
    for cost in (0, 10**9):  # Of numbering anew: so always, then never.
        monkeypatch.setattr(linker_input, "_SYMBOLS_A_LINE", cost)
        folder = tmp_path / str(cost)
        link(toolchain, objects, {folder / "game.gb": Header(mapper=Mapper.MBC5)}, debug=debug)
        outputs.append({file.name: file.read_bytes() for file in folder.iterdir()})
        names = linker_input.write_objects(list(map(read_object, objects)), folder, debug)
        area_counts.append(sum((folder / name).read_text().count("\nA ") for name in names))
    assert outputs[0] == outputs[1] and area_counts[0] < area_counts[1]
