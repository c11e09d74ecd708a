"""The states that the search keeps for one console, and which of them it plays on from."""

from array import array
from collections import Counter, deque
from random import Random

from cartsmith.emulator.fuzz.probe import STACK_ROWS, Mute
from cartsmith.emulator.fuzz.runs import Knowledge, Outcome, Run, State
from cartsmith.emulator.names import BUTTONS
from cartsmith.emulator.watchdog.machine.binding import FIRST_VALUE, VALUE_ROWS

# This bounds the memory, with one more state for each row of values.
_MOST_CODE_STATES = 1000
# A long recording is slow to shrink and to watch. So a state lies at most a minute from its start
# at first, and ten minutes after a long search.
_FIRST_DEPTH, _LAST_DEPTH, _FRAMES_FOR_ONE_DEEPER = 3600, 36_000, 50
_SOON = 200
_RIVALS = 4
_SHARE_OF_CUTS, _SHARE_OF_TAPS, _MOST_WAITING = 0.1, 0.5, 400
_CUTS_OF_A_NEW_SAVE, _FEW_VALUES = 8, 16


class Corpus:
    def __init__(self, roots: list[State], has_battery: bool, random: Random) -> None:
        self._has_battery, self._random = has_battery, random
        self._seen, self._is_seen = array("I"), bytearray(FIRST_VALUE + 256 * VALUE_ROWS)
        self._mutes: dict[Mute, int] = {}
        self._longest_work = self._frames = 0
        self._by_code = roots
        self._by_row: dict[int, State] = {}
        self._rows: list[int] = []
        self._value_counts = Counter[int]()
        # One game is played on and on, news or no news, for the bugs that only time brings.
        self._wanderer: State | None = roots[0]
        self._cuts: deque[Run] = deque(maxlen=_MOST_WAITING)
        self._taps: deque[Run] = deque(maxlen=_MOST_WAITING)
        self._spare_taps: deque[Run] = deque(maxlen=_MOST_WAITING)
        self._urgent: list[Run] = []
        self._save_sizes: set[int] = set()

    def knowledge_for(self, run: Run) -> Knowledge:
        """A known fault stops a run again only if that may be a much shorter way to it."""
        mutes = [
            each for each, frame in self._mutes.items() if frame <= 2 * run.state.frame + _SOON
        ]
        return Knowledge(self._seen, len(self._seen), mutes, self._longest_work)

    def next_run(self) -> Run:
        seed = self._random.getrandbits(64)
        if self._urgent:
            return self._urgent.pop()
        if wanderer := self._wanderer:
            self._wanderer = None  # Until this run is over.
            return Run(wanderer, seed, is_long=True)
        if self._cuts and self._random.random() < _SHARE_OF_CUTS:
            return self._cuts.popleft()
        if (taps := self._taps or self._spare_taps) and self._random.random() < _SHARE_OF_TAPS:
            return taps.pop()
        (state := self._least_played()).picks += 1
        return Run(state, seed)

    def learn(self, run: Run, outcome: Outcome) -> None:
        self._frames += outcome.frames
        for mute, frame in outcome.mutes.items():
            self._mutes[mute] = min(frame, self._mutes.get(mute, frame))
        if outcome.slowest:
            self._longest_work = max(self._longest_work, outcome.slowest[0])
        if outcome.saved and self._has_battery:
            self._plan_cuts(run, outcome.saved)
        depth = min(_FIRST_DEPTH + self._frames // _FRAMES_FOR_ONE_DEEPER, _LAST_DEPTH)
        depth += run.state.start.frames
        states = [(state, news) for state, news in outcome.states if state.frame < depth]
        if run.is_long:
            goes_on = states and len(states) == len(outcome.states)
            self._wanderer = states[-1][0] if goes_on else self._random.choice(self._by_code)
        for state, news in states:
            fresh = [each for each in news if not self._is_seen[each]]
            self._seen.extend(fresh)
            for each in fresh:
                self._is_seen[each] = True
            rows = [(each - FIRST_VALUE) // 256 for each in fresh if each >= FIRST_VALUE]
            for row in rows:
                self._note_value(row, state)
            # Trying each button once from here finds the way through a menu, or a secret code.
            rare = [row for row in rows if self._value_counts[row] <= _FEW_VALUES]
            taps = (Run(state, run.seed, tap=button) for button in BUTTONS)
            if run.moves and state is states[-1][0]:
                self._urgent.extend(taps)
            elif rare:
                (self._taps if max(rare) > STACK_ROWS else self._spare_taps).extend(taps)
            is_notable = state is states[-1][0] and (run.moves or outcome.slowest)
            if is_notable or len(rows) < len(fresh):
                self._note_code(state)

    def _least_played(self) -> State:
        """Of a few rivals. A variable with few values, such as a level's number, means more than
        one with many, such as a timer."""
        random = self._random
        if random.random() < 0.5 or not self._rows:
            return min(random.choices(self._by_code, k=_RIVALS), key=lambda each: each.picks)
        rows = random.choices(self._rows, k=2 * _RIVALS)
        return self._by_row[
            min(rows, key=lambda r: self._by_row[r].picks + self._value_counts[r] / 8)
        ]

    def _plan_cuts(self, run: Run, saved: int) -> None:
        """A run that saved is made again, and loses its power at some of those bytes."""
        count = 1 if saved in self._save_sizes else min(saved, _CUTS_OF_A_NEW_SAVE)
        self._save_sizes.add(saved)
        cuts = self._random.sample(range(1, saved + 1), count)
        self._cuts.extend(run._replace(cut_after=writes) for writes in cuts)

    def _note_code(self, state: State) -> None:
        if len(self._by_code) >= _MOST_CODE_STATES:
            self._by_code.remove(max(self._by_code, key=lambda each: each.picks))
        self._by_code.append(state)

    def _note_value(self, row: int, state: State) -> None:
        if row not in self._by_row:
            self._rows.append(row)
        self._by_row[row] = state
        self._value_counts[row] += 1
