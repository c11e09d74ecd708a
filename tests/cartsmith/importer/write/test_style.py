"""What an import writes reads as a person's."""

import pytest

from cartsmith.project import build
from cartsmith.project.schemas import schema_comment
from tests.cartsmith.importer.projects import MAIN, draw, imported
from tests.files import write


@pytest.mark.parametrize(
    ("folder", "flags", "keys"),
    [
        ("cave", "-o Quest.gb -Wm-ynDIG", {"name": "Quest", "title": "DIG"}),
        ("cave", "-o main.gb -Wm-ynDIG", {"name": "dig"}),
        ("cave", "-o rom.gb '-Wm-ynDIG DEEP'", {"name": "dig-deep", "title": "DIG DEEP"}),
        ("cave", "-o output.gb -Wm-ynGAME", {"name": "cave", "title": "GAME"}),
        ("cave-main", "-o Example.gb", {"name": "cave"}),
        ("cave", "", {"name": "cave"}),
        ("src", "-o game.gb", {"name": "game"}),
    ],
)
def test_the_name_says_which_game_it_is(tmp_path, folder, flags, keys):
    files = {"build.sh": f"lcc -Wm-yc {flags} main.c", "main.c": MAIN}
    assert imported(tmp_path / folder, files).cart == keys | {"sources": ["main.c"]}


def test_a_variant_undoes_a_key_that_is_not_the_default(tmp_path):
    script = "lcc -Wm-ynDIG -o dig.gb main.c\nlcc -Wm-yc -Wm-yj -o dig-dx.gb main.c"
    cart = imported(tmp_path, {"build.sh": script, "main.c": MAIN}).cart
    assert cart["variants"] == {"dx": {"targets": ["dual"]}}


def pictures(root, calls, flags="-Wm-yc"):
    script = ""
    for name, options in calls.items():
        draw(root / f"{name}.png", ["1233", "2311"])
        script += f"png2asset {name}.png -keep_palette_order {options}\n"
    script += "".join(f"lcc {each} -o {at}.gb *.c\n" for at, each in enumerate(flags.split(",")))
    return imported(root, {"build.sh": script, "main.c": MAIN})


def test_keys_that_entries_share_are_written_once(tmp_path):
    sprite = "-noflip -spr8x8 -sw 16"
    calls = {"hero": f"{sprite} -px 0", "cave": "-map", "bat": sprite, "rat": sprite}
    pictures(tmp_path, calls | {"ant": "-noflip -spr8x8 -sw 8"})
    assert (tmp_path / "assets.yaml").read_text() == schema_comment("assets") + (
        "hero:\n"
        "  <<: &sprites {kind: sprites, flips: false, frame: 16x16, keep_palette_order: true}\n"
        "  pivot: [0, 8]\n"
        "cave: {kind: map, attributes: false, keep_palette_order: true}\n"
        "bat: *sprites\n"
        "rat: *sprites\n"
        "ant: {<<: *sprites, frame: 8x16}\n"
    )
    build(tmp_path)
    assert "#define ant_WIDTH 8" in (tmp_path / "build/generated/ant.h").read_text()


def test_no_key_of_a_sprite_is_at_its_default(tmp_path):
    options = "-noflip -spr8x8 -sw 32 -sh 16 -px 16 -py 8 -pw 32 -sp 0 -max_palettes 8"
    entry = pictures(tmp_path, {"hero": options}).assets["hero"]
    assert entry == {"kind": "sprites", "flips": False, "keep_palette_order": True}


@pytest.mark.parametrize(
    ("flags", "option", "stays"),
    [
        ("", "", True),
        ("", "-use_map_attributes", True),
        ("-Wm-yc", "", True),
        ("-Wm-yc", "-use_map_attributes", False),
        ("-Wm-yc,", "-use_map_attributes", True),
    ],
)
def test_attributes_are_left_out_only_where_that_changes_nothing(tmp_path, flags, option, stays):
    entry = pictures(tmp_path, {"cave": f"-map -noflip {option}"}, flags).assets["cave"]
    assert ("attributes" in entry) == stays
    [rom] = build(tmp_path).roms.values()
    before = rom.read_bytes()
    write(tmp_path, {"assets.yaml": str({"cave": entry | {"attributes": bool(option)}})})
    build(tmp_path)
    assert rom.read_bytes() == before
