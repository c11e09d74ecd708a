"""The shipped ROMs under the watchdog, and on Gambatte, where a write in mode 3 is lost."""

import pytest

from cartsmith.emulator.console import SCREEN_HEIGHT, SCREEN_WIDTH
from minesweeper.cartridge.controls import TILE_SIDE, Display
from minesweeper.cartridge.rom import RomGame
from minesweeper.code import write_code
from minesweeper.engine import Setup, Status, View
from minesweeper.levels import read_levels
from minesweeper.model import ModelGame
from tests.files import REPOSITORY
from tests.gb.pixels import art, cell_pictures, rest, screen_of
from tests.gb.ui.actions import lose, pick_level, power_cycle, shows, win

LEVELS = read_levels(REPOSITORY / "levels.yaml").levels
MODELS = ["dmg", "cgb"]
MOVES_BETWEEN_LOOKS = 25
EASY = Setup(10, 10, 10, seed=12)
TOO_DENSE = Setup(5, 5, 18, seed=1, no_guess=True)


def look_at_board(cart, state, pictures):
    """Compares each cell on the screen, except those under the cursor. Returns the looks seen."""
    rest(cart)
    screen = screen_of(cart)
    bottom = SCREEN_HEIGHT - len(cart.text()) * TILE_SIDE
    (left, top), cursor, seen = cart.camera, cart.cursor, set()
    for index, view in enumerate(state.view):
        row, col = divmod(index, state.width)
        y, x = row * TILE_SIDE - top, col * TILE_SIDE - left
        near = max(abs(row - cursor[0]), abs(col - cursor[1])) <= 1
        in_view = 0 <= y <= bottom - TILE_SIDE and 0 <= x <= SCREEN_WIDTH - TILE_SIDE
        if in_view and not (near and state.status <= Status.PLAYING):
            shown = screen[y : y + TILE_SIDE, x : x + TILE_SIDE]
            assert (shown == pictures[view]).all(), f"row {row}, column {col} is not look {view}"
            seen.add(view)
    return seen


def sweep(model):
    """Moves that win, to and fro across the board so that it scrolls both ways."""
    setup = model.setup
    yield "open", (setup.height // 2, setup.width // 2)
    for cell in sorted(setup.cells(), key=lambda c: (c[0], -c[1] if c[0] % 2 else c[1])):
        if model.status == Status.PLAYING and cell not in model.opened:
            yield ("flag" if cell in model.mines else "open"), cell


def blunder(model):
    """Moves that lose, with a wrong flag beside the mine that is hit."""
    yield "open", (model.setup.height - 1, model.setup.width - 1)
    covered = set(model.setup.cells()) - model.opened - model.mines
    mine, safe = min((m, n) for m in model.mines for n in model.neighbours[m] if n in covered)
    yield "flag", safe
    yield "open", mine


@pytest.mark.parametrize("emulator", ["gambatte", "watchdog"])
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("level", LEVELS, ids=lambda level: level.name)
def test_the_board_drawn_is_the_models(switch_on, level, model, emulator):
    cart, pictures, seen = switch_on(model, emulator=emulator, noise=1), cell_pictures(model), set()
    for seed, script, ending in [(1, sweep, Status.WON), (2, blunder, Status.LOST)]:
        setup = Setup(level.width, level.height, level.mines, seed)
        reference, game = ModelGame(setup), RomGame(setup, cart)
        for number, (kind, cell) in enumerate(script(reference)):
            getattr(reference, kind)(cell)
            getattr(game, kind)(cell)
            if number % MOVES_BETWEEN_LOOKS == 0 or reference.status == ending:
                assert game.state() == reference.state(), f"after move {number}"
                seen |= look_at_board(cart, reference.state(), pictures)
        assert reference.status == ending
    assert seen >= {1, View.COVERED, View.FLAG, View.HIT_MINE, View.WRONG_FLAG}


def tour(cart):
    """Visits every screen, and yields some of the words that each should show."""
    for level in LEVELS:
        pick_level(cart, level.name)
        yield level.name
    cart.begin(EASY)
    cart.set_seed(EASY.seed)
    cart.press("a")
    cart.press("start")
    yield "Paused"
    cart.choose("Sound")
    cart.choose("Sound")
    cart.choose("Resume")
    assert cart.ask_for_hint()
    power_cycle(cart)
    win(cart)
    yield "Cleared!"

    cart.press("select")
    yield "New game"
    cart.choose("High contrast")
    cart.choose("Best times")
    for button in ["a", *["right"] * len(LEVELS)]:
        cart.press(button)
    yield "Best streak"
    cart.press("start")
    yield "Erase all records?"
    cart.press("b")
    cart.press("b")
    cart.choose("How to play")
    for page in range(1, 9):
        yield f"{page}/8"
        cart.press("a")
    cart.choose("Custom")
    yield "Custom level"
    cart.press("right")
    cart.press("a")
    yield "Custom"

    cart.press("select")
    cart.choose("Enter code")
    yield "Enter a board code"
    cart.press("select")
    cart.press("b")
    cart.enter_code(write_code(Setup(32, 32, 200, seed=3, no_guess=True), (31, 31)))
    assert cart.ask_for_hint()
    lose(cart)
    yield "Boom!"
    for button in ("b", "down", "right", "b"):
        cart.press(button)
        rest(cart)
    cart.console.tick(30)
    cart.press("a")
    yield "Unranked: retry"

    cart.begin(TOO_DENSE)
    cart.set_seed(TOO_DENSE.seed)
    cart.press("a")
    yield "No board without"
    cart.press("a")
    assert cart.game.status != Status.READY


def menus_of_tour(cart):
    pictures = {}
    for words in tour(cart):
        rest(cart)
        assert shows(cart, words), cart.text()
        if cart.display == Display.MENU:
            pictures[words] = cart.console.screen()
    return pictures


@pytest.mark.parametrize(
    ("model", "target"), [("dmg", "dual"), ("cgb", "dual"), ("gba", "dual"), ("cgb", "cgb")]
)
def test_every_screen_is_safe_and_alike_after_noise_and_zeros(switch_on, cartridge, model, target):
    rom = cartridge.roms[target]
    carts = [switch_on(model, rom=rom, noise=seed) for seed in (None, 1, 2)]
    zeros, *noisy = map(menus_of_tour, carts)
    assert all(pictures == zeros for pictures in noisy)
    assert len(set(zeros.values())) == len(zeros) >= 6
    assert all(0 < cart.console.deepest_stack < cart.console.stack_room / 2 for cart in carts)


@pytest.mark.parametrize("noise", [None, 3])
@pytest.mark.parametrize("model", MODELS)
def test_gambatte_draws_every_menu_as_the_watchdog_does(switch_on, model, noise):
    theirs = menus_of_tour(switch_on(model, emulator="gambatte", noise=noise))
    ours = menus_of_tour(switch_on(model))
    assert [words for words in ours if theirs[words] != ours[words]] == []


@pytest.mark.parametrize("model", MODELS)
def test_the_title_is_the_artists_picture_whatever_memory_boots_with(boot, model):
    expected = art("title.png", model)
    for emulator in ("watchdog", "gambatte"):
        for noise in (None, *range(5)):
            console = boot(model, emulator=emulator, noise=noise)
            console.tick(30)
            assert console.screen() == expected.tobytes(), (emulator, noise)
            console.close()
