"""The level screen and the screens behind it."""

import re

import pytest

from minesweeper.cartridge.controls import Display
from minesweeper.code import ALPHABET, read_code, write_code
from minesweeper.engine import Setup, Status
from minesweeper.model import ModelGame
from tests.gb.ui.actions import begin_play, lose, pick_level, shows, win


def size_of(cart):
    state = cart.state()
    return state.width, len(state.cells) // state.width, cart.game.mines


def test_each_level_can_be_chosen(cart):
    sizes = {"Inter": (16, 16, 40), "Expert": (22, 22, 99), "NiMare": (32, 32, 200)}
    for name, size in (sizes | {"Easy": (10, 10, 10)}).items():
        pick_level(cart, name)
        assert (cart.display, size_of(cart)) == (Display.BOARD, size)
        assert shows(cart, name)


def set_custom(cart, *held):
    pick_level(cart, "Custom")
    for direction in held:
        if direction:
            cart.console.press(direction, frames=360, render=False)
        cart.press("down")


@pytest.mark.parametrize(
    ("held", "size"),
    [
        (("left", "left"), (2, 2, 3)),
        (("right", "left", "left"), (32, 2, 1)),
        (("right", "right", None, "right"), (32, 32, 1023)),
    ],
)
def test_a_custom_level_reaches_each_limit_and_stops(switch_on, held, size):
    cart = switch_on("dmg")
    set_custom(cart, *held)
    cart.press("a")
    assert size_of(cart) == size
    assert shows(cart, "Custom")
    cart.press("a")
    assert len(cart.state().mines) == size[2]


def test_a_custom_level_keeps_its_mines_through_a_change_of_size(switch_on):
    cart = switch_on("dmg")
    set_custom(cart, "left", "left")
    assert shows(cart, "<3>")
    for _ in range(2):
        cart.press("up")
        for _ in range(8):
            cart.press("right")
    cart.press("a")
    assert size_of(cart) == (10, 10, 10)


def test_the_slowest_number_of_mines_takes_a_few_seconds(switch_on):
    cart = switch_on("dmg")
    set_custom(cart, "right", "right")
    start = cart.console.frame
    for mines in (15, 65, 965):
        cart.console.hold("right")
        cart.console.run_until(lambda mines=mines: shows(cart, f"<{mines}>"))
        cart.console.release()
        cart.press("down")
    assert cart.console.frame - start < 120
    cart.press("a")
    assert size_of(cart) == (32, 32, 965)


@pytest.mark.parametrize("item", ["Easy", "Custom", "Enter code"])
def test_each_way_to_a_new_game_warns_of_giving_one_up(switch_on, item):
    cart = switch_on("dmg")
    for in_play in (False, True):
        cart.press("select")
        cart.point_at(item)
        assert shows(cart, "Gives up your game") == in_play
        if item != "Easy":
            cart.press("a")
            assert shows(cart, "Gives up your game") == in_play
            cart.press("b")
        cart.press("b")
        if not in_play:
            begin_play(cart)


@pytest.mark.parametrize("place", [0, 6, 13])
def test_a_mistyped_character_is_changed_in_place(switch_on, place):
    setup = Setup(10, 10, 10, seed=2)
    code = write_code(setup, (4, 4)).replace("-", "")
    cart = switch_on("dmg")
    cart.enter_code(code[:place] + "Z" + code[place + 1 :])
    for button in ["b"] * 15 + ["start"] * place:
        cart.press(button)
    assert shows(cart, "That code is wrong")
    assert cart.text()[2][cart.text()[3].index("▲")] == "Z"
    cart.type_code_digits([ALPHABET.index(code[place])])
    model = ModelGame(setup)
    model.open((4, 4))
    assert (cart.display, cart.state().cells) == (Display.BOARD, model.state().cells)


