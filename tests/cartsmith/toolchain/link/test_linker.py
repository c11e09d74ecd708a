import re

import pytest

from cartsmith.errors import CartsmithError
from cartsmith.rom import Header, Mapper, Symbol, Target, read_map, read_symbols
from cartsmith.rom.check import header_faults
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.link.linker import link, link_outputs
from tests.cartsmith.toolchain.game import PROGRAMS, build, running
from tests.files import write

MAIN = {"main.c": "void main(void) {}\n"}
MBC5 = Header(mapper=Mapper.MBC5)


def blob(name, size, area="_CODE"):
    return f" .area {area}\n_{name}:: .ds {size}\n"


def failure(toolchain, root, files, header=None):
    for earlier in root.glob("build/game.*"):
        earlier.unlink()
    with pytest.raises(CartsmithError) as caught:
        build(toolchain, root, files, header)
    assert not list(root.glob("build/game.*"))
    return str(caught.value)


def test_one_link_serves_two_targets(toolchain, tmp_path):
    build(toolchain, tmp_path, MAIN)
    roms = {
        tmp_path / "out" / name: Header("TITLE", Mapper.MBC5, 8, True, target)
        for name, target in (("a.gb", Target.DUAL), ("a.gbc", Target.CGB))
    }
    linked = link(toolchain, [tmp_path / "build/main.c.o"], roms)
    assert set((tmp_path / "out").iterdir()) == set(link_outputs(roms))
    dual, cgb = (path.read_bytes() for path in roms)
    assert header_faults(dual) == header_faults(cgb) == []
    assert (dual[0x143], cgb[0x143], len(dual), dual[0x150:]) == (0x80, 0xC0, 0x8000, cgb[0x150:])
    assert read_map(tmp_path / "out/a.map") == linked.usage


def test_a_private_label_is_told_apart_from_a_function_of_that_name(toolchain, tmp_path):
    files = {"a.s": " .area _CODE\ndraw: ret\nother: ret\n", "b.c": "void draw(void) {}\n", **MAIN}
    rom, _ = build(toolchain, tmp_path, files)
    names = {"draw", "draw@a", "_draw", "other"} & {*read_symbols(rom.with_suffix(".sym"))}
    assert names == {"draw@a", "_draw", "other"}


def test_symbols_have_true_addresses_and_sizes_statics_too(toolchain, tmp_path):
    table = "static const char table[] = {{{0}, {0}, {0}}};\n"
    table += "const char *f{0}(void) {{ return table; }}\n"
    long_name = "a_name_" * 12
    files = {
        "one.c": table.format(1) + f"static char hidden[300];\nchar {long_name}[7];\n",
        "two.c": table.format(2) + "__at(0xA010) char saved[4];\n",
        **MAIN,
    }
    rom, _ = build(toolchain, tmp_path, files)
    symbols = read_symbols(rom.with_suffix(".sym"))
    for number, name in enumerate(("_table@one", "_table@two"), 1):
        symbol = symbols[name]
        assert rom.read_bytes()[symbol.address :][: symbol.size] == bytes([number] * 3)
    assert (symbols["_hidden"].size, symbols[f"_{long_name}"].size) == (300, 7)
    assert (symbols["_saved"].address, symbols["_shadow_OAM"].address) == (0xA010, 0xC000)
    for line in rom.with_suffix(".sym").read_text().splitlines():
        assert re.fullmatch(r";.*|[0-9A-F]{2}:[0-9A-F]{4} [\w.@#$]+", line)


def test_debug_records_lead_from_a_line_to_its_code(toolchain, tmp_path):
    helper = "#include <gb/gb.h>\nstatic void own(void) {{ move_bkg(1, 2); }}\n"
    helper += "void {}(void) {{ own(); }}\n"
    files = {"a/same.c": helper.format("a"), "b/same.c": helper.format("b"), **MAIN}
    rom, linked = build(toolchain, tmp_path, files, debug=True)
    main = read_symbols(rom.with_suffix(".sym"))["_main"]
    records = rom.with_suffix(".cdb").read_text()
    assert re.search(rf"^L:C\$main\.c\$1\$.*:{main.address:X}$", records, re.MULTILINE)
    assert "F:G$main$" in records
    assert [warning.file for warning in linked.warnings] == ["b/same.c"]
    assert "$" not in rom.with_suffix(".sym").read_text()
    debugged = rom.read_bytes()
    build(toolchain, tmp_path, files)
    assert len(rom.read_bytes()) == len(debugged)


def test_the_runtime_links_only_what_is_used(sdcc, tmp_path):
    rom, linked = build(sdcc, tmp_path, MAIN)
    assert "_joypad" not in read_symbols(rom.with_suffix(".sym"))
    assert linked.usage.regions[0].used < 0x150 + 200


