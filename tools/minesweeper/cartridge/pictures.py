"""Makes the README's pictures: plays the cartridge, and gives the buttons to `cartsmith film`."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from cartsmith.base.errors import run_command
from cartsmith.base.files.atomic import write_if_changed
from cartsmith.testing import Button, Model, boot
from minesweeper.cartridge.controls import Cartridge
from minesweeper.engine import Setup
from minesweeper.model import ModelGame
from minesweeper.native.library import rom_path

FOLDER = Path("docs", "images")
SCALE = 2
GAP = 8
MODELS: tuple[Model, ...] = ("cgb", "dmg")
_TITLE_FRAMES = 90
_FRAMES_A_PRESS = 7
_QUIET_AFTER_MENU = 30


class _Player(Cartridge):
    """Uses nothing but the buttons, at a person's pace, and notes them as a recording."""

    def __init__(self, rom: Path, model: Model) -> None:
        super().__init__(boot(rom, model))
        self._lines = [f"model {model}"]

    def press(self, *buttons: Button, frames: int = 1) -> None:
        now = self.console.frame
        self._lines += [f"{now} {' '.join(buttons)}", f"{now + frames} none"]
        self.console.press(*buttons, frames=frames, gap=_FRAMES_A_PRESS)
        self.settle()

    def wait(self, frames: int) -> int:
        """Returns the last frame that has run."""
        self.console.tick(frames)
        self.console.run_until(self.camera_still)
        return self.console.frame - 1

    def open_menu(self) -> None:
        self.press("select")
        self.wait(_QUIET_AFTER_MENU)

    def play(self, level: str, moves: int | None = None) -> None:
        """From the level screen: the first open, then the moves that the numbers prove."""
        self.choose(level)
        self.wait(_QUIET_AFTER_MENU)
        self.press("a")
        sides = self.console.read_int("ms_width"), self.console.read_int("ms_height")
        model = ModelGame(Setup(*sides, self.game.mines, seed=self.game.seed, no_guess=True))
        model.open(self.cursor)
        while moves != 0 and (hint := model.hint(self.cursor)):
            (model.flag if hint.is_mine else model.open)(hint.cell)
            self.move_to(hint.cell)
            self.press("b" if hint.is_mine else "a")
            moves = moves and moves - 1

    def film(self, suffix: str, frames: range) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            inputs, output = Path(folder, "buttons.txt"), Path(folder, f"film{suffix}")
            inputs.write_text("\n".join([*self._lines, f"{self.console.frame} end"]), "ascii")
            command = [sys.executable, "-m", "cartsmith", "film", str(self.console.rom)]
            command += [f"--inputs={inputs}", f"--output={output}", f"--scale={SCALE}"]
            command += [f"--from={frames.start}", f"--frames={len(frames)}"]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            return output.read_bytes()


def _stills(rom: Path, model: Model) -> Iterator[Image.Image]:
    player = _Player(rom, model)
    title = player.wait(_TITLE_FRAMES)
    player.press("start")
    board = player.wait(_QUIET_AFTER_MENU)
    player.open_menu()
    player.choose("No guess")
    player.play("Easy")
    win = player.wait(60)
    player.open_menu()
    player.choose("How to play")
    for _ in range(3):
        player.press("a")
    help_page = player.wait(10)
    player.press("b")
    player.play("NiMare", moves=130)
    for frame in (title, board, help_page, player.wait(20), win):
        yield Image.open(io.BytesIO(player.film(".png", range(frame, frame + 1))))


def screenshots(rom: Path) -> bytes:
    """One sheet: a row of screens for each console."""
    rows = [list(_stills(rom, model)) for model in MODELS]
    width, height = (side + GAP for side in rows[0][0].size)
    sheet = Image.new("RGBA", (width * len(rows[0]) - GAP, height * len(rows) - GAP))
    for y, row in enumerate(rows):
        for x, picture in enumerate(row):
            sheet.paste(picture, (x * width, y * height))
    sheet.save(file := io.BytesIO(), "PNG", optimize=True)
    return file.getvalue()


def animation(rom: Path) -> bytes:
    player = _Player(rom, "cgb")
    start = player.wait(_TITLE_FRAMES)
    player.wait(75)
    player.press("start")
    player.wait(_QUIET_AFTER_MENU)
    player.open_menu()
    player.choose("No guess")
    player.play("Easy")
    player.wait(135)
    player.open_menu()
    player.play("NiMare", moves=25)
    player.press("right", "down", frames=75)
    return player.film(".gif", range(start, player.wait(30)))


def main() -> int:
    write_if_changed(FOLDER / "screens.png", screenshots(rom_path()))
    write_if_changed(FOLDER / "play.gif", animation(rom_path()))
    print(f"recorded screens.png and play.gif in {FOLDER}")
    return 0


if __name__ == "__main__":
    sys.exit(run_command(main))
