"""The one console of tests, live play and the profiler. It stops at what breaks on hardware.

A tick ends as line 0 begins, after the vertical blank, or when the LCD is switched on or off.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from cartsmith.base.errors import CartsmithError
from cartsmith.emulator import memory as layout
from cartsmith.emulator.cartridge import Cartridge
from cartsmith.emulator.console import SCREEN_HEIGHT, SCREEN_WIDTH
from cartsmith.emulator.debugger import RETURN_ADDRESS, Debugger, Registers, Returned
from cartsmith.emulator.memory import Memory, Span
from cartsmith.emulator.names import BUTTONS, Check, Model
from cartsmith.emulator.watchdog.backtrace import Frame, format_frames, open_routines, with_lines
from cartsmith.emulator.watchdog.faults import ON_REQUEST, HardwareFault, Harm, check_bits
from cartsmith.emulator.watchdog.loading import load_cartridge
from cartsmith.emulator.watchdog.machine import binding, power_on_arguments
from cartsmith.emulator.watchdog.machine.binding import REGISTER_ORDER, Note, Stop
from cartsmith.emulator.watchdog.messages import Printer
from cartsmith.emulator.watchdog.profile import Profile
from cartsmith.emulator.watchdog.wording import Diagnosis

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from cartsmith.emulator.watchdog.meter import Meter

_DOTS_A_SECOND = 1 << 22
_KEY1, _SVBK, _IE = 0xFF4D, 0xFF70, 0xFFFF
_MOST_MESSAGES = 20_000
# One mistake of these has one place in the source, where other checks fire all over a game.
_BY_SITE = (Check.BOUNDS, Check.WRONG_BANK, Check.NULL)
# Python hears Ctrl-C only between runs.
_LONGEST_RUN = 1000
_COUNT_BYTES, _SAMPLE_BYTES = 4, 4
_BITS = {button: 1 << bit for bit, button in enumerate(BUTTONS)}
_MARKED = (Memory.WRAM, Memory.HIGH)
_AS_WRITTEN = bytes(marks | binding.WRITTEN for marks in range(256))

Invariant = Callable[["Watchdog"], object]


class Watchdog(Debugger):
    def __init__(
        self,
        rom: Path | Cartridge,
        model: Model = "dmg",
        sram: bytes | None = None,
        noise: int | None = None,
    ) -> None:
        self.on_fault: Callable[[HardwareFault], object] | None = None
        """If set, it gets each new fault, and the game goes on."""
        self.on_message: Callable[[str], object] | None = None
        self.messages: list[str] = []
        """What the game has printed with EMU_printf or EMU_MESSAGE. A flood loses the oldest."""
        self.on_vblank: Callable[[int], object] | None = None
        """If set, it gets the frame's number as line 144 begins, and on time if the LCD is off."""
        self._invariant: Invariant | None = None
        self._machine = machine = binding.Machine()
        head = machine.struct(binding.MachineHead, machine.machine())
        self._setup, self._panel = head.setup, head.panel
        whole = machine.view(machine.machine(), machine.machine_size())
        self._state = whole[binding.MachineHead.panel.offset :]
        self._views = {each: self._view(each.name.lower()) for each in Memory if each.name != "ROM"}
        self._marks = {each: self._view(f"{each.name.lower()}_marks") for each in _MARKED}
        self._incident = machine.struct(binding.Incident, machine.incident())
        self._silenced: set[str] = set()
        self._printer = Printer(self)
        self._sound_at = machine.sound()
        self._hooks: dict[int, Callable[[], object]] = {}
        self._suspended: tuple[Registers, list[int], list[int], tuple[int, ...], bytes] | None = (
            None
        )
        self._deepest_before = 0
        self._setup.checks = check_bits(Check) & ~check_bits(ON_REQUEST)
        self._setup.stops_at_message = True
        self._is_loaded = False
        super().__init__(rom, model, sram, noise)

    def allow(self, *names: str) -> None:
        """Lets through the faults of a check, or those about a variable or a function."""
        debug = self.cartridge.debug
        if others := set(names) - set(Check):
            check_bits(sorted(others - set(map(debug.name_of, debug.known_symbols.values()))))
        self.silence(names)

    def silence(self, names: Collection[str]) -> None:
        """As `allow`, for cart.yaml's list, which also has names that only the build knows."""
        self._setup.checks &= ~check_bits(set(names) & set(Check))
        self._silenced.update(set(names) - set(Check))

    def forbid(self, *checks: str) -> None:
        """Switches checks on by name: one that is off by default, or that was allowed."""
        self._setup.checks |= check_bits(checks)

    def watch(self, invariant: Invariant | None) -> None:
        """Checks it as each frame's work ends, once the game has read the buttons."""
        self._invariant = invariant
        self._setup.stops_at_wait = invariant is not None

    @property
    def backtrace(self) -> list[Frame]:
        """The routines that are open now, the innermost first."""
        self._machine.report_calls()
        return with_lines(open_routines(self._incident, self.cartridge.debug), self.cartridge.debug)

    @property
    def still_seconds(self) -> float:
        """For how long the main program has neither waited for a frame nor read the buttons."""
        return int(self._panel.dots - self._panel.lived_at) / _DOTS_A_SECOND

    @property
    def deepest_stack(self) -> int:
        """The most bytes that the stack has held, over all power cycles."""
        return max(self._deepest_before, int(self._panel.stack_top - self._panel.lowest_sp))

    @property
    def stack_room(self) -> int:
        """Bytes between the stack's start and the nearest variable below it."""
        return int(self._panel.stack_top - self._panel.stack_floor)

    @property
    def sram_writes(self) -> int:
        """Bytes that the cartridge has written to SRAM since power-on."""
        return int(self._panel.sram_writes)

    @property
    def vram_writes(self) -> int:
        """Bytes that the CPU has written to VRAM since power-on."""
        return int(self._panel.vram_writes)

    @property
    def has_crashed(self) -> bool:
        """Whether the game is past all hope, also if the check `crash` is allowed."""
        return bool(self._panel.crashed)

    def fail_power_after(self, sram_writes: int) -> None:
        self._panel.last_sram_write = self.sram_writes + sram_writes

    @contextmanager
    def profile(self) -> Iterator[Profile]:
        """Counts every cycle of the ticks and calls in a `with` block."""
        result = Profile()
        with self.meter() as meter:
            yield result
        result.routines = meter.by_routine(meter.costs(), jumps=False)
        result.halted = meter.halted_cycles

    @contextmanager
    def meter(self, *, finds_waits: bool = False) -> Iterator[Meter]:
        """Like `profile`, but its counts can be read between ticks."""
        from cartsmith.emulator.watchdog.meter import Meter

        if self._setup.profiling:
            raise CartsmithError("a profile is already under way")
        meter = Meter(self._machine, len(self._image), self.cartridge.debug, finds_waits)
        self._setup.profiling = True
        try:
            yield meter
        finally:
            self._setup.profiling = False

    @property
    def seconds(self) -> float:
        """The console's own time since power-on."""
        return int(self._panel.dots) / _DOTS_A_SECOND

    @property
    def clock(self) -> bytes:
        self._machine.clock(0)
        return bytes(self._panel.clock[:])

    @clock.setter
    def clock(self, registers: bytes) -> None:
        self._machine.clock(0)
        self._panel.clock[:] = self._panel.latched_clock[:] = list(registers)
        self._machine.clock(0)

    @property
    def clock_writes(self) -> int:
        return int(self._panel.clock_writes)

    def wind_clock(self, seconds: int) -> None:
        """Moves an MBC3's clock on, as while the console was off."""
        self._machine.clock(min(max(seconds, 0), 2**31 - 1))

    @property
    def is_double_speed(self) -> bool:
        return bool(self._setup.colour and self.read_int(_KEY1) & 0x80)

    @property
    def is_blank(self) -> bool:
        """Whether the LCD was off at any time between the last two vertical blanks."""
        return bool(self._panel.blank)

    @property
    def registers(self) -> Registers:
        values = dict(zip(REGISTER_ORDER, self._panel.r, strict=True))
        return Registers(**values, sp=self._panel.sp, pc=self._panel.pc)

    @property
    def cycles(self) -> int:
        return int(self._panel.cycles)

    def audio(self, frames: int) -> NDArray[np.int16]:
        import numpy as np

        sound, self._setup.listening = bytearray(), True
        try:
            for left in range(frames, 0, -1):
                self.tick(render=left == 1)
                count = int.from_bytes(self._machine.view(self._sound_at, _COUNT_BYTES), "little")
                sound += self._machine.view(self._sound_at + _COUNT_BYTES, count * _SAMPLE_BYTES)
        finally:
            self._setup.listening = False
        return np.frombuffer(sound, np.int16).reshape(-1, 2)

    def save_state(self) -> bytes:
        self._resume()
        return bytes(self._state)

    def load_state(self, state: bytes) -> None:
        if len(state) != len(self._state):
            raise CartsmithError("that is not a state of the watchdog")
        self._power_off()
        self._state[:] = state
        self._suspended = None

    def _view(self, field: str) -> memoryview:
        return memoryview(getattr(self._panel, field)).cast("B")

    def _power_on(self, contents: dict[Span, bytes]) -> None:
        arguments = power_on_arguments(self.cartridge, self.model)
        if not self._is_loaded:
            self._variable_marks = load_cartridge(self._machine, self.cartridge)
            self._is_loaded = True
        self._state[:] = bytes(len(self._state))
        self._suspended = None
        for span, data in contents.items():
            self._views[span.memory][span.offset : span.offset + span.size] = data
        for memory, marks in self._variable_marks.items():
            self._marks[memory][:] = marks
        self._machine.power_on(*arguments)

    def _power_off(self) -> None:
        self._deepest_before = self.deepest_stack
        self._machine.power_off()

    def _run(self, frames: int, render: bool) -> None:
        self._resume()
        setup, done = self._setup, 0
        setup.buttons = sum(map(_BITS.__getitem__, self._held))
        setup.stops_at_vblank = self.on_vblank is not None
        try:
            while done < frames:
                setup.frames_left = batch = min(frames - done, _LONGEST_RUN)
                done += batch
                setup.render = render and done == frames
                while setup.frames_left:
                    if (stop := self._machine.run()) != Stop.FRAME:
                        ended = stop & Stop.FRAME
                        self._serve(stop, self.frame + done - setup.frames_left - ended)
        except BaseException:
            self.frame += done - setup.frames_left
            raise
        finally:
            setup.frames_left = 0

    def _serve(self, stop: int, frame: int) -> None:
        """Deals with each reason for which the machine has stopped in that frame."""
        if stop & Stop.VBLANK and self.on_vblank:
            self.on_vblank(frame)
        if stop & Stop.HOOK:
            self._hooks[self._machine.place()]()
        if stop & Stop.MESSAGE:
            self._note_message()
        if stop & Stop.FAULT:
            self._meet_fault(frame)
        if stop & Stop.WAIT and self._invariant:
            self._check_invariant(self._invariant, frame)

    def _check_invariant(self, invariant: Invariant, frame: int) -> None:
        if (result := invariant(self)) is not None and not result:
            raise AssertionError(f"the invariant gives {result!r} in frame {frame}")

    def _meet_fault(self, frame: int) -> None:
        diagnosis = Diagnosis(self._incident, self)
        if self._silenced.intersection(diagnosis.names):
            self._mute()
            return
        fault = diagnosis.fault(frame)
        if self.on_fault is None:
            raise fault
        if fault.harm is Harm.FATAL:  # Whatever follows is only its wreckage.
            self.allow(*Check)
        elif fault.check in _BY_SITE:
            self._mute()
        else:
            self.allow(fault.check)
        self.on_fault(fault)

    def _mute(self) -> None:
        """Keeps the last fault from stopping the machine again."""
        incident = self._incident
        if incident.mute_count < len(incident.mutes):
            incident.mutes[incident.mute_count] = incident.key
            incident.mute_count += 1

    def _note_message(self) -> None:
        if (message := self._printer.message()) is None:
            return
        if len(self.messages) == _MOST_MESSAGES:
            del self.messages[: _MOST_MESSAGES // 2]
        self.messages.append(message)
        if self.on_message:
            self.on_message(message)

    def _whereabouts(self) -> str:
        return "".join(f"\n  {line}" for line in format_frames(self.backtrace))

    def _bank_in_view(self, address: int) -> int:
        if address < layout.VRAM_START:
            return int(self._panel.rom_offset) // layout.ROM_BANK_SIZE
        return (
            self.read_int(_SVBK) & 7 if address >= layout.WRAM_START and self._setup.colour else 0
        )

    def _peek(self, span: Span) -> bytes:
        if span.memory is Memory.HIGH:
            self._machine.show_ports()
        return bytes(self._views[span.memory][span.offset : span.offset + span.size])

    def _poke(self, span: Span, data: bytes) -> None:
        self._views[span.memory][span.offset : span.offset + span.size] = data
        self._panel.lived_at = self._panel.dots  # A program may spin until a test writes to it.
        if span.memory in _MARKED:
            marks = self._marks[span.memory][span.offset : span.offset + span.size]
            marks[:] = bytes(marks).translate(_AS_WRITTEN)
            origins = self._view(f"{span.memory.name.lower()}_origins")
            origins[2 * span.offset : 2 * (span.offset + span.size)] = bytes(2 * span.size)

    def _pixels(self) -> NDArray[np.uint8]:
        import numpy as np

        return np.frombuffer(self._panel.picture, np.uint8).reshape(SCREEN_HEIGHT, SCREEN_WIDTH, 3)

    def _set_hook(self, place: tuple[int, int], callback: Callable[[], object] | None) -> None:
        address, bank = place
        offset = self._spans(address, 1, bank)[0].offset
        note = self._machine.view(self._machine.notes() + offset, 1)
        note[0] = note[0] & ~Note.HOOKED.value | Note.HOOKED * (callback is not None)
        if callback is not None:
            self._hooks[offset] = callback

    def _set_registers(self, registers: Registers) -> None:
        self._panel.r[:] = [getattr(registers, name) for name in REGISTER_ORDER]
        self._panel.sp, self._panel.pc = registers.sp, registers.pc

    def _suspend(self) -> Registers:
        if self._suspended is None:
            panel = self._panel
            flags = panel.ime, panel.ime_due, panel.halted, panel.depth
            self._suspended = self.registers, panel.junk[:], panel.origins[:], flags, self.read(_IE)
        return self._suspended[0]

    def _resume(self) -> None:
        if self._suspended is not None:
            panel = self._panel
            registers, panel.junk[:], panel.origins[:], flags, enabled = self._suspended
            panel.ime, panel.ime_due, panel.halted, panel.depth = flags
            self._suspended = None
            self._set_registers(registers)
            self.write(_IE, enabled)

    def _call(self, entry: Registers, bank: int, limit: int) -> Returned | None:
        self.write(_IE, b"\0")
        mapped = self._panel.rom_offset
        if bank:
            self._panel.rom_offset = bank * layout.ROM_BANK_SIZE % len(self._image)
        self._set_registers(entry)
        self._machine.begin_call()
        start = self.cycles
        try:
            while stop := self._machine.run_to(RETURN_ADDRESS, start + limit):
                if stop == Stop.LIMIT:
                    return None
                self._serve(stop, self.frame)
        finally:
            self._panel.rom_offset = mapped
        return Returned(**vars(self.registers), cycles=self.cycles - start)
