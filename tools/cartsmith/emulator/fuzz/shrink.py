"""Cuts a finding's recording down to the presses that matter, and takes its picture."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cartsmith.emulator.fuzz.findings import Finding
from cartsmith.emulator.fuzz.moves import NOTHING, Move, moves_of, recording_of
from cartsmith.emulator.fuzz.probe import Hit, Probe, Snapshot, Wrecked
from cartsmith.emulator.names import BUTTONS
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.faults import Harm

# The effort for one finding. It is counted in frames, so that the result is the same everywhere.
_MOST_FRAMES, _LEAST_TRIES = 400_000, 40
# With fewer presses, a bug may come a little later.
_SLACK = 30
_FRAMES_BETWEEN_STOPS = 250

Change = Callable[[list[Move]], list[Move]]


class _Stop(NamedTuple):
    """A state on the way through a recording, and the bugs that were met before it."""

    frame: int
    snapshot: Snapshot
    hits: Sequence[Hit]


class Replay:
    """Plays a recording until it meets the bug `wanted`, or else to its end.

    It takes over `stops` from a recording that begins in the same way, and goes on from the last.
    """

    def __init__(
        self,
        probe: Probe,
        recording: Recording,
        wanted: Hit | None = None,
        stops: Sequence[_Stop] = (),
        *,
        renders: bool = False,
    ) -> None:
        self.stops = list(stops)
        if stops:
            probe.restore(stops[-1].snapshot, stops[-1].frame)
        else:
            probe.restart_for(recording)
            self.stops.append(_Stop(0, probe.snapshot(None), ()))
        first, _, before = self.stops[-1]
        probe.begin((), 0, ())
        probe.hits += before

        def is_wanted(hit: Hit) -> bool:
            return bool(wanted and (hit.identity, hit.harm) == (wanted.identity, wanted.harm))

        with suppress(Wrecked):
            for stretch in (each for each in recording.stretches() if each.stop > first):
                if any(map(is_wanted, probe.hits)):
                    break
                if probe.frame >= self.stops[-1].frame + _FRAMES_BETWEEN_STOPS:
                    snapshot = probe.snapshot(self.stops[-1].snapshot)
                    self.stops.append(_Stop(probe.frame, snapshot, [*probe.hits]))
                probe.cue(recording, probe.frame)
                probe.tick(stretch.stop - probe.frame, render=renders)
        self.frames = probe.frame - first
        self.hit = next(filter(is_wanted, probe.hits), None)
        met = probe.hits[: probe.hits.index(self.hit)] if self.hit else probe.hits
        self.before = [each for each in met if not wanted or each.identity != wanted.identity]


def shrunk(probe: Probe, finding: Finding, is_hurried: Callable[[], bool]) -> Finding | None:
    """None if it comes only when an overrun before it is left out, as the search does."""
    first = Replay(probe, finding.recording, finding.hit)
    if first.hit is None and any(each.harm <= Harm.DAMAGE for each in first.before):
        return None
    finding = replace(finding, hit=first.hit or finding.hit, before=first.before)
    shrinker = _Shrinker(probe, finding, first.stops)
    for _ in shrinker.tries():
        if is_hurried() or (shrinker.frames > _MOST_FRAMES and shrinker.count > _LEAST_TRIES):
            break
    # It runs on a little, so that it still fails after an edit that makes the game a frame slower.
    recording = replace(shrinker.best.recording, frames=shrinker.best.recording.frames + _SLACK)
    return replace(shrinker.best, recording=recording, picture=shrinker.picture())


class _Shrinker:
    def __init__(self, probe: Probe, finding: Finding, stops: Sequence[_Stop]) -> None:
        self._probe, self.best, self._stops = probe, finding, stops
        self.frames = self.count = 0

    def tries(self) -> Iterator[None]:
        """Yields before each try. The changes that can gain most come first."""
        yield
        self._try(replace(self.best.recording, noise=None), 0)
        self._try(replace(self.best.recording, save=b""), 0)
        before = None
        while before != (before := self.best.recording):
            size = 1 << len(moves_of(before)).bit_length()
            while size:
                yield from self._in_pieces(size, _dropped)
                yield from self._in_pieces(size, _released)
                size //= 2
            for change in (*map(_without, BUTTONS), _halved):
                yield from self._in_pieces(1, change)

    def picture(self) -> bytes:
        """The last whole frame before the fault."""
        frames = self.best.hit.frame
        stops = self._stops_before(frames)
        Replay(self._probe, self.best.recording.lasting(frames), None, stops, renders=True)
        self._probe.screenshot().save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def _in_pieces(self, size: int, change: Change) -> Iterator[None]:
        """Tries that change on each run of so many moves, from the last to the first."""
        for end in range(len(moves_of(self.best.recording)), 0, -size):
            moves, start = moves_of(self.best.recording), max(end - size, 0)
            if (changed := change(moves[start:end])) != moves[start:end]:
                yield
                other = recording_of(self.best.recording, [*moves[:start], *changed, *moves[end:]])
                self._try(other, sum(move.frames for move in moves[:start]))

    def _try(self, recording: Recording, first_change: int) -> None:
        best = self.best
        if recording == best.recording:
            return
        recording = recording.lasting(recording.frames + _SLACK)
        replay = Replay(self._probe, recording, best.hit, self._stops_before(first_change))
        self.frames, self.count = self.frames + replay.frames, self.count + 1
        others = {each.identity for each in replay.before}
        if replay.hit and others <= {each.identity for each in best.before}:
            shorter = recording.lasting(replay.hit.frame + 1)
            if _weight(shorter) < _weight(best.recording):
                self.best = replace(best, hit=replay.hit, recording=shorter, before=replay.before)
                self._stops = replay.stops

    def _stops_before(self, frame: int) -> list[_Stop]:
        """A power cut changes the frame before it too."""
        return [stop for stop in self._stops if stop.frame < frame - 1]


def _weight(recording: Recording) -> tuple[int, int]:
    extras = len(recording.cuts) + bool(recording.save) + (recording.noise is not None)
    return extras + sum(len(held) for _, held in recording.changes), recording.frames


def _dropped(_: list[Move]) -> list[Move]:
    return []


def _released(moves: list[Move]) -> list[Move]:
    return [Move(NOTHING, move.frames) for move in moves]


def _halved(moves: list[Move]) -> list[Move]:
    """A press of one frame is too short to see, and a small edit of the game would miss it."""
    return [move._replace(frames=move.frames // 2) if move.frames > 3 else move for move in moves]


def _without(button: str) -> Change:
    return lambda moves: [move._replace(held=move.held - {button} or move.held) for move in moves]
