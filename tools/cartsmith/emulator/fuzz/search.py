"""Plans runs, spreads them over the cores, and gathers what they find.

A run is planned from the outcomes of all runs up to a fixed number before it, and outcomes are
taken in order. So the cores change how soon something is found, and never what.
"""

import threading
from collections import deque
from collections.abc import Generator, Hashable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from cartsmith.emulator.fuzz.corpus import Corpus
from cartsmith.emulator.fuzz.moves import Move, moves_of, recording_of
from cartsmith.emulator.fuzz.probe import Hit, Probe
from cartsmith.emulator.fuzz.runs import History, Outcome, Run, State, make_run
from cartsmith.emulator.game import Game
from cartsmith.emulator.names import Model
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.console import Invariant
from cartsmith.emulator.watchdog.machine.binding import FIRST_VALUE

RUNS_AHEAD = 32


@dataclass(frozen=True)
class Finding:
    """`found_after` counts the frames that the search had played by then.

    `before` has the other bugs that its recording meets on the way.
    """

    hit: Hit
    recording: Recording
    found_after: int
    before: Sequence[Hit] = ()
    picture: bytes = b""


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
        self.frames = 0
        self.reached: set[int] = set()
        self.findings: dict[Hashable, Finding] = {}
        self.slowest: Slowest | None = None
        self._game, self._invariant, self._random = game, invariant, Random(seed)
        self._recorded = deque(start for start in starts if start.frames)
        self._unplayed = len(self._recorded)
        self._corpora: dict[Model, Corpus] = {
            model: Corpus([State(start) for start in starts if start.model == model])
            for model in dict.fromkeys(start.model or "dmg" for start in starts)
        }
        self._probes = threading.local()

    @property
    def has_played_recordings(self) -> bool:
        return not self._unplayed

    def runs(self, jobs: int) -> Generator[None]:
        """Yields after each run, for as long as it is asked to."""
        pool = ThreadPoolExecutor(min(jobs, RUNS_AHEAD))
        pending: deque[tuple[Model, Run, Future[Outcome]]] = deque()
        try:
            while True:
                for model in self._corpora:
                    model, run = self._plan(model)
                    pending.append((model, run, pool.submit(self._make, model, run)))
                    if len(pending) == RUNS_AHEAD:
                        model, run, future = pending.popleft()
                        self._gather(model, run, future.result())
                        yield
        finally:
            pool.shutdown(cancel_futures=True)

    def _plan(self, model: Model) -> tuple[Model, Run]:
        moves: list[Move] | None = None
        wanderer = None
        if self._recorded:
            recording = self._recorded.popleft()
            model, state, moves = recording.model or model, State(recording), moves_of(recording)
        else:
            wanderer = self._corpora[model].take_wanderer()
            state = wanderer or self._corpora[model].pick(self._random)
        corpus, seed = self._corpora[model], self._random.getrandbits(64)
        return model, Run(
            state,
            bool(wanderer),
            seed,
            moves,
            len(corpus.seen),
            len(corpus.mutes),
            corpus.longest_work,
        )

    def _make(self, model: Model, run: Run) -> Outcome:
        probes: dict[str, Probe] = vars(self._probes)
        if model not in probes:
            probes[model] = Probe(self._game, model, self._invariant)
            probes[model].look_for_news()
        corpus = self._corpora[model]
        return make_run(probes[model], run, corpus.seen, corpus.mutes)

    def _gather(self, model: Model, run: Run, outcome: Outcome) -> None:
        def recording(last_frame: int) -> Recording:
            moves = History(run.state.history, outcome.moves).all_moves()
            return recording_of(run.state.start, moves).lasting(last_frame + 1)

        self.frames += outcome.frames
        self._unplayed -= run.moves is not None
        self.reached.update(each for each in outcome.news if each < FIRST_VALUE)
        for hit in outcome.hits:
            known = self.findings.get(hit.identity)
            if known is None:
                self.findings[hit.identity] = Finding(hit, recording(hit.frame), self.frames)
            elif (hit.harm, hit.frame) < (known.hit.harm, known.hit.frame):
                self.findings[hit.identity] = replace(
                    known, hit=hit, recording=recording(hit.frame)
                )
        if outcome.slowest and outcome.slowest[0] > (self.slowest.dots if self.slowest else 0):
            self.slowest = Slowest(*outcome.slowest, recording(outcome.slowest[1] + 1))
        self._corpora[model].learn(run, outcome)
