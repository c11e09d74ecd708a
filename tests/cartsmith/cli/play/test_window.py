"""`play --live --record` in a real window, on an X server of the test's own."""

import os
import shutil
import signal
import subprocess
import time

import pytest
from PIL import Image, ImageGrab, features

from cartsmith.emulator.recording import read_recording
from tests.cartsmith.project.tiny import replace, start

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool") and features.check("xcb")),
    reason="needs Xvfb and xdotool (apt install xvfb xdotool), and a Pillow that can read X",
)
PATIENCE = 120
WHITE = (255, 255, 255)
SIZE, SCALE, SPRITE_ROW = (480, 432), 3, 9


@pytest.fixture
def display():
    """No larger than the window, which so lies under the pointer and gets the keys."""
    screen = ["-screen", "0", f"{SIZE[0]}x{SIZE[1]}x24"]
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", *screen]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


class Player:
    def __init__(self, display, root, *arguments):
        self.env = {"DISPLAY": display, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}
        # OpenGL without a graphics card is slow.
        self.env |= {"SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        self.log = root.parent / "log"
        with self.log.open("w") as log:
            options = {"cwd": root, "env": self.env, "stdout": log, "stderr": log}
            self.process = start("cartsmith", "play", *arguments, **options)

    def until(self, happened):
        deadline = time.monotonic() + PATIENCE
        while not happened():
            assert self.process.poll() is None and time.monotonic() < deadline, self.said()
            time.sleep(0.05)

    def said(self):
        return self.log.read_text()

    def xdotool(self, *words):
        subprocess.run(["xdotool", *words], env=os.environ | self.env, check=True)

    def screen(self):
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"])

    def x(self):
        """Where the black sprite is on the white screen, if that is what shows."""
        row = self.screen().crop((0, SPRITE_ROW * SCALE, SIZE[0], SPRITE_ROW * SCALE + 1))
        pixels = row.convert("L").tobytes()
        return pixels.index(0) // SCALE if pixels.count(0) == 8 * SCALE else None

    def corner(self):
        return self.screen().getpixel((1, SIZE[1] - 1))

    def shows_error(self):
        red, green, _ = self.corner()
        return red > 2 * green

    def walk(self):
        before = self.x()
        self.xdotool("key", "Right")
        self.until(lambda: self.x() not in (before, None))


@pytest.fixture
def play(display, rom):
    players = []

    def play(*arguments):
        players.append(Player(display, rom.parents[1], "--record", "tests/bug.txt", *arguments))
        return players[-1]

    yield play
    for player in players:
        player.process.kill()
        player.process.wait()


def test_an_error_then_a_new_number_then_a_test_of_what_was_played(play, rom, replay):
    source, recorded = rom.parents[1] / "src/main.c", rom.parents[1] / "tests/bug.txt"
    save = rom.with_suffix(".sav").read_bytes()
    replace(source, "speed = 1", "speed = SPEED")
    player = play("--live", "-D", "SPEED=1")
    player.until(lambda: player.x() == 0 and "Built;" in player.said())
    player.walk()

    replace(source, "speed = SPEED", "speed = SPEED * tpyo")
    player.until(player.shows_error)
    assert "main.c:3: error" in player.said()
    player.walk()
    player.xdotool("key", "p")

    replace(source, "tpyo", "3")
    player.until(lambda: "Replayed" in player.said() and player.corner() == WHITE)
    seen = player.screen()
    assert player.x() >= 6

    player.process.send_signal(signal.SIGINT)
    assert player.process.wait(PATIENCE) == 0
    console = replay(recorded, rom=rom)
    played = read_recording(recorded)
    steps = sum(bool(played.held(frame)) for frame in range(played.frames))
    assert (console.read_int("x"), console.read_int("boots")) == (3 * steps, 5)
    assert console.screenshot().resize(SIZE, Image.Resampling.NEAREST).tobytes() == seen.tobytes()
    assert rom.with_suffix(".sav").read_bytes() == save


def test_r_starts_afresh_and_escape_quits(play, rom):
    player = play()
    player.until(lambda: player.x() == 0)
    player.walk()
    player.xdotool("key", "r")
    player.until(lambda: player.x() == 0)
    player.xdotool("key", "a", "s", "Return", "Up", "Down", "Left")
    player.walk()
    player.xdotool("key", "Escape")
    assert player.process.wait(PATIENCE) == 0
    changes = read_recording(rom.parents[1] / "tests/bug.txt").changes
    assert "right" not in changes[0][1] or len(changes[0][1]) > 1
    pressed = {button for _, held in changes for button in held}
    assert pressed == {"a", "b", "start", "up", "down", "left", "right"}
