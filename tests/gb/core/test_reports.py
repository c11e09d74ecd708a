"""What the core tells the screens beside its state: a move's outcome, its rows, the 3BV left."""

from collections import Counter
from enum import IntEnum

import pytest

from minesweeper.engine import Setup, Status
from minesweeper.model import ModelGame
from minesweeper.native.binding import SetupStruct
from minesweeper.native.core import CoreGame
from tests.play import LEVELS, moves_for, random_setup

Outcome = IntEnum("Outcome", "NOTHING OPENED FLOODED FLAGGED UNFLAGGED", start=0)


def play(model, kind, cell):
    """Returns the outcome that the core should report, and the cells that changed."""
    opened, flags = set(model.opened), set(model.flags)
    getattr(model, kind)(cell)
    if model.flags != flags:
        return Outcome.FLAGGED if model.flags > flags else Outcome.UNFLAGGED, model.flags ^ flags
    fresh = model.opened - opened
    if any(not model.counts[cell] for cell in fresh - model.mines):
        return Outcome.FLOODED, fresh
    return Outcome.OPENED if fresh else Outcome.NOTHING, fresh


@pytest.mark.parametrize("size", [LEVELS[0], (4, 20, 6), (20, 3, 5)], ids=str)
def test_each_move_reports_what_it_did(size):
    seen = Counter()
    for seed in range(40):
        setup = random_setup(size, seed)
        model = ModelGame(setup)
        with CoreGame(setup).loaded() as core:
            for kind, cell in moves_for(model, seed):
                status = model.status
                outcome, changed = play(model, kind, cell)
                lost = status == Status.PLAYING and model.status == Status.LOST
                if kind == "open":
                    assert core.c.ms_open_would_lose(*cell) == lost, (setup, cell)
                move = getattr(core.c, "ms_toggle_flag" if kind == "flag" else f"ms_{kind}")
                assert move(*cell) == outcome, (setup, cell)
                seen[outcome] += 1

                reported = set(range(core.game.changed_top, core.game.changed_end))
                rows = {row for row, _ in changed}
                if status <= Status.PLAYING < model.status:
                    rows = set(range(setup.height))
                # A flood names the rows around its zeros, whose cells may be open already.
                margin = (-1, 0, 1) if outcome == Outcome.FLOODED else (0,)
                around = {row + step for row in rows for step in margin}
                assert rows <= reported, (setup, cell)
                assert all(min(around) <= row <= max(around) for row in reported), (setup, cell)
                if model.status != Status.READY:
                    covered = model.neighbours.keys() - model.opened - model.mines
                    assert core.c.ms_3bv_left() == model.presses_to_open(covered), (setup, cell)
    assert seen.keys() == set(Outcome)


def test_a_game_describes_the_setup_that_deals_it_again():
    game, found = CoreGame(Setup(12, 9, 11, seed=0x12345678, no_guess=True)), SetupStruct()
    game.open((7, 3))
    with game.loaded() as core:
        core.c.ms_describe_game(found)
    assert bytes(found) == bytes(SetupStruct(0x12345678, 11, 12, 9, (7, 3), 1, game.setup.win))


@pytest.mark.parametrize(
    "fault",
    [
        {"width": 1},
        {"height": 1},
        {"width": 77},
        {"height": 33},
        {"mines": 0},
        {"mines": 30},
        {"first": (5, 0)},
        {"first": (0, 6)},
    ],
    ids=str,
)
def test_an_illegal_setup_leaves_the_game_alone(core, fault):
    legal = {"width": 6, "height": 5, "mines": 1, "first": (0, 0)}
    assert core.c.ms_new_game(SetupStruct(**legal)) == 1
    before = bytes(core.game), bytes(core.grid)
    assert core.c.ms_new_game(SetupStruct(**legal | fault)) == 0
    assert (bytes(core.game), bytes(core.grid)) == before
