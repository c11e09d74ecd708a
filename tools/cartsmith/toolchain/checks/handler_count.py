"""More handlers for one interrupt than its list holds.

Each point of the code gets the fewest handlers that any path to it can have added. So branches that
exclude each other count once, and a point that is over the limit is so however it is reached.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cartsmith.base.errors import Problem
from cartsmith.toolchain.check_names import TOO_MANY_HANDLERS
from cartsmith.toolchain.checks.banks.program import Place, Program
from cartsmith.toolchain.checks.call_flow import EXIT, callee_at, callers_of, successors
from cartsmith.toolchain.checks.linked_game import LinkedGame, in_c
from cartsmith.toolchain.programs.installation import GBDK

_INTERRUPTS = ("VBL", "LCD", "TIM", "SIO", "JOY")
_ROOM, _GBDKS_ROOM_FOR_LCD = 4, 3
# GBDK's send_byte and receive_byte bring a handler of their own.
_SERIAL_HANDLER = ".serial_IO"
_KITS_HANDLERS = {
    "VBL": {"_cs_fade_vblank": "fades", "_cs_music_vblank": "music"},
    "TIM": {"_cs_musictimer_tick": "music"},
}
# As a change in the count: all may be gone.
_EMPTIED = -2 * _ROOM
_START_AFRESH = ("_reset", "_longjmp", "_exit")
_CONDITIONAL_CALLS = bytes.fromhex("C4 CC D4 DC C2 CA D2 DA")  # A jump to a function is a call too.

# For each instruction, the handlers that it adds and the instructions that can run next.
_Steps = dict[int, tuple[int, list[int]]]


class _Effect(NamedTuple):
    """The handlers that a call adds: when it returns, if it can, and at most."""

    net: int | None
    peak: int = 0
    adder: Place | None = None  # The function that adds the last of the peak.
    is_endless: bool = False


def check_handler_count(game: LinkedGame) -> Iterator[Problem]:
    for interrupt in _INTERRUPTS:
        add, remove = f"_add_{interrupt}", f"_remove_{interrupt}"
        adds = {add, f"_add_low_priority_{interrupt}"} & game.references
        if not adds or add in game.definitions:
            continue
        adders, _ = callers_of(game.program, adds)
        room = _room(game, interrupt)
        effects: dict[Place | str, _Effect] = dict.fromkeys(adds, _Effect(1, 1))
        effects |= {remove: _Effect(-1), **dict.fromkeys(_START_AFRESH, _Effect(_EMPTIED))}
        # Most games are within the limit even so, and need no more of their code read.
        if not _Counter(game.program, adders, effects).overflow(room):
            continue
        removers, is_followed = callers_of(game.program, {remove, f".{remove[1:]}"})
        restarters, _ = callers_of(game.program, set(_START_AFRESH))
        worst = _Counter(game.program, [*adders, *removers, *restarters], effects).overflow(room)
        if is_followed and worst and worst.adder:
            yield _warning(game, interrupt, room, worst, worst.adder, min(adds))


def _badness(effect: _Effect) -> tuple[bool, int]:
    return effect.is_endless, effect.peak


def _room(game: LinkedGame, interrupt: str) -> int:
    if game.toolchain.name == GBDK and interrupt == "LCD":
        return _GBDKS_ROOM_FOR_LCD
    serial = interrupt == "SIO" and _SERIAL_HANDLER in game.addresses
    return _ROOM - serial - len(_taken_by_the_kit(game, interrupt))


def _taken_by_the_kit(game: LinkedGame, interrupt: str) -> list[str]:
    handlers = _KITS_HANDLERS.get(interrupt, {})
    return [purpose for name, purpose in handlers.items() if name in game.addresses]


def _warning(
    game: LinkedGame, interrupt: str, room: int, worst: _Effect, adder: Place, add: str
) -> Problem:
    from cartsmith.toolchain.checks.banks.source_lines import SourceText

    what = "another in each turn of a loop" if worst.is_endless else f"number {worst.peak}"
    outcome = "overwrite variables" if game.toolchain.name == GBDK else "never run"
    kits = " and ".join(_taken_by_the_kit(game, interrupt))
    space = f"{room} handlers" + (f" beside the kit's for {kits}" if kits else "")
    cause = f"{in_c(add)} has room for {space}, and {in_c(adder.name)} adds {what}"
    hint = f"the rest {outcome}: call several from one handler, or first call remove_{interrupt}"
    text = SourceText(game.root / adder.piece.module.object.source)
    line, symbols = text.line_of(adder.name, add), (in_c(add), in_c(adder.name))
    return Problem.warning(cause, text.file, line, None, hint, TOO_MANY_HANDLERS, symbols)


class _Counter:
    """Reads only `functions`. Any other adds and removes nothing."""

    def __init__(
        self, program: Program, functions: list[Place], effects: dict[Place | str, _Effect]
    ) -> None:
        self._program, self._functions, self._effects = program, functions, dict(effects)

    def overflow(self, room: int) -> _Effect | None:
        worst = max(map(self.effect_of, self._functions), key=_badness, default=_Effect(0))
        return worst if worst.is_endless or worst.peak > room else None

    def effect_of(self, callee: Place | str | None) -> _Effect:
        if isinstance(callee, Place) and callee in self._functions and callee not in self._effects:
            self._effects[callee] = _Effect(_EMPTIED)  # For a call of itself.
            self._effects[callee] = self._read(callee)
        return self._effects.get(callee or "", _Effect(0))

    def _read(self, function: Place) -> _Effect:
        if not (following := successors(function)):  # Its inline assembly may do anything.
            return _Effect(_EMPTIED)
        calls = {at: self.effect_of(callee_at(self._program, function, at)) for at in following}
        steps: _Steps = {EXIT: (0, [])}
        for at, call in calls.items():
            if function.piece.data[at] in _CONDITIONAL_CALLS:
                steps[at] = min(call.net or 0, 0), following[at]
            else:
                steps[at] = (0, []) if call.net is None else (call.net, following[at])
        counts = {function.offset: 0} | _fewest_from(function.offset, steps)
        counts[function.offset] = min(counts[function.offset], 0)
        fullest = [
            _Effect(
                None,
                count + call.peak,
                call.adder or function,
                call.is_endless or _adds_without_end(at, steps),
            )
            for at, count in counts.items()
            if at != EXIT and (call := calls[at]).peak > 0
        ]
        return max(fullest, key=_badness, default=_Effect(None))._replace(net=counts.get(EXIT))


def _fewest_from(start: int, steps: _Steps) -> dict[int, int]:
    """The count at each offset that `start` leads to, which is itself only in a loop."""
    counts, waiting = dict[int, int](), [(start, 0)]
    while waiting:
        at, count = waiting.pop()
        added, targets = steps[at]
        count = max(count + added, _EMPTIED)
        for target in targets:
            if target not in counts or count < counts[target]:
                counts[target] = count
                waiting.append((target, count))
    return counts


def _adds_without_end(at: int, steps: _Steps) -> bool:
    """Whether it is in a loop with no way out, and with no way round that adds nothing."""
    onwards = _fewest_from(at, steps)
    if EXIT in onwards or at not in onwards:
        return False
    heads = {target for each in onwards for target in steps[each][1] if target <= each}
    rounds = {head: _fewest_from(head, steps) for head in heads}
    outermost = min(heads)
    return all(at in each for each in rounds.values()) and rounds[outermost].get(outermost, 0) > 0
