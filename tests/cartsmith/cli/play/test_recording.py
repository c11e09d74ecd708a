"""The text of a recording, and the file that `--record` puts it in."""

import os
import re
import tempfile
from pathlib import Path

import pytest

from cartsmith.cli.play.live_game import save_recording
from cartsmith.emulator.recording import HEADING, Recording, read_recording, write_recording
from cartsmith.errors import CartsmithError
from tests.cartsmith.cli.play.walker import NOTHING, RIGHT, WALK, A

TEXT = "model cgb\nsave 0020 0001FF\n3 right a\n5 none\n9 end\n"
MEANT = Recording("cgb", bytes(33) + b"\x01\xff", [(3, RIGHT | A), (5, NOTHING)], 9)


def read(tmp_path, data):
    (tmp_path / "keys.txt").write_bytes(data.encode() if isinstance(data, str) else data)
    return read_recording(tmp_path / "keys.txt")


def test_what_is_written(tmp_path):
    write_recording(tmp_path / "keys.txt", MEANT)
    assert (tmp_path / "keys.txt").read_text() == f"{HEADING}\n{TEXT}"


def test_every_frame_comes_back(tmp_path):
    played, frames = Recording(), [A, *WALK, RIGHT]
    for held in frames:
        played.append(held)
    write_recording(tmp_path / "keys.txt", played)
    again = read_recording(tmp_path / "keys.txt")
    assert [again.held(frame) for frame in range(again.frames + 1)] == [*frames, NOTHING]
    assert [again.held(each.start) for each in again.stretches() for _ in each] == frames


@pytest.mark.parametrize(
    "data",
    [
        TEXT,
        TEXT.upper().replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        "\n Model\tCGB\nsave 21 01 ff\n003 A+Right # jump\n\n5,\u00a0none\n9 end",
    ],
)
def test_as_people_save_it(tmp_path, data):
    assert read(tmp_path, data) == MEANT


def test_without_an_end_the_last_line_is_played(tmp_path):
    assert read(tmp_path, "3 a").frames == 4


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", ": it has no frames"),
        ("1 a\n2 jump", ":2: no button is named 'jump'"),
        ("1 a none", ":1: no button is named 'none'"),
        ("5 a\n5 b", ":2: frame 5 does not come after frame 5"),
        ("5", ":1: frame 5 has no buttons"),
        ("-1 a", ":1: '-1' is not a frame's number"),
        ("1 end\n2 a", ":2: this line follows `end`"),
        ("5184001 end", ":1: the frame is over the limit of 5,184,000"),
        pytest.param("9" * 5000 + " a", ":1: the frame is over the limit", id="digits"),
        ("model nes", ":1: no model is named 'nes'"),
        ("model dmg\nmodel cgb", ":2: `model` is given twice"),
        ("clock 1 2", ":1: `clock` takes five bytes"),
        ("save", ":1: `save` takes an offset and bytes"),
        ("save 0 123", ":1: `save` takes an offset and bytes"),
        ("save 20000 01", ":1: the save is over the limit of 131,072 bytes"),
    ],
)
def test_mistakes(tmp_path, text, message):
    with pytest.raises(CartsmithError, match=re.escape(f"keys.txt{message}")):
        read(tmp_path, text)


def test_record_replaces_only_its_own_files(tmp_path):
    path = tmp_path / "new/folder/keys.txt"
    for _ in range(2):
        write_recording(path, Recording(frames=1))
        write_recording(path, MEANT)
    path.write_text(TEXT)
    for refused, cause in [(path, "a text file"), (tmp_path, "folder"), (path / "x", "cannot")]:
        with pytest.raises(CartsmithError, match=cause):
            write_recording(refused, MEANT)
    assert path.read_text() == TEXT


def test_a_file_that_appears_during_the_game_stays_and_so_does_the_game(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(CartsmithError) as caught:
        save_recording(tmp_path / "notes.txt", MEANT)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert read_recording(Path(re.search("is in (.*) instead", str(caught.value))[1])) == MEANT


@pytest.mark.skipif(os.name == "nt", reason="Windows may allow no links")
def test_record_writes_through_a_link(tmp_path):
    (tmp_path / "link").symlink_to("keys.txt")
    save_recording(tmp_path / "link", MEANT)
    assert read_recording(tmp_path / "keys.txt") == MEANT


def test_noise_and_power_cuts_come_back(tmp_path):
    text = f"{HEADING}\nnoise 7\n3 a\n9 power-cut\n12 b\n20 power-cut 0\n30 end\n"
    (tmp_path / "typed.txt").write_text(text.upper())
    recording = read_recording(tmp_path / "typed.txt")
    assert (recording.noise, recording.cuts, recording.held(9)) == (7, {9: None, 20: 0}, NOTHING)
    assert range(19, 20) in recording.stretches()
    write_recording(tmp_path / "keys.txt", recording)
    assert (tmp_path / "keys.txt").read_text() == text


@pytest.mark.parametrize("line", ["noise", "noise -1", "5 power-cut a", "5 power-cut 1 2"])
def test_a_bad_count_is_refused_at_its_line(tmp_path, line):
    (tmp_path / "typed.txt").write_text(f"1 a\n{line}\n")
    with pytest.raises(CartsmithError, match=r"typed\.txt:2: .* a number of up to ten digits"):
        read_recording(tmp_path / "typed.txt")