def test_a_game_may_replace_one_function_of_the_runtime(sdcc, tmp_path):
    code = (
        "#include <gb/gb.h>\nvoid vsync(void) { wait_vbl_done(); }\nvoid main(void) { vsync(); }\n"
    )
    rom, _ = build(sdcc, tmp_path, {"main.c": code})
    symbols = read_symbols(rom.with_suffix(".sym"))
    assert symbols["_vsync"].address != symbols["_wait_vbl_done"].address


BANKED_C = """#pragma bank 255
#include <gb/gb.h>
BANKREF(code{n})
BANKREF_EXTERN(code{n})
const uint8_t filler{n}[3000] = {{{n}}};
uint32_t code{next}(uint8_t a, uint16_t b) BANKED;
uint32_t code{n}(uint8_t a, uint16_t b) BANKED {{
    uint32_t below = {below};
    return CURRENT_BANK == BANK(code{n}) ? below + filler{n}[0] : 0;
}}
"""
ASSET = """ .area _CODE_255
___bank_asset{n} == 255
_asset{n}:: .incbin "asset{n}.bin"
"""


@pytest.mark.parametrize("mapper", [Mapper.MBC1, Mapper.MBC3, Mapper.MBC5])
def test_a_256_kib_rom_reads_from_every_bank(toolchain, tmp_path, mapper):
    """Fifteen assets that need a bank each, and four functions that each call the next."""
    assets, size = range(1, 16), 13000
    files = {"check.h": (PROGRAMS / "check.h").read_text()}
    for n in assets:
        files[f"asset{n}.bin"] = bytes([n]) * (size - 1) + bytes([n + 100])
        files[f"asset{n}.s"] = ASSET.format(n=n)
    for n in range(1, 5):
        below = f"code{n + 1}(a, b)" if n < 4 else "(uint32_t)a << 16 | b"
        files[f"code{n}.c"] = BANKED_C.format(n=n, next=n + 1, below=below)
    files["main.c"] = (
        '#include "check.h"\n#include <gb/gb.h>\nuint16_t seen;\n'
        "uint32_t code1(uint8_t a, uint16_t b) BANKED;\n"
        "BANKREF_EXTERN(code3) extern const uint8_t filler3[];\n"
        "void look(uint8_t bank, const uint8_t *data, uint8_t n) {\n"
        " SWITCH_ROM(bank); seen |= 1U << bank;\n"
        f" CHECK(data[0] == n && data[{size - 1}] == n + 100);\n}}\n"
        + "".join(f"BANKREF_EXTERN(asset{n}) extern const uint8_t asset{n}[];\n" for n in assets)
        + "void main(void) {\n"
        + "".join(f" look(BANK(asset{n}), asset{n}, {n});\n" for n in assets)
        + " CHECK(code1(0x12, 0x3400) == 0x12340AUL);\n"
        " CHECK(CURRENT_BANK == BANK(asset15) && asset15[0] == 15);\n"
        " SWITCH_ROM(BANK(code3));\n CHECK(filler3[0] == 3);\n FINISH();\n}\n"
    )
    rom, linked = build(toolchain, tmp_path, files, Header(mapper=mapper))
    assert rom.stat().st_size == 256 * 1024
    assert "of 262,144 bytes" in linked.usage.summary()
    with running(rom) as run:
        run.finish()
        assert run.read("_seen", 2) == b"\xfe\xff"
        assert len({run.symbols[f"_code{n}"].bank for n in range(1, 5)}) == 4


@pytest.mark.parametrize(
    ("mapper", "last", "kib"),
    [
        (Mapper.MBC1, 31, 512),
        (Mapper.MBC2, 15, 256),
        (Mapper.MBC3, 127, 2048),
        (Mapper.MBC5, 254, 4096),
    ],
)
def test_the_largest_rom_of_each_mapper_reads_from_every_bank(
    toolchain, tmp_path, mapper, last, kib
):
    """Each bank is full, and starts and ends with its own number. All mappers hear $2100."""
    full = " .area _CODE_{0}\n .db {0}\n .ds 16382\n .db {0}\n"
    files = {
        "banks.s": "".join(full.format(bank) for bank in range(1, last)),
        "last.s": full.format(last).replace(f"_CODE_{last}", "_CODE_255"),
        "check.h": (PROGRAMS / "check.h").read_text(),
        "main.c": '#include "check.h"\n#define AT(address) (*(volatile uint8_t *)address)\n'
        f"void main(void) {{\n for (uint8_t bank = 1; bank <= {last}; bank++) {{\n"
        "  AT(0x2100) = bank;\n  CHECK(AT(0x4000) == bank && AT(0x7FFF) == bank);\n"
        " }\n FINISH();\n}\n",
    }
    rom, linked = build(toolchain, tmp_path, files, Header(mapper=mapper))
    assert (rom.stat().st_size, linked.warnings) == (kib * 1024, ())
    with running(rom) as run:
        run.finish()
    files["more.s"] = blob("more", 1, "_CODE_255")
    assert f"mapper {mapper} is {last}" in failure(
        toolchain, tmp_path, files, Header(mapper=mapper)
    )


