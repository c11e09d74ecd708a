"""A profile in words and figures, which the terminal and the page show alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from statistics import fmean, median

from cartsmith.emulator.watchdog.profile import Cost
from cartsmith.emulator.watchdog.timeline import FRAME_DOTS, FrameCost, Timeline, Worst
from cartsmith.report.profiling import Run

TOP_ROUTINES = 10
_MOST_RANGES = 8
_MOST_POLLERS = 3
_MOST_CALLS = 8


@dataclass(frozen=True)
class Column:
    """One column of the chart: some frames, shown by the busiest that the LCD was on for."""

    frames: range
    busiest: FrameCost | None
    missed: int
    shown: int


@dataclass(frozen=True)
class Table:
    title: str
    busy: int
    """The M-cycles of all routines, also those that are not listed."""
    rows: list[tuple[str, Cost]]


def share(dots: float) -> float:
    """Of a frame. An instruction may end a little after its frame does."""
    return min(dots / FRAME_DOTS, 1)


def frames_text(frames: range) -> str:
    return f"frame {frames[0]}" if len(frames) == 1 else f"frames {frames[0]} to {frames[-1]}"


def heading(run: Run) -> str:
    speed = " at double speed" if run.timeline.double_speed else ""
    inputs = run.script.inputs
    buttons = f"the buttons of {inputs.name}" if inputs else "no button pressed"
    frames = frames_text(run.timeline.span)
    return f"{run.rom.name} on a {run.model.upper()}{speed}, {frames}, {buttons}"


def facts(timeline: Timeline) -> Iterator[tuple[str, str]]:
    frames = timeline.frames
    if frames:
        busy = [share(frame.busy) for frame in frames]
        yield "CPU busy", f"{fmean(busy):.1%} of a frame on average; median {median(busy):.1%}"
        yield "Missed frames", _missed(frames)
        if polling := round(share(fmean(frame.polling for frame in frames)), 3):
            places = ", ".join(timeline.pollers[:_MOST_POLLERS])
            yield "Polling", f"{polling:.1%}, not counted as busy: in {places}"
    if blank := len(timeline.span) - len(frames):
        yield "LCD off", f"in {blank:,} of {len(timeline.span):,} frames"
    yield "Deepest stack", _stack(timeline)
    for fault in timeline.faults:
        yield "Hardware fault", fault.headline


def columns(timeline: Timeline, most: int) -> list[Column]:
    span = timeline.span
    width = max(1, -(-len(span) // most))
    groups = {
        start: list(group)
        for start, group in groupby(timeline.frames, lambda f: (f.number - span.start) // width)
    }
    return [
        Column(
            span[start : start + width],
            max(group := groups.get(start // width, []), key=lambda f: f.busy, default=None),
            sum(frame.missed for frame in group),
            len(group),
        )
        for start in range(0, len(span), width)
    ]


def tables(timeline: Timeline, top: int = TOP_ROUTINES, by_total: bool = False) -> Iterator[Table]:
    def table(title: str, routines: dict[str, Cost]) -> Table:
        rows = sorted(routines.items(), key=lambda row: -(row[1].total if by_total else row[1].own))
        return Table(title, sum(cost.own for cost in routines.values()), rows[:top])

    def table_of(label: str, worst: Worst) -> Table:
        first, last = worst.frames[0], worst.frames[-1]
        overrun = f", whose work runs on to frame {last}" if last > first else ""
        title = f"{label}: {first}{overrun}: {worst.busy / FRAME_DOTS:,.1%} of a frame"
        return table(title + ", as a screen is loaded" * worst.loads_screen, worst.routines)

    if worst := timeline.worst:
        yield table_of("Worst frame", worst)
    if timeline.worst_of_play and timeline.worst_of_play is not worst:
        yield table_of("Worst frame of play", timeline.worst_of_play)
    yield table("All frames", timeline.routines)


def _missed(frames: Sequence[FrameCost]) -> str:
    numbers = [frame.number for frame in frames if frame.missed]
    if not numbers:
        return "none"
    if len(numbers) == len(frames):
        return f"all {len(frames):,}: the game is never seen to wait"
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda e: e[1] - e[0])]
    shown = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    more = ", ..." if len(runs) > _MOST_RANGES else ""
    return f"{len(numbers):,} of {len(frames):,}: {', '.join(shown)}{more}"


def _stack(timeline: Timeline) -> str:
    depth, room = timeline.deepest_stack, timeline.stack_room
    # Names with a dot are the insides of GBDK's routines.
    calls = [name for name, _ in groupby(n for n in timeline.deepest_calls if n[:1] != ".")]
    if "main" in calls:  # What comes before is the start-up code.
        calls = calls[calls.index("main") :]
    if len(calls) > _MOST_CALLS:
        calls = [*calls[: _MOST_CALLS // 2], "...", *calls[-_MOST_CALLS // 2 :]]
    over = f", so {depth - room:,} overwrite variables" if depth > room else ""
    where = f": in {' > '.join(calls)}" if depth and calls else ""
    return f"{depth:,} of {room:,} bytes{over}{where}"
