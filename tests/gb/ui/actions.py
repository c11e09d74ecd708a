"""Whole games by buttons alone. They read the mines from memory, and write nothing to it."""

from minesweeper.engine import Setup, Status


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


def fail_to_deal(cart):
    """Leads to the screen which says that no board without a guess was found."""
    cart.begin(Setup(5, 5, 18, no_guess=True))
    cart.set_seed(1)
    cart.press("a")


def begin_long_deal(cart):
    cart.begin(Setup(32, 32, 400, no_guess=True))
    cart.console.press("a", gap=10)


def go(*steps):
    """A way from one screen to another. A step is a button, a menu's item or a function."""

    def follow(cart):
        for step in steps:
            if callable(step):
                step(cart)
            elif step.islower():
                cart.press(step)
            else:
                cart.choose(step)

    return follow


def pick_level(cart, name):
    cart.press("select")
    cart.choose(name)


def power_cycle(cart):
    cart.console.power_cycle()
    cart.pass_title()


def shows(cart, words):
    return words in "\n".join(cart.text())
