"""Commands other than the compiler's become rules, entries of assets.yaml, or tasks."""

import os
import re

import pytest
from PIL import Image

from cartsmith.project import build
from cartsmith.project.schemas import schema_comment
from cartsmith.rom import read_symbols
from tests.cartsmith.importer.projects import (
    MAIN,
    attempt,
    constant,
    draw,
    imported,
    needs_gbdk,
    needs_make,
    needs_sh,
)
from tests.cartsmith.project.tiny import byte_at, command, value_of
from tests.files import REPOSITORY, write

CONVERT = """\
import pathlib, sys
add, output, source = int(sys.argv[1]), pathlib.Path(sys.argv[-2]), pathlib.Path(sys.argv[-1])
output.write_text(f"const char {source.stem} = {int(source.read_text()) + add};")
output.with_suffix(".h").write_text(f"extern const char {source.stem};")
"""
SOUNDS = {
    "tools/convert.py": CONVERT,
    **{f"res/{name}.sfx": str(value) for value, name in enumerate(("hit", "jump", "win"))},
    **{"res/hit.sfx.meta": "10\r\n", "res/jump.sfx.meta": "10\n", "res/win.sfx.meta": "20"},
}


@needs_make
@pytest.mark.parametrize("was_built", [False, True])
def test_a_pattern_rule_becomes_one_rule(tmp_path, was_built):
    makefile = """\
game.gb: obj/hit.o obj/jump.o obj/win.o ; lcc -Iobj -Wm-yc -o $@ main.c $^
obj/%.o: obj/%.c ; lcc -c -o $@ $<
obj/%.c: res/%.sfx ; python3 tools/convert.py `cat <$<.meta 2>/dev/null` -o $@ $<
"""
    code = "".join(f'#include "{name}.h"\n' for name in ("hit", "jump", "win")) + MAIN
    stale = {f"obj/hit{end}": "#error stale" for end in (".c", ".h")} if was_built else {}
    result = imported(tmp_path, SOUNDS | stale | {"Makefile": makefile, "main.c": code})
    assert result.cart["rules"][0] == {
        "each": ["res/hit.sfx", "res/jump.sfx"],
        "run": ["python", "tools/convert.py", 10, "-o", "{output}", "{input}"],
        "outputs": ["{stem}.c", "{stem}.h"],
    }
    assert "res/hit.sfx.meta" in result.said and ("obj/hit.h" in result.warned) == was_built
    assert [value_of(tmp_path, name) for name in ("hit", "jump", "win")] == [10, 11, 22]


@needs_make
def test_a_goal_that_is_run_by_hand_first_and_headers_beside_the_art(tmp_path):
    makefile = """\
game.gb: $(wildcard src/*.c res/*.c) ; lcc -Wm-yc -o $@ $^
assets: ; python tools/convert.py 5 res/jump.c res/jump.sfx
"""
    files = SOUNDS | {"Makefile": makefile, "src/main.c": '#include "../res/jump.h"\n' + MAIN}
    assert "from Makefile assets, then Makefile." in imported(tmp_path, files).said
    assert value_of(tmp_path, "jump") == 6


@needs_sh
def test_a_chain_with_a_redirection_and_an_edit_in_place(tmp_path):
    script = """
        python tools/convert.py 1 gen/raw.c res/win.sfx
        sed s/win/won/ gen/raw.c > gen/won.c
        echo "const char extra = 9;" >> gen/won.c
        lcc -Wm-yc -o game.gb main.c gen/won.c
    """
    cart = imported(tmp_path, SOUNDS | {"build.sh": script, "main.c": MAIN}).cart
    assert cart["exclude"] == ["build/generated/raw.c"]
    assert (value_of(tmp_path, "won"), value_of(tmp_path, "extra")) == (3, 9)


def test_a_converter_that_cannot_run_here(tmp_path):
    script = "no-such-tracker.exe song.mod -o song.c\nlcc -o game.gb *.c"
    files = {"make.bat": script, "main.c": MAIN, "song.mod": ""}
    assert "no-such-tracker: a rule needs this program" in imported(tmp_path / "a", files).warned
    result = imported(tmp_path / "b", files | {"song.c": ""})
    assert "what it last wrote is used" in result.warned and "rules" not in result.cart


