"""Where each frame's time goes: plays a recording on the watchdog, a frame at a time.

A frame runs from one vertical blank to the next, and has the number that a recording gives it.
"""

from dataclasses import dataclass, field, replace

from cartsmith.emulator.console import CYCLES_PER_FRAME
from cartsmith.emulator.names import Check
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.console import Watchdog
from cartsmith.emulator.watchdog.faults import HardwareFault, Harm
from cartsmith.emulator.watchdog.meter import Costs, Meter
from cartsmith.emulator.watchdog.profile import Cost

FRAME_DOTS = 4 * CYCLES_PER_FRAME
# Work that writes this many bytes to VRAM, the tile numbers of a whole screen, loads a screen.
_SCREENFUL = 20 * 18
_LONGEST_PAUSE = 0.05


@dataclass(frozen=True, slots=True)
class FrameCost:
    """`busy` and `polling` are in dots, which double speed does not change. The rest is halted."""

    number: int
    busy: int
    polling: int
    missed: bool = False


@dataclass(frozen=True)
class Worst:
    """The busiest frame. If it was missed, all the frames until its work was done."""

    frames: range
    busy: int
    routines: dict[str, Cost]
    loads_screen: bool = False


@dataclass
class Timeline:
    span: range
    frames: list[FrameCost] = field(default_factory=list)
    """Those of `span` that the LCD showed."""
    worst: Worst | None = None
    worst_of_play: Worst | None = None
    """The worst that loads no screen."""
    routines: dict[str, Cost] = field(default_factory=dict)
    """Over the whole span, with the LCD off too."""
    pollers: list[str] = field(default_factory=list)
    double_speed: bool = False
    deepest_stack: int = 0
    deepest_calls: list[str] = field(default_factory=list)
    stack_room: int = 0
    faults: list[HardwareFault] = field(default_factory=list)
    """The first of each sort, also from before `span`."""
    crash: HardwareFault | None = None
    """The fault that ends the game, which may be a hang."""

    @property
    def has_figures(self) -> bool:
        """Those of a game that hangs would only say how idle it is."""
        return bool(self.span) and not (self.crash and self.crash.check == Check.HANG)


def measure(console: Watchdog, recording: Recording, span: range) -> Timeline:
    """Plays from power-on to the end of `span`, or until the game crashes or hangs."""
    timeline = Timeline(span)

    def note_fault(fault: HardwareFault) -> None:
        if fault.harm is Harm.FATAL or fault.check == Check.HANG:
            raise fault
        timeline.faults.append(fault)

    def note_frame(number: int) -> None:
        if console.is_blank or number not in span:
            stretches.skip_frame(is_blank=console.is_blank)
        else:
            stretches.add_frame(number)
        stretches.frames_ended = number + 1
        if number < span.start:
            stretches.costs_before_span = stretches.costs
        meter.head.busy = meter.head.polling = meter.head.halted = 0

    with console.meter(finds_waits=True) as meter:
        stretches = _Stretches(timeline, console, meter)
        console.on_fault, console.on_vblank = note_fault, note_frame
        try:
            console.replay(recording.lasting(span.stop))
            overall = stretches.costs - stretches.costs_before_span
            console.on_vblank = None
            _see_hang_through(console)
        except HardwareFault as fault:
            timeline.crash = fault
            timeline.span = range(span.start, stretches.frames_ended)
            overall = meter.costs() - stretches.costs_before_span
        finally:
            console.on_fault = console.on_vblank = None
        stretches.skip_frame(is_blank=False)
    timeline.routines, timeline.pollers = meter.by_routine(overall), meter.pollers(overall)
    timeline.double_speed = console.is_double_speed
    timeline.deepest_stack, timeline.stack_room = console.deepest_stack, console.stack_room
    timeline.deepest_calls = meter.deepest_calls
    return timeline


def _see_hang_through(console: Watchdog) -> None:
    """A hang takes ten seconds to show, and may have begun in the last frames."""
    still = 0.0
    while console.still_seconds > max(still, _LONGEST_PAUSE):
        still = console.still_seconds
        console.tick(render=False)


class _Stretches:
    """Follows the work from one wait to the next. Each whole frame's time of it misses a frame."""

    def __init__(self, timeline: Timeline, console: Watchdog, meter: Meter) -> None:
        self._timeline, self._frames = timeline, timeline.frames
        self._console, self._meter = console, meter
        self.costs = meter.costs()
        """All up to the last vertical blank."""
        self.costs_before_span, self.frames_ended = self.costs, 0
        self._first, self._costs_at_first = 0, self.costs
        self._tail, self._costs_before_tail = 0, self.costs
        # The work that power-on begins loads the first screen.
        self._follows_blank, self._vram_writes = True, 0

    def add_frame(self, number: int) -> None:
        head, frames = self._meter.head, self._frames
        frames.append(FrameCost(number, head.busy, head.polling, not head.polling + head.halted))
        before, self.costs = self.costs, self._meter.costs()
        if frames[-1].missed:
            return
        # A game that does not start its work at the vertical blank can overrun with no full frame.
        if self._tail and self._tail + head.before_wait >= FRAME_DOTS:
            if self._tail >= head.before_wait:
                self._first, self._costs_at_first = self._first - 1, self._costs_before_tail
            missed = self._first if self._tail >= head.before_wait else -1
            frames[missed] = replace(frames[missed], missed=True)
        self._weigh(meets_blank=False)
        self._begin(before, head.since_wait, follows_blank=False)

    def skip_frame(self, *, is_blank: bool) -> None:
        self._weigh(meets_blank=is_blank)
        self.costs = self._meter.costs()
        self._begin(self.costs, tail=0, follows_blank=is_blank)

    def _begin(self, costs_before: Costs, tail: int, *, follows_blank: bool) -> None:
        """`tail` is the work that the last frame did after its last wait."""
        self._first, self._costs_at_first = len(self._frames), self.costs
        self._tail, self._costs_before_tail = tail, costs_before
        self._follows_blank, self._vram_writes = follows_blank, self._console.vram_writes

    def _weigh(self, *, meets_blank: bool) -> None:
        timeline, frames = self._timeline, self._frames[self._first :]
        busy = sum(frame.busy for frame in frames)
        written = self._console.vram_writes - self._vram_writes
        loads_screen = self._follows_blank or meets_blank or written >= _SCREENFUL
        rival = timeline.worst if loads_screen else timeline.worst_of_play
        if not frames or (rival and busy <= rival.busy):
            return
        routines = self._meter.by_routine(self.costs - self._costs_at_first)
        worst = Worst(range(frames[0].number, frames[-1].number + 1), busy, routines, loads_screen)
        if timeline.worst is None or busy > timeline.worst.busy:
            timeline.worst = worst
        if not loads_screen:
            timeline.worst_of_play = worst
