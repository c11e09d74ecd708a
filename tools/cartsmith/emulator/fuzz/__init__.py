"""Plays a game with no player, and finds its bugs. docs/internals/fuzzer.md explains how."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field, replace

from cartsmith.base.cores import core_count
from cartsmith.emulator.fuzz.findings import Finding, Findings
from cartsmith.emulator.fuzz.probe import Probe
from cartsmith.emulator.fuzz.search import Search, Slowest
from cartsmith.emulator.fuzz.shrink import Replay, shrunk
from cartsmith.emulator.game import Game
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.console import Invariant
from cartsmith.emulator.watchdog.faults import Harm

_NOISY_STARTS, _UNTOUCHED_FRAMES = 2, 120
# Of the search's own time, with a floor; and after Ctrl-C.
_SHRINKING_SHARE, _LEAST_SHRINKING_SECONDS, _HURRIED_SECONDS = 0.25, 10, 2


@dataclass(frozen=True)
class Settings:
    """The search ends after `frames` or after `seconds`, whichever is given."""

    frames: int | None
    seconds: float | None
    seed: int = 0
    jobs: int = field(default_factory=core_count)
    invariant: Invariant | None = None


@dataclass(frozen=True)
class Results:
    findings: list[Finding]
    """The most harmful first."""
    frames: int
    seconds: float
    reached: set[int]
    """The place of each instruction that has run."""
    slowest: Slowest | None
    has_read_buttons: bool
    was_interrupted: bool


def fuzz_game(
    game: Game,
    settings: Settings,
    recordings: Iterable[Recording] = (),
    earlier: Iterable[Recording] = (),
    on_progress: Callable[[Search, float], object] = lambda *_: None,
) -> Results:
    """The search starts from power-on and from `recordings`. Those of `earlier` findings do not
    steer it, but any that still fails is a finding again."""
    game.cartridges[0].debug.code_lines()  # On all cores now, and not on one at the first fault.
    starts = list(_starts(game, settings.seed, recordings))
    search = Search(game, starts, settings.seed, settings.invariant)
    began, was_interrupted = time.monotonic(), False
    try:
        with closing(search.runs(settings.jobs)) as runs:
            for _ in runs:
                on_progress(search, seconds := time.monotonic() - began)
                has_frames = settings.frames is not None and search.frames >= settings.frames
                is_over = has_frames or (settings.seconds and seconds >= settings.seconds)
                if is_over and search.has_played_recordings:
                    break
    except KeyboardInterrupt:
        was_interrupted = True
    seconds = time.monotonic() - began

    for recording in (each for each in earlier if _fits(game, each)):
        _add_if_it_fails(
            search.findings, Probe(game, recording.model or "dmg", settings.invariant), recording
        )
    allowed = settings.seconds and max(seconds * _SHRINKING_SHARE, _LEAST_SHRINKING_SECONDS)
    findings = search.findings.in_order()
    findings = _shrink_all(
        game, settings, findings, _HURRIED_SECONDS if was_interrupted else allowed
    )
    return Results(
        findings,
        search.frames,
        seconds,
        search.reached,
        search.slowest,
        search.has_read_buttons,
        was_interrupted,
    )


def _starts(game: Game, seed: int, recordings: Iterable[Recording]) -> Iterator[Recording]:
    """A recording that names no console is played on each."""
    noisy = (Recording(noise=(seed * _NOISY_STARTS + n) % 10**9 + 1) for n in range(_NOISY_STARTS))
    for recording in (Recording(frames=_UNTOUCHED_FRAMES), *noisy, *recordings):
        models = [recording.model] if recording.model else game.models
        yield from (r for model in models if _fits(game, r := replace(recording, model=model)))


def _fits(game: Game, recording: Recording) -> bool:
    runs = recording.model != "dmg" or "dmg" in game.models
    return runs and len(recording.save) <= game.cartridges[0].sram_size


def _add_if_it_fails(findings: Findings, probe: Probe, recording: Recording) -> None:
    for hit in Replay(probe, recording).before:
        if hit not in findings:
            findings.add(hit, lambda: recording)
        if hit.harm <= Harm.DAMAGE:
            break


def _shrink_all(
    game: Game, settings: Settings, findings: Sequence[Finding], seconds: float | None
) -> list[Finding]:
    """Each finding gets its share of the seconds that are left. Ctrl-C takes those away."""
    deadline = time.monotonic() + (seconds or float("inf"))

    def shrink(index: int) -> Finding | None:
        finding, now = findings[index], time.monotonic()
        own_end = now + (deadline - now) * settings.jobs / (len(findings) - index)
        probe = Probe(game, finding.recording.model or "dmg", settings.invariant)
        return shrunk(probe, finding, lambda: time.monotonic() > min(own_end, deadline))

    with ThreadPoolExecutor(settings.jobs) as pool:
        futures = [pool.submit(shrink, index) for index in range(len(findings))]
        try:
            wait(futures)
        except KeyboardInterrupt:
            deadline = 0
        return [finding for future in futures if (finding := future.result())]
