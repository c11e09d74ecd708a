"""`cartsmith film`."""

import pytest
from PIL import Image, ImageSequence

from cartsmith.cli import main
from cartsmith.cli.new import create_project
from cartsmith.testing import read_recording
from tests.cartsmith.emulator.assembly import assemble

WALK = "model cgb\n40 right\n70 right down\n90 none\n160 end\n"
FRAME_MS = 1000 * 70224 / 2**22


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    create_project(root := tmp_path_factory.mktemp("film") / "hello")
    (root / "walk.txt").write_text(WALK)
    assert main(["build", str(root)]) == 0
    return root


def film(game, output, *arguments):
    return main(["film", str(game), "-o", str(output), *map(str, arguments)])


def test_a_png_is_the_last_frame_of_a_project_or_of_a_rom(game, tmp_path, replay):
    rom, output = game / "build/hello.gb", tmp_path / "shot.PNG"
    assert film(game, output, "--inputs", game / "walk.txt") == 0
    assert Image.open(output).tobytes() == replay(game / "walk.txt", rom=rom).screenshot().tobytes()
    assert film(rom, output, "--inputs", game / "walk.txt", "--frames", 60, "--scale", 3) == 0
    expected = replay(game / "walk.txt", rom=rom, until=60).screenshot()
    enlarged = expected.resize((480, 432), Image.Resampling.NEAREST)
    assert Image.open(output).tobytes() == enlarged.tobytes()


def test_a_gif_shows_the_exact_frames_at_the_games_speed(game, tmp_path, boot):
    output = tmp_path / "walk.gif"
    assert film(game, output, "--inputs", game / "walk.txt", "--from", 30, "--scale", 2) == 0
    console, screens = boot("cgb", rom=game / "build/hello.gb"), []
    console.replay(
        read_recording(game / "walk.txt"),
        each_frame=lambda: screens.append(
            console.screenshot().resize((320, 288), Image.Resampling.NEAREST).tobytes()
        ),
    )
    at, shown = 0, []
    for picture in ImageSequence.Iterator(Image.open(output)):
        shown.append(picture.convert("RGB").tobytes())
        frame = 30 + round(at / FRAME_MS)
        assert shown[-1] in screens[max(frame - 1, 30) : frame + 2]
        assert picture.info["duration"] >= 20
        at += picture.info["duration"]
    assert at == pytest.approx(130 * FRAME_MS, abs=20)
    assert (shown[0], shown[-1]) == (screens[30], screens[-1])
    assert len(set(shown)) > 35


def test_a_fault_is_named_and_filmed(tmp_path, capsys):
    rom = assemble(tmp_path, "_start:: ld (0xF000), a | .db 0xD3")
    assert film(rom, tmp_path / "a.gif", "--frames", 3) == 0
    errors = capsys.readouterr().err
    assert "[echo]" in errors and "[crash]" in errors
    assert Image.open(tmp_path / "a.gif").size == (160, 144)


def test_what_is_refused(game, tmp_path, capsys):
    Image.new("RGB", (8, 8)).save(art := tmp_path / "art.png")
    before = art.read_bytes()
    for output, arguments, cause in [
        (art, [], "this is a picture"),
        (tmp_path / "a.mp4", [], ".gif or .png"),
        (tmp_path / "a.gif", ["--frames", 36_001], "limit of 36,000"),
        (tmp_path / "a.gif", ["--inputs", game / "walk.txt", "--from", 160], "ends before"),
    ]:
        assert film(game, output, *arguments) == 1
        assert cause in capsys.readouterr().err
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]
