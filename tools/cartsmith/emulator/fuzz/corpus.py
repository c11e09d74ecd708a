"""The states that the search keeps for one console, and which of them it plays on from."""

from array import array
from collections import Counter
from random import Random

from cartsmith.emulator.fuzz.probe import Mute
from cartsmith.emulator.fuzz.runs import Outcome, Run, State
from cartsmith.emulator.watchdog.machine.binding import FIRST_VALUE, VALUE_ROWS

# This bounds the memory, with one more state for each row of values.
_MOST_CODE_STATES = 1000
# Ten minutes. A longer recording would be slow to shrink, and to watch.
_DEEPEST_FRAME = 36_000
_RIVALS = 4


class Corpus:
    def __init__(self, roots: list[State]) -> None:
        self.seen = array("I")
        """All that is no longer new, in the order in which it was found."""
        self.mutes: list[Mute] = []
        self.longest_work = 0
        self._is_seen = bytearray(FIRST_VALUE + 256 * VALUE_ROWS)
        self._by_code = roots
        self._by_row: dict[int, State] = {}
        self._rows: list[int] = []
        self._value_counts = Counter[int]()
        self._wanderer: State | None = roots[0]

    def take_wanderer(self) -> State | None:
        """One game is played on and on, news or no news, for the bugs that only time brings.

        None while its last run is under way.
        """
        state, self._wanderer = self._wanderer, None
        return state

    def pick(self, random: Random) -> State:
        """Of a few rivals, the one that was played least. A variable with few values, such as a
        level's number, means more than one with many, such as a timer."""
        if random.random() < 0.5 or not self._rows:
            state = min(random.choices(self._by_code, k=_RIVALS), key=lambda each: each.picks)
        else:
            rows = random.choices(self._rows, k=2 * _RIVALS)
            row = min(rows, key=lambda r: self._by_row[r].picks + self._value_counts[r] / 64)
            state = self._by_row[row]
        state.picks += 1
        return state

    def learn(self, run: Run, outcome: Outcome) -> None:
        if run.is_long:
            last = outcome.states[-1][0] if outcome.states else None
            goes_on = last and last.frame < _DEEPEST_FRAME
            self._wanderer = last if goes_on else Random(run.seed).choice(self._by_code)
        self.mutes += [mute for mute in dict.fromkeys(outcome.mutes) if mute not in self.mutes]
        for state, news in outcome.states:
            if state.frame > _DEEPEST_FRAME + state.start.frames:
                continue
            fresh = [each for each in news if not self._is_seen[each]]
            self.seen.extend(fresh)
            for each in fresh:
                self._is_seen[each] = True
                if each >= FIRST_VALUE:
                    self._note_value((each - FIRST_VALUE) // 256, state)
            is_last = state is outcome.states[-1][0]
            is_notable = is_last and (run.moves or outcome.slowest)
            if is_notable or min(fresh, default=FIRST_VALUE) < FIRST_VALUE:
                self._note_code(state)
        if outcome.slowest:
            self.longest_work = max(self.longest_work, outcome.slowest[0])

    def _note_code(self, state: State) -> None:
        if len(self._by_code) >= _MOST_CODE_STATES:
            self._by_code.remove(max(self._by_code, key=lambda each: each.picks))
        self._by_code.append(state)

    def _note_value(self, row: int, state: State) -> None:
        if row not in self._by_row:
            self._rows.append(row)
        self._by_row[row] = state
        self._value_counts[row] += 1
