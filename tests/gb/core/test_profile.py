"""Best times, counts and streaks."""

import pytest

from minesweeper.engine import Status
from minesweeper.native.binding import MAX_TABLES
from tests.battery import CODE, FLAGS, HINT, LOST_CLOCK, RESET, finish, power_on, table_for

EASY = (10, 10, 10)


def test_the_five_best_times_are_kept_in_order(core):
    times = [500, 30000, 499, 700, 600, 40000, 25700, 500, 600, 700]
    places = [finish(core, EASY, Status.WON, time) for time in times]
    assert places == [1, 2, 1, 3, 3, 0, 5, 3, 5, 0]
    assert table_for(core.profile, EASY).times() == [499, 500, 500, 600, 600]


def test_counts_and_streaks(core):
    won, lost, given_up = Status.WON, Status.LOST, Status.PLAYING
    for status in [won, won, won, lost, won, won, given_up, won]:
        finish(core, EASY, status)
    table = table_for(core.profile, EASY)
    assert (table.played, table.won, table.streak, table.best_streak) == (8, 6, 1, 3)


@pytest.mark.parametrize(
    ("unranked", "streak"), [(HINT, 1), (FLAGS, 1), (RESET, 0), (LOST_CLOCK, 2)]
)
def test_a_win_with_help_extends_no_streak(core, unranked, streak):
    finish(core, EASY, Status.WON)
    finish(core, EASY, Status.WON, unranked=unranked)
    table = table_for(core.profile, EASY)
    assert (table.won, table.streak, table.best_streak) == (2, streak, max(streak, 1))


def test_erasing_forgets_the_records_alone(core):
    core.profile.muted = 1
    settings = bytes(core.profile)
    for size in (EASY, (5, 5, 5)):
        finish(core, size, Status.WON)
    core.c.ms_erase_records()
    assert core.profile.games_ended == 2
    assert bytes(core.profile)[2:] == settings[2:]


def test_counts_stop_at_their_limit(core):
    finish(core, EASY, Status.WON)
    table = table_for(core.profile, EASY)
    table.played = table.won = table.streak = 0xFFFE
    for _ in range(3):
        finish(core, EASY, Status.WON)
    assert (table.played, table.won, table.streak, table.best_streak) == (0xFFFF,) * 4


@pytest.mark.parametrize(
    ("status", "unranked"),
    [(Status.LOST, 0), (Status.PLAYING, 0), (Status.WON, FLAGS), (Status.WON, HINT)],
)
def test_only_a_fair_win_sets_a_time(core, status, unranked):
    assert finish(core, EASY, status, unranked=unranked) == 0
    table = table_for(core.profile, EASY)
    assert (table.played, table.times()) == (1, [])


def test_a_board_from_a_code_counts_for_nothing(core):
    assert finish(core, EASY, Status.WON, unranked=CODE) == 0
    assert core.profile.table_count == 0


def test_times_are_keyed_by_size_mines_and_mode(core):
    keys = [(EASY, 0), (EASY, 1), ((10, 10, 11), 0), ((10, 11, 10), 0), ((11, 10, 10), 0)]
    for time, (size, no_guess) in enumerate(keys):
        finish(core, size, Status.WON, time, no_guess=no_guess)
    core.c.ms_profile_save()
    power_on(core, bytes(core.sram))
    assert [table_for(core.profile, *key).times() for key in keys] == [[0], [1], [2], [3], [4]]


def fill_tables(core):
    finish(core, EASY, Status.WON)
    for mines in range(1, MAX_TABLES):
        for _ in range(1 if mines == 7 else 2):
            finish(core, (20, 20, mines), Status.WON, listed=0)


def test_a_lost_game_pushes_out_no_best_time(core):
    fill_tables(core)
    before = bytes(core.profile.tables)
    finish(core, (5, 5, 5), Status.LOST)
    assert bytes(core.profile.tables) == before


def test_a_new_time_takes_the_least_played_custom_table(core):
    fill_tables(core)
    assert finish(core, (5, 5, 5), Status.WON, 42, listed=0) == 1
    core.c.ms_profile_save()
    power_on(core, bytes(core.sram))
    assert table_for(core.profile, (20, 20, 7)) is None
    assert table_for(core.profile, EASY).times() == [100]
    new = table_for(core.profile, (5, 5, 5))
    assert (new.played, new.times()) == (1, [42])


def test_a_table_without_a_time_goes_before_one_with(core):
    for _ in range(9):
        finish(core, (6, 6, 6), Status.LOST, listed=0)
    fill_tables(core)
    assert table_for(core.profile, (6, 6, 6)) is None
    assert table_for(core.profile, (20, 20, 7)).times() == [100]


@pytest.mark.parametrize("listed", [0, 1])
@pytest.mark.parametrize("most", [3, 0x1000, 0xFFFF])
def test_the_first_of_the_least_played_goes(core, listed, most):
    sizes = [(20, 20, mines) for mines in range(1, MAX_TABLES + 1)]
    for size in sizes:
        finish(core, size, Status.WON, listed=listed)
        table_for(core.profile, size).played = 2
    table_for(core.profile, sizes[0]).played = most
    finish(core, EASY, Status.WON)
    assert [size for size in sizes if table_for(core.profile, size) is None] == [sizes[1]]