def test_a_fixed_address_past_the_mappers_last_bank(toolchain, tmp_path):
    files = {"far.s": " .area FAR (ABS)\n .org 0x284000\n .db 1\n", **MAIN}
    assert "asks for bank 40" in failure(toolchain, tmp_path, files, Header(mapper=Mapper.MBC1))


def test_a_link_takes_any_number_of_flags(toolchain, tmp_path):
    flags = tuple(f"-Wl-g_port{n}={0xD000 + n:#x}" for n in range(200))
    table = " .area _CODE\n_table::\n" + "".join(f" .dw _port{n}\n" for n in range(200))
    rom, _ = build(toolchain, tmp_path, {"table.s": table, **MAIN}, flags=flags)
    start = read_symbols(rom.with_suffix(".sym"))["_table"].address
    assert rom.read_bytes()[start + 398 : start + 400] == bytes([199, 0xD0])


def test_mbc2_has_its_own_ram_and_does_not_hear_gbdks_bank_switch(toolchain, tmp_path):
    mbc2 = Header(mapper=Mapper.MBC2, battery=True)
    files = {
        "saved.s": blob("saved", 512, "_DATA_0"),
        "far.s": blob("far", 1, "_CODE_2"),
        "main.c": "#include <gb/gb.h>\nvoid main(void) { SWITCH_ROM(2); }\n",
    }
    _, linked = build(toolchain, tmp_path, files, mbc2)
    assert ["$2100" in str(warning) for warning in linked.warnings] == [True]
    files["saved.s"] = blob("saved", 513, "_DATA_0")
    assert "has 512 half-bytes" in failure(toolchain, tmp_path, files, mbc2)


def test_a_debugger_finds_the_upper_half_of_work_ram_in_bank_1(toolchain, tmp_path):
    code = "#include <gb/gb.h>\nBANKREF(own)\nvoid main(void) { DISPLAY_OFF; }\n"
    variables = blob("low", 0x1000, "_DATA") + "_high:: .ds 2\n"
    rom, linked = build(toolchain, tmp_path, {"main.c": code, "variables.s": variables})
    text, symbols = rom.with_suffix(".sym").read_text(), read_symbols(rom.with_suffix(".sym"))
    assert re.search(r"^00:C... _low$", text, re.M) and re.search(r"^01:D... _high$", text, re.M)
    assert symbols["___func_own"].address == symbols["_main"].address
    assert symbols["___func_own"].size == 0 < symbols["_main"].size
    assert read_map(rom.with_suffix(".map")) == linked.usage


def test_automatic_banks_fill_around_fixed_ones(toolchain, tmp_path):
    sizes = {"fixed": (10000, 1), "large": (9000, 255), "small": (6384, 255), "far": (1, 4)}
    files = {f"{name}.s": blob(name, size, f"_CODE_{bank}") for name, (size, bank) in sizes.items()}
    rom, _ = build(toolchain, tmp_path, files | MAIN, MBC5)
    symbols = read_symbols(rom.with_suffix(".sym"))
    assert [symbols[f"_{name}"].bank for name in sizes] == [1, 2, 1, 4]
    assert rom.stat().st_size == 128 * 1024


def test_without_a_mapper_banked_code_shares_the_32_kib(toolchain, tmp_path):
    files = {
        "big.s": blob("big", 20000),
        "code4.c": BANKED_C.format(n=4, next=5, below="a + b"),
        "check.h": (PROGRAMS / "check.h").read_text(),
        "main.c": '#include "check.h"\n#include <gb/gb.h>\n'
        "uint32_t code4(uint8_t a, uint16_t b) BANKED;\n"
        "void main(void) { CHECK(code4(1, 2) == 7); FINISH(); }\n",
    }
    rom, _ = build(toolchain, tmp_path, files)
    with running(rom) as run:
        run.finish()
        assert run.symbols["_code4"].bank == 1


