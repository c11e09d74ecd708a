"""The `.sym` and `.map` formats."""

import codecs
import contextlib
import random

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.rom import Symbol, Usage, read_map, read_symbols
from cartsmith.rom.symbols import format_symbols
from cartsmith.rom.usage import Region, format_map

ROM = (Symbol("_main", 0, 0x150, 34), Symbol("_table@é", 1, 0x4000, 8192))
RAM = (Symbol("_board", 0, 0xC0A0, 1024), Symbol("_end", 0, 0xC4A0))
USAGE = Usage((Region("ROM", 0, 0, 32768, 24576, ROM), Region("WRAM", 0, 0xC000, 8192, 1184, RAM)))
FORMATS = [
    (read_symbols, format_symbols(ROM + RAM), {symbol.name: symbol for symbol in ROM + RAM}),
    (read_map, format_map(USAGE), USAGE),
]
formats = pytest.mark.parametrize(("read", "text", "meaning"), FORMATS, ids=["sym", "map"])


@formats
def test_a_file_reads_back_however_it_was_saved(tmp_path, read, text, meaning):
    untidy = text.replace("\n", " \r\n")
    for content in (text.encode(), codecs.BOM_UTF8 + untidy.encode(), untidy.encode("utf-16")):
        (tmp_path / "file").write_bytes(content)
        assert read(tmp_path / "file") == meaning


@formats
def test_a_bad_line_is_named(tmp_path, read, text, meaning):
    (tmp_path / "file").write_text(text + "nonsense here too\n", encoding="utf-8")
    with pytest.raises(CartsmithError) as caught:
        read(tmp_path / "file")
    assert caught.value.problems[0].line == text.count("\n") + 1


@formats
def test_fuzzed_files_give_a_result_or_our_error(tmp_path, read, text, meaning):
    chance = random.Random(7)
    pieces = [b"", b"\n", b" ", b":", b";", b"$", b"0", b"-1", b"9" * 5000, b"\xff", b"\0"]
    pieces += ["٣".encode(), "²".encode(), *text.encode().split(), *text.encode().splitlines(True)]
    accepted = 0
    for _ in range(2000):
        content = bytearray(text.encode())
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(content))
            content[at : at + chance.randrange(6)] = chance.choice(pieces)
        (tmp_path / "file").write_bytes(content)
        with contextlib.suppress(CartsmithError):
            result = read(tmp_path / "file")
            accepted += 1
            if isinstance(result, Usage):
                assert result.summary().startswith("ROM")
    assert 100 < accepted < 1900


def test_other_tools_symbol_files(tmp_path):
    (tmp_path / "a.sym").write_text("; comment\n01:4abc Main.loop ; why\n\tC000\twCount\n")
    assert list(read_symbols(tmp_path / "a.sym").values()) == [
        Symbol("Main.loop", 1, 0x4ABC),
        Symbol("wCount", 0, 0xC000),
    ]


def test_one_name_with_two_addresses_is_refused(tmp_path):
    (tmp_path / "a.sym").write_text("00:0150 _a\n00:0151 _a\n")
    with pytest.raises(CartsmithError, match="two addresses"):
        read_symbols(tmp_path / "a.sym")


def test_the_summary():
    assert USAGE.summary() == "ROM 24,576 of 32,768 bytes (75%), RAM 1,184 of 8,192 bytes (14%)"
