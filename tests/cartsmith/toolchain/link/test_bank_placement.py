"""Programs that GBDK's own tools link wrongly, and that the build makes mean what they say."""

import re

import pytest

from cartsmith.cli import main as cartsmith
from cartsmith.rom import Header, Mapper
from cartsmith.toolchain.compile.compiler import compile_source
from cartsmith.toolchain.compile.options import CompileOptions
from cartsmith.toolchain.link.compiled_objects import read_objects
from cartsmith.toolchain.link.linker import link
from cartsmith.toolchain.objects.banking import assign_banks
from cartsmith.toolchain.objects.object_code import code_by_area
from tests.cartsmith.toolchain.game import build, running
from tests.files import write

MBC5 = Header(mapper=Mapper.MBC5)
CART = {"cart.yaml": "name: t\nsources: [src]\nmapper: MBC5\n"}
# It takes bank 1, so that a wrong bank shows.
ART = {"src/art.s": " .area _CODE_255\n .ds 16379\n .db 1\n"}
AUTOMATIC = "#pragma bank 255\n"
HEADERS = "#include <gb/gb.h>\n#include <stdint.h>\n"
STATIC = f"""{AUTOMATIC}{HEADERS}extern uint8_t result;
static uint8_t next(uint8_t x) BANKED {{ return x + 1; }}
void go(void) BANKED {{ result = next(6); }}
"""


def main(body, declarations=""):
    code = f"uint8_t result; {declarations}\nvoid main(void) {{ {body} while (1) vsync(); }}\n"
    return HEADERS + code


GOES = {"src/main.c": main("go();", "void go(void) BANKED;")}


def result_of(rom):
    with running(rom) as run:
        run.emulator.tick(120, False)
        return run.read("_result")[0]


@pytest.fixture
def built(on_each_toolchain, tmp_path, capfd):
    """Builds those files with the command, which must not warn, and gives `result`."""

    def built(files, *options):
        write(tmp_path, files)
        assert cartsmith(["build", str(tmp_path), *options]) == 0
        assert "warning" not in capfd.readouterr().err
        return result_of(next((tmp_path / "build").rglob("t.gb")))

    return built


def test_a_static_banked_function_is_called_in_its_real_bank(built):
    assert built({**CART, **ART, **GOES, "src/a.c": STATIC}) == 7
    # One function is compiled again, and then the whole file comes from the cache.
    assert built({"src/a.c": STATIC.replace("next(6)", "next(next(6))")}) == 8
    assert built({"src/a.c": STATIC, "src/art.s": ART["src/art.s"].replace("255", "2")}) == 7


@pytest.mark.parametrize("debug", [False, True])
def test_every_form_of_a_call_to_a_static_banked_function(toolchain, tmp_path, debug):
    code = f"""{AUTOMATIC}{HEADERS}extern uint8_t result;
static const uint8_t one[] = {{1}};
static void add(uint8_t x) BANKED {{ result += x; }}
static void later(void) BANKED;
static void at_home(void) BANKED NONBANKED {{ result += one[result & 0]; }}
static void takes(void *pointer) BANKED {{ result += pointer != 0; }}
static inline void inlined(void) {{ add(1); }}
void go(void) BANKED {{
    add(14); at_home(); inlined(); takes((void *)takes);
    __asm__("ld hl, #_later\\n ld e, #b_later\\n call ___sdcc_bcall_ehl");
    later();
}}
static void later(void) BANKED {{ result++; }}
"""
    rom, linked = build(toolchain, tmp_path, {**ART, **GOES, "a.c": code}, MBC5, debug=debug)
    assert (result_of(rom), linked.warnings) == (19, ())


