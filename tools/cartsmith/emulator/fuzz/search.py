"""Plans runs, spreads them over the cores, and gathers what they find.

A run is planned from the outcomes of all runs up to a fixed number before it, and outcomes are
taken in order. So the cores change how soon something is found, and never what.
"""

import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import cycle
from random import Random
from typing import NamedTuple

from cartsmith.emulator.fuzz.corpus import Corpus
from cartsmith.emulator.fuzz.findings import Findings
from cartsmith.emulator.fuzz.moves import moves_of, recording_of
from cartsmith.emulator.fuzz.probe import Probe
from cartsmith.emulator.fuzz.runs import History, Knowledge, Outcome, Run, State, make_run
from cartsmith.emulator.game import Game
from cartsmith.emulator.names import Model
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.console import Invariant
from cartsmith.emulator.watchdog.machine.binding import FIRST_VALUE

RUNS_AHEAD = 32


class Slowest(NamedTuple):
    """The longest work between two waits that loads no screen. `dots` is its length."""

    dots: int
    frame: int
    recording: Recording


class Search:
    def __init__(
        self, game: Game, starts: Sequence[Recording], seed: int, invariant: Invariant | None
    ) -> None:
        """Each of `starts` names its model. Its buttons, if it has any, are played first."""
        self.frames, self.has_read_buttons = 0, False
        self.reached: set[int] = set()
        self.findings = Findings()
        self.slowest: Slowest | None = None
        self._game, self._invariant = game, invariant
        self._recorded = [start for start in starts if start.frames]
        self._unplayed = len(self._recorded)
        random, has_battery = Random(seed), game.cartridges[0].has_battery
        self._corpora: dict[Model | None, Corpus] = {
            model: Corpus(
                [State(each) for each in starts if each.model == model], has_battery, random
            )
            for model in dict.fromkeys(start.model for start in starts)
        }
        self._probes = threading.local()

    @property
    def has_played_recordings(self) -> bool:
        return not self._unplayed

    def runs(self, jobs: int) -> Generator[None]:
        """Yields after each run, for as long as it is asked to."""
        pool = ThreadPoolExecutor(min(jobs, RUNS_AHEAD))
        pending: deque[tuple[Run, Future[Outcome]]] = deque()
        try:
            for run in self._planned():
                known = self._corpora[run.state.start.model].knowledge_for(run)
                pending.append((run, pool.submit(self._make, run, known)))
                if len(pending) == RUNS_AHEAD:
                    run, future = pending.popleft()
                    self._gather(run, future.result())
                    yield
        finally:
            pool.shutdown(cancel_futures=True)

    def _planned(self) -> Iterator[Run]:
        yield from (Run(State(each), 0, moves_of(each)) for each in self._recorded)
        yield from (corpus.next_run() for corpus in cycle(self._corpora.values()))

    def _make(self, run: Run, known: Knowledge) -> Outcome:
        probes: dict[str, Probe] = vars(self._probes)
        if (model := run.state.start.model or "dmg") not in probes:
            probes[model] = Probe(self._game, model, self._invariant)
            probes[model].look_for_news()
        return make_run(probes[model], run, known)

    def _gather(self, run: Run, outcome: Outcome) -> None:
        def recording() -> Recording:
            moves = History(run.state.history, outcome.moves).all_moves()
            return recording_of(run.state.start, moves)

        self.frames += outcome.frames
        self.has_read_buttons |= outcome.has_read_buttons
        self._unplayed -= run.moves is not None
        self.reached.update(each for each in outcome.news if each < FIRST_VALUE)
        for hit in outcome.hits:
            self.findings.add(hit, recording)
        if outcome.slowest and outcome.slowest[0] > (self.slowest.dots if self.slowest else 0):
            self.slowest = Slowest(*outcome.slowest, recording().lasting(outcome.slowest[1] + 2))
        self._corpora[run.state.start.model].learn(run, outcome)
