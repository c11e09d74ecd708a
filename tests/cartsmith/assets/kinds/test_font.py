"""A font's entry, its character table, and <cartsmith/font.h>."""

import re
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from cartsmith.assets.build import portray_assets, write_asset
from cartsmith.assets.kinds.font import typeface_of
from cartsmith.assets.manifest import load_manifest
from cartsmith.base.errors import CartsmithError
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_asset, build_game
from tests.cartsmith.gfx.read.fonts.font_files import bdf, sheet
from tests.files import write

MAIN = r"""
#include <gb/gb.h>
#include <cartsmith/font.h>
#include "font.h"

static const uint8_t charmap[] = font_CHARMAP;
uint8_t stayed;

void print(uint8_t x, uint8_t y, const char *text) {
    while (*text) set_bkg_tile_xy(x++, y, cs_font_next(charmap, &text));
}

void main(void) {
    const char *empty = "", *text = empty;
    set_bkg_data(font_TILE_ORIGIN, font_TILE_COUNT, font_tiles);
    print(0, 0, "Aé è\"\\あ😀B");
    print(0, 1, "aêい😁\xE9" "A\xE3\x81");
    stayed = cs_font_next(charmap, &text) == font_MISSING_TILE && text == empty;
    SHOW_BKG;
    while (1) vsync();
}
"""


def draw_font(path, count):
    """Returns each tile's pixels: true for black."""
    glyphs = np.random.default_rng(0).random((count, 8, 8)) < 0.5
    Image.fromarray(~np.hstack(glyphs)).save(path)
    return glyphs


@pytest.mark.usefixtures("on_each_toolchain")
def test_printing(tmp_path):
    characters = ' AB?"\\ èéあ😀'
    glyphs = draw_font(tmp_path / "font.png", len(characters))
    assets = f"font: {{kind: font, base_tile: 120, characters: '{characters}'}}"
    with boot(build_game(tmp_path, assets, MAIN)) as console:
        console.tick(20)
        screen = np.asarray(console.screenshot().convert("L")) < 128
        for row, text in enumerate(['Aé è"\\あ😀B', "?????A?"]):
            wanted = np.hstack([glyphs[characters.index(c)] for c in text])
            assert (screen[8 * row : 8 * row + 8, : 8 * len(text)] == wanted).all()
        assert console.read(0x9820 + 7) == b"\0"
        assert console.read_int("stayed") == 1


def table_of(folder, characters, keys=""):
    draw_font(folder / "font.png", len(characters))
    entry = f"font: {{kind: font, characters: '{characters}', {keys}}}"
    write(folder, {"assets.yaml": entry})
    warnings = build_asset(load_manifest(folder / "assets.yaml")[0], folder, dmg=True)
    numbers = re.search(r"font_CHARMAP {(.*)}", (folder / "font.h").read_text())[1]
    return bytes(map(int, numbers.split(","))), "".join(map(str, warnings))


@pytest.mark.parametrize(("characters", "missing"), [("A ?", 0), ("A B", 255), ("AB", 254)])
def test_the_stand_in_is_a_question_mark_or_a_space_or_the_first(tmp_path, characters, missing):
    table, _ = table_of(tmp_path, characters, "base_tile: 254")
    assert (table[ord("A")], table[ord("z")], len(table)) == (254, missing, 129)


def test_characters_past_the_256th_are_left_out_with_a_warning(tmp_path):
    table, warning = table_of(tmp_path, "".join(map(chr, range(0x4E00, 0x4E00 + 258))))
    assert table.endswith(chr(0x4EFF).encode() + b"\0\xff\0")
    assert "lacks the font's last 2 characters" in warning


def test_the_table_takes_no_rom_by_itself(tmp_path):
    table_of(tmp_path, "Aé")
    assert re.findall(r"(\w+)::", (tmp_path / "font.s").read_text()) == [
        f"_font_{name}" for name in ("palettes", "tiles", "tile_pals")
    ]


def jobs_of(folder, entries):
    draw_font(folder / "sheet.png", 95)
    write(folder, {"assets.yaml": entries, "pixel.bdf": bdf({65: (4, 0, 0, ["###"])})})
    return load_manifest(folder / "assets.yaml")


