"""Cuts a finding's recording down to the presses that matter, and takes its picture."""

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from cartsmith.emulator.fuzz.moves import NOTHING, Move, moves_of, recording_of
from cartsmith.emulator.fuzz.probe import Hit, Probe, Wrecked
from cartsmith.emulator.fuzz.search import Finding
from cartsmith.emulator.names import BUTTONS
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.faults import Harm

# The effort for one finding. It is counted in frames, so that the result is the same everywhere.
_MOST_FRAMES, _LEAST_TRIES = 400_000, 40
# With fewer presses, a bug may come a little later.
_SLACK = 30

Change = Callable[[list[Move]], list[Move]]


def shrunk(probe: Probe, finding: Finding, is_hurried: Callable[[], bool]) -> Finding | None:
    """None if it comes only when an overrun before it is left out, as the search does."""
    hit, before = _reached(probe, finding.recording, finding.hit)
    if hit is None and any(each.harm <= Harm.DAMAGE for each in before):
        return None
    shrinker = _Shrinker(probe, replace(finding, hit=hit or finding.hit, before=before))
    for _ in shrinker.tries():
        if is_hurried() or (shrinker.frames > _MOST_FRAMES and shrinker.count > _LEAST_TRIES):
            break
    return replace(shrinker.best, picture=_picture(probe, shrinker.best))


def _reached(probe: Probe, recording: Recording, wanted: Hit) -> tuple[Hit | None, list[Hit]]:
    """That bug as this recording meets it, if it does; and the others that it meets first."""
    before: list[Hit] = []
    for hit in hits_of(probe, recording):
        if (hit.identity, hit.harm) == (wanted.identity, wanted.harm):
            return hit, before
        if hit.identity != wanted.identity:
            before.append(hit)
    return None, before


def hits_of(probe: Probe, recording: Recording) -> Iterator[Hit]:
    probe.restart_for(recording)
    probe.begin((), 0, ())
    for stretch in recording.stretches():
        probe.cue(recording, stretch.start)
        try:
            probe.tick(len(stretch), render=False)
        except Wrecked:
            yield from probe.hits
            return
        yield from probe.hits
        probe.hits = []


class _Shrinker:
    def __init__(self, probe: Probe, finding: Finding) -> None:
        self._probe, self.best = probe, finding
        self.frames = self.count = 0

    def tries(self) -> Iterator[None]:
        """Yields before each try. The changes that can gain most come first."""
        yield
        self._try(replace(self.best.recording, noise=None))
        self._try(replace(self.best.recording, save=b""))
        before = None
        while before != (before := self.best.recording):
            size = 1 << len(moves_of(before)).bit_length()
            while size:
                yield from self._in_pieces(size, _dropped)
                yield from self._in_pieces(size, _released)
                size //= 2
            for change in (*map(_without, BUTTONS), _halved):
                yield from self._in_pieces(1, change)

    def _in_pieces(self, size: int, change: Change) -> Iterator[None]:
        """Tries that change on each run of so many moves, from the last to the first."""
        for end in range(len(moves_of(self.best.recording)), 0, -size):
            moves, start = moves_of(self.best.recording), max(end - size, 0)
            if (changed := change(moves[start:end])) != moves[start:end]:
                yield
                self._try(
                    recording_of(self.best.recording, [*moves[:start], *changed, *moves[end:]])
                )

    def _try(self, recording: Recording) -> None:
        best = self.best
        if recording == best.recording:
            return
        recording = recording.lasting(
            min(recording.frames + _SLACK, best.recording.frames + _SLACK)
        )
        hit, before = _reached(self._probe, recording, best.hit)
        if hit and {each.identity for each in before} <= {each.identity for each in best.before}:
            shorter = recording.lasting(hit.frame + 1)
            if _weight(shorter) < _weight(best.recording):
                self.best = replace(best, hit=hit, recording=shorter, before=before)
        self.frames, self.count = self.frames + self._probe.frame, self.count + 1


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


def _picture(probe: Probe, finding: Finding) -> bytes:
    """The last whole frame before the fault."""
    probe.begin((), 0, ())
    with suppress(Wrecked):
        probe.replay(finding.recording, until=finding.hit.frame)
    probe.screenshot().save(file := io.BytesIO(), "PNG")
    return file.getvalue()
