import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cartsmith.base.errors import CartsmithError, run_command
from cartsmith.cli import inspect
from cartsmith.rom import Header, Mapper, Target
from cartsmith.rom.check import describe_header, header_faults
from cartsmith.rom.header import with_header

ROM = with_header(bytes(0x8000), Header("MINESWEEPER", Mapper.MBC5, 8, True, Target.DUAL))


def patched(address, value):
    return ROM[:address] + bytes([value]) + ROM[address + 1 :]


def test_the_bytes_follow_pan_docs():
    assert ROM[0x104:0x108] + ROM[0x130:0x134] == bytes.fromhex("CEED6666 BBB9333E")
    assert ROM[0x134:0x14D] == b"MINESWEEPER\0\0\0\0\x8000\0\x1b\0\x02\x01\x33\0"
    checksum = 0
    for byte in ROM[0x134:0x14D]:
        checksum = (checksum - byte - 1) % 256
    assert ROM[0x14D] == checksum
    assert ROM[0x14E] * 256 + ROM[0x14F] == sum(ROM[:0x14E] + ROM[0x150:]) % 65536


@pytest.mark.parametrize(
    ("header", "kib", "kind", "codes"),
    [
        (Header(), 32, "ROM only", (0, 0)),
        (Header(mapper=Mapper.MBC1, ram_kib=32), 512, "MBC1 + RAM", (4, 3)),
        (Header("", Mapper.MBC3, 8, True), 64, "MBC3 + RAM + battery", (1, 2)),
        (Header(mapper=Mapper.MBC5, ram_kib=64, sgb=True), 256, "MBC5 + RAM", (3, 5)),
        (Header(mapper=Mapper.MBC2), 32, "MBC2", (0, 0)),
        (Header(mapper=Mapper.MBC2, battery=True), 256, "MBC2 + battery", (3, 0)),
        (Header(mapper=Mapper.MBC3, rtc=True), 32, "MBC3 + timer + battery", (0, 0)),
        (Header("", Mapper.MBC3, 8, rtc=True), 32, "MBC3 + timer + RAM + battery", (0, 2)),
        (Header(mapper=Mapper.MBC5, rumble=True), 32, "MBC5 + rumble", (0, 0)),
        (
            Header("", Mapper.MBC5, 8, True, rumble=True),
            32,
            "MBC5 + rumble + RAM + battery",
            (0, 2),
        ),
        (Header(ram_kib=128, cartridge_type=0xFC), 32, "Pocket Camera", (0, 4)),
    ],
)
def test_types_and_sizes(header, kib, kind, codes):
    rom = with_header(bytes(kib * 1024), header)
    assert describe_header(rom)["type"].startswith(f"{kind} (")
    assert (tuple(rom[0x148:0x14A]), header_faults(rom)) == (codes, [])


@pytest.mark.parametrize(
    "choice",
    [
        *({"title": "X" * 16}, {"title": "É"}, {"ram_kib": 32}, {"ram_kib": 7}, {"battery": True}),
        *({"rtc": True}, {"rumble": True}, {"licensee": "1"}, {"licensee": 1, "sgb": True}),
        {"mapper": Mapper.MBC2, "ram_kib": 8},
        {"mapper": Mapper.MBC5, "ram_kib": 128, "rumble": True},
    ],
)
def test_a_header_that_no_cartridge_has(choice):
    with pytest.raises(CartsmithError):
        Header(**choice)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (patched(0x110, 0xFF), "logo"),
        (patched(0x134, 0x1B), "header checksum should be"),
        (patched(0x7FFF, 1), "global checksum should be"),
        (patched(0x147, 0x44), "$44 is no cartridge type"),
        (patched(0x147, 0x19), "RAM size is not zero"),
        (patched(0x148, 0x20), "$20 is no ROM size"),
        (ROM[:0x4000], "says 32,768 bytes, but the file has 16,384"),
        (b"", "too few"),
        (b"PK\x03\x04" + bytes(999), "archive"),
        (bytes(8 * 1024 * 1024 + 1), "larger"),
        (None, "cannot read it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_inspect_names_each_fault(tmp_path, capsys, content, words):
    path = tmp_path / "game.gb"
    if content is not None:
        path.write_bytes(content)
    assert run_command(lambda: inspect.main([str(path)])) == 1
    output = capsys.readouterr()
    assert f"{path}: " in output.err
    assert words in output.err
    assert "\x1b" not in output.out


@pytest.mark.parametrize(
    ("code", "rom_kib", "most"),
    [(0x09, 32, 8), (0x03, 512, 32), (0x03, 1024, 8), (0x10, 32, 64), (0x1E, 32, 64), (6, 32, 0)],
)
def test_inspect_refuses_ram_that_the_mapper_cannot_have(code, rom_kib, most):
    for ram in (size for size in (0, 8, 32, 64, 128) if size or not most):
        rom = with_header(bytes(rom_kib * 1024), Header(ram_kib=ram, cartridge_type=code))
        assert ["RAM" in fault for fault in header_faults(rom)] == [True] * (ram > most)


def test_inspect_explains_a_good_header(tmp_path, capsys):
    (tmp_path / "game.gb").write_bytes(ROM)
    assert inspect.main([str(tmp_path / "game.gb")]) == 0
    output = capsys.readouterr().out
    for words in ("MINESWEEPER", "MBC5 + RAM + battery", "32 KiB, 2 banks", "8 KiB", "are right"):
        assert words in output


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.binary(min_size=0x1C, max_size=0x1C))
def test_any_header_is_described_in_printable_words(fields):
    rom = ROM[:0x134] + fields
    assert all(text.isprintable() for text in [*describe_header(rom).values(), *header_faults(rom)])
