"""Hypothesis plays the model and the core together, and shrinks a difference to a few moves."""

import re
import shlex
from dataclasses import replace

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from minesweeper.cli import main
from minesweeper.cli.replay import MismatchError, play_on_both, replay_command
from minesweeper.engine import Setup, Status, WinRule
from minesweeper.limits import SEEDS
from minesweeper.moves import Action, Move
from minesweeper.native.core import CoreGame
from minesweeper.sitting import CoreSitting, ModelSitting

MAX_SIDE = 8
SETTINGS = settings(
    max_examples=150,
    stateful_step_count=40,
    derandomize=True,
    deadline=None,
    database=None,
    report_multiple_bugs=False,
    phases=[Phase.generate, Phase.shrink],
)
picks = st.integers(0, MAX_SIDE**2 - 1)


@st.composite
def setups(draw, no_guess):
    width, height = draw(st.integers(2, MAX_SIDE)), draw(st.integers(2, MAX_SIDE))
    cells = width * height
    mines = draw(st.integers(1, cells // 4) | st.integers(1, cells - 1))
    seed, win = draw(st.integers(0, SEEDS - 1)), draw(st.sampled_from(WinRule))
    return Setup(width, height, mines, seed, win, no_guess)


class ClassicGames(RuleBasedStateMachine):
    @initialize(setup=setups(no_guess=False))
    def switch_on(self, setup):
        self.setup, self.moves = setup, []
        self.model, self.core = ModelSitting(setup), CoreSitting(setup)

    @property
    def game(self):
        return self.model.game

    def play(self, action, cell=(0, 0)):
        self.moves.append(Move(action, cell))
        try:
            play_on_both(self.model, self.core, self.moves[-1])
        except MismatchError as error:
            error.game = self.setup, self.moves
            raise

    def among(self, cells, pick):
        cells = sorted(cells) or self.setup.cells()
        return cells[pick % len(cells)]

    @rule(pick=picks)
    def open_anywhere(self, pick):
        self.play(Action.OPEN, self.among([], pick))

    @rule(pick=picks)
    def open_a_safe_cell(self, pick):
        safe = set(self.setup.cells()) - self.game.mines - self.game.opened
        self.play(Action.OPEN, self.among(safe, pick))

    @rule(pick=picks, on_a_mine=st.booleans())
    def flag(self, pick, on_a_mine):
        self.play(Action.FLAG, self.among(self.game.mines if on_a_mine else [], pick))

    @precondition(lambda self: self.game.status == Status.PLAYING)
    @rule(pick=picks, rightly=st.booleans())
    def chord(self, pick, rightly):
        number = self.among(self.game.opened, pick)
        covered = [cell for cell in self.game.neighbours[number] if cell not in self.game.opened]
        if rightly:
            covered.sort(key=lambda cell: cell not in self.game.mines)
        for cell in covered[: self.game.counts[number]]:
            if cell not in self.game.flags:
                self.play(Action.FLAG, cell)
        self.play(Action.OPEN, number)

    @rule(pick=picks, rightly=st.booleans())
    def flag_around(self, pick, rightly):
        game = self.game
        full_numbers = [
            cell
            for cell in game.opened
            if 0 < game.counts[cell] == len(set(game.neighbours[cell]) - game.opened)
        ]
        self.play(Action.FLAG_AROUND, self.among(full_numbers if rightly else [], pick))

    @rule()
    def hint(self):
        self.play(Action.HINT)

    @rule()
    def restart(self):
        self.play(Action.RESTART)

    @rule()
    def save(self):
        self.play(Action.SAVE)

    @rule()
    def resume(self):
        self.play(Action.RESUME)

    @invariant()
    def the_state_makes_sense(self):
        state, command = self.core.game.state(), replay_command(self.setup, self.moves)
        assert not state.flags & state.opened, command
        assert len(state.mines) == (0 if state.status == Status.READY else self.setup.mines), (
            command
        )
        assert bool(state.mines & state.opened) == (state.status == Status.LOST), command


class NoGuessGames(ClassicGames):
    @initialize(setup=setups(no_guess=True))
    def switch_on(self, setup):
        super().switch_on(setup)


def mismatch_in(setup, moves):
    model, core = ModelSitting(setup), CoreSitting(setup)
    try:
        for move in moves:
            play_on_both(model, core, move)
    except MismatchError as error:
        return error
    return None


def shortened(setup, moves):
    """Hypothesis cannot drop a restart, which changes the seed, nor a part of a chord."""
    for skipped in range(len(moves)):
        later_seed = replace(setup, seed=(setup.seed + 1) % SEEDS)
        rest = moves[:skipped] + moves[skipped + 1 :]
        for candidate in (later_seed, moves[skipped + 1 :]), (setup, rest):
            if mismatch_in(*candidate):
                return shortened(*candidate)
    return setup, moves


def check(machine):
    try:
        run_state_machine_as_test(machine, settings=SETTINGS)
    except MismatchError as error:
        game = shortened(*error.game)
        raise AssertionError(f"{mismatch_in(*game)}\n{replay_command(*game)}") from None


@pytest.mark.parametrize("machine", [ClassicGames, NoGuessGames])
def test_model_and_core_agree(machine):
    check(machine)


def test_a_planted_bug_shrinks_to_a_few_moves_that_replay_shows(monkeypatch, capsys):
    flag = CoreGame.flag

    def flag_that_never_comes_off(self, cell):
        if cell not in self.state().flags:
            flag(self, cell)

    monkeypatch.setattr(CoreGame, "flag", flag_that_never_comes_off)
    with pytest.raises(AssertionError) as caught:
        check(ClassicGames)
    arguments = shlex.split(re.search("minesweeper (replay .*)", str(caught.value))[1])
    assert len(arguments[-1].split(";")) <= 4
    assert main(arguments) == 1
    assert "the engine and the model differ in cells" in capsys.readouterr().err


def test_the_machine_notices_a_core_that_flags_nothing_around(monkeypatch):
    monkeypatch.setattr(CoreGame, "flag_around", lambda self, cell: None)
    with pytest.raises(MismatchError, match="after 'fa "):
        run_state_machine_as_test(
            ClassicGames, settings=settings(SETTINGS, phases=[Phase.generate])
        )
