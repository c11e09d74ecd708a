"""Where each frame's time goes: plays a recording on the watchdog, a frame at a time.

A frame runs from one vertical blank to the next, and has the number that a recording gives it.
"""

from dataclasses import dataclass, field, replace

from cartsmith.emulator.console import CYCLES_PER_FRAME
from cartsmith.emulator.recording import Recording
from cartsmith.emulator.watchdog.console import HardwareFault, Watchdog
from cartsmith.emulator.watchdog.machine.binding import Check
from cartsmith.emulator.watchdog.meter import Costs, Meter
from cartsmith.emulator.watchdog.profile import Cost

FRAME_DOTS = 4 * CYCLES_PER_FRAME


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


@dataclass
class Timeline:
    span: range
    frames: list[FrameCost] = field(default_factory=list)
    """Those of `span` that the LCD showed."""
    worst: Worst | None = None
    routines: dict[str, Cost] = field(default_factory=dict)
    """Over the whole span, with the LCD off too."""
    pollers: list[str] = field(default_factory=list)
    double_speed: bool = False
    deepest_stack: int = 0
    deepest_calls: list[str] = field(default_factory=list)
    stack_room: int = 0
    crash: str | None = None


def measure(console: Watchdog, recording: Recording, span: range) -> Timeline:
    """Runs a console that was just switched on to the end of `span`, or until the game crashes."""
    console.allow(*(check for check in Check if check != Check.CRASH))
    console.follow(recording)
    timeline = Timeline(span)
    with console.meter(finds_waits=True) as meter:
        stretches, before, last = _Stretches(timeline, meter), meter.costs(), -1
        try:
            while last < span.stop - 1:
                meter.head.busy = meter.head.polling = meter.head.halted = 0
                console.tick(render=False)
                last = console.recorded_frame
                if console.is_blank or last not in span:
                    stretches.skip_frame()
                else:
                    stretches.add_frame(last)
                if last < span.start:
                    before = meter.costs()
        except HardwareFault as fault:
            number = max(console.recorded_frame, 0)
            timeline.crash = f"the game crashes in frame {number}: {fault.what}"
            timeline.span = range(span.start, last + 1)
        stretches.skip_frame()
        overall = meter.costs() - before
    timeline.routines, timeline.pollers = meter.by_routine(overall), meter.pollers(overall)
    timeline.double_speed = console.is_double_speed
    timeline.deepest_stack, timeline.stack_room = console.deepest_stack, console.stack_room
    timeline.deepest_calls = meter.deepest_calls
    return timeline


class _Stretches:
    """Follows the work from one wait to the next. Each whole frame's time of it misses a frame."""

    def __init__(self, timeline: Timeline, meter: Meter) -> None:
        self._timeline, self._frames, self._meter = timeline, timeline.frames, meter
        self._costs = meter.costs()
        self._first, self._costs_at_first = 0, self._costs
        self._tail, self._costs_before_tail = 0, self._costs

    def add_frame(self, number: int) -> None:
        head, frames = self._meter.head, self._frames
        frames.append(FrameCost(number, head.busy, head.polling, not head.polling + head.halted))
        before, self._costs = self._costs, self._meter.costs()
        if frames[-1].missed:
            return
        # A game that does not start its work at the vertical blank can overrun with no full frame.
        if self._tail and self._tail + head.before_wait >= FRAME_DOTS:
            if self._tail >= head.before_wait:
                self._first, self._costs_at_first = self._first - 1, self._costs_before_tail
            missed = self._first if self._tail >= head.before_wait else -1
            frames[missed] = replace(frames[missed], missed=True)
        self._weigh()
        self._begin(before, head.since_wait)

    def skip_frame(self) -> None:
        self._weigh()
        self._costs = self._meter.costs()
        self._begin(self._costs, tail=0)

    def _begin(self, costs_before: Costs, tail: int) -> None:
        """`tail` is the work that the last frame did after its last wait."""
        self._first, self._costs_at_first = len(self._frames), self._costs
        self._tail, self._costs_before_tail = tail, costs_before

    def _weigh(self) -> None:
        frames, worst = self._frames[self._first :], self._timeline.worst
        busy = sum(frame.busy for frame in frames)
        if frames and (worst is None or busy > worst.busy):
            routines = self._meter.by_routine(self._costs - self._costs_at_first)
            numbers = range(frames[0].number, frames[-1].number + 1)
            self._timeline.worst = Worst(numbers, busy, routines)
