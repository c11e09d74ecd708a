"""What any kind may use: other entries' ids, many files, and parts in several banks."""

from dataclasses import dataclass

import pytest

from cartsmith.assets.ids import Ids
from cartsmith.assets.kind import Converted, Kind, Link, kinds
from cartsmith.assets.manifest import load_manifest
from cartsmith.base.text.yamlkeys import TEXT, TEXTS, Key
from cartsmith.codegen.data import AUTO_BANK, Array, BankOf, NamedData, Record, in_rows
from cartsmith.errors import CartsmithError
from cartsmith.project import build
from cartsmith.testing import boot
from tests.cartsmith.assets.game import build_game
from tests.cartsmith.toolchain.rgbds.game import needs_rgbds
from tests.files import write

PLACE = Record("place_t", (("uint8_t", "bank"), ("uint8_t*", "at")), is_new=True)
IDLE = "void main(void) { for (;;); }\n"


@dataclass(frozen=True)
class Options:
    kind: str
    to: str


class Pages(Kind):
    """Each file is a part of its own. With `to`, its first word is an id of that entry."""

    name, suffixes, has_ids = "pages", (), True
    files_key, usual_patterns = "sheets", ("/*.txt",)
    keys = {"sheets": Key(TEXTS, ""), "to": Key(TEXT, "")}  # noqa: RUF012

    def __init__(self):
        self.converted = []

    def read_options(self, fields):
        return Options(self.name, fields["to"].text(default=""))

    def links(self, fields):
        return [Link(fields["to"])] if fields["to"].present else []

    def read_ids(self, asset):
        return [file.stem for file in asset.files]

    def convert(self, job, targets):
        [asset] = job.assets
        self.converted.append(asset.name)
        data = NamedData(asset.name, asset.bank)
        Ids(asset.name, self.read_ids(asset)).define(data)
        for file in asset.files:
            name, content = f"{asset.name}_{file.stem}_text", file.read_bytes()
            if asset.options.to:
                content = [asset.ids_of(asset.options.to).number(content.decode().split()[0])]
            array = Array("uint8_t", name, in_rows(content), in_header=False)
            data.parts.append(NamedData(name, AUTO_BANK, arrays=[array]))
        rows = [[BankOf(part.name), part.name] for part in data.parts]
        data.arrays.append(Array(PLACE, asset.name, [*rows, [BankOf(asset.name), asset.name]]))
        return [Converted(data)]

    def portray(self, job, targets):
        raise NotImplementedError


@pytest.fixture(autouse=True)
def pages(monkeypatch):
    monkeypatch.setitem(kinds(), "pages", Pages())
    return kinds()["pages"]


def first_bytes(rom, console, name, count):
    """Follows the table through the ROM's file."""
    image, (bank, address) = rom.read_bytes(), (console.symbol(name).bank, console.address(name))
    table = image[max(bank - 1, 0) * 0x4000 + address :][: 3 * count]
    places = [(table[n], table[n + 1] | table[n + 2] << 8) for n in range(0, len(table), 3)]
    return bytes(image[max(bank - 1, 0) * 0x4000 + at] for bank, at in places)


@pytest.mark.usefixtures("on_each_toolchain")
def test_parts_go_to_any_bank_and_the_table_says_which(tmp_path):
    files = {f"book/{c}.txt": c * size for c, size in zip("abcde", [9000] * 4 + [9], strict=True)}
    main = """
        #include "book.h"
        char out[6];
        void main(void) {
            for (uint8_t n = 0; n < book_COUNT; n++) {
                place_t place;
                SWITCH_ROM(BANK(book));
                place = book[n];
                SWITCH_ROM(place.bank);
                out[n] = *place.at;
            }
            SWITCH_ROM(BANK(book));
            out[5] = book[5].bank == BANK(book);
            for (;;) wait_vbl_done();
        }
    """
    rom = build_game(tmp_path, "book: {kind: pages, bank: auto}", main, strict=True, **files)
    with boot(rom, "dmg") as console:
        console.tick(20)
        assert console.read("out", 6) == b"abcde\1"
        assert {console.symbol(f"book_{c}_text").bank for c in "abcd"} == {1, 2, 3, 4}


