"""Battery RAM: power cuts, noise and damage."""

import ctypes
import random
from pathlib import Path

import pytest

from minesweeper.engine import Setup, Status
from minesweeper.native.binding import SRAM_SIZE, Clock, Core, GameStruct, Place
from minesweeper.native.core import CoreGame
from tests.battery import finish, power_on
from tests.files import REPOSITORY

EMPTY = bytes(SRAM_SIZE)
LASTING_BYTES = GameStruct.changed_top.offset


@pytest.fixture(scope="module")
def logging_core(shared_library, host_library):
    sources = [path for path in (REPOSITORY / "gb/core").glob("*.c") if path.name != "slots.c"]
    logged = Path(__file__).with_name("logged_slots.c")
    includes = [REPOSITORY / "gb/core", REPOSITORY / "build/generated"]
    return Core(Path(shared_library(*sources, logged, includes=includes)._name))


def begin(core, size=(16, 16, 40), seed=5):
    game = CoreGame(Setup(*size, seed=seed), core)
    game.open((3, 3))
    game.flag(min(game.state().mines))
    return game


def save_all(core, seconds=7):
    core.c.ms_profile_save()
    core.c.ms_save_clock(Clock(seconds, 1200), Place(2, 9))
    core.c.ms_save_game()


def assert_every_cut_is_old_or_new(core, write):
    count = ctypes.c_uint16.in_dll(core.c, "stored_count")
    image = bytearray(core.sram)
    old = power_on(core, image)
    count.value = 0
    write()
    offsets = (ctypes.c_uint16 * count.value).in_dll(core.c, "stored_offsets")
    values = (ctypes.c_uint8 * count.value).in_dll(core.c, "stored_values")
    written = bytes(core.sram)
    new = power_on(core, written)
    assert old != new
    assert (values[0], offsets[0]) == (0, offsets[-1]), "the mark is cleared first and set last"
    for cut, (offset, value) in enumerate(zip(offsets, values, strict=True)):
        assert power_on(core, image) == old, f"cut after {cut} bytes"
        # The byte in the making can be left with any value.
        image[offset] = value ^ 0x55
        assert power_on(core, image) in (old, new), f"cut in byte {cut}"
        image[offset] = value
    assert image == written
    power_on(core, written)


@pytest.mark.parametrize("noise", [False, True])
def test_a_cut_at_any_byte_leaves_the_old_record_or_the_new(logging_core, noise):
    core = logging_core
    power_on(core, random.Random(1).randbytes(SRAM_SIZE) if noise else EMPTY)

    def first_open():
        begin(core)
        core.c.ms_save_game()

    def move(row):
        core.c.ms_toggle_flag(row, 15)
        core.c.ms_save_game()

    def win():
        finish(core, (16, 16, 40), Status.WON, 1234)
        core.c.ms_profile_save()

    for round_ in range(3):
        assert_every_cut_is_old_or_new(core, first_open)
        for step in range(3):
            clock = Clock(round_ * 10 + step + 1, 400)
            assert_every_cut_is_old_or_new(core, lambda c=clock: core.c.ms_save_clock(c, Place()))
            assert_every_cut_is_old_or_new(core, lambda row=13 + step: move(row))
        assert_every_cut_is_old_or_new(core, win)
        assert power_on(core, bytes(core.sram)).game is None


@pytest.mark.parametrize("size", [(16, 16, 40), (32, 32, 200), (76, 32, 500)])
def test_a_game_comes_back_whole_and_can_be_finished(core, size):
    game = begin(core, size)
    save_all(core)
    state, before = game.state(), bytes(core.game)[:LASTING_BYTES]
    CoreGame(Setup(2, 2, 1), core)
    saved = power_on(core, bytes(core.sram))
    assert (saved.game, saved.clock, saved.cursor) == (state, (7, 1200), (2, 9))
    assert bytes(core.game)[:LASTING_BYTES] == before
    for mine in state.mines - state.flags:
        core.c.ms_toggle_flag(*mine)
    assert core.game.status == Status.WON


def test_the_newest_record_wins_when_the_sequence_wraps(core):
    begin(core)
    for seconds in range(600):
        save_all(core, seconds)
        assert power_on(core, bytes(core.sram)).clock[0] == seconds


def test_noise_gives_a_clean_start(core):
    fills = [bytes([value]) * SRAM_SIZE for value in range(256)]
    for sram in fills + [random.Random(seed).randbytes(SRAM_SIZE) for seed in range(500)]:
        saved = power_on(core, sram)
        assert saved.game is None
        assert not any(saved.profile)


def test_a_flipped_bit_never_gives_a_wrong_record(core):
    finish(core, (10, 10, 10), Status.WON, 999)
    begin(core)
    save_all(core)
    image = bytearray(core.sram)
    whole = power_on(core, image)
    for offset in [offset for offset, value in enumerate(image) if value]:
        image[offset] ^= 1 << offset % 8
        damaged = power_on(core, image)
        image[offset] ^= 1 << offset % 8
        assert damaged != whole
        assert damaged.profile == whole.profile or not any(damaged.profile)
        if damaged.game:
            assert damaged.game.cells == whole.game.cells
            assert not damaged.game.ranked, "without its clock, a game must set no time"
