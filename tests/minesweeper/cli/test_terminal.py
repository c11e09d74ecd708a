import io
import os
import re
import select
import subprocess
import sys

import pytest

from minesweeper.cli import main, terminal
from minesweeper.cli.boardfile import Layout, format_board
from minesweeper.cli.terminal import Round, Terminal
from minesweeper.code import read_code, write_code
from minesweeper.engine import Setup
from minesweeper.model import ModelGame

SIZE = (
    "Enter board dimensions (1 < row <= 16, 1 < col <= 76) and number of mines "
    "(0 < n < row * col): "
)
MOVE = "o-open field f-set/remove flag l-legend q-quit "
AGAIN = "Do you want to continue (y/n)? "
NO_TIME = "Time: 0.00 s"
WITH_A_STOPPED_CLOCK = (
    "import runpy, minesweeper.cli.terminal; minesweeper.cli.terminal.monotonic = lambda: 0.0;"
    "runpy.run_module('minesweeper', run_name='__main__')"
)
COMMAND = [sys.executable, "-c", WITH_A_STOPPED_CLOCK, "play"]

WON_MINES = {(1, 5), (3, 1), (4, 6), (6, 2)}
WON = """
       5
       |
 1 0001?1
 2 110111
 3 ?10011
 4 11001?
 5 111011
 6 1?1000
Congratulations. Mine field solved.
Time: 0.00 s
"""
LOST_MINES = {(1, 2), (4, 2), (5, 5), (6, 3)}
LOST_MOVES = "o 1 1\no 2 1\no 2 2\no 1 2\n"
LOST = """
       5
       |
 1 1%????
 2 11????
 3 ??????
 4 ?*????
 5 ????*?
 6 ??*???
Stepped on mine. Game over.
Time: 0.00 s
"""


@pytest.fixture
def play(monkeypatch, capsys):
    monkeypatch.setattr(terminal, "monotonic", lambda: 0.0)

    def run(keys, *flags):
        monkeypatch.setattr(sys, "stdin", io.StringIO(keys))
        assert main(["play", *flags]) == 0
        out, err = capsys.readouterr()
        assert err == ""
        return out

    return run


@pytest.fixture
def board(tmp_path):
    def flags_for(mines):
        layout = Layout(6, 6, frozenset((row - 1, col - 1) for row, col in mines))
        (tmp_path / "board.txt").write_text(format_board(layout))
        return "--board", str(tmp_path / "board.txt")

    return flags_for


def drawn(setup, *opens):
    game = ModelGame(setup)
    for cell in opens:
        game.open(cell)
    return "".join(f"{n:2} {row}\n" for n, row in enumerate(game.state().rows(), 1))


@pytest.mark.parametrize("engine", ["core", "model"])
def test_the_known_games(play, board, engine):
    moves = "o 1 1\no 1 6\no 2 5\no 2 6\no 3 6\no 4 1\no 5 1\no 6 1\n"
    assert play(moves + "n\n", *board(WON_MINES), "--engine", engine).endswith(f"{WON}{AGAIN}\n")
    out = play(LOST_MOVES + "n\n", *board(LOST_MINES), "--engine", engine)
    assert out.endswith(f"{LOST}{AGAIN}\n")
    assert SIZE not in out


def test_a_whole_dialogue(play):
    ruler = "\n       5   10\n       |    |\n"
    assert play("2 11 1\nf 2 11\nf 1 1\nq\nf 1 2\n") == (
        f"{SIZE}\n"
        f"{ruler} 1 ???????????\n 2 ???????????\nStill 1 unmarked mines remain.\n{MOVE}\n"
        f"{ruler} 1 ???????????\n 2 ??????????#\nStill 0 unmarked mines remain.\n{MOVE}\n"
        f"{ruler} 1 #??????????\n 2 ??????????#\nStill -1 unmarked mines remain.\n{MOVE}\n"
    )


def test_the_largest_board_fits_80_columns(play):
    lines = play("16 76 1215\no 16 76\n").split("\n")
    assert lines[-5:-1] == ["16 " + "?" * 75 + "3", WON.split("\n")[-3], NO_TIME, AGAIN]
    assert lines[-22].endswith("   70   75")


