"""The states that the search keeps for one console, and which of them it plays on from."""

from array import array
from collections import Counter, deque
from random import Random

from cartsmith.emulator.fuzz.probe import Mute
from cartsmith.emulator.fuzz.runs import Outcome, State
from cartsmith.emulator.watchdog.machine.binding import FIRST_VALUE, VALUE_ROWS

# These bound the memory, with one more state for each row of values.
_MOST_CODE_STATES, _RECENT_STATES = 1000, 16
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
        self._recent: deque[State] = deque(roots, _RECENT_STATES)

    def pick(self, random: Random) -> State:
        """Of a few rivals, the one that was played least. A variable with few values, such as a
        level's number, means more than one with many, such as a timer."""
        choice = random.random()
        if choice < 0.1:
            state = random.choice(self._recent)
        elif choice < 0.5 or not self._rows:
            state = min(random.choices(self._by_code, k=_RIVALS), key=lambda each: each.picks)
        else:
            rows = random.choices(self._rows, k=2 * _RIVALS)
            row = min(rows, key=lambda r: self._by_row[r].picks + self._value_counts[r] / 64)
            state = self._by_row[row]
        state.picks += 1
        return state

    def learn(self, outcome: Outcome, *, is_recorded: bool) -> None:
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
            is_notable = is_last and (is_recorded or outcome.slowest)
            if is_notable or min(fresh, default=FIRST_VALUE) < FIRST_VALUE:
                self._note_code(state)
            if is_last:
                self._recent.append(state)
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
