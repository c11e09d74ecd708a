"""Whole games by buttons alone. They read the mines from memory, and write nothing to it."""

from minesweeper.engine import Status


def press_on(cart, cell, button="a"):
    cart.move_to(cell)
    cart.press(button)


def begin_play(cart):
    """Opens the cell under the cursor, dealing again if that alone wins."""
    cart.press("a")
    while cart.game.status != Status.PLAYING:
        cart.press("start")
        cart.press("a")


def win(cart):
    if cart.game.status == Status.READY:
        begin_play(cart)
    state = cart.state()
    for index in range(len(state.cells)):
        cell = divmod(index, state.width)
        if state.status == Status.PLAYING and cell not in state.mines | state.opened:
            press_on(cart, cell)
            state = cart.state()


def lose(cart):
    if cart.game.status == Status.READY:
        begin_play(cart)
    state = cart.state()
    press_on(cart, min(state.mines - state.flags))


def pick_level(cart, name):
    cart.press("select")
    cart.choose(name)


def power_cycle(cart):
    cart.console.power_cycle()
    cart.pass_title()


def shows(cart, words):
    return words in "\n".join(cart.text())