@needs_make
def test_a_script_that_names_its_own_outputs_becomes_a_task(tmp_path):
    script = "n = open('n.txt').read()\nopen('src/n.h', 'w').write('#include \"m.h\"')\n"
    script += "open('src/m.h', 'w').write(f'#define N {n}')\n"
    files = {
        "Makefile": "game.gb: src/n.h ; lcc -Wm-yc -o $@ src/main.c\nsrc/n.h: ; python3 gen.py\n",
        "src/main.c": '#include "n.h"\n#include "m.h"\n' + constant("n", "N") + MAIN,
        **{"gen.py": script, "n.txt": "4"},
    }
    assert imported(tmp_path, files).warned == ""
    assert 'targets=["src/n.h", "src/m.h"]' in (tmp_path / "dodo.py").read_text()
    assert value_of(tmp_path, "n") == 4
    write(tmp_path, {"n.txt": "5"})
    assert value_of(tmp_path, "n") == 5

    (tmp_path / "cart.yaml").unlink()
    assert "give it a task in your dodo.py" in imported(tmp_path, {"dodo.py": "# mine"}).warned
    assert (tmp_path / "dodo.py").read_text() == "# mine"


def test_a_file_for_incbin_is_made_where_the_source_looks(tmp_path):
    files = {
        "make.bat": "python pack.py -o obj\\a.bin\nlcc -Wm-yc -o game.gb main.c data.s",
        "pack.py": "import sys\nopen(sys.argv[2], 'w').write('A')",
        "data.s": ' .area _CODE\n_data:: .incbin "obj/a.bin"\n',
    }
    imported(tmp_path, files | {"main.c": MAIN})
    assert value_of(tmp_path, "data") == ord("A")


PICTURES = r"""set P=C:\gbdk\bin\png2asset
%P% art\Cave.png -c gen\graphics\Cave.c -map -noflip -b 255 -keep_palette_order
%P% art\hero.png -c gen\graphics\hero.c -use_metafile
%P% art\font.png -c gen\graphics\font.c -map -tiles_only -keep_duplicate_tiles -keep_palette_order
move gen\graphics\*.h headers\graphics\
lcc -Iheaders -Wl-yt0x19 -Wm-yc -o game.gb main.c gen\graphics\*.c
"""


@pytest.fixture
def art(tmp_path):
    for name, rows in {"Cave": ["0110", "2330"], "hero": ["1233", "2311"], "font": ["112"]}.items():
        draw(tmp_path / f"art/{name}.png", rows)
    code = '#include "graphics/Cave.h"\n' + constant("count", "Cave_TILE_COUNT") + MAIN
    meta = "-sw 16 -px 0 -noflip -keep_palette_order\n"
    write(tmp_path, {"make.bat": PICTURES, "main.c": code, "art/hero.png.meta": meta})
    write(tmp_path, {"headers/graphics/own.h": ""})
    return tmp_path


def test_png2asset_calls_become_entries(art):
    result, kept = imported(art, {}), {"keep_palette_order": True}
    assert result.assets == {
        "graphics/Cave": {
            **{"kind": "map", "file": "art/Cave.png", "bank": "auto", "attributes": False},
            **kept,
        },
        "hero": {
            **{"kind": "sprites", "file": "art/hero.png", "flips": False, "sprite_size": "8x16"},
            **{"frame": "16x16", "pivot": [0, 8], **kept},
        },
        "font": {"kind": "tiles", "file": "art/font.png", **kept},
    }
    assert ("not compared" in result.warned) == (not os.environ.get("GBDK_HOME"))
    assert ("rules" in result.cart, value_of(art, "count")) == (False, 4)


def test_an_assets_yaml_that_is_there_stays(art):
    assert attempt(art, {"assets.yaml": "mine"})[0] == 1
    assert ((art / "assets.yaml").read_text(), (art / "cart.yaml").exists()) == ("mine", False)


