"""The rules on boards whose answers are known, and the faults that other minesweepers have."""

import pytest

from minesweeper.engine import Setup, Status, WinRule
from minesweeper.model import ModelGame
from minesweeper.native.core import CoreGame


@pytest.fixture(params=[ModelGame, CoreGame], ids=["model", "core"])
def engine(request):
    return request.param


@pytest.fixture
def board(engine):
    def make(*rows, win=WinRule.EITHER):
        layout = frozenset(
            (r, c) for r, row in enumerate(rows) for c, symbol in enumerate(row) if symbol == "*"
        )
        return engine(Setup(len(rows[0]), len(rows), len(layout), win=win, layout=layout))

    return make


def seen(game):
    return list(game.state().rows())


def test_a_flag_stops_a_flood_and_stays_counted(board):
    game = board("....", "....", "...*", "..*.")
    game.flag((0, 1))
    game.open((0, 0))
    assert seen(game) == ["0#00", "0011", "012?", "01??"]
    assert game.state().mines_left == 1


def test_a_flag_protects_its_cell_from_a_press(board):
    game = board("*.", "..")
    game.flag((0, 0))
    game.open((0, 0))
    assert (seen(game), game.state().status) == (["#?", "??"], Status.READY)


def test_mines_left_goes_below_zero(board):
    game = board("*..", "...")
    for col in range(3):
        game.flag((1, col))
    assert game.state().mines_left == -2


@pytest.mark.parametrize("mines", range(15, 25))
@pytest.mark.parametrize("first", [(0, 0), (0, 2), (2, 2), (4, 4)])
def test_a_crowded_board_is_dealt_whole_and_spares_what_it_can(engine, mines, first):
    game = engine(Setup(5, 5, mines, seed=mines))
    game.open(first)
    placed = game.state().mines
    around = {(r, c) for r in range(5) for c in range(5)}
    around = {(r, c) for r, c in around if max(abs(r - first[0]), abs(c - first[1])) <= 1}
    assert len(placed) == mines
    assert first not in placed
    assert placed.isdisjoint(around) == (mines <= 25 - len(around))


@pytest.mark.parametrize("size", [(32, 32, 200), (32, 32, 1023), (76, 16, 1215), (2, 2, 3)])
def test_a_first_press_in_the_last_corner_loses_no_mine(engine, size):
    width, height, mines = size
    for seed in range(5):
        game = engine(Setup(*size, seed=seed))
        game.open((height - 1, width - 1))
        assert len(game.state().mines) == mines
        assert game.state().status != Status.LOST


def test_a_chord_needs_exactly_its_number_of_flags(board):
    game = board("*..", "...", "..*", "*..", win=WinRule.OPEN)
    game.open((0, 1))
    game.open((0, 1))
    assert seen(game)[:2] == ["?1?", "???"]
    game.flag((0, 0))
    game.flag((1, 0))
    game.open((0, 1))
    assert seen(game)[:2] == ["#1?", "#??"]
    game.flag((1, 0))
    game.open((0, 1))
    assert seen(game)[:2] == ["#10", "121"]


def test_a_chord_beside_a_wrong_flag_loses_and_shows_each_mistake(board):
    game = board("*..", "...", "*.*")
    game.open((0, 1))
    game.flag((1, 0))
    game.flag((2, 2))
    game.open((0, 1))
    assert game.state().status == Status.LOST
    assert seen(game) == ["%10", "x31", "*?#"]


def test_a_chord_on_a_zero_opens_a_cell_whose_flag_has_gone(board):
    game = board("...*", "...*", "...*", "****", "....")
    game.flag((0, 1))
    game.open((0, 0))
    game.open((0, 0))
    assert seen(game)[0] == "0#2?"
    game.flag((0, 1))
    game.open((0, 0))
    assert seen(game)[0] == "002?"


def test_flagging_around_needs_as_many_covered_cells_as_the_number(board):
    game = board("*.*", "...", "...", "***", "...")
    for cell in [(1, 1), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)]:
        game.open(cell)
    before = game.state()
    for cell in [(1, 1), (0, 0), (0, 1), (9, 9)]:  # undecided, covered twice, and off the board
        game.flag_around(cell)
    game.flag((2, 1))  # The plain flag move does nothing on a number.
    assert game.state() == before
    game.flag((3, 0))
    for _ in range(2):  # It never takes a flag away.
        game.flag_around((2, 1))
        assert (seen(game)[3], game.state().mines_left) == ("###", 2)
    game.open((0, 1))
    game.flag_around((1, 1))
    assert game.state().status == Status.WON


def test_flagging_around_takes_no_flag_for_evidence(board):
    game = board("*.", "..", "**")
    game.open((0, 1))
    game.open((1, 1))
    game.flag((1, 0))
    game.flag_around((0, 1))
    assert seen(game) == ["?1", "#3", "??"]


def test_a_hint_that_finds_nothing_costs_nothing(engine):
    game = engine(Setup(2, 2, 1))
    game.open((0, 0))
    assert game.hint((0, 0)) is None
    assert game.state().ranked


@pytest.mark.parametrize("win", WinRule)
def test_flagging_every_cell_does_not_win(board, win):
    game = board("...", "...", "..*", win=win)
    game.open((1, 1))
    for cell in game.setup.cells():
        game.flag(cell)
    assert game.state().status == Status.PLAYING


@pytest.mark.parametrize(
    ("win", "by_flags", "by_opening"),
    [(WinRule.OPEN, False, True), (WinRule.FLAG, True, False), (WinRule.EITHER, True, True)],
)
def test_each_win_rule(board, win, by_flags, by_opening):
    flagged, opened = (board("...", "...", "..*", win=win) for _ in range(2))
    flagged.open((1, 1))
    flagged.flag((2, 2))
    opened.open((0, 0))
    assert (flagged.state().status == Status.WON) == by_flags
    assert (opened.state().status == Status.WON) == by_opening
    assert seen(opened)[2] == ("01#" if by_opening else "01?")


@pytest.mark.parametrize("win", WinRule)
def test_learning_for_free_that_a_flag_is_wrong_forfeits_the_best_time(engine, win):
    game = engine(Setup(9, 2, 4, seed=1, win=win))
    game.open((0, 4))
    state = game.state()
    covered = [cell for cell in game.setup.cells() if cell not in state.opened]
    wrong = next(cell for cell in covered if cell not in state.mines)
    for cell in [wrong, *sorted(state.mines)[:3]]:
        assert game.state().ranked
        game.flag(cell)
    assert game.state().ranked == (win == WinRule.OPEN)


def test_the_board_is_frozen_after_the_end(board):
    game = board("*..", "..*")
    game.open((0, 0))
    ended = game.state()
    game.open((1, 0))
    game.flag((1, 2))
    assert game.state() == ended


def test_moves_off_the_board_do_nothing(board):
    game = board("*..", "..*")
    before = game.state()
    for cell in [(2, 0), (0, 3), (-1, 0), (256, 0), (0, 257)]:
        game.open(cell)
        game.flag(cell)
        game.flag_around(cell)
    assert game.state() == before


@pytest.mark.parametrize(
    ("rows", "presses"),
    [(["...", "...", "..*"], 1), (["...", ".*.", "..."], 8), (["..*..", "..*..", "*.*.."], 3)],
)
def test_3bv(board, rows, presses):
    assert board(*rows).three_bv() == presses
