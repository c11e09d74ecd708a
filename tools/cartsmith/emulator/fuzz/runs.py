"""One short run of the search: from a kept state, through some moves, to whatever is new."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from cartsmith.emulator.fuzz.moves import NOTHING, Move, random_moves
from cartsmith.emulator.fuzz.probe import Hit, Mute, Probe, Snapshot, Wrecked
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.machine.binding import FIRST_VALUE

_LENGTHS, _STYLES_OF_A_LONG_RUN = (40, 80, 160, 320), 8
_LONGEST_RUN, _FRAMES_BETWEEN_STATES, _LONGEST_MOVE = 2000, 16, 120
# A game that has been still for this long is loading or hanging, and the run waits to see which.
_STILL_SECONDS = 0.25
_CUT_CHANCE = 0.2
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
    """`moves` are given for a recording. A long run has many styles of play, one after another.

    The counts say how much the search knew at the time.
    """

    state: State
    is_long: bool
    seed: int
    moves: Sequence[Move] | None
    seen_count: int
    mute_count: int
    longest_work: int


@dataclass
class Outcome:
    moves: list[Move] = field(default_factory=list)
    frames: int = 0
    # Each with what was new since the one before.
    states: list[tuple[State, list[int]]] = field(default_factory=list)
    news: list[int] = field(default_factory=list)
    hits: list[Hit] = field(default_factory=list)
    mutes: list[Mute] = field(default_factory=list)
    # The dots and the frame of a longer piece of work than any that was known.
    slowest: tuple[int, int] | None = None


def make_run(probe: Probe, run: Run, seen: Sequence[int], mutes: Sequence[Mute]) -> Outcome:
    last, outcome, random = run.state, Outcome(), Random(run.seed)
    if last.snapshot:
        probe.restore(last.snapshot, last.frame)
    else:
        probe.restart_for(last.start)
    probe.begin(seen, run.seen_count, mutes[: run.mute_count])
    told = kept_moves = 0

    def keep() -> None:
        nonlocal last, told, kept_moves
        history = History(last.history, outcome.moves[kept_moves:])
        last = State(last.start, history, probe.frame, probe.snapshot(last.snapshot))
        outcome.states.append((last, probe.news(told)))
        told, kept_moves = probe.news_count, len(outcome.moves)

    player = _Player(probe, run, outcome)
    try:
        for _ in player.follow(run.moves) if run.moves else player.improvise(random):
            is_due = probe.news_count > told and probe.frame >= last.frame + _FRAMES_BETWEEN_STATES
            if is_due and probe.still_seconds < _STILL_SECONDS and not probe.has_crashed:
                keep()
        if kept_moves < len(outcome.moves) and not probe.has_crashed:
            keep()
    except Wrecked:
        pass
    outcome.frames, outcome.news = probe.frame - run.state.frame, probe.news()
    outcome.hits, outcome.mutes = probe.hits, probe.new_mutes
    return outcome


class _Player:
    """Its iterators yield after each move, wherever the state may be kept."""

    def __init__(self, probe: Probe, run: Run, outcome: Outcome) -> None:
        self._probe, self._run, self._outcome = probe, run, outcome

    def follow(self, moves: Sequence[Move]) -> Iterator[None]:
        for move, following in zip(moves, [*moves[1:], None], strict=True):
            saved = following.saved if following else None
            for left in range(move.frames - (saved is not None), 0, -_LONGEST_MOVE):
                self._play(move._replace(frames=min(left, _LONGEST_MOVE)))
                move = Move(move.held, 0)
                yield
            if saved is not None:
                self._play(move._replace(frames=1), saved)

    def improvise(self, random: Random) -> Iterator[None]:
        for _ in range(_STYLES_OF_A_LONG_RUN if self._run.is_long else 1):
            yield from self._play_one_style(random)

    def _play_one_style(self, random: Random) -> Iterator[None]:
        probe, moves = self._probe, random_moves(random)
        end, latest = probe.frame + random.choice(_LENGTHS), probe.frame + _LONGEST_RUN
        chance = _CUT_CHANCE / (_STYLES_OF_A_LONG_RUN if self._run.is_long else 1)
        if probe.cartridge.has_battery and random.random() < chance:
            if self._cut_power(moves, random, end):
                end = probe.frame + _FRAMES_AFTER_NEWS
            yield
        while not probe.has_crashed and probe.frame < latest:
            if probe.frame >= end and probe.still_seconds < _STILL_SECONDS:
                return
            known = probe.news_count
            self._play(next(moves))
            if min(probe.news(known), default=FIRST_VALUE) < FIRST_VALUE:
                end = max(end, probe.frame + _FRAMES_AFTER_NEWS)
            yield

    def _cut_power(self, moves: Iterator[Move], random: Random, end: int) -> bool:
        """In the middle of a save, if the game writes one. Otherwise only now and then."""
        probe = self._probe
        last_write = probe.sram_writes + random.randrange(1 << random.randint(1, 11))
        has_saved = False
        while probe.frame < end:
            held, frames, *_ = next(moves)
            for _ in range(frames):
                room, before = last_write - probe.sram_writes, probe.sram_writes
                self._play(Move(held, 1), room)
                if probe.sram_writes > last_write:
                    self._play(Move(NOTHING, 1, cuts_power=True, saved=room))
                    return True
                probe.keep_power()
                has_saved |= probe.sram_writes > before
        if cuts := has_saved or random.random() < _CUT_CHANCE:
            self._play(Move(NOTHING, 1, cuts_power=True))
        return cuts

    def _play(self, move: Move, sram_writes: int | None = None) -> None:
        probe, outcome = self._probe, self._outcome
        outcome.moves.append(move)
        if move.cuts_power:
            probe.cut_power(self._run.state.start)
        if sram_writes is not None:
            probe.fail_power_after(sram_writes)
        probe.hold_only(move.held)
        probe.tick(move.frames, render=False)
        if probe.longest_work[0] > (outcome.slowest or [self._run.longest_work])[0]:
            outcome.slowest = probe.longest_work
