"""One short run of the search: from a kept state, through some moves, to whatever is new."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import NamedTuple

from cartsmith.emulator.fuzz.moves import NOTHING, Move, one_tap, random_moves
from cartsmith.emulator.fuzz.probe import Hit, Mute, Probe, Snapshot, Wrecked
from cartsmith.emulator.names import Button
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.machine.binding import FIRST_VALUE

_LENGTHS, _STYLES_OF_A_LONG_RUN = (10, 40, 80, 160, 320), 6
_LONGEST_RUN, _LONGEST_MOVE, _MOST_STATES = 2000, 120, 200
# A game that has been still for this long is loading or hanging, and the run waits to see which.
_STILL_SECONDS = 0.25
# New code, or a power cut, keeps a run going for this long.
_FRAMES_AFTER_NEWS = 150


class History(NamedTuple):
    """The moves since power-on. Later states share them."""

    earlier: "History | None"
    moves: Sequence[Move]

    def all_moves(self) -> list[Move]:
        parts, history = [self.moves], self.earlier
        while history:
            parts.append(history.moves)
            history = history.earlier
        return [move for part in reversed(parts) for move in part]


@dataclass(eq=False)
class State:
    """Where a run can start. With no `snapshot`, that is power-on."""

    start: Recording
    history: History | None = None
    frame: int = 0
    snapshot: Snapshot | None = None
    picks: int = 0


class Run(NamedTuple):
    """A run plays the `moves` of a recording, one `tap`, or else what its `seed` gives.

    A long run has many styles of play. `cut_after` cuts the power once so many bytes are saved.
    """

    state: State
    seed: int
    moves: Sequence[Move] | None = None
    is_long: bool = False
    cut_after: int | None = None
    tap: Button | None = None

    def improvised_moves(self, random: Random) -> Iterator[Move]:
        return one_tap(self.tap) if self.tap else random_moves(random)


class Knowledge(NamedTuple):
    """What the search knew as it planned a run. `seen` only ever grows, so it needs no copy."""

    seen: Sequence[int]
    seen_count: int
    mutes: Sequence[Mute]
    longest_work: int


@dataclass
class Outcome:
    moves: list[Move] = field(default_factory=list)
    frames: int = 0
    has_read_buttons: bool = False
    # The bytes that it wrote to SRAM, if it can be made again with a power cut.
    saved: int = 0
    # Each with what was new since the one before.
    states: list[tuple[State, list[int]]] = field(default_factory=list)
    news: list[int] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    mutes: dict[Mute, int] = field(default_factory=dict)
    # The dots and the frame of a longer piece of work than any that was known.
    slowest: tuple[int, int] | None = None


def make_run(probe: Probe, run: Run, known: Knowledge) -> Outcome:
    last, outcome = run.state, Outcome()
    if last.snapshot:
        probe.restore(last.snapshot, last.frame)
    else:
        probe.restart_for(last.start)
    probe.begin(known.seen, known.seen_count, known.mutes)
    told = kept_moves = 0

    def keep() -> None:
        nonlocal last, told, kept_moves
        history = History(last.history, outcome.moves[kept_moves:])
        last = State(last.start, history, probe.frame, probe.snapshot(last.snapshot))
        outcome.states.append((last, probe.news(told)))
        told, kept_moves = probe.news_count, len(outcome.moves)

    try:
        for _ in _Player(probe, run, known.longest_work, outcome).play():
            is_alive = probe.still_seconds < _STILL_SECONDS and not probe.has_crashed
            if probe.news_count > told and is_alive and len(outcome.states) < _MOST_STATES:
                keep()
        is_wanted = run.is_long or run.moves or outcome.slowest
        if is_wanted and kept_moves < len(outcome.moves) and not probe.has_crashed:
            keep()
    except Wrecked:
        pass
    outcome.frames, outcome.news = probe.frame - run.state.frame, probe.news()
    outcome.has_read_buttons = probe.has_read_buttons
    outcome.hits, outcome.mutes = probe.hits, probe.new_mutes
    return outcome


class _Player:
    """Its iterators yield after each move, wherever the state may be kept."""

    def __init__(self, probe: Probe, run: Run, longest_work: int, outcome: Outcome) -> None:
        self._longest_work = longest_work
        self._probe, self._run, self._outcome = probe, run, outcome
        self._first_write = probe.sram_writes

    def play(self) -> Iterator[None]:
        run, random = self._run, Random(self._run.seed)
        if run.moves:
            yield from self._follow(run.moves)
        elif run.is_long:
            for _ in range(_STYLES_OF_A_LONG_RUN):
                yield from self._improvise(random_moves(random), _FRAMES_AFTER_NEWS)
        elif run.cut_after is None:
            frames = _LENGTHS[0 if run.tap else run.seed % len(_LENGTHS)]
            yield from self._improvise(run.improvised_moves(random), frames)
            self._outcome.saved = self._probe.sram_writes - self._first_write
        else:
            self._cut_power(run.improvised_moves(random), run.cut_after)
            yield from self._improvise(random_moves(random), _FRAMES_AFTER_NEWS)

    def _follow(self, moves: Sequence[Move]) -> Iterator[None]:
        for move, following in zip(moves, [*moves[1:], None], strict=True):
            saved = following.saved if following else None
            for left in range(move.frames - (saved is not None), 0, -_LONGEST_MOVE):
                self._make(move._replace(frames=min(left, _LONGEST_MOVE)))
                move = Move(move.held, 0)
                yield
            if saved is not None:
                self._make(move._replace(frames=1), saved)

    def _improvise(self, moves: Iterator[Move], frames: int) -> Iterator[None]:
        probe = self._probe
        end, latest = probe.frame + frames, probe.frame + _LONGEST_RUN
        while not probe.has_crashed and probe.frame < latest:
            if probe.frame >= end and probe.still_seconds < _STILL_SECONDS:
                return
            known = probe.news_count
            self._make(next(moves))
            if min(probe.news(known), default=FIRST_VALUE) < FIRST_VALUE:
                end = max(end, probe.frame + _FRAMES_AFTER_NEWS)
            yield

    def _cut_power(self, moves: Iterator[Move], writes: int) -> None:
        """Plays until that many bytes have reached SRAM, and no more do."""
        probe, last_write = self._probe, self._first_write + writes
        held = (move.held for move in moves for _ in range(move.frames))
        saved = None
        for buttons in islice(held, _LONGEST_RUN):
            room = last_write - probe.sram_writes
            self._make(Move(buttons, 1), room)
            if probe.sram_writes >= last_write:
                saved = room if probe.sram_writes > last_write else None
                break
        self._make(Move(NOTHING, 1, cuts_power=True, saved=saved))

    def _make(self, move: Move, sram_writes: int | None = None) -> None:
        probe, outcome = self._probe, self._outcome
        outcome.moves.append(move)
        if move.cuts_power:
            probe.cut_power(self._run.state.start)
        if sram_writes is not None:
            probe.fail_power_after(sram_writes)
        probe.hold_only(move.held)
        probe.tick(move.frames, render=False)
        if probe.longest_work[0] > self._longest_work:
            self._longest_work, _ = outcome.slowest = probe.longest_work
