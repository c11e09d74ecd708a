"""<cartsmith/save.h> in an emulator, against a reader that is written from docs/guide/saves.md."""

import binascii
import random
import struct
from itertools import pairwise
from pathlib import Path

import pytest

from cartsmith.cli.new import create_project
from cartsmith.project import build
from cartsmith.testing import boot
from tests.files import write

STORED = Path(__file__).with_name("stored")
LOAD, STORE, ERASE = 1, 2, 3
FIRST, SECOND, END = 0x1000, 0x1800, 0x2000
MOST, HEADER = 2040, 8
UNTOUCHED = 0xEE
MAIN = """\
#include <gb/gb.h>
extern volatile uint8_t order;
void obey(void) BANKED;
void main(void) { for (;;) { vsync(); if (order) obey(); } }
"""


def slot(counter, data):
    body = struct.pack("<BH", counter, len(data)) + data
    return b"CS1" + struct.pack("<H", binascii.crc_hqx(body, 0xFFFF)) + body


def saved_in(sram):
    whole = []
    for at in (FIRST, SECOND):
        counter, size = struct.unpack_from("<BH", sram, at + 5)
        data = sram[at + HEADER :][:size]
        if size <= MOST and sram.startswith(slot(counter, data), at):
            whole.append((counter, data))
    if len(whole) == 2 and whole[1][0] == (whole[0][0] + 1) % 256:
        return whole[1][1]
    return whole[0][1] if whole else b""


def sram_with(first=b"", second=b""):
    return bytes(FIRST) + first.ljust(SECOND - FIRST, b"\0") + second.ljust(END - SECOND, b"\0")


def build_rom(root, cartridge="mapper: MBC5\nram: 8\nbattery: true"):
    cart = f"name: game\nsources: [main.c, saves.c]\n{cartridge}\n"
    source = Path(__file__).with_name("saves.c").read_text()
    write(root, {"cart.yaml": cart, "main.c": MAIN, "saves.c": source})
    return build(root).roms["dual"]


@pytest.fixture(scope="module")
def rom(tmp_path_factory):
    return build_rom(tmp_path_factory.mktemp("saves"))


def switch_on(rom, model="dmg", **options):
    console = boot(rom, model, **options)
    console.tick(10, render=False)
    return console


def give(console, order, size=0):
    console.write_int("size", size, 2)
    console.write_int("order", order)
    while console.read_int("order"):
        console.tick(render=False)
    return console.read_int("result", 2)


def store(console, data):
    console.write("state", data)
    return give(console, STORE, len(data))


def load(console, size=MOST):
    """Also checks that nothing past the bytes that were filled has changed."""
    console.write("state", bytes([UNTOUCHED]) * (MOST + 8))
    filled = give(console, LOAD, size)
    state = console.read("state", MOST + 8)
    assert set(state[filled:]) == {UNTOUCHED}
    return state[:filled]


@pytest.mark.parametrize(
    ("cartridge", "model"),
    [
        ("mapper: MBC1\nram: 32", "dmg"),
        ("rtc: true\nram: 32", "cgb"),
        ("mapper: MBC5\nram: 128", "cgb"),
    ],
)
def test_round_trips_touch_only_the_saves_own_ram(tmp_path, on_each_toolchain, cartridge, model):
    rng = random.Random(1)
    with switch_on(build_rom(tmp_path, f"{cartridge}\nbattery: true"), model, noise=1) as console:
        before = console.sram()
        for size in (1, 247, 248, 256, MOST, MOST, *(rng.randrange(1, 600) for _ in range(4))):
            data = rng.randbytes(size)
            assert store(console, data) == 1
            console.power_cycle()
            console.tick(10, render=False)
            assert load(console) == data == saved_in(console.sram())
        after = console.sram()
        assert (after[:FIRST], after[END:]) == (before[:FIRST], before[END:])


def test_another_emulator_agrees(rom):
    with switch_on(rom, emulator="pyboy", noise=2) as console:
        console.run_until(lambda: not console.read_int("order"))
        assert load(console) == b""
        assert store(console, b"one") == store(console, b"other") == 1
        assert load(console) == b"other" == saved_in(console.sram())


def test_versions_of_other_sizes_read_what_they_share(rom):
    with switch_on(rom) as console:
        data = bytes(range(200)) * 2
        store(console, data)
        for size in (0, 1, 255, 256, 399, 400, 401, 512, 65535):
            assert load(console, size) == data[:size]


def test_noise_is_no_save(rom):
    rng = random.Random(2)
    marked = [b"CS1" + rng.randbytes(4) + b"\0" + rng.randbytes(256) for _ in range(20)]
    too_large = slot(1, bytes(MOST + 1))[:HEADER]
    srams = [bytes(END), b"\xff" * END, b"\x00\xff" * FIRST, sram_with(too_large)]
    srams += [rng.randbytes(END) for _ in range(20)]
    srams += [sram_with(each, each) for each in marked]
    with switch_on(rom) as console:
        for sram in srams:
            console.write(0xA000, sram)
            assert load(console) == b""
        assert console.sram_writes == 0


