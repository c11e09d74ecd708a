"""What the fuzzer does with the buttons and the power switch, one move at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import repeat
from random import Random
from typing import NamedTuple

from cartsmith.emulator.names import Button
from cartsmith.emulator.recording import Held, Recording

NOTHING: Held = frozenset()

# A D-pad cannot press opposite ways, so neither does the fuzzer.
_STRAIGHT: tuple[tuple[Button, ...], ...] = (("right",), ("left",), ("up",), ("down",))
_WAYS = (*_STRAIGHT, *((x, y) for (x,) in _STRAIGHT[:2] for (y,) in _STRAIGHT[2:]))
_KEYS: tuple[Button, ...] = ("a", "a", "a", "b", "b", "start", "select")
# Many games start again when all four keys are held.
_CHANCE_OF_RESET = 0.003


class Move(NamedTuple):
    """A move that `cuts_power` begins with that, and holds no button.

    `saved` is then the number of bytes that reached SRAM in the frame before, if not all did.
    """

    held: Held
    frames: int
    cuts_power: bool = False
    saved: int | None = None


def recording_of(start: Recording, moves: Iterable[Move]) -> Recording:
    """`start` gives the console, the save and the noise."""
    recording, held = replace(start, changes=[], cuts={}, frames=0), NOTHING
    for move in moves:
        if move.cuts_power:
            recording.cuts[recording.frames] = move.saved
        if move.cuts_power or move.held != held:
            recording.changes.append((recording.frames, held := move.held))
        recording.frames += move.frames
    return recording


def moves_of(recording: Recording) -> list[Move]:
    cuts = recording.cuts
    return [
        Move(recording.held(each.start), len(each), each.start in cuts, cuts.get(each.start))
        for each in recording.stretches()
    ]


def random_moves(random: Random) -> Iterator[Move]:
    """They never end, and keep to one style of play."""
    return random.choices((_run, _tap, _repeat, mash, _wait), (7, 7, 3, 7, 1))[0](random)


def one_tap(button: Button) -> Iterator[Move]:
    yield from (Move(NOTHING, 3), Move(frozenset((button,)), 3))
    yield from repeat(Move(NOTHING, 10))


def _run(random: Random) -> Iterator[Move]:
    """As in an action game: mostly one way, with jumps and shots."""
    main_way = random.choice((*_STRAIGHT, ("right",)))
    usual: list[Button] = [key for key in _KEYS[2:4] if random.random() < 0.2]
    while True:
        way = main_way if random.random() < 0.8 else random.choice((*_WAYS, ()))
        keys = random.choice(([], usual, usual, ["a"], ["a"], ["b"], ["a", *usual]))
        yield Move(frozenset((*way, *keys)), random.randint(2, random.choice((10, 25, 60))))


def _tap(random: Random) -> Iterator[Move]:
    """As in a menu or on a board, with a few favourite buttons."""
    choices = [*_STRAIGHT, *((key,) for key in _KEYS)]
    choices += random.sample(choices, 3) * random.choice((0, 2, 5))
    length, gap = random.choice((2, 3, 8)), random.choice((2, 4, 12))
    while True:
        yield Move(frozenset(random.choice(choices)), length)
        yield Move(NOTHING, gap if random.random() < 0.95 else random.randint(20, 120))


def _repeat(random: Random) -> Iterator[Move]:
    """The same few presses again and again, which drives a count to its limit."""
    choices = (*_STRAIGHT, *((key,) for key in _KEYS))
    cycle = [frozenset(each) for each in random.sample(choices, random.choice((1, 1, 2, 3)))]
    length, gap = random.choice(((2, 2), (2, 2), (4, 4), (8, 8), (60, 1)))
    while True:
        for held in cycle:
            yield from (Move(held, length), Move(NOTHING, gap))


def _wait(_: Random) -> Iterator[Move]:
    return repeat(Move(NOTHING, 30))


def mash(random: Random) -> Iterator[Move]:
    while True:
        if random.random() < _CHANCE_OF_RESET:
            yield Move(frozenset(_KEYS), 10)
        keys = random.sample(_KEYS, random.choice((0, 1, 1, 2, 3)))
        yield Move(frozenset((*random.choice((*_WAYS, (), ())), *keys)), random.randint(1, 16))
