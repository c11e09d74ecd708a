"""Of several build files, the one that works is read, and the others are named."""

import pytest

from tests.cartsmith.importer.projects import MAIN, constant, imported, needs_make
from tests.cartsmith.project.tiny import value_of

pytestmark = needs_make

TEMPLATE = "game.gb: $(wildcard src/*.c) ; lcc -Wm-yc -o $@ $^\n"
GAME = {
    "Makefile": TEMPLATE,
    "src/main.c": '#include "music.h"\n' + constant("v", 5) + "void main(void) { play(); }\n",
    "src/music.h": "#ifndef MUSIC\n#define MUSIC\nvoid play(void);\n#endif\n",
}
OBJECT = """\
XL4
H 1 areas 1 global symbols
M music
A _CODE size 1 flags 0 addr 0
S _play Def00000000
T 00 00 00 00 C9
R 00 00 00 00
"""
LIBRARIES = {
    "lib/music.c": "#define MARK(a)\nMARK(a)\nvoid play(void) {}\n",
    "lib/music.s": " .area _CODE\n_play::\n ret\n",
    "lib/music.o": OBJECT,
}


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize("script", ["make.bat", "tools/build.sh"])
def test_a_makefile_that_leaves_out_a_library_gives_way(tmp_path, library, script):
    lines = "cd ..\n" * ("/" in script) + f"lcc -Wm-yc -o game.gb src/main.c {library}"
    result = imported(tmp_path, GAME | LIBRARIES | {script: lines})
    assert f"from {script}." in result.said
    assert f"Makefile: not used, as it leaves out {library}, which defines play" in result.said
    assert value_of(tmp_path, "v") == 5


def test_a_makefile_that_misses_a_header_gives_way(tmp_path):
    files = {"Makefile": TEMPLATE, "make.bat": "lcc -Ilib -o game.gb src/main.c", "lib/a.h": ""}
    said = imported(tmp_path, files | {"src/main.c": f'#include "a.h"\n{MAIN}'}).said
    assert "from make.bat." in said and "Makefile: not used, as it does not find a.h" in said


def test_a_makefile_that_misses_main_gives_way(tmp_path):
    files = {"Makefile": TEMPLATE, "make.bat": "lcc -o game.gb main.c src/a.c", "src/a.c": ""}
    assert "from make.bat." in imported(tmp_path, files | {"main.c": MAIN}).said


def test_an_old_script_is_named_with_its_fault(tmp_path):
    files = {"src/music.c": LIBRARIES["lib/music.c"], "make.bat": "lcc -o game.gb src/main.c"}
    said = imported(tmp_path, GAME | files).said
    assert "from Makefile." in said and "make.bat: not used, as it leaves out src/music.c" in said


@pytest.mark.parametrize(
    "linked",
    ["src/main.c src/music.c", "src/main.c lib/music.o", "src/*.c lib/spare.c", "lib/tests.c"],
)
def test_a_makefile_that_works_is_kept(tmp_path, linked):
    files = {
        "src/music.c": '#ifdef SMS\n#include "sms.h"\n#endif\n' * ("tests" in linked)
        + "void play(void) { char spare; }\n",
        **{"lib/spare.c": "char spare;\n", "lib/tests.c": MAIN, "lib/music.o": OBJECT},
    }
    said = imported(tmp_path, GAME | files | {"build.sh": f"lcc -o game.gb {linked}"}).said
    assert "from Makefile." in said and "build.sh: links a ROM too" in said


def test_a_file_that_is_named_is_read_whatever_it_lacks(tmp_path):
    files = GAME | LIBRARIES | {"make.bat": "lcc -o game.gb src/main.c lib/music.o"}
    said = imported(tmp_path, files, "--from", "Makefile").said
    assert "from Makefile." in said and "make.bat" not in said