@pytest.mark.parametrize("no_guess", [False, True])
def test_the_code_of_one_game_boy_gives_the_same_board_on_another(switch_on, no_guess):
    first, second = switch_on("dmg"), switch_on("cgb")
    if no_guess:
        pick_level(first, "No guess")
        first.press("b")
    pick_level(first, "Inter")
    first.move_to((2, 11))
    first.press("a")
    opening = first.state()
    lose(first)
    code = re.search(r"# (\S+)", "\n".join(first.text()))[1]
    second.enter_code(code)
    assert second.state().cells == opening.cells
    setup, cell = read_code(code)
    model = ModelGame(setup)
    model.open(cell)
    assert (model.state().cells, setup.no_guess) == (opening.cells, no_guess)


def test_a_board_from_a_code_sets_no_time(cart):
    cart.enter_code(write_code(Setup(10, 10, 10, seed=2), (4, 4)))
    win(cart)
    assert shows(cart, "Unranked: code")
    assert cart.profile.table_count == 0


def test_a_wrong_code_is_refused_and_costs_no_game(cart):
    begin_play(cart)
    before = cart.state()
    code = write_code(Setup(10, 10, 10, seed=2), (4, 4))
    cart.enter_code("8" + code[1:])
    assert shows(cart, "That code is wrong")
    cart.press("select")
    cart.press("b")
    assert (cart.display, cart.state()) == (Display.BOARD, before)


def test_a_hint_goes_when_the_cursor_leaves_its_cell(cart):
    cart.begin(Setup(16, 16, 40, no_guess=True))
    begin_play(cart)
    hint = cart.ask_for_hint()
    assert hint.proofs
    cart.press("up" if hint.cell[0] else "down")
    cart.console.tick(2)
    assert shows(cart, "Inter")
    assert not any(cart.console.oam()[16::4])


@pytest.mark.parametrize(("answer", "status"), [("a", Status.PLAYING), ("b", Status.READY)])
def test_a_board_too_dense_for_no_guess_is_offered_as_classic(switch_on, answer, status):
    cart = switch_on("dmg")
    cart.begin(Setup(2, 2, 1, no_guess=True))
    cart.press("a")
    assert shows(cart, "No board without")
    cart.press(answer)
    assert (cart.display, cart.game.status) == (Display.BOARD, status)
    assert shows(cart, "no guess") == bool(cart.game.no_guess) == (answer == "b")


def test_a_no_guess_deal_shows_activity_and_starts_the_clock_afterwards(switch_on):
    cart = switch_on("dmg")
    cart.begin(Setup(32, 32, 200, no_guess=True))
    cart.set_seed(1)  # This deal lasts longer than one pulse of the cursor.
    cart.console.press("a", frames=1, gap=2)
    screens = set()
    while cart.game.status == Status.READY:
        assert shows(cart, "Dealing...")
        assert not any(bytes(cart.clock))
        screens.add(cart.console.screen())
        cart.console.tick()
    assert len(screens) >= 4


def test_high_contrast_changes_the_board_and_back(cart):
    def picture():
        cart.console.tick(2)
        return cart.console.screenshot().crop((0, 0, 160, 128)).tobytes()

    begin_play(cart)
    pictures = [picture()]
    for _ in range(2):
        pick_level(cart, "High contrast")
        cart.press("b")
        pictures.append(picture())
    assert pictures[0] == pictures[2] != pictures[1]


def test_a_gba_gets_brighter_colours(switch_on):
    screens = []
    for model in ("cgb", "gba"):
        console = switch_on(model).console
        console.tick(2)
        screens.append(console.screen())
    assert all(gba >= cgb for cgb, gba in zip(*screens, strict=True))
    assert sum(screens[1]) > sum(screens[0]) * 1.1


def loudness_of_a_flag(cart):
    cart.console.tick(240, render=False)
    cart.console.hold("b")
    samples = cart.console.audio(12)
    cart.console.release()
    return int(samples.max()) - int(samples.min())


def test_sound_can_be_muted(switch_on):
    cart = switch_on("dmg")
    assert loudness_of_a_flag(cart) > 1000
    pick_level(cart, "Sound")
    cart.press("b")
    assert loudness_of_a_flag(cart) == 0