def test_a_call_is_found_wherever_the_objects_lines_end(toolchain, tmp_path):
    call = " ld a, #<f\n ld e, #255\n ld hl, #f\n call ___sdcc_bcall_ehl\n"
    for before in range(14):
        write(tmp_path, {"a.s": " .area _CODE_255\nf: ret\n" + " nop\n" * before + call})
        compile_source(toolchain, tmp_path / "a.s", tmp_path / "a.o", CompileOptions(tmp_path))
        module = read_objects([tmp_path / "a.o"])[0][0]
        ((area, old),) = code_by_area(module).items()
        assign_banks([module], Mapper.MBC5, {1: 0x4000})
        assert (
            code_by_area(module)[area].data
            == old.data.replace(b"\x1e\xff", b"\x1e\x02")
            != old.data
        )


def test_a_prebuilt_objects_static_banked_function(toolchain, tmp_path):
    files = {**ART, **GOES, "a.c": STATIC}
    write(tmp_path, files)
    *own, prebuilt = objects = [tmp_path / f"{name}.o" for name in files]
    for name, output in zip(files, objects, strict=True):
        compile_source(toolchain, tmp_path / name, output, CompileOptions(tmp_path))
    prebuilt.write_text(re.sub(r"(?m)^;.*\n", "", prebuilt.read_text()))
    link(toolchain, own, {tmp_path / "t.gb": MBC5}, prebuilt=[prebuilt])
    assert result_of(tmp_path / "t.gb") == 7


def test_main_runs_in_the_bank_that_it_is_given(built):
    assert built({**CART, **ART, "src/main.c": AUTOMATIC + main("result = CURRENT_BANK;")}) == 2


@pytest.mark.parametrize("bank", [1, 255])
def test_a_banked_main_runs_again_after_a_reset_from_another_bank(toolchain, tmp_path, bank):
    body = "if (*(uint8_t *)0xD800 != 0xEE) { *(uint8_t *)0xD800 = 0xEE; go(); } result = 9;"
    files = {
        "main.c": f"#pragma bank {bank}\n" + main(body, "void go(void) BANKED;"),
        "go.s": "b_go == 3\n .area _CODE_3\n_go:: jp _start\n_start = 0x100\n",
    }
    rom, linked = build(toolchain, tmp_path, files, MBC5)
    assert (result_of(rom), linked.warnings) == (9, ())


def test_a_switch_to_unbanked_data_leaves_it_in_view(built):
    files = {
        "cart.yaml": CART["cart.yaml"] + "assets: assets.yaml\n",
        "assets.yaml": "table: {kind: binary}\n",
        "table.bin": bytes(16999) + b"\5",
        "src/main.c": main(
            "SWITCH_ROM(BANK(table)); result = table[16999];", '\n#include "table.h"'
        ),
    }
    assert built(files) == 5


@pytest.mark.parametrize("mapper", [Mapper.MBC1, Mapper.MBC5])
@pytest.mark.parametrize("area", ["_LIT\n .ds 0x4000", "_CODE_1"])
def test_a_banked_function_in_no_bank_sees_bank_1(toolchain, tmp_path, mapper, area):
    functions = """extern const uint8_t high[];
static uint8_t own(void) BANKED { return high[0]; }
uint8_t shared(void) BANKED { return high[0]; }"""
    files = {
        "main.c": main("result = own() + shared();", functions),
        "high.s": f" .area {area}\n_high:: .db 21\n",
    }
    rom, linked = build(toolchain, tmp_path, files, Header(mapper=mapper))
    assert (result_of(rom), linked.warnings) == (42, ())


@pytest.mark.parametrize(
    "assembly",
    [" .area _DATA_0\n_x:: .ds 1\n", " .area _CODE\n_x:: .db 1\n .area _CODE_1\n .db 1\n"],
    ids=["a variable", "beside a switchable bank"],
)
def test_where_a_bank_stays_0(sdcc, tmp_path, assembly):
    files = {
        "main.c": main("result = BANK(x) + 3;", "BANKREF_EXTERN(x)"),
        "x.s": f"___bank_x == 0\n{assembly}",
    }
    rom, _ = build(sdcc, tmp_path, files, Header(mapper=Mapper.MBC5, ram_kib=8))
    assert result_of(rom) == 3