@needs_gbdk
@pytest.mark.parametrize(
    ("flags", "words"),
    [("-map -transposed", "nothing like `-transposed`"), ("-map -use_map_attributes", "differs")],
)
def test_a_call_whose_data_would_change_stays_with_png2asset(tmp_path, flags, words):
    """png2asset stores a mirrored tile once, even for a DMG, which cannot show that."""
    draw(tmp_path / "cave.png", ["00", "12"])
    with Image.open(tmp_path / "cave.png") as picture:
        picture.paste(picture.crop((0, 0, 8, 8)).transpose(Image.FLIP_LEFT_RIGHT), (8, 0))
        picture.save(tmp_path / "cave.png")
    script = f"png2asset cave.png {flags}\nlcc -Wm-yc -o game.gb *.c"
    result = imported(tmp_path, {"build.sh": script, "main.c": MAIN})
    assert (result.assets, words in result.said) == ({}, True)
    assert byte_at(build(tmp_path).roms["dual"], "_cave_map") == 0


@needs_gbdk
def test_colours_keep_png2assets_order(tmp_path):
    """It packs two dark colours into the first slots, where cartsmith would choose the last."""
    picture = Image.new("RGB", (8, 8), (40, 0, 0))
    picture.putpixel((0, 0), (0, 80, 0))
    picture.save(tmp_path / "wall.png")
    script = "png2asset wall.png -map\nlcc -Wm-yc -o game.gb *.c"
    result = imported(tmp_path, {"build.sh": script, "main.c": MAIN})
    assert result.assets["wall"]["palettes"][0][:2] == ["#005000", "#280000"]
    assert value_of(tmp_path, "wall_tiles") == 0x7F


def test_structs_with_a_tile_set(tmp_path):
    """The fields are in an order of this test's own, so only their names can place them."""
    draw(tmp_path / "res/walls.png", ["0123"])
    draw(tmp_path / "res/room.png", ["321", "000"])
    draw(tmp_path / "res/hero.png", ["12", "21"])
    flags = "-use_structs -keep_palette_order -noflip -b 255"
    script = f"""
        png2asset res/walls.png -map -tiles_only -keep_duplicate_tiles {flags} -c obj/walls.png.c
        png2asset res/room.png -map -rel_paths -source_tileset walls.png {flags} -c obj/room.png.c
        png2asset res/hero.png -spr8x8 -pw 5 {flags} -c obj/hero.png.c
        lcc -Iengine -Wm-yc -o game.gb main.c obj/*.c
    """
    bytes_of = "struct {} {{ unsigned char {}; const void {}; }};\n".format
    files = {
        "engine/TilesInfo.h": "#pragma once\n"
        + bytes_of("TilesInfo", "num_frames, num_pals", "*data, *pals, *color_data"),
        "engine/MapInfo.h": bytes_of(
            "MapInfo", "height, width, tiles_bank", "*tiles, *data, *attributes"
        ),
        "engine/MetaSpriteInfo.h": bytes_of(
            "MetaSpriteInfo",
            "width, height, num_tiles, num_palettes, num_sprites",
            "*data, *palettes, *metasprites",
        ),
    }
    result = imported(tmp_path, files | {"build.sh": script, "main.c": MAIN})
    assert {name: entry["structs"] for name, entry in result.assets.items()} == dict.fromkeys(
        ("walls", "room", "hero"), True
    )
    rom = build(tmp_path).roms["dual"]
    at = {name[1:]: each.address for name, each in read_symbols(rom.with_suffix(".sym")).items()}

    def read(name, size):
        return list(rom.read_bytes()[at[name] : at[name] + size])

    assert read("room", 5) == [2, 3, 1, *at["walls"].to_bytes(2, "little")]
    assert (read("walls", 2), read("hero", 5)) == ([4, 1], [5, 16, 2, 1, 1])
    assert read("room_map", 6) == [3, 2, 1, 0, 0, 0]


@needs_make
def test_the_example_in_the_manual(tmp_path):
    text = (REPOSITORY / "docs/guide/importing.md").read_text(encoding="utf-8")
    makefile, cart, assets = re.findall(r"```(?:make|yaml)\n(?:# .*?\n)?(.*?)```", text, re.DOTALL)
    draw(tmp_path / "res/cave.png", ["0123"])
    imported(tmp_path, {"Makefile": makefile, "src/a.c": "", "src/b.c": "", "include/a.h": ""})
    for name, shown in (("cart", cart), ("assets", assets)):
        assert (tmp_path / f"{name}.yaml").read_text() == schema_comment(name) + shown


