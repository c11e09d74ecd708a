"""Records the README's screenshots and animation from the built cartridge."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from cartsmith.base.errors import run_command
from cartsmith.base.files.atomic import write_if_changed
from cartsmith.testing import Button, Model, boot
from minesweeper.cartridge.controls import Cartridge
from minesweeper.engine import Cell, Setup, Status
from minesweeper.model import ModelGame
from minesweeper.native.library import rom_path

FOLDER = Path("docs", "images")
SCALE = 2
GAP = 4
MODELS: tuple[Model, ...] = ("cgb", "dmg")
FRAMES_A_PICTURE = 3
PICTURE_MILLISECONDS = 50
_SHORT_GAME = Setup(10, 10, 10, seed=12, no_guess=True)
_LONG_GAME = Setup(32, 32, 200, seed=5, no_guess=True)


def _logical_moves(setup: Setup, first: Cell) -> Iterator[tuple[Cell, Button]]:
    """The first open, and then each move that the numbers prove, the nearest first."""
    model, cell = ModelGame(setup), first
    model.open(cell)
    yield cell, "a"
    while hint := model.hint(cell):
        cell = hint.cell
        (model.flag if hint.is_mine else model.open)(cell)
        yield cell, "b" if hint.is_mine else "a"


def _stills(rom: Path, model: Model) -> Iterator[Image.Image]:
    def picture() -> Image.Image:
        console.run_until(cart.camera_still)
        console.tick(2)
        return console.screenshot()

    def play(setup: Setup, moves: int | None = None) -> None:
        cart.begin(setup)
        cart.set_seed(setup.seed)
        for cell, button in list(_logical_moves(setup, cart.cursor))[:moves]:
            cart.move_to(cell)
            cart.press(button)
            console.tick(20, render=False)

    with boot(rom, model) as console:
        cart = Cartridge(console)
        console.tick(90)
        yield console.screenshot()
        cart.pass_title()
        yield picture()
        play(_SHORT_GAME)
        result = picture()
        cart.press("select")
        cart.choose("How to play")
        for _ in range(3):
            cart.press("a")
        yield picture()
        cart.press("b")
        cart.press("b")
        play(_LONG_GAME, moves=130)
        yield picture()
        yield result


def _film(rom: Path) -> list[Image.Image]:
    frames: list[Image.Image] = []

    def wait(pictures: int) -> None:
        for _ in range(pictures):
            console.tick(FRAMES_A_PICTURE)
            frames.append(console.screenshot())

    def tap(*buttons: Button) -> None:
        console.hold(*buttons)
        console.tick()
        console.release()
        wait(2)
        while not cart.idle():
            wait(1)

    def play(setup: Setup, moves: int | None = None) -> None:
        cart.begin(setup)
        wait(10)
        for cell, button in list(_logical_moves(setup, cart.cursor))[:moves]:
            for step in cart.steps_to(cell):
                tap(*step)
            if cart.game.status == Status.READY:
                cart.set_seed(setup.seed)
            tap(button)

    with boot(rom, "cgb") as console:
        cart = Cartridge(console)
        console.tick(90)
        wait(25)
        cart.pass_title()
        play(_SHORT_GAME)
        wait(45)
        play(_LONG_GAME, moves=40)
        console.hold("right", "down")
        wait(25)
    return frames


def _enlarged(picture: Image.Image) -> Image.Image:
    size = picture.width * SCALE, picture.height * SCALE
    return picture.resize(size, Image.Resampling.NEAREST)


def record_screenshots(rom: Path, output: Path) -> None:
    """One sheet: a row of screens for each console."""
    rows = [list(_stills(rom, model)) for model in MODELS]
    width, height = (side + GAP for side in rows[0][0].size)
    sheet = Image.new("RGBA", (width * len(rows[0]) - GAP, height * len(rows) - GAP))
    for y, row in enumerate(rows):
        for x, picture in enumerate(row):
            sheet.paste(picture, (x * width, y * height))
    file = io.BytesIO()
    _enlarged(sheet).save(file, "PNG", optimize=True)
    write_if_changed(output, file.getvalue())


def record_animation(rom: Path, output: Path) -> None:
    first, *rest = map(_enlarged, _film(rom))
    file = io.BytesIO()
    first.save(
        file, "GIF", save_all=True, append_images=rest, duration=PICTURE_MILLISECONDS, loop=0
    )
    write_if_changed(output, file.getvalue())


def main() -> int:
    rom = rom_path()
    record_screenshots(rom, FOLDER / "screens.png")
    record_animation(rom, FOLDER / "play.gif")
    print(f"recorded screens.png and play.gif in {FOLDER}")
    return 0


if __name__ == "__main__":
    sys.exit(run_command(main))