@needs_rgbds
def test_parts_are_sections_of_a_game_in_assembly(tmp_path):
    cart = "name: g\ntoolchain: rgbds\nmapper: MBC5\nsources: [m.asm]\nassets: assets.yaml\n"
    source = 'SECTION "h", ROM0[$100]\njr @\nds $150 - @\n'
    files = {f"book/{c}.txt": c * 9000 for c in "abc"}
    write(tmp_path, {"cart.yaml": cart, "m.asm": source, "assets.yaml": "book: {kind: pages}"})
    write(tmp_path, files)
    [rom] = build(tmp_path).roms.values()
    with boot(rom, "dmg") as console:
        assert first_bytes(rom, console, "book", 3) == b"abc"


def test_an_entry_is_converted_again_only_when_the_ids_that_it_uses_change(tmp_path, pages):
    assets = "east: {kind: pages, to: west}\nwest: {kind: pages, to: east}"
    files = {"east/b.txt": "Y", "west/x.txt": "b", "west/y.txt": " B "}

    def rebuilt(**changes):
        pages.converted.clear()
        rom = build_game(tmp_path, assets, IDLE, **(files | changes))
        with boot(rom, "dmg") as console:
            numbers = first_bytes(rom, console, "east", 1) + first_bytes(rom, console, "west", 2)
        return sorted(pages.converted), list(numbers)

    assert rebuilt() == (["east", "west"], [1, 0, 0])
    assert rebuilt(**{"east/b.txt": "x"}) == (["east"], [0, 0, 0])
    assert rebuilt(**{"east/a.txt": "y"}) == (["east", "west"], [1, 1, 1])


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("to: bok", "there is no entry 'bok'.*did you mean 'book'"),
        ("to: blob", "'blob' is of kind binary, and this needs .*pages"),
        ("sheets: 'none/*'", r"no file matches 'none/\*'"),
        ("sheets: []", "'sheets' names no file"),
        ("sheets: book/a.txt, file: blob.bin", "both 'file' and 'sheets'"),
    ],
)
def test_a_mistake_in_a_link_or_a_pattern_names_its_line(tmp_path, entry, message):
    assets = f"blob: {{kind: binary}}\nbook: {{kind: pages, {entry}}}"
    write(tmp_path, {"assets.yaml": assets, "blob.bin": "x", "book/a.txt": "a"})
    with pytest.raises(CartsmithError, match=f"(?s)assets.yaml:2.*{message}"):
        load_manifest(tmp_path / "assets.yaml")


def test_ids_fit_a_byte_as_long_as_one_value_is_left_for_none():
    few, many = (Ids("t", [f"n{n}" for n in range(count)]) for count in (255, 256))
    assert (few.c_type, few.none, few.number("N254")) == ("uint8_t", 255, 254)
    assert (many.c_type, many.none, many.number("n255")) == ("uint16_t", 65535, 255)


def test_an_id_matches_in_any_case_but_not_with_other_marks():
    ids = Ids("t", ["A+", "big bat"])
    assert [ids.number(each) for each in ("a+", "A-", " Big-Bat")] == [0, None, 1]


def test_a_sheet_beside_its_export_must_be_named(tmp_path):
    write(tmp_path, {"assets.yaml": "foes: {kind: table}", "foes.csv": "id", "foes.ods": ""})
    with pytest.raises(CartsmithError, match=r"both 'foes\.csv' and 'foes\.ods' are there"):
        load_manifest(tmp_path / "assets.yaml")


def test_one_slip_gives_one_problem_with_the_keys_of_that_kind(tmp_path):
    files = {"book/a.txt": "a", "b.png": "", "assets.yaml": "book: {kind: pages, zzz: 1}"}
    write(tmp_path, files)
    with pytest.raises(CartsmithError, match=r"use kind, file, bank, silence, sheets, to$"):
        load_manifest(tmp_path / "assets.yaml")
    write(tmp_path, {"assets.yaml": "b: {kind: pagez}\nbook: {kind: pages, to: b}"})
    with pytest.raises(CartsmithError) as caught:
        load_manifest(tmp_path / "assets.yaml")
    assert {problem.line for problem in caught.value.problems} == {1}