def test_flags_win_nothing_and_show_at_the_end(play, board):
    flags = "".join(f"f {row} {col}\n" for row, col in LOST_MINES)
    assert "Congratulations" not in play("o 1 1\n" + flags, *board(LOST_MINES))
    assert " 1 x%????\n" in play("f 1 1\no 1 2\n", *board(LOST_MINES))
    assert " 1 #3\n 2 ??\nCongrat" in play("2 2 3\nf 1 1\no 1 2\n")


@pytest.mark.parametrize(("answer", "games"), [("y", 2), (" Y ", 2), ("yes", 1), ("", 1)])
def test_only_y_starts_again(play, answer, games):
    assert play(f"2 2 3\no 1 1\n{answer}\n").count(SIZE) == games


@pytest.mark.parametrize(
    ("typed", "allowed"),
    [
        ("six 6 4", "three whole numbers"),
        ("6 6", "three whole numbers"),
        ("", "three whole numbers"),
        ("6 6 -4", "three whole numbers"),
        ("17 6 4", "2 to 16 rows"),
        ("1 6 4", "2 to 16 rows"),
        ("6 77 4", "2 to 76 columns"),
        ("6 6 36", "1 to 35 mines"),
        ("6 6 0", "1 to 35 mines"),
    ],
)
def test_a_wrong_size_gets_one_line_and_the_question_again(play, typed, allowed):
    before, message, after, *rest = play(f"{typed}\n6 6 4\n").split("\n")
    assert (before, after) == (SIZE, SIZE)
    assert allowed in message
    assert "Still 4 unmarked mines remain." in rest


@pytest.mark.parametrize(
    "typed",
    [
        "o a 1",
        "o 0 1",
        "o 5 1",
        "f 1 7",
        "o -1 1",
        "o 1.5 1",
        "o 1",
        "o 1 1 1",
        "x",
        "",
        "save",
        "fa",
        "fa 5 1",
        "f a 1 1",
    ],
)
def test_a_wrong_move_gets_one_line_and_the_question_again(play, typed):
    *_, before, message, after, _ = play(f"4 6 4\n{typed}\n").split("\n")
    assert (before, after) == (MOVE, MOVE)
    assert "a row from 1 to 4 and a column from 1 to 6" in message


def test_an_endless_line_is_one_mistake(play):
    assert play("4 6 4\no 1 1" + " " * 5000 + "1\n").count("Type o, f or fa") == 1


def test_case_commas_and_spaces_are_accepted(play):
    typed = play("\ufeff 6, 6,4 \r\nO1,1\r\n  F\t6 ,  6\r\nL\r\nQ\r\n", "--seed", "1")
    assert typed == play("6 6 4\no 1 1\nf 6 6\nl\nq\n", "--seed", "1")
    assert "%    the mine that was opened" in typed


def test_seed_and_level_choose_the_board(play):
    out = play("o 3 4\n", "--level", "expert", "--seed", "9")
    assert drawn(Setup(22, 22, 99, 9), (2, 3)) in out
    assert SIZE not in out


def test_the_next_game_takes_the_next_seed(play):
    out = play("2 2 3\no 1 1\ny\n9 9 10\no 5 5\n", "--seed", "4294967295")
    assert drawn(Setup(9, 9, 10, 0), (4, 4)) in out


def test_without_a_seed_boards_differ(play):
    assert len({play("o 9 9\n", "--level", "NiMare") for _ in range(3)}) > 1


@pytest.mark.parametrize("no_guess", [False, True])
def test_a_code_gives_its_board_with_the_first_cell_open(play, no_guess):
    setup = Setup(12, 20, 50, 0xDEADBEEF, no_guess=no_guess)
    assert drawn(setup, (19, 2)) in play("", "--code", write_code(setup, (19, 2)).lower())


def test_following_hints_wins_a_no_guess_game(play):
    keys = "8 8 12\no 1 1\n"
    for _ in range(64):
        out = play(keys + "h\n", "--no-guess", "--seed", "3")
        if AGAIN in out:
            break
        _, place, _, verdict = out.split("\n")[-3].split()[:4]
        keys += f"{'o' if verdict == 'safe,' else 'f'} {place.strip('()')}\n"
    assert "Congratulations" in out


