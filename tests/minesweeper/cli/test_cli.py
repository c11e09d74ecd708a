import shlex

import pytest

from minesweeper.cli import main
from minesweeper.cli.boardfile import parse_board
from minesweeper.code import write_code
from minesweeper.engine import Setup
from minesweeper.model import ModelGame
from minesweeper.native.core import CoreGame


@pytest.fixture
def run(capsys):
    def command(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return command


@pytest.mark.parametrize("engine", ["model", "core", "rom"])
@pytest.mark.parametrize("mode", ["", "--no-guess"])
def test_deal_prints_a_board_for_each_seed(run, engine, mode):
    status, out, err = run(
        f"deal --size 9x6 --mines 10 --seed 010 --first 6 2 --count 3 --engine {engine} {mode}"
    )
    assert (status, err, len(out.split("\n\n"))) == (0, "", 3)
    for seed, text in enumerate(out.split("\n\n"), 10):
        game = ModelGame(Setup(9, 6, 10, seed, no_guess=bool(mode)))
        game.open((5, 1))
        board = parse_board(text, "output")
        assert (board.width, board.height, board.mines) == (9, 6, game.mines)


def test_deal_prints_only_the_rows(run):
    assert run("deal --size 3X2 --mines 5 --seed 0 --first 2 3") == (0, "***\n**.\n", "")


def test_a_level_stands_for_size_and_mines(run):
    rest = "--seed 0xFFFFFFFF --first 1 1 --count 2"
    named = run(f"deal --level inter {rest}")
    assert named == run(f"deal --size 16x16 --mines 40 {rest}")
    assert named[1].count("*") == 80


DEAL = "deal --seed 1 --first 1 1"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"{DEAL} --size 5x5 --mines 25", "1 to 24 mines, not 25"),
        (f"{DEAL} --size 5x5 --mines 0 --engine model", "1 to 24 mines, not 0"),
        (f"{DEAL} --size 77x5 --mines 1 --engine model", "2x2 to 76x32"),
        (f"{DEAL} --size 1x5 --mines 1", "cannot be 1x5"),
        (f"{DEAL} --size 33x5 --mines 1 --engine rom", "2x2 to 32x32"),
        (f"{DEAL} --size 5 --mines 1", "'5' is not WIDTHxHEIGHT"),
        (f"{DEAL} --size 5x5", "--size and --mines go together"),
        (f"{DEAL} --level Easy --mines 3", "--size and --mines go together"),
        (f"{DEAL} --level Hard", "the levels are Easy, "),
        (f"{DEAL} --level Easy --count 0", "from 1 to"),
        (f"{DEAL} --level Easy --seed 4294967296", "from 0 to 4294967295"),
        (f"{DEAL} --size 5x3 --mines 1 --first 4 1", "a row from 1 to 3"),
        (f"{DEAL} --size 5x3 --mines 1 --first 1 0", "a column from 1 to 5"),
        (f"{DEAL} --size 2x2 --mines 2 --no-guess", "guess"),
        (f"{DEAL} --size 2x2 --mines 2 --no-guess --engine model", "guess"),
        ("play --board absent.txt", "absent.txt: cannot read it"),
        ("play --board b.txt --no-guess", "neither --seed nor --no-guess"),
        ("play --code 00000-00000-0000", "fails its check"),
        ("replay --level Easy h", "need --seed"),
        ("replay --level Easy --seed 1 'o 1 1; o 11 1'", "move 2, 'o 11 1', is not possible"),
        ("replay --level Easy --seed 1 fa", "f ROW COL, fa ROW COL, h"),
    ],
)
def test_a_refusal_says_what_is_allowed(run, line, words):
    status, out, err = run(line)
    assert status != 0
    assert out == ""
    assert words in err


@pytest.mark.parametrize("engine", ["model", "core"])
def test_replay_shows_each_move(run, tmp_path, engine):
    (tmp_path / "b").write_text("*..\n..*\n")
    moves = "o 1 2; save; f 1 1; resume; o 1 1; resume"
    assert run(f"replay --board '{tmp_path / 'b'}' --engine {engine} '{moves}'")[1] == (
        "1. o 1 2: playing, mines left 2, no best time\n 1 ?2?\n 2 ???\n\n"
        "2. save: playing, mines left 2, no best time\n 1 ?2?\n 2 ???\n\n"
        "3. f 1 1: playing, mines left 1, no best time\n 1 #2?\n 2 ???\n\n"
        "4. resume: playing, mines left 2, no best time\n 1 ?2?\n 2 ???\n\n"
        "5. o 1 1: lost, mines left 2, no best time\n 1 %2?\n 2 ??*\n\n"
        "6. resume: ready, mines left 2, no best time\n 1 ???\n 2 ???\n\n"
    )


@pytest.mark.parametrize("engine", ["model", "core", "rom"])
def test_replay_flags_around_a_number(run, engine):
    moves = "o 1 1; fa 3 3; f 1 3; fa 2 2; o 3 3; o 3 2; FA 2,1"
    status, out, err = run(f"replay --size 4x3 --mines 3 --seed 1 --engine {engine} '{moves}'")
    assert (status, err) == (0, "")
    assert "4. fa 2 2: playing, mines left 3\n 1 001?\n 2 112?\n 3 ????\n" in out
    assert "7. fa 2 1: playing, mines left 2\n" in out
    assert "\n 3 #" in out


@pytest.mark.parametrize("engine", ["model", "core"])
def test_a_win_by_flagging_around_ends_the_saved_game(run, engine):
    line = f"replay --size 2x2 --mines 3 --seed 1 --win flag --engine {engine}"
    out = run(f"{line} 'o 1 1; save; fa 1 1; resume'")[1]
    assert "3. fa 1 1: won" in out
    assert "4. resume: ready" in out


@pytest.mark.parametrize("engine", ["model", "core", "rom"])
def test_only_a_hint_that_finds_something_costs_the_best_time(run, engine):
    line = f"replay --seed 1 --engine {engine} 'o 1 1; h'"
    assert "2. h: playing, mines left 2\nNo hint" in run(f"{line} --size 2x2 --mines 2")[1]
    assert "no best time\nHint: " in run(f"{line} --size 4x3 --mines 3")[1]


def test_replay_of_a_code_starts_with_its_first_cell(run):
    code = write_code(Setup(10, 10, 10, 77), (3, 4))
    assert run(f"replay --code {code} h") == run("replay --level Easy --seed 77 'o 4 5; h'")


def test_replay_on_the_rom_shows_the_same_but_cannot_save(run):
    line = "replay --level Easy --seed 4 'f 9 9; o 5 5; h; restart; o 1 1"
    assert run(f"{line}' --engine rom") == run(f"{line}' --engine model")
    assert "only the engines model and core" in run(f"{line}; save' --engine rom")[2]


def test_replay_stops_at_a_difference_with_both_boards(run, monkeypatch):
    monkeypatch.setattr(CoreGame, "flag", lambda self, cell: None)
    status, out, err = run("replay --size 2x2 --mines 1 --seed 1 'h; f 1 2; h'")
    assert status == 1
    assert out.startswith("1. h: ready") and "3. h" not in out
    assert err == (
        "after 'f 1 2' the engine and the model differ in cells, view, mines_left\n"
        "model: ready, mines left 0\n 1 ?#  00 20\n 2 ??  00 00\n"
        "engine: ready, mines left 1\n 1 ??  00 00\n 2 ??  00 00\n"
    )