def test_a_spoilt_bit_gives_the_save_before(rom):
    old, new = slot(7, b"old"), slot(8, b"newer")
    with switch_on(rom) as console:
        for bit in range(8 * len(new)):
            spoilt = (int.from_bytes(new) ^ 1 << bit).to_bytes(len(new))
            console.write(0xA000, sram_with(old, spoilt))
            assert load(console) == b"old"


def cuts(console, sram, new):
    """What a cut at each write of a store leaves, and then what the whole store does."""
    state = console.save_state()
    for writes in range(HEADER + len(new) + 2):
        console.write(0xA000, sram)
        console.fail_power_after(writes)
        is_stored = store(console, new)
        left = console.sram()
        console.load_state(state)
        yield left
    assert is_stored


def loaded_from(console, sram):
    console.write(0xA000, sram)
    data = load(console)
    assert data == saved_in(sram)
    return data


@pytest.mark.parametrize(
    "sram",
    [
        random.Random(3).randbytes(END),
        sram_with(slot(1, b"only")),
        sram_with(slot(255, b"oldest"), slot(0, b"old")),
        sram_with(slot(0, b"old"), slot(255, b"the oldest of all")),
        sram_with(slot(4, b"erased"), slot(5, b"")),
    ],
    ids=["noise", "one", "wrapped", "wrapped-back", "erased"],
)
@pytest.mark.parametrize("new", [b"", b"n", b"a longer version"])
def test_a_cut_at_any_byte_leaves_the_old_save_or_the_new(rom, sram, new):
    with switch_on(rom) as console:
        *short, whole = [loaded_from(console, each) for each in [*cuts(console, sram, new)]]
        assert (set(short), whole) == ({saved_in(sram)}, new)


def test_so_does_a_cut_that_follows_a_cut(rom):
    with switch_on(rom) as console:
        for first in [*cuts(console, sram_with(slot(1, b"a"), slot(2, b"bb")), b"ccc")]:
            *short, whole = [loaded_from(console, each) for each in [*cuts(console, first, b"d")]]
            assert (set(short), whole) == ({saved_in(first)}, b"d")


def test_so_does_a_byte_that_is_half_written(rom):
    old, rng = sram_with(slot(1, b"oldest"), slot(2, b"old")), random.Random(4)
    with switch_on(rom) as console:
        steps = [*cuts(console, old, b"new")]
        for before, after in pairwise(steps):
            for at in (at for at in range(FIRST, SECOND) if before[at] != after[at]):
                for value in (0xFF, ord("C"), *rng.randbytes(4)):
                    torn = before[:at] + bytes([value]) + before[at + 1 :]
                    assert loaded_from(console, torn) in (b"old", b"new")


def test_the_counter_wraps(rom):
    with switch_on(rom, noise=5) as console:
        for number in range(520):
            data = number.to_bytes(2)
            assert store(console, data) == 1 and load(console) == data


def test_erasing(rom):
    with switch_on(rom, sram=sram_with(slot(1, b"a"), slot(2, b"b"))) as console:
        assert give(console, ERASE) == 1 and load(console) == b""
        assert store(console, b"c") == 1 and load(console) == b"c"


@pytest.mark.parametrize("size", [MOST + 1, 0x800, 0x8000, 0xFFFF])
def test_too_large_a_store_is_refused(rom, size):
    with switch_on(rom) as console:
        assert give(console, STORE, size) == 0 and console.sram_writes == 0


def test_the_stored_save_opens_and_is_still_what_is_written(rom):
    stored = (STORED / "kit.sav").read_bytes()
    with switch_on(rom, sram=stored) as console:
        assert load(console) == bytes(range(256)) + b"the second" == saved_in(stored)
    with switch_on(rom) as console:
        store(console, b"the first")
        store(console, bytes(range(256)) + b"the second")
        assert console.sram() == stored


def test_its_cost_is_as_the_docs_say(rom):
    with switch_on(rom) as console:
        last = console.symbol("work_out_crc")
        assert last.address + last.size - console.address("cs_save_load") == 271
        cycles = {}
        for size in (16, 256, MOST):
            store(console, bytes(size))
            arguments = {"de": console.address("state"), "bc": size}
            cycles[size] = [
                console.call(f"cs_save_{n}", **arguments).cycles for n in ("load", "store")
            ]
        assert cycles == {16: [1170, 2245], 256: [13890, 26005], MOST: [108442, 202621]}


def test_the_platformer_keeps_the_score_of_its_first_versions(tmp_path):
    create_project(tmp_path, "platformer")
    rom, old = build(tmp_path).roms["dual"], (STORED / "platformer-first.sav").read_bytes()
    with boot(rom, sram=old, noise=1) as console:
        scores = []
        for writes in range(HEADER + 3):
            console.tick(60, render=False)
            assert console.call("save_best").a == 3
            console.fail_power_after(writes)
            assert console.call("save_if_best", a=5).a == 1
            console.power_cycle()
            console.tick(60, render=False)
            scores.append(console.call("save_best").a)
        assert scores == [3] * (HEADER + 2) + [5]