def test_no_hint_is_said(play, board):
    assert "No hint" in play("o 1 1\nh\n", *board(LOST_MINES))


def test_a_classic_board_is_offered_when_none_needs_no_guess(play):
    keys, flags = "2 2 2\nf 2 2\no 1 1\n", ("--no-guess", "--seed", "1")
    assert play(keys + "n\n", *flags).endswith(f"classic board instead (y/n)? \n{AGAIN}\n")
    assert " 1 2?\n 2 ?#\n" in play(keys + "y\n", *flags)


@pytest.mark.parametrize("engine", ["core", "model"])
@pytest.mark.parametrize(
    ("earlier", "move", "why"),
    [
        ("f 1 2", "o 1 2", "(1,2) has a flag. Remove it first, with f 1 2."),
        ("o 1 1;f 6 1", "o 6 1", "(6,1) has a flag. Remove it first, with f 6 1."),
        ("o 1 1", "o 1 1", "Nothing is left to open around (1,1)."),
        ("o 1 1;o 1 6;o 2 5;o 2 6;f 1 5", "o 1 6", "Nothing is left to open around (1,6)."),
        ("o 1 6", "o 1 6", "The 1 at (1,6) has 0 flags around it, and needs 1."),
        ("o 1 6;f 1 5;f 2 5", "o 1 6", "The 1 at (1,6) has 2 flags around it, and needs 1."),
        ("f 1 2;f 2 1;o 1 1;f 2 1", "o 1 1", "The 0 at (1,1) has 1 flag around it, and needs 0."),
        ("o 1 6;h", "f 1 6", "(1,6) is open, so it takes no flag."),
        ("o 1 1;h", "f 1 1", "(1,1) is open, so it takes no flag."),
        ("l", "fa 1 1", "(1,1) is not open, and fa needs an open number."),
        ("o 1 6;f 1 5", "fa 1 5", "(1,5) is not open, and fa needs an open number."),
        ("o 1 1", "fa 1 1", "Nothing is left to flag around (1,1)."),
        ("f 1 2;o 1 1;f 1 2", "fa 1 1", "Nothing is left to flag around (1,1)."),
        ("o 1 1;fa 2 1", "fa 2 1", "Nothing is left to flag around (2,1)."),
        (
            "o 1 6;f 1 5",
            "fa 1 6",
            "The 1 at (1,6) has 3 covered cells around it, so not all are mines.",
        ),
    ],
)
def test_a_move_that_does_nothing_gets_one_line_and_no_board(
    play, board, engine, earlier, move, why
):
    keys, flags = earlier.replace(";", "\n") + "\n", (*board(WON_MINES), "--engine", engine)
    assert play(f"{keys}{move}\n", *flags) == f"{play(keys, *flags)}{why}\n{MOVE}\n"


@pytest.mark.parametrize("engine", ["core", "model"])
def test_fa_flags_around_a_number(play, board, engine):
    out = play("o 1 1\nFA2,1\nl\n", *board(WON_MINES), "--engine", engine)
    assert " 3 #1001?\n" in out
    assert "Still 3 unmarked" in out
    assert "\nfa ROW COL " in out


class SlowKeys(io.StringIO):
    """Each line takes a second and a quarter to type."""

    seconds = 1000.0

    def readline(self, size=-1):
        self.seconds += 1.25
        return super().readline(size)


def times_shown(typed, *rounds):
    keys, screen = SlowKeys(typed), io.StringIO()
    Terminal(ModelGame, keys, screen, clock=lambda: keys.seconds).run(rounds)
    return re.findall(r"^Time: (\S+) s", screen.getvalue(), re.MULTILINE)


def test_each_game_is_timed_from_its_first_open():
    game = Round(Setup(2, 2, 1, layout=frozenset({(1, 1)})))
    before_the_first_open = "l\nf 1 1\no 1 1\nf 1 1\n"
    typed = f"{before_the_first_open}o 1 1\nh\no 1 1\no 2 2\ny\no 2 2\n"
    assert times_shown(typed, game, game) == ["3.75", "0.00"]


