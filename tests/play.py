"""A seeded player, and the comparison of engines move by move."""

import random
from dataclasses import fields

from minesweeper.engine import Setup, Status, WinRule
from minesweeper.model import ModelGame

LEVELS = [(10, 10, 10), (16, 16, 40), (22, 22, 99), (32, 32, 200)]
ODD_SIZES = [(2, 2, 1), (2, 2, 3), (32, 2, 9), (2, 32, 9), (3, 3, 8), (5, 4, 19), (7, 5, 27)]
TYPED = {"open": "o", "flag": "f", "flag_around": "fa", "hint": "h"}


def random_setup(size, seed, **changes):
    chance = random.Random(seed)
    return Setup(*size, chance.getrandbits(32), chance.choice(list(WinRule)), **changes)


def moves_for(model, seed):
    """Yields (kind, cell), which the caller plays on `model` before asking for the next.

    The player sees the mines, so it can win any board, but it slips: in some games it presses
    at random now and then. It flags before the first open and goes on after the end.
    """
    chance = random.Random(seed)
    cells = model.setup.cells()
    slip_rate = chance.choice([0, 1, 3, 10, 20]) / len(cells) ** 0.75
    chord_rate = chance.choice([0, 0.3, 0.9])

    def any_move():
        return chance.choice(
            ["open", "open", "open", "flag", "flag", "flag_around"]
        ), chance.choice(cells)

    for _ in range(chance.choice([0, 0, 1, 4])):
        yield "flag", chance.choice(cells)
    while model.status == Status.READY:
        first = chance.choice(cells)
        if first in model.flags:
            yield "flag", first
        yield "open", first

    while model.status == Status.PLAYING:
        for cell in chance.sample(cells, len(cells)):
            if model.status != Status.PLAYING:
                break
            if cell in model.opened or (cell in model.mines and cell in model.flags):
                continue
            if chance.random() < slip_rate:
                yield any_move()
            numbers = [near for near in model.neighbours[cell] if near in model.opened]
            if cell in model.flags:
                yield "flag", cell
            elif cell in model.mines:
                if numbers and chance.random() < chord_rate:
                    yield "flag_around", chance.choice(numbers)
                if cell in model.flags:
                    continue
                if model.setup.win == WinRule.FLAG or chance.random() < chord_rate:
                    yield "flag", cell
            elif numbers and chance.random() < chord_rate:
                number = chance.choice(numbers)
                for near in model.neighbours[number]:
                    if near in model.mines and near not in model.flags:
                        yield "flag", near
                yield "open", number
            else:
                yield "open", cell
    for _ in range(3):
        yield any_move()


def describe_mismatch(setup, seed, moves, expected, found):
    differing = [
        f.name for f in fields(expected) if getattr(expected, f.name) != getattr(found, f.name)
    ]
    lines = [
        f"the engines differ in {', '.join(differing)}",
        f"seed {seed}: {setup}",
        "moves: " + "; ".join(f"{TYPED[kind]} {r + 1} {c + 1}" for kind, (r, c) in moves),
    ]
    for name, state in (("model", expected), ("engine", found)):
        lines.append(f"{name}: {state.status.name}, {state.mines_left} left, ranked {state.ranked}")
        for row, seen in enumerate(state.rows()):
            cells = state.cells[row * state.width : (row + 1) * state.width]
            lines.append(f"  {seen}  {cells.hex(' ')}")
    return "\n".join(lines)


def play_both(game, setup, seed, *, after_move=None):
    """Plays `game` beside the model, comparing them after every move. Returns the model."""
    model = ModelGame(setup)
    played = []
    for kind, cell in moves_for(model, seed):
        played.append((kind, cell))
        getattr(model, kind)(cell)
        getattr(game, kind)(cell)
        expected, found = model.state(), game.state()
        assert expected == found, describe_mismatch(setup, seed, played, expected, found)
        if after_move:
            after_move(model)
    return model
