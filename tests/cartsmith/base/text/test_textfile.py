import pytest

from cartsmith.base.text.textfile import MAX_BYTES, checked_text, read_text
from cartsmith.errors import CartsmithError

CLEAN = "name: Zoë\nmines: 10\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [(name, mark) for name in ("utf-8", "utf-16-le", "utf-16-be") for mark in ("", "\ufeff")]
    + [("utf-32-le", "\ufeff"), ("utf-32-be", "\ufeff")],
)
def test_every_way_of_saving_gives_the_same_text(encoding, mark, ending):
    assert checked_text((mark + CLEAN.replace("\n", ending)).encode(encoding), "f") == CLEAN


def test_a_dos_end_of_file_mark_is_dropped():
    assert checked_text(CLEAN.encode() + b"\x1a", "f") == CLEAN


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("a\r\nZoë".encode("cp1252"), "f:2: a character here is damaged, or is not UTF-8"),
        ("a\nb\nc".encode("utf-16")[:-1], "f:3: a character here is damaged"),
        (b"a\n\n\x00", "f:3: the control character U\\+0000"),
    ],
)
def test_what_is_not_text_is_refused_at_its_line(data, message):
    with pytest.raises(CartsmithError, match=message):
        checked_text(data, "f")


def test_the_size_limit_is_exact(tmp_path):
    path = tmp_path / "big"
    path.write_bytes(b"a" * MAX_BYTES)
    assert len(read_text(path)) == MAX_BYTES
    path.write_bytes(b"a" * (MAX_BYTES + 1))
    with pytest.raises(CartsmithError, match="over the limit of 1,048,576 bytes"):
        read_text(path)


@pytest.mark.parametrize("name", ["absent", "."])
def test_an_unreadable_path_is_named(tmp_path, name):
    with pytest.raises(CartsmithError, match="cannot read it") as caught:
        read_text(tmp_path / name)
    assert caught.value.problems[0].file == tmp_path / name
