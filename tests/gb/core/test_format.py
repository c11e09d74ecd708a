"""Battery RAM against a second writer that follows docs/minesweeper/formats.md alone."""

import struct
from itertools import accumulate

import pytest

from minesweeper.engine import Setup, Status, WinRule
from minesweeper.native.binding import MAX_TABLES, SRAM_SIZE, Clock, Place
from minesweeper.native.core import CoreGame
from tests.battery import CODE, HINT, LOST_CLOCK, finish, power_on, table_for

SLOTS = {"clock": (0x0000, 0x0020), "profile": (0x0100, 0x0500), "game": (0x0B00, 0x0A80)}
# 3x2: a flagged mine, an open cell and a covered one; then a wrong flag and two covered cells.
CELLS = bytes([0x30, 0x41, 0x00, 0x21, 0x01, 0x00])


def slot(payload, sequence=0, version=1):
    summed = bytes([version, sequence]) + payload
    sums = sum(summed) % 256, sum(accumulate(summed)) % 256
    return struct.pack("<BHBB", 0x4D, len(payload), *sums) + summed


def battery(**records):
    """Each record is given as its first slot, or as a list of both."""
    image = bytearray(SRAM_SIZE)
    for name, slots in records.items():
        first, size = SLOTS[name]
        for number, data in enumerate(slots if isinstance(slots, list) else [slots]):
            start = first + number * size
            image[start : start + len(data)] = data
    return bytes(image)


def profile(ended=1, tables=(), count=None):
    return struct.pack("<H11xB", ended, len(tables) if count is None else count) + b"".join(tables)


def table(mines=10, width=9, height=8):
    """One game, won in 300.07 seconds on a named level."""
    counts = struct.pack("<HBB4HB", mines, width, height, 1, 1, 1, 1, 2)
    return counts + bytes([1, 44, 7]) + b"\xff" * 12


def game(mines=1, first=(0, 1), no_guess=0, win=1, ended=1, unranked=0, cells=CELLS):
    fields = 0x01020304, mines, 3, 2, *first, no_guess, win, ended, unranked
    return struct.pack("<IH6BHBx", *fields) + cells


def clock(ended=1, seconds=300, parts=23890, cursor=(1, 2)):
    return struct.pack("<3H2B", ended, seconds, parts, *cursor)


def resumed(core, **changed):
    payloads = {"profile": profile(), "game": game(), "clock": clock()} | changed
    return power_on(core, battery(**{name: slot(data) for name, data in payloads.items()}))


def test_the_core_writes_the_documented_bytes(core):
    # Nothing of a save that was read before may show, not even its spare byte.
    resumed(core, game=game(cells=b"")[:-1] + b"\xff" + CELLS)
    power_on(core, battery())
    finish(core, (9, 8, 10), Status.WON, 30007)
    played = CoreGame(Setup(3, 2, 1, 0x01020304, WinRule.OPEN, layout=frozenset([(0, 0)])), core)
    played.open((0, 1))
    played.flag((0, 0))
    played.flag((1, 0))
    for _ in range(2):
        core.c.ms_profile_save()
        core.c.ms_save_clock(Clock(300, 23890), Place(1, 2))
        core.c.ms_save_game()
    payloads = {"profile": profile(tables=[table()]), "game": game(unranked=CODE), "clock": clock()}
    expected = battery(**{name: [slot(data, 0), slot(data, 1)] for name, data in payloads.items()})
    assert bytes(core.sram) == expected


def test_the_core_reads_the_documented_bytes(core):
    saved = resumed(core, profile=profile(tables=[table()]), game=game(no_guess=1, unranked=HINT))
    assert list(saved.game.rows()) == ["#1?", "#??"]
    assert (saved.clock, saved.cursor) == ((300, 23890), (1, 2))
    assert (core.game.no_guess, core.game.unranked, core.game.mines_placed) == (1, HINT, 1)
    assert table_for(core.profile, (9, 8, 10)).times() == [30007]


@pytest.mark.parametrize("win", WinRule)
def test_each_win_rule_comes_back(core, win):
    assert resumed(core, game=game(win=win)).game.ranked
    assert core.game.win_rule == win


@pytest.mark.parametrize(
    "fault",
    [
        {"ended": 2},
        {"no_guess": 2},
        {"win": 0},
        {"win": 4},
        {"mines": 2},
        {"first": (2, 0)},
        {"cells": CELLS + b"\0"},
        {"cells": b"\x50" + CELLS[1:]},
        {"cells": CELLS[:-1] + b"\x60"},
    ],
    ids=str,
)
def test_a_whole_record_of_an_impossible_game_is_not_resumed(core, fault):
    assert resumed(core, game=game(**fault)).game is None


@pytest.mark.parametrize(
    "record",
    [
        clock(ended=0),
        clock(parts=23891),
        clock(cursor=(2, 0)),
        clock(cursor=(0, 3)),
        clock() + b"\0",
    ],
    ids=["of another game", "past a second", "below the board", "beside it", "too long"],
)
def test_a_clock_that_does_not_fit_costs_only_the_time(core, record):
    saved = resumed(core, clock=record)
    assert (saved.clock, saved.cursor, core.game.unranked) == ((0, 0), (0, 0), LOST_CLOCK)


@pytest.mark.parametrize(
    ("slots", "ended"),
    [
        ([slot(profile(1), 4), slot(profile(2), 5)], 2),
        ([slot(profile(1), 4), slot(profile(2), 3)], 1),
        ([slot(profile(1), 4), slot(profile(2), 7)], 1),
        ([slot(profile(1), 5), b""], 0),
        ([b"", slot(profile(2), 4)], 0),
        ([slot(profile(1), version=2), b""], 0),
        ([slot(profile(1, [table()] * MAX_TABLES)), b""], 1),
        ([slot(profile(1, [table()] * (MAX_TABLES + 1))), b""], 0),
        ([slot(profile(1, [table()], count=2)), b""], 0),
    ],
    ids=[
        "the second is newer",
        "the first is newer",
        "no successor",
        "odd in the first slot",
        "even in the second",
        "a later version",
        "every table",
        "a table too many",
        "a table missing",
    ],
)
def test_which_slot_counts(core, slots, ended):
    power_on(core, battery(profile=slots))
    assert core.profile.games_ended == ended
