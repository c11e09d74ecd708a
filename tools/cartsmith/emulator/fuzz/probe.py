"""The watchdog as the fuzzer uses it: it notes faults, tells what is new, and saves cheaply."""

import ctypes
import traceback
from collections.abc import Hashable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cartsmith.base.errors import Problem
from cartsmith.emulator.game import Game
from cartsmith.emulator.memory import ECHO_START, OAM_SIZE, WRAM_START
from cartsmith.emulator.names import Check, Model
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.console import Invariant, Watchdog
from cartsmith.emulator.watchdog.faults import Harm
from cartsmith.emulator.watchdog.machine import binding
from cartsmith.emulator.watchdog.machine.binding import FIRST_VALUE, HAS_WORD_ROW, VALUE_ROWS, Note
from cartsmith.emulator.watchdog.wording import Diagnosis
from cartsmith.rom import Symbol
from cartsmith.rom.debug_info import DebugInfo

INVARIANT = "invariant"
# The first rows of values are the top of the stack. It has the variables of `main`, and much noise.
STACK_ROWS = 48

# A state in pieces, so that it can share those that have not changed with the one before it.
Snapshot = Sequence[bytes]
# One kind of fault at one place, as the machine tells them apart.
Mute = bytes

_PIECE, _MOST_WORDED = 4096, 1000
_WRAM_BYTES, _LARGEST_BY_BYTE = 0x2000, 128
_STACK_TOP = Symbol("", 0, ECHO_START - STACK_ROWS, STACK_ROWS)
# Most games start their RAM with a copy of OAM, and go on with their variables.
_UNKNOWN_RAM = [Symbol("", 0, WRAM_START + OAM_SIZE + 64 * at, 64) for at in range(64)]
_UNSEEN, _SEEN = np.uint8(Note.UNSEEN), np.uint8(0xFF ^ Note.UNSEEN)
# These come wherever the game happens to be, so their line does not tell one from another.
_ANYWHERE = (Check.STACK, Check.SRAM_LEFT_ENABLED)
_BY_ROUTINE = (Check.CRASH, Check.HANG)


class Hit(NamedTuple):
    """A fault or a broken invariant. Two with the same `identity` are the same bug.

    So are two with the same `subject`: a function that misuses one object in one way.
    """

    identity: Hashable
    harm: Harm
    frame: int
    problem: Problem
    subject: Hashable = None


class Wrecked(Exception):
    """The game has done something after which it cannot be trusted."""