@pytest.mark.parametrize(
    "entry",
    [
        "pixel: {kind: font}",
        "sheet: {kind: font, proportional: true}",
        "sheet: {kind: font, tiles: false}",
        "sheet: {kind: font, cell: 4x8}",
    ],
)
def test_a_font_that_is_only_for_text_takes_no_rom(tmp_path, entry):
    (job,) = jobs_of(tmp_path, entry)
    (made,) = write_asset(job, tmp_path, dmg=True)
    assert (made.data.rom_bytes, made.data.macros) == (0, {f"{job.name}_LINE_HEIGHT": 8})
    assert typeface_of(job.assets[0]).glyph("A")
    (portrait,) = portray_assets(job, dmg=True)
    assert Image.open(BytesIO(portrait.figures[0].png)).getextrema() == (0, 255)


def test_a_sheet_that_a_text_uses_has_tiles_only_if_it_shows_a_use_for_them(tmp_path):
    draw_font(tmp_path / "sheet.png", 95)
    keys = {"plain": "", "asked": "tiles: true", "based": "base_tile: 9", "shared": ""}
    assets = "unused: {kind: font, file: sheet.png}\n"
    assets += "map: {kind: map, file: sheet.png, share_tiles: shared}\n"
    for name, more in keys.items():
        assets += f"{name}: {{kind: font, file: sheet.png, {more}}}\n"
        assets += f"{name}_text: {{kind: text, file: lines.csv, font: {name}, box: 80x1}}\n"
    files = {"lines.csv": "id,en\nhi,Hi\n"}
    with boot(build_game(tmp_path, assets, "void main(void) {}\n", **files)) as console:
        tiled = [name for name in ("unused", *keys) if f"_{name}_tiles" in console.symbols]
    assert tiled == ["unused", "asked", "based", "shared"]


@pytest.mark.usefixtures("on_each_toolchain")
def test_a_game_links_with_such_a_font(tmp_path):
    main = '#include "pixel.h"\nconst char height = pixel_LINE_HEIGHT;\nvoid main(void) {}\n'
    files = {"pixel.bdf": bdf({65: (4, 0, 0, ["###"])}, ascent=9)}
    with boot(build_game(tmp_path, "pixel: {kind: font, bank: auto}", main, **files)) as console:
        assert console.read_int("height") == 11


@pytest.mark.parametrize(
    ("entry", "said"),
    [
        ("pixel: {kind: font, base_tile: 3}", "'base_tile' needs a sheet, and 'pixel.bdf' is a"),
        ("pixel: {kind: font, size: 8}", "'size' needs a TrueType font"),
        ("sheet: {kind: font, size: 8}", "'size' needs a font file"),
        ("sheet: {kind: font, proportional: true, bpp: 1}", "'bpp' needs tiles"),
        ("sheet: {kind: font, cell: 8x17}", "a cell is at most 16x16"),
        ("sheet: {kind: font, cell: 4x8, tiles: true}", "only cells of 8x8 can be tiles"),
        ("pixel: {kind: font}\nsheet: {kind: map, share_palettes: pixel}", "for a picture"),
    ],
)
def test_keys_that_do_not_suit_the_file(tmp_path, entry, said):
    with pytest.raises(CartsmithError, match=said):
        jobs_of(tmp_path, entry)


def test_gb_studios_sheet_as_tiles(tmp_path):
    glyphs = [[f"{n:06b}"[-6:].translate({48: ".", 49: "#"}) + "||"] * 8 for n in range(224)]
    write(tmp_path, {"assets.yaml": "font: {kind: font}", "font.json": '{"mapping": {"ж": 255}}'})
    made = []
    for mark in ("magenta", "white"):
        sheet(glyphs, 16, {".": "white", "#": "black", "|": mark}).save(tmp_path / "font.png")
        (job,) = load_manifest(tmp_path / "assets.yaml")
        made += write_asset(job, tmp_path / "out", dmg=True)
    marked, plain = made
    assert (marked.tiles, marked.warnings, marked.data.arrays) == (224, (), plain.data.arrays)
    assert [marked.data.charmap[each] + 32 for each in " A€éж"] == [32, 65, 128, 233, 255]
    assert tmp_path / "font.json" in marked.read
    assert portray_assets(job, dmg=True)[0].figures[-1].caption == "as text"