def test_a_game_from_a_code_is_timed_from_its_start():
    assert times_shown("o 3 1\n", Round(Setup(4, 3, 3), seed=1, first=(0, 0))) == ["1.25"]


def ending(out):
    """The last board, and the code under it."""
    *rows, message, result, question, _ = out.rsplit("\n\n", 1)[1].split("\n")
    assert message in WON + LOST
    assert question == AGAIN
    return rows, re.fullmatch(f"{NO_TIME}   Board code: (.*)", result)[1]


@pytest.mark.parametrize("engine", ["core", "model"])
@pytest.mark.parametrize(
    ("keys", "flags", "setup", "first"),
    [
        ("7 9 20\nf 1 1\no 1 1\nf 1 1\no 5 3\n", [], Setup(9, 7, 20, 8), (4, 2)),
        ("8 8 12\no 2 7\n", ["--no-guess"], Setup(8, 8, 12, 8, no_guess=True), (1, 6)),
        ("2 2 2\no 2 1\ny\n", ["--no-guess"], Setup(2, 2, 2, 8), (1, 0)),
        ("o 32 31\n", ["--level", "NiMare"], None, (31, 30)),
    ],
    ids=["classic", "no guess", "classic after all", "largest"],
)
def test_the_code_at_the_end_deals_the_same_board(play, engine, keys, flags, setup, first):
    every_cell = "".join(f"o {row} {col}\n" for row in range(1, 9) for col in range(1, 9))
    rows, code = ending(play(keys + every_cell, "--seed", "8", "--engine", engine, *flags))
    assert read_code(code)[1] == first
    assert setup in (None, read_code(code)[0])
    assert ending(play(every_cell, "--code", code, "--engine", engine)) == (rows, code)


def test_a_side_over_32_has_no_code(play):
    assert f"{NO_TIME}   Board code: " in play("2 32 63\no 1 1\n")
    assert f"solved.\n{NO_TIME}\n{AGAIN}" in play("2 33 65\no 1 1\n")


def test_through_a_real_pipe(board):
    keys = b"\xff\xfe\n" + LOST_MOVES.encode()
    result = subprocess.run([*COMMAND, *board(LOST_MINES)], input=keys, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout.decode().replace("\r", "").endswith(f"{LOST}{AGAIN}\n")
    assert b"\x1b" not in result.stdout


def read_until(screen, ending):
    seen = ""
    while not seen.endswith(ending):
        assert select.select([screen], [], [], 60)[0], f"waited for {ending!r} after {seen!r}"
        seen += os.read(screen, 4096).decode()
    return seen.replace("\r\n", "\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("setting", "last_key", "status"),
    [({}, b"\x03", 130), ({"NO_COLOR": "1"}, b"\x04", 0)],
    ids=["colour, Ctrl-C", "NO_COLOR, Ctrl-D"],
)
def test_in_a_real_terminal(board, setting, last_key, status):
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    screen, device = os.openpty()
    on_its_own_terminal = (
        "import os, signal, sys; os.login_tty(0); signal.signal(signal.SIGINT, signal.SIG_DFL);"
        "os.execv(sys.argv[1], sys.argv[1:])"
    )
    game = subprocess.Popen(
        [sys.executable, "-c", on_its_own_terminal, *COMMAND, *board(LOST_MINES)],
        stdin=device,
        env=environment | {"TERM": "xterm"} | setting,
    )
    try:
        for move in LOST_MOVES.splitlines(keepends=True):
            read_until(screen, MOVE)
            os.write(screen, move.encode())
        seen = read_until(screen, AGAIN)
        assert (seen == f"o 1 2\n{LOST}{AGAIN}") if setting else ("\x1b[1;97;41m%\x1b[0m" in seen)
        os.write(screen, last_key)
        assert game.wait(60) == status
        assert read_until(screen, "\n").replace("^C", "").replace("^D\b\b", "") == "\n"
    finally:
        game.kill()
        game.wait()
        os.close(screen)
        os.close(device)