class Probe(Watchdog):
    def __init__(self, game: Game, model: Model, invariant: Invariant | None) -> None:
        super().__init__(game.cartridge_for(model), model)
        self.silence(game.silence)
        self.watch(invariant)
        self._setup.stops_at_message = False
        self.hits: list[Hit] = []
        self.new_mutes: dict[Mute, int] = {}
        """Each with the frame from which it should hold."""
        machine = self._machine
        self._novelty = machine.struct(binding.Novelty, machine.novelty())
        self._news = np.frombuffer(self._novelty.news, np.uint32)
        notes = machine.view(machine.notes(), FIRST_VALUE + 256 * VALUE_ROWS)
        self._notes = np.frombuffer(notes, np.uint8)
        self._learnt = 0
        self._is_searching = False
        self._worded: dict[Hashable, Hit | None] = {}

    def look_for_news(self, *, values: bool = True) -> None:
        """From now on, all code and each value of a variable is new until it is learnt."""
        self._is_searching = True
        self._notes[: len(self._image)] |= _UNSEEN
        self._notes[FIRST_VALUE:] |= _UNSEEN
        self._novelty.rows[:_WRAM_BYTES] = _value_rows(self.cartridge.debug)
        self._novelty.watched_end = _WRAM_BYTES * values

    def begin(self, seen: Sequence[int], seen_count: int, mutes: Sequence[Mute]) -> None:
        """Forgets its own last run, and learns what the search knew as it planned this one.

        So a run does not depend on which probe makes it. `seen` only ever grows.
        """
        self._notes[self.news()] |= _UNSEEN
        self._notes[list(seen[self._learnt : seen_count])] &= _SEEN
        self._learnt, self._novelty.news_count = seen_count, 0
        ctypes.memmove(self._novelty.last_values, self._panel.wram, _WRAM_BYTES)
        self._setup.longest_work = 0
        self.hits, self.new_mutes = [], {}
        table = self._incident.mutes
        self._incident.mute_count = count = min(len(mutes), len(table))
        ctypes.memmove(table, content := b"".join(mutes[:count]), len(content))

    @property
    def has_read_buttons(self) -> bool:
        return bool(self._panel.has_read_buttons)

    @property
    def news_count(self) -> int:
        return int(self._novelty.news_count)

    def news(self, start: int = 0) -> list[int]:
        """A place in the ROM, or from FIRST_VALUE on, 256 times a row plus a value."""
        news: list[int] = self._news[start : self._novelty.news_count].tolist()
        return news

    @property
    def longest_work(self) -> tuple[int, int]:
        """Its dots, and the frame that it ended in, if that was in the last tick."""
        return self._setup.longest_work, self.frame - self._setup.frames_after_work

    def snapshot(self, before: Snapshot | None) -> Snapshot:
        state = bytes(self._state)
        return [
            old if old and state.startswith(old, at) else state[at : at + _PIECE]
            for at, old in zip_longest(range(0, len(state), _PIECE), before or ())
        ]

    def restore(self, snapshot: Snapshot, frame: int) -> None:
        self._state[:], self.frame = b"".join(snapshot), frame

    def restart_for(self, recording: Recording) -> None:
        super().restart_for(recording)
        self.frame = 0

    def cut_power(self, start: Recording) -> None:
        self._seed_noise(start, self.frame)
        self.power_cycle()

    def _meet_fault(self, frame: int) -> None:
        """A search goes past a known overrun as if it were mended, so what it finds there is no
        mere result of that. A replay lets the overrun happen, as a console does."""
        hit, key = self._hit(frame), binding.FaultKey.from_buffer_copy(self._incident.key)
        is_harmful = hit is not None and hit.harm <= Harm.DAMAGE
        is_overrun = list(Check)[key.fault] is Check.BOUNDS and key.origin != binding.LOCALS
        if hit:
            self.hits.append(hit._replace(frame=frame))
        if is_overrun or not is_harmful:
            key.access |= binding.DROPPED * is_harmful
            self.new_mutes[bytes(key)] = frame if hit and not is_harmful else 0
            self._mute()
        if is_harmful and (self._is_searching or not is_overrun):
            raise Wrecked

    def _hit(self, frame: int) -> Hit | None:
        """None if it is silenced. A search meets the same one often, and words it only once."""
        incident = self._incident
        calls = tuple(call.caller for call in incident.calls[: incident.depth])
        key = bytes(incident.key), incident.place, incident.address, calls
        if key not in self._worded:
            if len(self._worded) >= _MOST_WORDED:
                self._worded.clear()
            self._worded[key] = self._word(Diagnosis(incident, self), frame)
        return self._worded[key] if self._is_searching else self._worded.pop(key)

    def _word(self, diagnosis: Diagnosis, frame: int) -> Hit | None:
        if self._silenced.intersection(diagnosis.names):
            return None
        fault = diagnosis.fault(frame)
        own = next((each for each in fault.backtrace if each.is_games_own), None)
        where = own and (own.routine, own.file, None if fault.check in _BY_ROUTINE else own.line)
        identity = fault.check, None if fault.check in _ANYWHERE or diagnosis.is_by_lcd else where
        is_about_object = self._incident.key.origin or fault.check is Check.UNWRITTEN
        name = is_about_object and diagnosis.object_name
        subject = own and name and (fault.check, fault.harm, own.routine, own.file, name)
        return Hit(identity, fault.harm, frame, fault.problem, subject)

    def _check_invariant(self, invariant: Invariant, frame: int) -> None:
        try:
            super()._check_invariant(invariant, frame)
        except AssertionError as error:
            problem = _broken(invariant, error, f"{self.model}, frame {frame}")
            self.hits.append(
                Hit((INVARIANT, problem.file, problem.line), Harm.DAMAGE, frame, problem)
            )
            raise Wrecked from None


def _broken(invariant: Invariant, error: AssertionError, when: str) -> Problem:
    """It points at the `assert`; or at the invariant, if that returned its verdict."""
    _, _, *inside = traceback.extract_tb(error.__traceback__)
    code = getattr(invariant, "__code__", None)
    file, line = (code.co_filename, code.co_firstlineno) if code else (None, None)
    if inside:
        file, line = inside[-1].filename, inside[-1].lineno
    first, *rest = str(error).split("\n")
    cause = f"an invariant is broken: {first}" if first else "an invariant is broken"
    return Problem(cause, file and Path(file), line, check=INVARIANT, details=(*rest, when))


def _value_rows(debug: DebugInfo) -> list[int]:
    """Each byte of a small variable has a row, and a large one has a single row for all."""
    rows, row = [0] * _WRAM_BYTES, 1
    sized = [each for each in (*debug.known_symbols.values(), *debug.layout.variables) if each.size]
    variables = {(each.address, each.size): each for each in sized or _UNKNOWN_RAM}
    for symbol in (_STACK_TOP, *sorted(variables.values(), key=lambda each: each.size)):
        start = symbol.address - WRAM_START
        places = range(start, min(start + symbol.size, _WRAM_BYTES))
        if start < 0 or not places or symbol.name == "_shadow_OAM" or row + 3 > VALUE_ROWS:
            continue
        if len(places) == 2:
            rows[start : start + 2], row = (row | HAS_WORD_ROW, row + 2), row + 3
        elif len(places) <= _LARGEST_BY_BYTE and row + len(places) < VALUE_ROWS * 7 // 8:
            rows[start : places.stop], row = range(row, row + len(places)), row + len(places)
        else:
            rows[start : places.stop], row = [row] * len(places), row + 1
    return rows
