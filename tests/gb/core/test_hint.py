"""Hints: the same from both engines, proved by what is on the screen, and enough to win."""

import random
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest

from minesweeper.engine import CELL_FLAG, CELL_MINE, CELL_OPEN, Hint, Setup, Status, WinRule
from minesweeper.model import ModelGame
from minesweeper.native.core import CoreGame
from tests.no_guess import dealt, follow, replay, sample_deals, scattered_position
from tests.play import LEVELS, moves_for, random_setup

ENGINES = [ModelGame, CoreGame]
SIZES = [*LEVELS[:2], (9, 9, 24), (5, 5, 7), (32, 4, 24), (4, 32, 24)]


def play_part(setup, seed):
    """Returns the moves to some position of a game in play, with lucky guesses and wrong flags."""
    model = ModelGame(setup)
    moves = []
    for kind, cell in moves_for(model, seed):
        getattr(model, kind)(cell)
        if model.status > Status.PLAYING:
            break
        moves.append((kind, cell))
    begun = next(i for i, (kind, _) in enumerate([*moves, ("open", None)]) if kind == "open")
    return moves[: random.Random(seed).randint(min(begun + 1, len(moves)), len(moves))]


def positions(size, count):
    """Yields (setup, moves, cursor) for games in play, of many kinds."""
    for seed in range(count):
        setup = random_setup(size, seed)
        moves = play_part(setup, seed) if seed % 2 else scattered_position(setup, seed)
        if replay(CoreGame, setup, moves).state().status == Status.PLAYING:
            yield setup, moves, random.Random(seed).choice(setup.cells())


def drawn(engine, *rows):
    """`.` is open and `?` covered; `*` is a mine, `F` a flagged one and `x` a wrong flag."""
    marks = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row)}
    mines = frozenset(cell for cell, mark in marks.items() if mark in "*F")
    game = engine(Setup(len(rows[0]), len(rows), len(mines), win=WinRule.OPEN, layout=mines))
    # Flags keep the floods off the cells that are to stay covered.
    for action, wanted in (game.flag, "?Fx"), (game.open, "."), (game.flag, "?"):
        for cell, mark in marks.items():
            if mark in wanted and cell not in game.state().opened:
                action(cell)
    return game


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("rows", "near", "expected"),
    [
        (["..*?", "...?"], (1, 3), Hint((0, 2), True, ((0, 1),))),
        (["..F?", "...?"], (1, 3), Hint((1, 3), False, ((1, 2),))),
        (["..Fx", "...?"], (0, 0), Hint((0, 3), False, ((1, 2),))),
        (["?*??*?", "......"], (0, 2), Hint((0, 2), False, ((1, 1), (1, 0)))),
        (["....", "....", "..FF", "..F?"], (0, 0), Hint((3, 3), False, ())),
        (["..*", "..?"], (0, 0), None),
        (["..F", "..?"], (0, 0), None),
        (["..*", "..x"], (0, 0), None),
    ],
    ids=[
        "a mine first",
        "then what follows from it",
        "a wrong flag",
        "two numbers",
        "the count of mines",
        "a true guess",
        "a lucky flag proves nothing",
        "nor does a wrong one",
    ],
)
def test_known_positions(engine, rows, near, expected):
    assert drawn(engine, *rows).hint(near) == expected


@pytest.mark.parametrize("engine", ENGINES)
def test_only_a_game_in_play_gets_hints_and_loses_its_rank(engine):
    game = engine(Setup(10, 10, 10, seed=1))
    assert game.hint((0, 0)) is None
    game.open((0, 0))
    assert game.state().ranked
    before = game.state()
    game.hint((0, 0))
    assert game.state() == replace(before, ranked=False)
    game.open(min(before.mines))
    assert game.hint((0, 0)) is None


@pytest.mark.parametrize(
    ("size", "count"), [*((size, 60) for size in SIZES), (LEVELS[3], 10), ((76, 16, 250), 4)]
)
def test_core_and_model_give_the_same_hints(size, count):
    for setup, moves, cursor in positions(size, count):
        model, core = (replay(engine, setup, moves) for engine in ENGINES)
        for _ in range(8):
            hint = model.hint(cursor)
            assert core.hint(cursor) == hint, (setup, moves, cursor)
            if hint:
                follow(core, hint, set(model.flags))
                follow(model, hint, set(model.flags))