@needs_sh
@pytest.mark.parametrize(
    "script",
    [
        'N=7\ncat > v.c <<END\nconst char v = $N; /* "it\'s" */\nEND\n',
        "cat <<-'END' > v.c\n\tconst char v = 7; /* $N */\n\tEND\n",
        "{ echo 'const char v ='; cat n.txt; echo ';'; } > v.c",
        "for word in const char v = 7 ';'; do echo \"$word\"; done > v.c",
    ],
)
def test_a_source_that_the_script_itself_writes(tmp_path, script):
    files = {"build.sh": f"{script}\nlcc -Wm-yc -o a.gb main.c v.c", "main.c": MAIN, "n.txt": "7"}
    assert (imported(tmp_path, files).warned, value_of(tmp_path, "v")) == ("", 7)


@needs_make
@needs_sh
def test_prerequisites_are_inputs_and_never_outputs(tmp_path):
    makefile = "a.gb: gen/main.c ; lcc -Wm-yc -DV=$(shell cat n.txt) -o $@ $<\n"
    makefile += "gen/main.c: main.c n.txt Makefile ; sh join.sh $@ n.txt.unused $<\n"
    files = {"Makefile": makefile, "main.c": f"/* generated by hand */\n{MAIN}", "n.txt": "7"}
    files |= {"join.sh": 'cat "$3" > "$1"; echo "const char v = $(cat n.txt);" >> "$1"'}
    result = imported(tmp_path, files | {"n.txt.unused": ""})
    assert (result.cart["rules"][0]["inputs"], result.warned) == (["n.txt"], "")
    assert "$(shell cat ...): run once" in result.said
    assert value_of(tmp_path, "v") == 7
    write(tmp_path, {"n.txt": "8"})
    assert value_of(tmp_path, "v") == 8


@needs_make
@pytest.mark.parametrize(
    ("head", "inputs"),
    [
        ("gen/v.c: n.txt n.meta | gen", ["n.txt", "n.meta"]),
        ("gen/v.c: v.sh", []),
        ("gen/v.c:", None),
        ("gen/v.c: n.txt FORCE", None),
        ("gen/v.c: n.txt made.txt", None),
        ("gen/v.c: n.txt levels", None),
        ("gen/v.c: art\nart: n.txt", None),
    ],
)
def test_inputs_are_listed_whole_or_not_at_all(tmp_path, head, inputs):
    makefile = f"a.gb: main.c gen/v.c ; lcc -o $@ $^\n{head} ; sh v.sh -o gen/v.c\n"
    makefile += "FORCE:\ngen: ; mkdir gen\nmade.txt: ; sh v.sh -o $@\n"
    files = dict.fromkeys(["n.txt", "n.meta", "v.sh", "levels/1.txt"], "")
    cart = imported(tmp_path, files | {"Makefile": makefile, "main.c": MAIN}).cart
    assert cart["rules"][-1].get("inputs") == inputs


def test_an_old_header_is_named_and_the_new_one_is_used(tmp_path):
    draw(tmp_path / "cave.png", ["01"])
    notice = "//AUTOGENERATED FILE FROM png2asset\n"
    guard = "#ifndef METASPRITE_cave_H\n#define METASPRITE_cave_H\n"
    files = {
        "main.c": f'#include "cave.h"\n{MAIN}{constant("width", "cave_WIDTH")}',
        "cave.h": f"{notice}{guard}#define cave_WIDTH 99\n#endif\n",
        "cave.c": notice,
        "a.sh": "png2asset cave.png -map -keep_palette_order\nlcc -Wm-yc -o a.gb main.c cave.c",
    }
    assert "cave.c, cave.h: taken for an old copy" in imported(tmp_path, files).warned
    assert value_of(tmp_path, "width") == 16
    (tmp_path / "cave.h").unlink()
    assert command("cartsmith", "build", cwd=tmp_path).stderr == ""


def test_a_rule_names_a_tile_set_as_png2asset_needs_it_for_structs(tmp_path):
    for name in ("walls", "things", "room"):
        draw(tmp_path / f"res/{name}.png", ["0123"])
    script = """
        cd res
        png2asset room.png -map -use_structs -source_tileset walls.png -entity_tileset things.png
        lcc -o game.gb ../main.c room.c
    """
    [rule] = imported(tmp_path, {"build.sh": script, "main.c": MAIN}).cart["rules"]
    assert "-rel_paths -source_tileset walls.png -entity_tileset things.png" in " ".join(
        rule["run"]
    )
    assert rule["inputs"] == ["res/walls.png", "res/things.png"]
