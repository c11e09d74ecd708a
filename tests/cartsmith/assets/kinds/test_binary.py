"""`kind: binary`, and entries whose headers go in folders."""

import pytest

from cartsmith.cli import main
from cartsmith.project import build
from cartsmith.rom import read_symbols
from tests.cartsmith.project.tiny import add_keys, draw, error_of, make_tiny, value_of
from tests.files import write

DATA = bytes(range(256)) + b"end"


def project(root, entry, code="", data=DATA):
    files = {
        "art/assets.yaml": f"dots: {{kind: tiles}}\n{entry}",
        "art/blob.bin": data,
        "src/a.c": code or "char a;",
    }
    write(make_tiny(root), files)
    add_keys(root, "mapper: MBC5")
    return root


@pytest.mark.parametrize(("key", "bank"), [("", 0), (", bank: auto", 1), (", bank: 3", 3)])
def test_its_bytes_size_and_bank(tmp_path, key, bank):
    code = '#include "blob.h"\nconst uint16_t sizes[] = {blob_SIZE, sizeof blob};\n'
    code += "char bank(void) { return BANK(blob); }\n"
    rom = build(project(tmp_path, f"blob: {{kind: binary{key}}}", code)).roms["dual"]
    symbols = read_symbols(rom.with_suffix(".sym"))
    symbol = symbols["_blob"]
    assert rom.read_bytes()[symbols["_sizes"].address :][:4] == (259).to_bytes(2, "little") * 2
    assert symbol.bank == bank
    assert rom.read_bytes()[bank * 0x4000 + symbol.address % 0x4000 :].startswith(DATA)
    write(tmp_path, {"art/blob.bin": b"\7" + DATA[1:]})
    assert value_of(tmp_path, "blob") == 7


def test_it_shows_in_the_report(tmp_path):
    assert main(["report", str(project(tmp_path, "blob: {kind: binary}"))]) == 0
    page = (tmp_path / "build/report.html").read_text(encoding="utf-8")
    assert "binary · from blob.bin · 259 bytes of ROM" in page


@pytest.mark.parametrize(
    ("entry", "size", "message"),
    [
        ("blob: {kind: binary}", 0, "blob.bin: the file is empty"),
        ("blob: {kind: binary, bank: auto}", 16385, "1 more than a ROM bank holds"),
        ("blob: {kind: binary}", 40000, "over the limit of 32,768 bytes"),
        (
            "blob: {kind: binary, bpp: 1}",
            1,
            "2: 'bpp' is for tiles, font, map and sprites, but this is binary",
        ),
        ("blub: {kind: binary}", 1, "2: there is no file 'blub.bin'"),
        ("a/dots: {kind: binary, file: blob.bin}", 1, "would have the same names in C"),
    ],
)
def test_mistakes(tmp_path, entry, size, message):
    assert message in error_of(project(tmp_path, entry, data=bytes(size)))


def test_a_header_in_a_folder_that_shares_with_one_elsewhere(tmp_path):
    code = '#include "graphics/Map.h"\nconst char width = Map_WIDTH;\n'
    code += "const void *const tiles = Map_tiles;\n"
    project(tmp_path, "graphics/Map: {kind: map, share_tiles: dots}", code)
    (tmp_path / "art/graphics").mkdir()
    draw(tmp_path / "art/graphics/Map.png", [(0, 0)], width=24)
    assert value_of(tmp_path, "width") == 24