def convinces(hint, view, around, known_mines):
    """Whether the marked numbers alone leave the hinted cell only one possibility."""
    doubtful = sorted({near for proof in hint.proofs for near in around(proof)} - view.keys())
    choices = [[1] if cell in known_mines else [0, 1] for cell in doubtful]
    layouts = (dict(zip(doubtful, bits, strict=True)) for bits in product(*choices))
    return {hint.is_mine} == {
        layout[hint.cell]
        for layout in layouts
        if all(sum(layout.get(n, 0) for n in around(p)) == view[p] for p in hint.proofs)
    }


def test_the_marked_numbers_and_the_provable_flags_prove_each_hint():
    pytest.importorskip("pysat")
    from tests.sat_checker import Prover

    kinds = Counter()
    for size in SIZES:
        for setup, moves, cursor in positions(size, 50):
            game = replay(CoreGame, setup, moves)
            for _ in range(5):
                state = game.state()
                if not (hint := game.hint(cursor)):
                    break
                view = {(r, c): state.view[r * state.width + c] for r, c in state.opened}
                with Prover(setup.width, setup.height, setup.mines) as prover:
                    for cell, number in view.items():
                        prover.show(cell, number)
                    known = {flag for flag in state.flags if prover.proves(flag, is_mine=True)}
                if hint.proofs:
                    assert convinces(hint, view, prover.around, known), (setup, moves, hint)
                else:
                    left = len(prover.covered if hint.is_mine else known)
                    assert left == setup.mines, (setup, moves, hint)
                assert hint.cell not in (state.flags if hint.is_mine else known)
                kinds[hint.is_mine, len(hint.proofs)] += 1
                follow(game, hint, set(state.flags))
    assert set(product([False, True], [1, 2])) <= kinds.keys()


def test_hidden_mines_and_counts_play_no_part():
    chance = random.Random(0)
    for setup, moves, cursor in positions((16, 16, 55), 60):
        game = replay(CoreGame, setup, moves)
        expected = game.hint(cursor)
        with game.loaded() as core:
            core.game.seed = core.game.flagged_mines = 0
            for cell in setup.cells():
                index = (cell[0] + 1) * core.stride + cell[1] + 1
                if not core.grid[index] & CELL_OPEN:
                    hidden = chance.choice([0, CELL_MINE]) | chance.randint(0, 8)
                    core.grid[index] = core.grid[index] & CELL_FLAG | hidden
        assert game.hint(cursor) == expected


@pytest.mark.parametrize("win", WinRule)
@pytest.mark.parametrize(("size", "count"), [*((size, 20) for size in SIZES[:3]), (LEVELS[3], 4)])
def test_hints_alone_win_a_no_guess_game_from_any_position_and_any_flags(size, count, win):
    for seed in range(count):
        setup = replace(random_setup(size, seed, no_guess=True), win=win)
        game = replay(CoreGame, setup, play_part(setup, seed))
        for cell in random.Random(seed).sample(setup.cells(), seed % 4 * setup.mines // 2):
            game.flag(cell)
        state = game.state()
        if state.status == Status.READY:
            continue
        flags, cursor = set(state.flags), (0, 0)
        while hint := game.hint(cursor):
            follow(game, hint, flags)
            cursor = hint.cell
        assert game.state().status == Status.WON, setup


def test_asking_again_at_the_hinted_cell_gives_the_same_hint():
    for setup, first in sample_deals(LEVELS[1], 20):
        game = dealt(CoreGame, setup, first)
        hint = game.hint((15, 15))
        assert game.hint(hint.cell) == hint


def test_scrambled_flags_never_change_how_far_hints_lead():
    for setup, first in sample_deals((12, 12, 30), 40):
        setup = replace(setup, no_guess=False, win=WinRule.OPEN)
        reached = set()
        for flag_count in 0, 30, 100:
            game = dealt(CoreGame, setup, first)
            for cell in random.Random(setup.seed).sample(setup.cells(), flag_count):
                game.flag(cell)
            flags = set(game.state().flags)
            while hint := game.hint(first):
                follow(game, hint, flags)
            reached.add(game.state().opened)
        assert len(reached) == 1, setup
