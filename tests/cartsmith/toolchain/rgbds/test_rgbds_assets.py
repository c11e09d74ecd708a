"""Every kind of asset gives RGBDS the bytes and the constants that it gives C."""

import re

import pytest
from PIL import Image

from cartsmith.rom import read_symbols
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.assets.kinds.borders import random_border, save
from tests.cartsmith.audio.music.songs import solo, uge
from tests.cartsmith.project.tiny import draw, error_of, steps_run
from tests.cartsmith.toolchain.rgbds.game import VALUE, make_game, needs_rgbds, rom_path, value
from tests.files import write

pytestmark = needs_rgbds

KEYS = "assets: assets.yaml\nmapper: MBC5\ntargets: [dual]"
ASSETS = """\
sheet: {kind: tiles, file: dots.png}
letters: {kind: font, file: dots.png, characters: "ab", base_tile: 9}
room: {kind: map, file: dots.png, bank: auto}
packed: {kind: map, file: dots.png, compress: gb, bank: 3}
hero: {kind: sprites, frame: 8x8}
border: {kind: sgb_border, bank: auto}
beep: {kind: sound, notes: c4}
raw: {kind: binary}
"""
NAMES = re.findall(r"(?m)^\w+", ASSETS)


def lay_out(root):
    write(root, {"assets.yaml": ASSETS, "raw.bin": b"\0\1\xff", "song.uge": uge(solo({}))})
    draw(root / "dots.png", [(0, 0), (9, 3)], width=16)
    hero = Image.new("RGBA", (16, 8))
    for dot in ((1, 1), (12, 5), (13, 5)):
        hero.putpixel(dot, (255, 0, 0, 255))
    hero.save(root / "hero.png")
    save(random_border(1, tiles=20), root / "border.png")
    return root


def reader(rom):
    image, symbols = rom.read_bytes(), read_symbols(rom.with_suffix(".sym"))

    def read(name, size):
        at = symbols[name].address + max(symbols[name].bank - 1, 0) * 0x4000
        return image[at : at + size]

    return read


def constants(root, name):
    text = (root / f"build/generated/{name}.inc").read_text()
    return {key: int(number) for key, number in re.findall(r"DEF (\w+) EQU (-?\d+)", text)}


def test_labels_and_constants_are_those_of_c(tmp_path):
    ours, theirs = lay_out(tmp_path / "asm"), lay_out(tmp_path / "c")
    includes = "".join(f'INCLUDE "{name}.inc"\n' for name in NAMES * 2)
    read = reader(rom_path(make_game(ours, includes, KEYS)))
    read_c = reader(build_game(theirs, ASSETS, "void main(void) {}\n"))
    for name in NAMES:
        found = constants(ours, name)
        header = (theirs / f"build/generated/{name}.h").read_text()
        macros = re.findall(r"(?m)^#define (\w+) \(?(-?\d+)\)?$", header)
        assert macros
        assert {key: int(number) for key, number in macros}.items() <= found.items()
        sizes = {k[:-6]: n for k, n in found.items() if re.fullmatch(f"{name}.*_BYTES", k)}
        sizes.pop("hero_metasprites", None)  # Its addresses differ.
        assert sizes
        for label, size in sizes.items():
            assert read(label, size) == read_c(f"_{label}", size), label


def test_a_frame_is_found_through_its_table_and_its_fields(tmp_path):
    code = f'INCLUDE "hero.inc"\n{VALUE}db metasprite_t_dtile, metasprite_t_BYTES'
    rom = rom_path(make_game(lay_out(tmp_path), code, KEYS))
    tile_at, size = reader(rom)("Value", 2)
    second = int.from_bytes(reader(rom)("hero_metasprites", 4)[2:], "little")
    assert (rom.read_bytes()[second + tile_at], rom.read_bytes()[second + size]) == (1, 0x80)


def test_banks_are_as_asked(tmp_path):
    code = f"{VALUE}db BANK(sheet_tiles), BANK(packed_map), BANK(room_map), BANK(room_tiles)"
    fixed, named, *chosen = reader(rom_path(make_game(lay_out(tmp_path), code, KEYS)))("Value", 4)
    assert (fixed, named) == (0, 3)
    assert chosen[0] == chosen[1] > 0


def test_a_song_starts_as_the_driver_expects(tmp_path):
    write(lay_out(tmp_path), {"assets.yaml": "song: {kind: music}"})
    rom = rom_path(make_game(tmp_path, 'INCLUDE "song.inc"', KEYS))
    tempo, *count_at = reader(rom)("song", 3)
    assert (tempo, rom.read_bytes()[int.from_bytes(bytes(count_at), "little")]) == (6, 2)
    assert constants(tmp_path, "song")["song_TICKS"] == 6 * 64


@pytest.mark.parametrize("characters", ["ab", '"\\', "{}", "é;"])
def test_a_font_gives_a_charmap(tmp_path, characters):
    entry = f"letters: {{kind: font, file: dots.png, characters: '{characters}', base_tile: 9}}"
    write(lay_out(tmp_path), {"assets.yaml": entry})
    text = re.sub(r'(["\\{}])', r"\\\1", characters[::-1])
    code = f'INCLUDE "letters.inc"\n{VALUE}db "a"\nSETCHARMAP letters\ndb "{text}"'
    assert reader(rom_path(make_game(tmp_path, code, KEYS)))("Value", 3) == b"a\x0a\x09"


def test_an_asset_may_have_the_name_of_a_keyword(tmp_path):
    files = {"assets.yaml": "load: {kind: binary}", "load.bin": b"12345"}
    code = f'INCLUDE "load.inc"\n{VALUE}db load_SIZE\ndw #load'
    assert value(make_game(tmp_path, code, KEYS, **files)) == 5


def test_a_changed_pixel_assembles_only_the_asset(tmp_path):
    write(lay_out(tmp_path), {"assets.yaml": "dots: {kind: tiles}"})
    steps_run(make_game(tmp_path, 'INCLUDE "dots.inc"', KEYS))
    draw(tmp_path / "dots.png", [(5, 5)], width=16)
    assert steps_run(tmp_path) == {"asset dots", "compile build/generated/dots.asm", "link"}


@pytest.mark.parametrize(
    ("entry", "files", "message"),
    [
        ("dots: {kind: tiles, structs: true}", {}, "structs"),
        ("dots: {kind: tiles}", {"dots.inc": ""}, "dots.inc"),
    ],
)
def test_what_cannot_work_is_refused_at_its_entry(tmp_path, entry, files, message):
    write(lay_out(tmp_path), {"assets.yaml": entry} | files)
    said = error_of(make_game(tmp_path, keys=KEYS))
    assert said.startswith("assets.yaml:1: ")
    assert message in said
