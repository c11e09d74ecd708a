"""The imported game has the bytes that its own build gives."""

import subprocess
import sys

import pytest

from cartsmith.project import build
from cartsmith.project.cart import load_cart
from cartsmith.rom import header
from tests.cartsmith.importer.projects import MAIN, constant, imported, needs_gbdk, needs_make
from tests.cartsmith.project.tiny import value_of
from tests.files import write

AFTER_THE_HEADER = 0x150
MIDDLE_STEP = {
    "Makefile": """\
game.gb: main.c out/note.o
\t$(GBDK_HOME)/bin/lcc -o $@ $^
out/note.o: note.txt
\tmkdir -p out
\t$(PYTHON) upper.py $< -o out/note.raw
\t$(GBDK_HOME)/bin/gbcompress out/note.raw out/note.packed
\t$(PYTHON) embed.py out/note.packed -o out/note.c
\t$(GBDK_HOME)/bin/lcc -c -o $@ out/note.c
PYTHON = python
""",
    "note.txt": "a" * 16 + "b" * 16,
    "upper.py": "import sys\nopen(sys.argv[-1], 'w').write(open(sys.argv[1]).read().upper())\n",
    "embed.py": "import sys\ndata = ','.join(map(str, open(sys.argv[1], 'rb').read()))\n"
    "open(sys.argv[-1], 'w').write('const unsigned char note[] = {%s};' % data)\n",
    "main.c": MAIN,
}
NO_RAM = {
    "Makefile": """\
game.gb: main.c table.c
\t$(GBDK_HOME)/bin/lcc -Wf-bo2 -Wf-ba2 -c -o table.o table.c
\t$(GBDK_HOME)/bin/lcc -Wl-yt1 -Wl-yo4 -Wl-ya0 -o $@ main.c table.o
""",
    "table.c": constant("table", 1),
    "main.c": MAIN,
}
LINK_ORDER = {
    "Makefile": "game.gb: main.c z.c a.c\n\t$(GBDK_HOME)/bin/lcc -o $@ $^\n",
    **{"z.c": constant("first", 1), "a.c": constant("second", 2), "main.c": MAIN},
}


@needs_gbdk
@needs_make
@pytest.mark.parametrize("files", [MIDDLE_STEP, NO_RAM, LINK_ORDER], ids=["step", "ram", "order"])
@pytest.mark.parametrize("was_built", [False, True])
def test_the_rom_is_the_makefiles(tmp_path, files, was_built):
    theirs, ours = tmp_path / "theirs", tmp_path / ("theirs" if was_built else "ours")
    write(theirs, files)
    subprocess.run(["make", "-s", f"PYTHON={sys.executable}"], cwd=theirs, check=True)
    imported(ours, {} if was_built else files)
    wanted, got = (theirs / "game.gb").read_bytes(), build(ours).roms["dmg"].read_bytes()
    assert got[AFTER_THE_HEADER:] == wanted[AFTER_THE_HEADER:]
    cartridge = slice(header.TYPE_AT, header.DESTINATION_AT)
    assert got[cartridge] == wanted[cartridge]


@pytest.mark.parametrize(
    ("middle", "stale"),
    [
        ("out/note.raw out/note.up", {}),
        ("out/note.raw out/note.up", {"out/note.up": "stale"}),
        ("note.txt out/note.up", {}),
    ],
)
def test_a_step_whose_output_is_named_like_the_one_before(tmp_path, middle, stale):
    script = f"""
        python upper.py note.txt -o out/note.raw
        python next.py {middle}
        python embed.py out/note.up -o out/note.c
        lcc -Wm-yc -o game.gb main.c out/note.c
    """
    files = {name: text for name, text in MIDDLE_STEP.items() if name != "Makefile"}
    files |= {"build.sh": script, "next.py": "import sys\nopen(sys.argv[2], 'w').write('Z')"}
    imported(tmp_path, files | stale)
    assert value_of(tmp_path, "note") == ord("Z")


@pytest.mark.parametrize(
    ("linked", "sources"),
    [
        ("a b c d", ["*.c"]),
        ("c a b d", ["c.c", "*.c"]),
        ("d c b a", ["d.c", "c.c", "b.c", "a.c"]),
        ("d C B a", ["d.c", {"path": ["c.c", "b.c"], "flags": ["-DX"]}, "a.c"]),
        ("a B c D", ["*.c", {"path": ["b.c", "d.c"], "flags": ["-DX"]}]),
        ("D a b c", [{"path": "d.c", "flags": ["-DX"]}, "*.c"]),
    ],
)
def test_sources_keep_their_order_and_share_their_flags(tmp_path, linked, sources):
    """A capital is a file with a flag of its own."""
    names = linked.lower().split()
    script = "".join(f"lcc {'-DX' * n.isupper()} -c {n.lower()}.c\n" for n in linked.split())
    script += "lcc -o game.gb " + " ".join(f"{name}.o" for name in names)
    cart = imported(tmp_path, {f"{name}.c": "" for name in names} | {"build.sh": script}).cart
    assert cart["sources"] == sources
    read = [(source.path.stem, source.flags) for source in load_cart(tmp_path).sources]
    assert read == [(n.lower(), ("-DX",) * n.isupper()) for n in linked.split()]


@needs_make
@pytest.mark.parametrize(("sort", "is_kept"), [("", False), ("| sort -r", True)])
def test_the_order_that_find_happens_to_give_is_not_kept(tmp_path, sort, is_kept):
    makefile = f"a.gb: z.c $(shell find src -name '*.c' {sort}) ; lcc -o $@ $^\n"
    names = [f"src/{name}.c" for name in "edcba"]
    result = imported(tmp_path, dict.fromkeys([*names, "z.c"], "") | {"Makefile": makefile})
    assert result.cart["sources"] == ["z.c", *(names if is_kept else ["src/*.c"])]
    assert ("files go by name" in result.said) != is_kept


@pytest.mark.parametrize(
    ("call", "home"),
    [("bin\\lcc", ""), ("tools\\kit\\bin\\lcc.exe", "tools/kit/"), ("lcc -Ikit/include", "kit/")],
)
@pytest.mark.parametrize("has_gbdks_own", [False, True])
def test_a_header_that_was_added_to_the_projects_gbdk(tmp_path, call, home, has_gbdks_own):
    files = {
        "make.bat": f"{call} -Wm-yc -o game.gb src\\main.c",
        "src/main.c": '#include <gb/gb.h>\n#include "tuning.h"\n' + constant("v", "SPEED") + MAIN,
        f"{home}include/tuning.h": '#include <stdint.h>\n#include "more.h"\n#define SPEED MORE\n',
        f"{home}include/more.h": "#define MORE 3\n",
    }
    for name in ("gb/gb.h", "stdint.h") * has_gbdks_own:
        files[f"{home}include/{name}"] = "#error this is for another version of GBDK\n"
    assert (imported(tmp_path, files).warned, value_of(tmp_path, "v")) == ("", 3)