@pytest.mark.parametrize(
    ("area", "region", "name", "reserve"),
    [("_CODE", "ROM0", "ROM bank 0", 0), ("_DATA", "WRAM", "WRAM", 256)],
)
def test_a_full_region_links_and_one_more_byte_fails(
    toolchain, tmp_path, area, region, name, reserve
):
    _, linked = build(toolchain, tmp_path, MAIN)
    (empty,) = (each for each in linked.usage.regions if each.name == region)
    room = empty.capacity - empty.used - reserve
    build(toolchain, tmp_path, MAIN | {"big.s": blob("big", room, area)})
    message = failure(toolchain, tmp_path, MAIN | {"big.s": blob("big", room + 1, area)})
    assert message.startswith(f"{name} is 1 byte over")
    assert f"largest: _big ({room + 1:,})" in message


@pytest.mark.parametrize(
    ("blobs", "header", "words"),
    [
        ([(9000, "_CODE_3"), (8000, "_CODE_3")], MBC5, "ROM bank 3 is 616 bytes over its 16,384; "
         "largest: _blob0 (9,000), _blob1 (8,000)"),
        ([(16385, "_CODE_255")], MBC5, "ROM bank 1 is 1 byte over"),
        ([(17000, "_CODE"), (1, "_CODE_2")], MBC5, "over its 16,384; largest: _blob0 (17,000)"),
        ([(30000, "_CODE")] * 3, None, "over its 32,768; largest: _blob0 (30,000)"),
        ([(30000, "_DATA")], None, "counting 256 for the stack; largest: _blob0 (30,000)"),
        ([(1, "_CODE_2")], None, "blob0.s: it asks for bank 2, and the last bank of mapper none"),
        ([(9000, "_CODE_255")] * 32, Header(mapper=Mapper.MBC1), "no bank has 9,000 bytes left"),
        ([(8193, "_DATA_0")], Header(ram_kib=8), "SRAM bank 0 is 1 byte over"),
        ([(5, "_DATA_1")], Header(ram_kib=8), "SRAM bank 1 holds _blob0 (5), but the cartridge"),
    ],
)  # fmt: skip
def test_overflows(toolchain, tmp_path, blobs, header, words):
    files = {f"blob{n}.s": blob(f"blob{n}", *each) for n, each in enumerate(blobs)}
    assert words in failure(toolchain, tmp_path, files | MAIN, header)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.c": "char x;\n"}, "no source file defines main()"),
        ({"a.c": "void f(void);\nvoid main(void) { f(); }\n"}, "a.c: f is used, but no source"),
        ({"a.c": "char x;\n", "b.c": "char x;\n", **MAIN}, "b.c: x is also defined in a.c"),
        ({"a.s": " .area _DATA\n_x:: .db 1\n", **MAIN}, "a.s: area _DATA holds code or data"),
        ({"a.s": " .area A (ABS)\n .org 0x40\n nop\n", **MAIN}, "two things are placed at 00:0040"),
    ],
)
def test_link_errors(toolchain, tmp_path, files, words):
    assert words in failure(toolchain, tmp_path, files)


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_object_is_refused(toolchain, tmp_path, kept):
    rom, _ = build(toolchain, tmp_path, MAIN)
    damaged = tmp_path / "build/main.c.o"
    damaged.write_bytes(damaged.read_bytes()[: int(damaged.stat().st_size * kept)])
    rom.unlink()
    with pytest.raises(CartsmithError, match="damaged"):
        link(toolchain, [damaged], {rom: Header()})
    assert not rom.exists()


def test_statics_of_a_file_with_many_areas(toolchain, tmp_path):
    banks = range(1, 20)
    code = "".join(f" .area _CODE_{bank}\nin_{bank}: .db {bank}\n" for bank in banks)
    rom, _ = build(toolchain, tmp_path, {"a.s": code, **MAIN}, MBC5)
    symbols = read_symbols(rom.with_suffix(".sym"))
    assert [symbols[f"in_{bank}"].bank for bank in banks] == [*banks]
    assert rom.read_bytes()[0x4000::0x4000][: len(banks)] == bytes(banks)


def test_flags_choose_the_banks_of_code_and_variables(toolchain, tmp_path):
    write(tmp_path, {"far.c": "char saved[5];\nvoid far(void) __banked { saved[0] = 1; }\n"})
    header = Header(mapper=Mapper.MBC5, ram_kib=32)
    rom, _ = build(toolchain, tmp_path, MAIN, header)
    options = CompileOptions(tmp_path, flags=("-Wf-bo2", "-Wf-ba3"))
    compile_source(toolchain, tmp_path / "far.c", tmp_path / "far.o", options)
    link(toolchain, [tmp_path / "build/main.c.o", tmp_path / "far.o"], {rom: header})
    symbols = read_symbols(rom.with_suffix(".sym"))
    assert (symbols["_far"].bank, symbols["_saved"]) == (2, Symbol("_saved", 3, 0xA000, 5))
