import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cartsmith.base.text.textfile import checked_text
from cartsmith.errors import CartsmithError
from minesweeper.cli.boardfile import MAX_BYTES, Layout, format_board, parse_board, read_board

CLEAN = "...*\n*...\n....\n"
LAYOUT = Layout(4, 3, frozenset({(0, 3), (1, 0)}))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.rstrip().encode("utf-8-sig"),
        CLEAN.replace("\n", " \t\r\n").encode("utf-16"),
        b"\n\n  . . . *\n  * . . .\n  . . . .\n\n",
        CLEAN.replace("...", "\u2026").encode(),
    ],
)
def test_as_people_save_it(tmp_path, data):
    (tmp_path / "board").write_bytes(data)
    assert read_board(tmp_path / "board") == LAYOUT


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        (" \n", ["b:1: there is no board in the file"]),
        ("*.\n...\n.x.\n...", ["b:1: this row is 2 wide, not 3", "b:3: column 2 has 'x'"]),
        ("*.\n..\n\n.*\n..", ["b:4: a second board starts here"]),
        ("\n*.", ["b:2: a board has 2 to 32 rows, not 1"]),
        ("*.\n" * 33, ["b:1: a board has 2 to 32 rows, not 33"]),
        (("*" + "." * 76 + "\n") * 2, ["b:1: a board has 2 to 76 columns, not 77"]),
        ("..\n..", ["b:1: a board needs at least one mine and one safe cell"]),
        ("**\n**", ["b:1: a board needs at least one mine and one safe cell"]),
    ],
)
def test_mistakes_get_line_and_cause(text, messages):
    with pytest.raises(CartsmithError) as caught:
        parse_board(text, "b")
    assert [str(problem).split("\n")[0] for problem in caught.value.problems] == messages


def test_the_largest_board_comes_back_as_printed():
    layout = Layout(76, 32, frozenset({(0, 0), (31, 75), (5, 70)}))
    assert parse_board(format_board(layout), "b") == layout


def test_a_huge_file_is_refused(tmp_path):
    (tmp_path / "board").write_bytes(b"." * (MAX_BYTES + 1))
    with pytest.raises(CartsmithError, match="limit of 65,536 bytes"):
        read_board(tmp_path / "board")


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(
    st.binary(max_size=30)
    | st.lists(st.sampled_from(["*.\n", "..\n", *"*. \t\r\nx\u2026"])).map("".join).map(str.encode)
)
def test_any_bytes_give_the_board_they_show_or_our_own_error(data):
    try:
        layout = parse_board(text := checked_text(data, "b"), "b")
    except CartsmithError as error:
        assert all(problem.file == "b" and problem.line for problem in error.problems)
    else:
        assert "".join(format_board(layout).split()) == "".join(text.split()).replace(
            "\u2026", "..."
        )
